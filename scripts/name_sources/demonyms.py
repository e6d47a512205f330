"""Adjectives and the words for a country's people, in their dictionary form."""

import json
import re
from functools import cache
from pathlib import Path

from geoeval.studies.leakage.countries.table import Country

from .cldr import language_names
from .inflection import by_rule, is_russian_word
from .tables import CORRECTIONS, GRAMMAR, by_country, listed
from .usage import LANGUAGES, code, frequency

LEAST_FREQUENCY = 2e-8


def demonyms(country: Country, language: str, names: list[str], folder: Path) -> set[str]:
    """`names` are the country's in that language. `folder` has i18n-nationality's files."""
    found = {*_listed(country, language, folder), *_derived(names, language)}
    if language not in listed(GRAMMAR["languages"], "named_otherwise"):
        found |= {name for name in language_names(country, language) if " " not in name}
    found = {word.lower() for word in found}
    if language == "ar":
        found = {word.removeprefix("ال").removesuffix("ة") for word in found}
    found -= set(listed(CORRECTIONS["not_names"], language))
    found -= set(by_country(CORRECTIONS["not_names"], language, country.code))
    return found | set(by_country(CORRECTIONS["demonyms"], language, country.code))


def _listed(country: Country, language: str, folder: Path) -> list[str]:
    if language == "pt":
        # Portuguese has no list, but shares many words with its neighbours.
        words = [word for near in ("es", "it") for word in _listed(country, near, folder)]
        return [word for word in words if frequency(word, "pt") > 2 * frequency(word, "en")]
    entry = _nationalities(folder, language).get(country.alpha2, "")
    words = re.split(", | ou | o ", re.sub(r" ?\(.*", "", entry))
    # The Italian list is half English.
    return [word for word in words if word and (language != "it" or _is_italian(word))]


def _is_italian(word: str) -> bool:
    return word.endswith(("o", "e", "ta", "ga")) and " " not in word and not word.endswith("re")


@cache
def _nationalities(folder: Path, language: str) -> dict[str, str]:
    path = folder / f"{'no' if code(language) == 'nb' else language}.json"
    return json.loads(path.read_bytes())["nationalities"] if path.exists() else {}


def _derived(names: list[str], language: str) -> set[str]:
    """What the language's usual endings make of a name, if that word is in use."""
    rules = listed(GRAMMAR["derivations"], language)
    words = [name.lower() for name in names if " " not in name and len(name) > 2]
    if language == "ar":
        words = [word.removeprefix("ال") for word in words]
    found = {form for word in words for rule in rules for form in by_rule(word, [rule])}
    prefixes = listed(GRAMMAR["prefixed_demonyms"], language)
    found |= {prefix + word for prefix in prefixes for word in words}
    if language == "ru":
        return {word for word in found if is_russian_word(word) or frequency(word, "ru")}
    if code(language) not in LANGUAGES:
        return found
    return {word for word in found if frequency(word, language) > LEAST_FREQUENCY}
