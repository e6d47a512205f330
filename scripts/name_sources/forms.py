"""Every written form of every name, adjective and lookalike, language by language."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from geoeval.studies.leakage.countries.table import Country, countries
from geoeval.studies.leakage.detectors.visible import Visible
from geoeval.studies.leakage.normal_form import key

from . import chinese, inflection
from .cldr import WORLD_LANGUAGES, Cldr, own_languages
from .demonyms import demonyms
from .tables import CORRECTIONS, by_country, listed

SHORTEST_LATIN_STEM = 6
CONGOS = ("COD", "COG")
"""A name that CLDR gives one of them without saying which counts for both."""


class Form(NamedTuple):
    text: str
    """In lower case, with its accents. A stem ends in "*"."""
    language: str
    country: str
    """Empty for a lookalike."""
    kind: str
    """The name of a member of `lexicon.Kind`."""
    own: bool = False
    """The language is one of the country's."""


def country_forms(country: Country, cldr: Cldr, nationalities: Path) -> Iterator[Form]:
    own = own_languages(country)
    for language in sorted({*own, *WORLD_LANGUAGES}):
        is_own = language in own
        names = _names(country, language, cldr)
        for name in names:
            kind = _kind(name, language)
            texts = inflection.name_forms(name, language)
            texts = inflection.with_prefixes(texts, language, attested=not is_own)
            stem = inflection.stem(name, language) if is_own else None
            if stem and (len(stem) >= SHORTEST_LATIN_STEM or not key(stem).isascii()):
                stems = inflection.with_prefixes({stem}, language, attested=False)
                texts |= {f"{one}*" for one in stems}
            yield from (Form(text, language, country.code, kind, is_own) for text in texts)
        for word in demonyms(country, language, names, nationalities):
            texts = inflection.adjective_forms(word, language)
            texts = inflection.with_prefixes(texts, language, attested=True)
            yield from (Form(text, language, country.code, "DEMONYM", is_own) for text in texts)


def corrected_lookalikes() -> Iterator[Form]:
    """These hide a name even if they are one: "América"."""
    for language in WORLD_LANGUAGES:
        for phrase in listed(CORRECTIONS["lookalikes"], language):
            yield from _lookalike(phrase, language)


def other_places(cldr: Cldr) -> Iterator[Form]:
    """Candidates for lookalikes, of which only those that hold a name are of use."""
    for language in WORLD_LANGUAGES:
        for place in cldr.other_places("zh" if language == "zh_Hant" else language):
            if "(" not in place and "（" not in place:
                yield from _lookalike(place, language)


def _lookalike(phrase: str, language: str) -> Iterator[Form]:
    phrase = Visible(chinese.traditional(phrase) if language == "zh_Hant" else phrase).text
    texts = inflection.phrase_forms(phrase, language)
    for text in inflection.with_prefixes(texts, language, attested=True):
        yield Form(text, language, "", "NAME")


def _names(country: Country, language: str, cldr: Cldr) -> list[str]:
    names = cldr.names(country, language) + by_country(CORRECTIONS["names"], language, country.code)
    if country.code in CONGOS:
        both = [name for code in CONGOS for name in cldr.names(countries()[code], language)]
        names += [name for name in both if sum(name in other for other in set(both)) > 1]
    if language == "zh_Hant":
        names += map(chinese.traditional, _names(country, "zh", cldr))
    # An article may be left out or merge with a preposition: "an Ríocht Aontaithe".
    names += [re.sub("^(?:an|y|yr|u) ", "", name, flags=re.IGNORECASE) for name in names]
    excluded = listed(CORRECTIONS["not_names"], language)
    return sorted({name for name in names if name.lower() not in excluded})


def _kind(name: str, language: str) -> str:
    if name in listed(CORRECTIONS["people"], language):
        return "PERSON"
    if name in listed(CORRECTIONS["words"], language):
        return "WORD"
    return "RARE" if language.startswith("zh") and chinese.is_unfamiliar(name) else "NAME"


def all_country_forms(cldr: Cldr, nationalities: Path) -> list[Form]:
    rows = countries().values()
    return [form for country in rows for form in country_forms(country, cldr, nationalities)]
