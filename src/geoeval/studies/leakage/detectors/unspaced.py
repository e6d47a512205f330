"""Finding and reading names in scripts where no space shows the end of a word."""

import re
from collections.abc import Iterator
from functools import cache

from msgspec import Struct

from geoeval.studies.leakage.detectors.chinese import dictionary
from geoeval.studies.leakage.detectors.foreign_names import ForeignName, foreign_names
from geoeval.studies.leakage.detectors.term import Reading, Term, TermKind
from geoeval.studies.leakage.detectors.words import word_lists

_LISTS = word_lists()
_BEFORE_A_PLACE = tuple(_LISTS["unspaced_before"])
_AFTER_A_PLACE = tuple(_LISTS["unspaced_after"])
_KOREAN_ENDINGS = tuple(_LISTS["korean_endings"])
_KANA = re.compile("[ぁ-ゖァ-ヺ]")
_KATAKANA = re.compile("[ァ-ヺー]{1,3}")
_HANGUL = re.compile("[가-힣]")
_HAN = re.compile("[\u3400-\u9fff]")
_LIST_MARKS = ("、", "，", ", ", "・", "と", "や", "와 ", "과 ")
_KANA_REACH = 40
_SHORTEST_IN_A_COMPOUND = 4


class UnspacedIndex(Struct, frozen=True, kw_only=True):
    starts: re.Pattern[str]
    """Matches where a name may begin."""
    by_start: dict[str, list[tuple[str, ForeignName]]]
    """The names that begin with two characters, longest first."""


@cache
def unspaced_index() -> UnspacedIndex:
    dictionary()
    by_start: dict[str, list[tuple[str, ForeignName]]] = {}
    for name, entry in sorted(foreign_names().unspaced.items(), key=lambda item: -len(item[0])):
        by_start.setdefault(name[:2], []).append((name, entry))
    firsts, seconds = (re.escape("".join({start[at] for start in by_start})) for at in (0, 1))
    return UnspacedIndex(starts=re.compile(f"[{firsts}](?=[{seconds}])"), by_start=by_start)


def find_unspaced(text: str) -> Iterator[tuple[int, int, Term, Reading]]:
    """The start, end, term and reading of the longest name at each place, without overlaps."""
    if text.isascii():
        return
    index = unspaced_index()
    taken, previous = 0, -1
    for found in index.starts.finditer(text):
        start = found.start()
        if start < taken:
            continue
        for name, entry in index.by_start.get(text[start : start + 2], ()):
            end = start + len(name)
            if text.startswith(name, start) and _stands_alone(entry, text, start, end):
                taken = end
                if entry.countries:
                    listed = previous >= 0 and start - previous <= 2
                    listed = listed and text[previous:start] in _LIST_MARKS
                    sure = entry.kind is not TermKind.WORD or listed or _has_sign(text, start, end)
                    reading = Reading.PLACE if sure else Reading.LIKELY_PERSON
                    yield start, end, entry.term(name), reading
                    previous = end if sure else -1
                break


def _stands_alone(entry: ForeignName, text: str, start: int, end: int) -> bool:
    """Whether the characters are a word in the language of the text around them."""
    name = text[start:end]
    if _HANGUL.match(name):
        if start and _HANGUL.match(text, start - 1):
            return False
        short = entry.countries and len(name) <= 2
        return not (short and _HANGUL.match(text, end)) or text.startswith(_KOREAN_ENDINGS, end)
    if _KANA.search(name):
        return not entry.countries or _is_whole_in_katakana(text, start, end)
    if not _HAN.search(name):
        return True
    if _KANA.search(text, max(0, start - _KANA_REACH), end + _KANA_REACH):
        return "ja" in entry.languages
    if entry.languages == {"ja"}:
        # With no kana near, it is a Japanese heading only if no Chinese word runs into it.
        return not any(_HAN.match(text, at) for at in (start - 1, end) if at >= 0)
    if not entry.countries:
        return True
    if entry.kind is not TermKind.NAME and dictionary().continues_name(text, start, end):
        return False
    return dictionary().is_word(text, start, end)


def _is_whole_in_katakana(text: str, start: int, end: int) -> bool:
    """タイ is no name in タイトル. A longer one may open a compound: フランスワイン."""
    if start and _KATAKANA.match(text, start) and _KATAKANA.match(text, start - 1):
        return False
    rest = _KATAKANA.match(text, end)
    if rest is None or not _KATAKANA.match(text, end - 1):
        return True
    return end - start >= _SHORTEST_IN_A_COMPOUND and len(rest[0]) >= 2 and rest[0][0] not in "ンー"


def _has_sign(text: str, start: int, end: int) -> bool:
    before, after = text[max(0, start - 12) : start], text[end : end + 12]
    return before.rstrip(" ་").endswith(_BEFORE_A_PLACE) or after.lstrip(" ་").startswith(
        _AFTER_A_PLACE
    )
