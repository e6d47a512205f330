"""Every name that `strict` and `broad` look for, and every phrase that only looks like one."""

from enum import Enum, auto
from functools import cache

from msgspec import Struct

from geoeval.studies.leakage.countries import countries
from geoeval.studies.leakage.detectors.words import word_lists
from geoeval.studies.leakage.folding import key


class Kind(Enum):
    """What it takes for a term to mean the place."""

    NAME = auto()
    """It does, unless the text says that it is a person."""
    DEMONYM = auto()
    """It does, unless it is a surname."""
    ACRONYM = auto()
    """It does in capitals."""
    PERSON = auto()
    """It is as often a person, so any sign of one rules it out."""
    WORD = auto()
    """It is more often an everyday word, so it needs a capital that nothing else explains."""
    RARE = auto()
    """It is more often a person, a brand or somewhere else, so there must be a sign of a place."""


class Term(Struct, frozen=True):
    """A term with no countries is a lookalike, which hides the shorter terms within it."""

    key: str
    countries: tuple[str, ...]
    strict: bool
    """It names the country itself, and not only a place in it."""
    kind: Kind

    @property
    def doubtful(self) -> bool:
        """Whether it is too often something else to vouch for another term of its country."""
        return self.kind in (Kind.PERSON, Kind.WORD, Kind.RARE)


class Lexicon(Struct, frozen=True, kw_only=True):
    """Terms are found by their `folding.key`."""

    terms: dict[str, Term]
    beginnings: set[str]
    """The first word of each term, the first two, and so on up to the whole term."""


@cache
def lexicon() -> Lexicon:
    words = word_lists()
    names: dict[str, dict[str, None]] = {}
    places: dict[str, dict[str, None]] = {}
    kinds: dict[str, Kind] = {}
    for country in countries().values():
        british = country.code == "GBR"
        for name in (country.name, *country.aliases, *(words["home_nations"] if british else ())):
            for spelling in _spellings(key(name)):
                names.setdefault(spelling, {})[country.code] = None
                if name.isupper():
                    kinds[spelling] = Kind.ACRONYM
        for demonym in (*country.demonyms, *(words["home_peoples"] if british else ())):
            for spelling in _spellings(key(demonym)):
                for form in (spelling, _plural(spelling)):
                    names.setdefault(form, {})[country.code] = None
                    kinds[form] = Kind.DEMONYM
        for place in country.places:
            for spelling in _spellings(key(place)):
                places.setdefault(spelling, {})[country.code] = None
    kinds |= {name: _kind_of_place(name) for name in places.keys() - names.keys()}
    kinds |= dict.fromkeys(words["people"], Kind.PERSON)

    terms = {}
    for name, owners in places.items():
        # "Mexico City" names Mexico. "Port of Spain" does not name Trinidad and Tobago.
        strict = " " in name and any(
            owners.keys() <= names.get(part, {}).keys() for part in _parts(name)
        )
        terms[name] = Term(name, tuple(owners), strict, kinds.get(name, Kind.NAME))
    for name, owners in names.items():
        terms[name] = Term(name, tuple(owners), True, kinds.get(name, Kind.NAME))
    for name in words["home_institutions"]:
        terms[name] = Term(name, ("GBR",), False, Kind.NAME)
    for phrase in words["lookalikes"]:
        for form in (phrase, _plural(phrase)):
            terms.setdefault(form, Term(form, (), False, Kind.NAME))

    beginnings = set()
    for name in terms:
        while name and name not in beginnings:
            beginnings.add(name)
            name = name.rpartition(" ")[0]
    return Lexicon(terms=terms, beginnings=beginnings)


def _kind_of_place(name: str) -> Kind:
    words = word_lists()
    if name in words["rare"]:
        return Kind.RARE
    if name in words["mostly_places"]:
        return Kind.NAME
    obscure = name not in words["well_known"]
    if obscure and (name in words["first_names"] or name in words["surnames"]):
        return Kind.RARE
    if name in words["mostly_words"]:
        return Kind.WORD
    return Kind.RARE if obscure and len(name) <= 3 else Kind.NAME


def _spellings(name: str) -> list[str]:
    """With "St" for "Saint", and without the "and" that "&" or a hyphen can stand for."""
    found = [name]
    if name.startswith(("saint ", "st ")):
        rest = name.partition(" ")[2]
        found = [f"saint {rest}", f"st {rest}"]
    if " and " in name:
        found += [spelling.replace(" and ", " ") for spelling in found]
    return found


def _plural(word: str) -> str:
    if word.endswith(("ese", "ish", "s", "french", "dutch", "welsh", "men")):
        return word
    return word + ("es" if word.endswith("wich") else "s")


def _parts(name: str) -> list[str]:
    words = name.split()
    return [*words, " ".join(words[:2]), " ".join(words[-2:])]
