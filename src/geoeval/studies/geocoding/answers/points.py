"""Which point, if any, a model's answer gives."""

import re
from collections.abc import Sequence

from msgspec import Struct

from geoeval.models.box import Point
from geoeval.studies.geocoding.answers.choice import choose, is_superseded
from geoeval.studies.geocoding.answers.further_cases import NEXT_CASE, own_parts
from geoeval.studies.geocoding.answers.languages import sides_in_english
from geoeval.studies.geocoding.answers.marks import standings
from geoeval.studies.geocoding.answers.notation import plain
from geoeval.studies.geocoding.answers.pairs import Pair, are_alternatives, hemispheres_last, pairs
from geoeval.studies.geocoding.names import KINDS, PARTICLES, base, words

_NAME = r"(?P<name>[A-ZÀ-Þ][^\n:(\d]{1,60}?)"
_LANDMARK = re.compile(
    r"\b(?:near|of|from|than|between|and) (?P<name>(?:[A-ZÀ-Þ][\w-]{1,30}+ ){1,4})\(\Z"
)
_SUBJECTS = [
    re.compile(rf"(?:coordinates|atitude|ongitude|cent(?:re|er)) (?:of|for) {_NAME}(?: are| is|:)"),
    re.compile(rf"(?:\A|\n|\. )[-• ]*{_NAME} (?:is located|is situated|is|lies) at\b"),
    _LANDMARK,
]
_NO_NAME = re.compile(r"(?:The|This|That|It|Its|My|So|Therefore|Thus)\b")
_CORNER = re.compile(
    r"(?:corner|south-?west|north-?east|(?<!_of_)(?<!final bounding )box|bounds)"
    r"(?: is| are)?\W{0,5}\Z",
    re.IGNORECASE,
)
_LOOK_BACK = 200


class PointReading(Struct, frozen=True, kw_only=True):
    """What an answer comes to."""

    point: Point | None
    attempted: bool
    """The answer holds something in the form of a point, usable or not."""
    numbers: Sequence[float] | None = None
    """Latitude and longitude as they were given, if they have a single reading."""


def read_point(text: str, *, cut_off: bool = False, name: str = "") -> PointReading:
    """Read the point that is marked as final, or else the first, in linear time.

    If that point is impossible or ambiguous there is none. `name` is the place asked about, and
    tells its point from those of places that the model went on to.
    """
    whole = hemispheres_last(sides_in_english(plain(text, cut_off=cut_off)))
    for part in own_parts(whole, plain(name)):
        if not (found := _own_pairs(part, name)):
            continue
        index, best = choose(list(standings(part, found)), last=False)
        pair, tail = found[index], part[found[-1].end :]
        is_cut = cut_off and whole.endswith(part) and not NEXT_CASE.search(tail)
        if is_superseded(best, tail, cut_off=is_cut, last=False):
            return PointReading(point=None, attempted=not is_cut)
        if index + 1 < len(found) and are_alternatives(part, pair, found[index + 1]):
            return PointReading(point=None, attempted=True)
        return PointReading(point=pair.point, attempted=True, numbers=pair.numbers)
    return PointReading(point=None, attempted=False)


def _own_pairs(text: str, name: str) -> list[Pair]:
    """Without those of other places, and up to where the model starts on a case of its own."""
    asked = _distinctive(base(name))
    own: list[Pair] = []
    renamed: list[Pair] = []
    end, limit = 0, _end_of_answer(text, asked)
    for pair in pairs(text[:limit]):
        lead = text[max(end, pair.start - _LOOK_BACK) : pair.start]
        if own and NEXT_CASE.search(text, end, pair.start):
            break
        if not _CORNER.search(lead[-40:]):
            subject = _subject(lead) if asked else set()
            if not subject or subject & asked:
                own.append(pair)
            elif not end and not _LANDMARK.search(lead) and "\n" not in text[: pair.start].strip():
                # Asked for Lemesos, a model may well begin "Limassol is at".
                renamed.append(pair)
        end = pair.end
    return own or renamed


def _end_of_answer(text: str, asked: set[str]) -> int:
    """Where a question about another place begins, even if no point came before it."""
    for case in NEXT_CASE.finditer(text) if asked else ():
        question = text[case.start() : case.end() + _LOOK_BACK].partition("\n")[0]
        if case[0].lower().lstrip(" #>")[0] in "quh" and not asked & set(words(question)):
            return case.start()
    return len(text)


def _distinctive(name: str) -> set[str]:
    return set(words(name)) - KINDS - PARTICLES


def _subject(lead: str) -> set[str]:
    """The words of the place that the sentence before a point says it belongs to."""
    if lead == lead.lower():
        return set()
    sentence = lead[max(0, lead.rstrip().rfind("\n\n")) :]
    found = [match for pattern in _SUBJECTS for match in pattern.finditer(sentence)]
    last = max(found, key=lambda match: match.end(), default=None)
    if not last or _NO_NAME.match(last["name"]) or ". " in sentence[last.end() :]:
        return set()
    return _distinctive(last["name"])
