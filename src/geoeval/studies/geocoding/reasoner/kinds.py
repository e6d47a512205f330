"""Kinds of place, and how large each usually is."""

from msgspec import Struct


class Kind(Struct, frozen=True, kw_only=True):
    """Kinds of one family behave alike."""

    word: str
    family: str
    radius_km: float
    """Half the side of a typical one's box: an estimate, which fitting corrects where it can."""


_FAMILIES: dict[str, dict[float, str]] = {
    "site": {
        0.04: "building house church chapel cathedral basilica mosque synagogue temple shrine "
        "museum gallery library theatre theater cinema hotel restaurant pub tower skyscraper "
        "lighthouse monument memorial statue hall lodge mansion villa windmill mill waterfall "
        "courthouse cave fountain gate structure lock",
        0.12: "station stop halt terminal castle palace fort fortress abbey monastery priory "
        "stadium arena school hospital mall square plaza market bridge viaduct dam pier prison "
        "factory junction interchange château chateau fortification barracks facility",
        0.4: "park garden cemetery campus university college zoo farm estate pond beach street "
        "avenue boulevard plant mine quarry marina racecourse circuit hill islet site arboretum",
        1.3: "airport airfield aerodrome airbase port harbour harbor tunnel mountain mount peak "
        "volcano cape headland crater",
    },
    "settlement": {
        0.8: "hamlet neighbourhood neighborhood quarter frazione barangay bairro",
        1.5: "village suburb ward settlement",
        2.5: "town locality community borough place",
        4: "city",
    },
    "municipality": {3: "commune comune parish", 5: "township", 6: "municipality gmina"},
    "division": {
        22: "county shire canton arrondissement comarca raion regency microregion council partido",
        35: "district division unit",
        50: "department departement prefecture governorate emirate wilaya mesoregion",
        70: "province",
        100: "region voivodeship oblast aimag viloyat",
        200: "state territory republic krai okrug subject",
    },
    "country": {400: "country nation kingdom", 3000: "continent"},
    "island": {25: "island isle atoll", 80: "archipelago peninsula"},
    "lake": {20: "lake loch lough reservoir lagoon"},
    "sea": {
        50: "bay inlet fjord estuary sound strait channel passage",
        150: "gulf bight arm",
        400: "sea",
        4000: "ocean",
    },
    "line": {
        5: "road creek stream brook watercourse",
        30: "canal highway motorway freeway expressway railway route trail tributary waterway "
        "autobahn",
        60: "river",
    },
    "land": {
        8: "forest reserve glacier wetland refuge sanctuary wilderness",
        30: "valley",
        150: "desert plateau plain basin",
    },
}
KINDS = {
    word: Kind(word=word, family=family, radius_km=radius_km)
    for family, sizes in _FAMILIES.items()
    for radius_km, words in sizes.items()
    for word in words.split()
}
OTHER_FORMS = {
    (word[:-1] + "ies" if word[-1] == "y" and word[-2] not in "ae" else word + "s"): kind
    for word, kind in KINDS.items()
} | {"comuni": KINDS["comune"], "parishes": KINDS["parish"], "département": KINDS["department"]}
NATIONAL_PARK = Kind(word="national park", family="land", radius_km=20)
# In a web geocoder's reply these two words mean more than they do in prose.
_RECALLED = {"locality": "city", "place": ""}
_LEVELS = {"1": "state", "2": "county", "3": "municipality"}


def kind_of(word: str) -> Kind:
    """`word` is in `KINDS` or `OTHER_FORMS`."""
    return KINDS.get(word) or OTHER_FORMS[word]


def recalled_kind(label: str) -> Kind | None:
    """The kind that a recaller's own word stands for, as in "administrative_area_level_1"."""
    label = label.lower()[:80]
    if label.startswith("administrative_area_level_"):
        return KINDS[_LEVELS.get(label[-1], "municipality")]
    words = "".join(c if c.isalpha() else " " for c in label).split()
    if words[-2:] == ["national", "park"]:
        return NATIONAL_PARK
    kinds = (KINDS.get(_RECALLED.get(word, word)) for word in reversed(words))
    return next(filter(None, kinds), None)
