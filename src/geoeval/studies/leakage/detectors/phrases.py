"""Finding the terms that a user adds or excludes, as they are written and in any script."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache

from geoeval.studies.leakage.countries.table import countries
from geoeval.studies.leakage.normal_form import LOOKALIKES, UNSPACED

EVERY_COUNTRY = "all"
_FEW = 50
"""Up to this many terms, looking for each is faster than taking the text apart."""

_ACCENTS = "\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u065f\u0670"
_INDIC = "\u0900-\u0963\u0966-\u0dff"
# In a script without spaces, each character is a word. So is the break between two paragraphs.
_WORD = re.compile(
    rf"(?:[^\W_ʻʼʾʿ{UNSPACED}]+|[{_ACCENTS}{_INDIC}]+)+|[^\s*_\u2010-\u2013\u200b\ufe0f-]|\f"
)
_ASCII_WORD = re.compile(r"[a-z0-9]+|[^\s*_-]|\f")
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_PLAIN = str.maketrans(LOOKALIKES)
_ACCENT = re.compile(f"[{_ACCENTS}]")


def words_of(text: str) -> tuple[str, ...]:
    """Its words and marks, without case or accents. Spaces, hyphens and emphasis only part them."""
    if text.isascii():
        return tuple(_ASCII_WORD.findall(text.lower()))
    return tuple(map(_folded, _WORD.findall(text)))


class Phrases:
    """Terms by alpha-3 code, or under `EVERY_COUNTRY`."""

    def __init__(self, terms: Mapping[str, list[str]]) -> None:
        self._owners: dict[tuple[str, ...], set[str]] = {}
        for code, own in terms.items():
            for term in own:
                owners = self._owners.setdefault(words_of(term), set())
                owners.update(countries() if code == EVERY_COUNTRY else [code])
        self._beginnings = {words[: n + 1] for words in self._owners for n in range(len(words))}
        self._firsts = {words[0] for words in self._owners}
        self._all_spaced = not any(map(_UNSPACED_RUN.search, self._firsts))

    def find(self, text: str) -> Iterator[tuple[int, int, set[str]]]:
        """The start, end and countries of every match, overlapping ones too, in order."""
        if not self._owners:
            return
        if text.isascii() and len(self._firsts) <= _FEW:
            lowered = text.lower()
            if not any(first in lowered for first in self._firsts):
                return
        if self._all_spaced and not text.isascii():
            # Taking such text apart character by character is slow, and none of it can match.
            rest, runs = _UNSPACED_RUN.subn(" ", text)
            if runs and self._firsts.isdisjoint(words_of(rest)):
                return
        if self._firsts.isdisjoint(words := words_of(text)):
            return
        spans = [word.span() for word in _WORD.finditer(text)]
        for first, word in enumerate(words):
            if word in self._firsts:
                for last in range(first, len(words)):
                    phrase = words[first : last + 1]
                    if phrase not in self._beginnings:
                        break
                    if phrase in self._owners:
                        yield spans[first][0], spans[last][1], self._owners[phrase]


@lru_cache(maxsize=8192)
def _folded(word: str) -> str:
    # Letter by letter, since normalising a long run of accents takes quadratic time.
    apart = "".join(unicodedata.normalize("NFKD", letter) for letter in word)
    return _ACCENT.sub("", apart).translate(_PLAIN).casefold()
