"""Every name that `strict` and `broad` look for, and every phrase that only looks like one."""

from functools import cache

from msgspec import Struct

from geoeval.studies.leakage.countries.table import countries
from geoeval.studies.leakage.detectors.foreign_names import foreign_names
from geoeval.studies.leakage.detectors.term import Term, TermKind
from geoeval.studies.leakage.detectors.words import word_lists
from geoeval.studies.leakage.normal_form import key


class Lexicon(Struct, frozen=True, kw_only=True):
    """Terms are found by their `normal_form.key`."""

    terms: dict[str, Term]
    beginnings: set[str]
    """The first word of each term and foreign name, the first two, and so on up to the whole."""


@cache
def lexicon() -> Lexicon:
    """The first call loads the tables for scripts with spaces, which every text needs."""
    words = word_lists()
    names: dict[str, dict[str, None]] = {}
    places: dict[str, dict[str, None]] = {}
    kinds: dict[str, TermKind] = {}
    for country in countries().values():
        british = country.code == "GBR"
        for name in (country.name, *country.aliases, *(words["home_nations"] if british else ())):
            for spelling in _spellings(key(name)):
                names.setdefault(spelling, {})[country.code] = None
                if name.isupper():
                    kinds[spelling] = TermKind.ACRONYM
        # As in a hashtag or an address: "#southafrica".
        names.setdefault(key(country.name).replace(" ", ""), {})[country.code] = None
        for demonym in (*country.demonyms, *(words["home_peoples"] if british else ())):
            for spelling in _spellings(key(demonym)):
                for form in (spelling, _plural(spelling)):
                    names.setdefault(form, {})[country.code] = None
                    kinds[form] = TermKind.DEMONYM
        for place in country.places:
            for spelling in _spellings(key(place)):
                places.setdefault(spelling, {})[country.code] = None
    kinds |= {name: _kind_of_place(name) for name in places.keys() - names.keys()}
    kinds |= dict.fromkeys(words["people"], TermKind.PERSON)

    terms = {}
    for name, owners in places.items():
        # "Mexico City" names Mexico. "Port of Spain" does not name Trinidad and Tobago.
        strict = " " in name and any(
            owners.keys() <= names.get(part, {}).keys() for part in _parts(name)
        )
        terms[name] = Term(name, tuple(owners), strict, kinds.get(name, TermKind.NAME))
    for name, owners in names.items():
        terms[name] = Term(name, tuple(owners), True, kinds.get(name, TermKind.NAME))
    for name in words["home_institutions"]:
        terms[name] = Term(name, ("GBR",), False, TermKind.NAME)
    for phrase in words["lookalikes"]:
        for form in (phrase, _plural(phrase)):
            terms.setdefault(form, Term(form, (), False, TermKind.NAME))

    foreign = foreign_names()
    stems = (stem.rpartition(" ")[0] for group in foreign.stems.values() for stem, _ in group)
    beginnings = set()
    for name in (*terms, *foreign.words, *stems):
        while name and name not in beginnings:
            beginnings.add(name)
            name = name.rpartition(" ")[0]
    return Lexicon(terms=terms, beginnings=beginnings)


def _kind_of_place(name: str) -> TermKind:
    words = word_lists()
    if name in words["rare"]:
        return TermKind.RARE
    if name in words["mostly_places"]:
        return TermKind.NAME
    obscure = name not in words["well_known"]
    if obscure and (name in words["first_names"] or name in words["surnames"]):
        return TermKind.RARE
    if name in words["mostly_words"]:
        return TermKind.WORD
    return TermKind.RARE if obscure and len(name) <= 3 else TermKind.NAME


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
