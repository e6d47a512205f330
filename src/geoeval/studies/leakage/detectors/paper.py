"""The `paper` detector (A.2): the name or a long word of it, anywhere and in any case."""

import re
from functools import cache, lru_cache

from geoeval.studies.leakage.countries.table import countries

_SHORTEST_WORD = 4
_LONGEST_CACHED = 40


def find(name: str, text: str) -> tuple[int, int] | None:
    """The span of the whole name, or failing that, of the first of its words that is there."""
    lowered = _lower(text)
    for needle in _needles(name):
        if (start := lowered.find(needle)) >= 0:
            return start, start + len(needle)
    return None


def find_all(text: str) -> set[str]:
    """The codes of all countries for which `find` has a span."""
    # Every name has a long word, so each match lies within a word, and most words come again.
    found: set[str] = set()
    for word in set(_lower(text).split()):
        if codes := _in_word(word) if len(word) <= _LONGEST_CACHED else _search(word):
            found |= codes
    return found


def _search(lowered: str) -> set[str]:
    stems, by_stem = _index()
    found = set()
    position = 0
    while stem := stems.search(lowered, position):
        for needle, code in by_stem[stem[0]]:
            if lowered.startswith(needle, stem.start()):
                found.add(code)
        position = stem.start() + 1
    return found


_in_word = lru_cache(maxsize=20_000)(_search)


def _lower(text: str) -> str:
    # The dotted capital is the one letter whose lower case is longer, which would shift spans.
    return text.replace("İ", "i").lower()


@cache
def _needles(name: str) -> tuple[str, ...]:
    words = [word for word in name.lower().split() if len(word) >= _SHORTEST_WORD]
    return tuple(dict.fromkeys([name.lower(), *words]))


@cache
def _index() -> tuple[re.Pattern[str], dict[str, list[tuple[str, str]]]]:
    """A pattern for the first letters of all needles, and the needles that start with each."""
    by_stem: dict[str, list[tuple[str, str]]] = {}
    for country in countries().values():
        for needle in _needles(country.name):
            by_stem.setdefault(needle[:_SHORTEST_WORD], []).append((needle, country.code))
    # Grouped by first letter, or `re` would try every stem at every position.
    endings: dict[str, list[str]] = {}
    for stem in by_stem:
        endings.setdefault(stem[0], []).append(re.escape(stem[1:]))
    pattern = "|".join(f"{re.escape(first)}(?:{'|'.join(rest)})" for first, rest in endings.items())
    return re.compile(pattern), by_stem
