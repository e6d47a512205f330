"""Which language the words around a name are in, going by the commonest words of each."""

from collections import Counter
from itertools import chain

from geoeval.studies.leakage.detectors.foreign_names import foreign_names

ENGLISH = frozenset({"en"})
_NEAR, _FAR = 12, 70
_CLEAR_LEAD = 2


def languages_around(words: list[str], first: int, last: int) -> frozenset[str]:
    """The likeliest, several if they tie, or none if nothing tells. English wins a tie.

    `words` are keys, and the name runs from the `first` to the `last` of them. Near words decide
    where they can, since one answer may change its language.
    """
    markers = foreign_names().markers
    for reach, lead in ((_NEAR, _CLEAR_LEAD), (_FAR, 0)):
        around = words[max(0, first - reach) : first] + words[last + 1 : last + 1 + reach]
        known = list(filter(None, map(markers.get, around)))
        english = sum("en" in languages for languages in known)
        # "in" and "a" alone do not show that a text is English.
        shown = ["en"] in known
        if shown and english - (len(known) - english) >= lead:
            return ENGLISH
        votes = Counter(chain.from_iterable(known))
        most = max((count for language, count in votes.items() if language != "en"), default=0)
        if most - english >= max(lead, 1):
            return frozenset(language for language, count in votes.items() if count == most)
        if shown and english - most >= lead:
            return ENGLISH
    return frozenset()
