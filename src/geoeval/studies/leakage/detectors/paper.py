"""The `paper` detector (A.2): the name or a long word of it, anywhere and in any case."""

from functools import cache

from ahocorasick import Automaton

from geoeval.studies.leakage.countries.table import countries

_SHORTEST_WORD = 4


def find(name: str, text: str) -> tuple[int, int] | None:
    """The span of the whole name, or failing that, of the first of its words that is there."""
    lowered = _lower(text)
    for needle in _needles(name):
        if (start := lowered.find(needle)) >= 0:
            return start, start + len(needle)
    return None


def find_all(text: str) -> set[str]:
    """The codes of all countries for which `find` has a span."""
    return {code for _, codes in _automaton().iter(_lower(text)) for code in codes}


def _lower(text: str) -> str:
    # The dotted capital is the one letter whose lower case is longer, which would shift spans.
    return text.replace("İ", "i").lower()


@cache
def _needles(name: str) -> tuple[str, ...]:
    words = [word for word in name.lower().split() if len(word) >= _SHORTEST_WORD]
    return tuple(dict.fromkeys([name.lower(), *words]))


@cache
def _automaton() -> Automaton:
    """It finds every needle in one pass, and gives the countries that have it."""
    automaton = Automaton()
    for country in countries().values():
        for needle in _needles(country.name):
            automaton.add_word(needle, [*automaton.get(needle, []), country.code])
    automaton.make_automaton()
    return automaton
