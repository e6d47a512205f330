"""Reading what a text says of the target's kind and size."""

import re

from geoeval.studies.geocoding.reasoner import vocabulary as v
from geoeval.studies.geocoding.reasoner.kinds import KINDS, NATIONAL_PARK, Kind, kind_of
from geoeval.studies.geocoding.reasoner.relations import Facts
from geoeval.studies.geocoding.reasoner.terms import ReducedText

LEAD_TERMS = 60
"""A text that has not said what its subject is by then will not say it."""

_ADJECTIVE = (
    f"[{v.OTHER}{v.NAME}{v.OWNER}{v.PLACE}{v.SIDED}{v.CENTRAL}{v.COMPASS}{v.NUMBER}{v.AND}"
    f"{v.COMMA}{v.DISTANCE}{v.AREA}{v.CAPITAL}{v.BORDER}]"
)
_KINDS = f"({v.KIND}(?:[{v.AND}{v.OTHER}]{{0,2}}{v.KIND}){{0,3}})"
_DEFINITION = re.compile(f"{v.IS}(?:{_ADJECTIVE}{{0,6}}{v.OF}){{0,2}}?{_ADJECTIVE}{{0,8}}?{_KINDS}")
_OPENING = re.compile(f"[{v.OTHER}{v.NAME}{v.AREA}]{{0,3}}({v.KIND}{{1,3}})(?!{v.OF}?{v.PLACE})")
# A later sentence about "the lake", or one that begins "It is a lake".
_LATER = re.compile(
    f"{v.STOP}(?:{v.TARGET}{v.IS}{v.OTHER}?)?({v.KIND}{{1,2}})(?![{v.PLACE}{v.NAME}{v.CAPITAL}])"
    f"(?!{v.OF}[{v.PLACE}{v.NAME}])"
)
_ONE_OF = re.compile(f"{v.IS}{v.NUMBER}{v.OF}{_ADJECTIVE}{{0,2}}?({v.NUMBER})")
_QUANTITY = re.compile(f"[{v.AREA}{v.DISTANCE}{v.NUMBER}]")
_SIZE_WORDS = ("small", "large", "largest", "smallest", "rural", "autonomous", "former")
_OTHER_AREAS = {"basin", "catchment", "watershed", "drainage", "drains", "density", "per", "metro"}
_OTHER_LENGTHS = {"coastline", "coast", "border", "shoreline", "runway"}
_PEOPLE = {"inhabitants", "people", "residents"}
# These often stand beside a word that says more: "an administrative unit and district".
_VAGUE = {"unit", "division", "place", "subject", "territory", "community", "country", "state"}


def read_facts(terms: ReducedText, *, has_verb: bool) -> Facts:
    lead = terms.symbols[:LEAD_TERMS]
    defined = _DEFINITION.search(lead.partition(v.STOP)[0]) if has_verb else None
    definition = defined or _OPENING.match(lead) or _LATER.search(lead)
    said = terms.words[slice(*definition.span())] if definition else []
    one_of = _ONE_OF.search(lead)
    siblings = terms.values[one_of.start(1)] if one_of else 0
    sizes = _sizes(terms)
    return Facts(
        kind=_kind(terms, *definition.span(1)) if definition else None,
        area_km2=sizes.get("area"),
        length_km=sizes.get("length"),
        width_km=sizes.get("width"),
        population=sizes.get("population"),
        siblings=siblings if 2 <= siblings <= 1000 else None,
        is_defined=bool(defined),
        tags=tuple(word for word in _SIZE_WORDS if word in said),
    )


def _kind(terms: ReducedText, start: int, end: int) -> Kind:
    """Of "railway station" the last word, and of "town and municipality" the larger."""
    heads = [
        index
        for index in range(start, end)
        if terms.symbols[index] == v.KIND
        and (index + 1 == end or terms.symbols[index + 1] != v.KIND)
    ]
    before, word = terms.words[heads[0] - 1], terms.words[heads[0]]
    if word == "park" and before in ("national", "state", "provincial", "nature", "natural"):
        return NATIONAL_PARK
    if word == "community" and before == "autonomous":
        return KINDS["region"]
    kinds = [kind_of(terms.words[index]) for index in heads]
    kinds = [kind for kind in kinds if kind.word not in _VAGUE] or kinds
    if kinds[0].family == "settlement":
        return next((kind for kind in kinds if kind.family == "municipality"), kinds[0])
    return kinds[0]


def _sizes(terms: ReducedText) -> dict[str, float]:
    """The first of each. Later ones are mostly of parts, or of other places."""
    sizes: dict[str, float] = {}
    words = terms.words
    for match in _QUANTITY.finditer(terms.symbols):
        index = match.start()
        value = terms.values[index]
        before, after = words[max(0, index - 7) : index], words[index + 1 : index + 3]
        if match[0] == v.AREA:
            if value > 0 and _OTHER_AREAS.isdisjoint(before[-4:]):
                sizes.setdefault("area", value)
        elif match[0] == v.DISTANCE:
            near = before[-3:] + after
            if value > 0 and _OTHER_LENGTHS.isdisjoint(near):
                if after[:1] == ["long"] or "length" in near:
                    sizes.setdefault("length", value)
                elif after[:1] == ["wide"] or "width" in near:
                    sizes.setdefault("width", value)
        elif "population" not in sizes and not _is_date(words[index], value):
            counted = "population" in before or not _PEOPLE.isdisjoint(after[:1])
            if counted and "density" not in before:
                sizes["population"] = value
    return sizes


def _is_date(word: str, value: float) -> bool:
    return value <= 31 or (len(word) == 4 and 1800 < value < 2100)
