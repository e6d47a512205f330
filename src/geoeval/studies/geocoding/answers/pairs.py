"""Every latitude and longitude that an answer gives together."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from geoeval.models.box import Point
from geoeval.studies.geocoding.answers.labelled import LABEL, SIDES, end_of_sum
from geoeval.studies.geocoding.answers.notation import Number, numbers

_ANGLE = (
    r"\d{1,3}+(?:\.\d{1,20}+)?+"
    r"""(?: ?°(?: ?[\d.]{1,12}+ ?'(?!')(?: ?[\d.]{1,12}+ ?(?:"|''))?+)?+)?+"""
)
# A hemisphere that follows no number. Starting with the letter lets the search skip ahead.
_LEADING = r"""([NSEW])(?<![\w°'.].)(?<![\d°'] .)(?<!\d".)(?<!\d" .) ?"""
_HEMISPHERES = [
    (re.compile(r"([\d°'\"]) ?\(°?([NSEW]|(?i:north|south|east|west))\)"), r"\1 \2"),
    (re.compile(rf"{_LEADING}({_ANGLE})([,;/ ]{{1,3}}+)([NSEW]) ?({_ANGLE})"), r"\2 \1\3\5 \4"),
    (re.compile(rf"{_LEADING}({_ANGLE})(?! ?[NSEW]\b)"), r"\2 \1"),
]
_SMALL_HEMISPHERE = re.compile(r"[nsew](?:(?<=[\d°'\"] .)|(?<=°.))\b(?!\.\w)")
_AXIS = re.compile(r"[lL](?<![a-zA-Z].)(?i:(?P<lat>atitude|at)|ongitude|ong?|ng)(?![a-zA-Z])")
_ASIDE = re.compile(r" ?\([^()\d]{1,30}\)")
_LINK = re.compile(
    r"""(?:\ of\ [^\n:=]{1,60}?(?=\ is\b|:))?
    (?:[\s"':=|_.\[(>]|\b(?:is|of|at|be|about|around|approx(?:imately)?|roughly|would|value|deg)\b)*+
    (?P<dash>-\ )?""",
    re.IGNORECASE | re.VERBOSE,
)
_SOUTH_OR_WEST = re.compile(r"\((?:°|degrees )? ?(?:[SW]|south|west)\)", re.IGNORECASE)
_GOES_ON = re.compile(r" ?(?:[-+/×±]|or|to) ?-?\d|[,:]?\d| \d{1,2}(?![\d.)])")
_BETWEEN_LABELS = re.compile(r"(?: ?\([^()\d]{1,20}\))? ?(?P<sign>[,/|;]|and|) ?")
_SEPARATOR = re.compile(r"[\"']?,? ?(?:[,;|/]|and)?\s{0,8}+(?:[-•] )?[\"']?")
_LONGITUDE_FIRST = re.compile(r"""POINT ?\(\Z|"Point",\s*"coordinates": ?\[\s*\Z""")
_OPENS = re.compile(r"(?:\A|[(\[{|=]|(?<!\d):)[\s\"']*\Z")
_CLOSES = re.compile(r"[ \"'.]{0,3}+(?:\s{0,9}+[)\]}|]|\n|\Z)")
_CUE = re.compile(r"(?:\b(?:at|are|is|about|approximately|around|roughly|be)|\n|\S -) ?\Z")
_ENDS_CLAUSE = re.compile(r" ?(?:[^\w ]|\Z|and\b|or\b|respectively|in\b|which\b)")
_HAS_VALUE = re.compile(r" ?[:=]| -?\d| of\b")
_DIRECTION = re.compile(r"[\d.]++ [a-zA-Z]{4,5}")
_RESTATED = re.compile(r"\([^()]*+\)")
_BREAK = re.compile(r"\. |\n")
_STARTS_WITH_LABEL = re.compile(r"[\W\d_]*+(?:$|(?:the |its |and )?l(?:at|on|ng))", re.IGNORECASE)
_FOOTER = re.compile(
    r"[ )\]]{0,3}+(?:in |as )?[(\[]?(lat|lon|lng)\w{0,6}+[,/] ?l\w{2,8}+\)?+(?! ?[:=\w])", re.I
)
_UNFINISHED = re.compile(r" ?(?:[-+×±]|to) ?-?\d(?!\.? )|,\d|[,;] ?-?0…")
_ALTERNATIVE = re.compile(
    r"[\W_]{0,12}+(?:(?:or|and|to)(?: maybe| perhaps| possibly| at)?[\W_]{0,12}+(?:l\w++\W{1,4}+)?)"
    r"|[)\]], ?[(\[]",
    re.IGNORECASE,
)
_LOOK_BACK = 120
_SAME_DEG = 0.02
"""A point given again, in minutes or with fewer decimals, is this near."""


class Pair(Struct, frozen=True, kw_only=True):
    """A stretch of text that sets out to be a point."""

    start: int
    """Of its first number."""
    end: int
    point: Point | None
    """None if it is impossible, or has no single reading."""
    numbers: tuple[float, float] | None = None
    """Latitude and longitude as they were given, if they have a single reading."""

    def agrees_with(self, other: "Pair") -> bool:
        return bool(
            self.point
            and other.point
            and abs(self.point.lat - other.point.lat) <= _SAME_DEG
            and abs(self.point.lon - other.point.lon) <= _SAME_DEG
        )


class _Value(NamedTuple):
    start: int
    end: int
    degrees: float
    axis: str
    dashed: bool = False


def hemispheres_last(text: str) -> str:
    """A plain text with "N 52.2", "52.2 (N)" and "52.2 n" all as "52.2 N"."""
    for pattern, replacement in _HEMISPHERES:
        text = pattern.sub(replacement, text)
    return _SMALL_HEMISPHERE.sub(lambda letter: letter[0].upper(), text)


def pairs(text: str) -> Iterator[Pair]:
    """In order, from a text that `hemispheres_last` has been through."""
    found = numbers(text)
    waiting: _Value | None = None
    standing = "lat"
    index = previous_end = 0
    while index < len(found):
        start = found[index].start
        labels = list(_AXIS.finditer(text, previous_end, start))
        stated, lasts = _stated_order(text, labels, start)
        standing = stated if lasts else standing
        last = _end_of_run(text, found, index)
        value = None
        if labels and not (stated and last > index):
            value, last = _labelled(text, found, index, labels[-1]) or (None, last)
        if not value and last == index:
            value = _by_what_follows(text, found[index])
        previous_end = value.end if value else found[last].end
        if not value:
            if last > index and (pair := _run(text, found[index : last + 1], stated or standing)):
                yield pair
        elif waiting and waiting.axis != value.axis and _are_near(text, waiting, value):
            yield _pair(waiting, value)
            waiting = None
        elif not (waiting and text[waiting.end : value.start].strip() == "("):
            # What stands in brackets after a value only restates it.
            waiting = value
        index = last + 1


def _end_of_run(text: str, found: Sequence[Number], index: int) -> int:
    while index + 1 < len(found):
        gap = text[found[index].end : found[index + 1].start]
        # A row of a table or a list ends with its line, unless it has only one number.
        if not _SEPARATOR.fullmatch(gap) or ("\n" in gap and _ends_row(text, found, index, gap)):
            break
        index += 1
    return index


def _ends_row(text: str, found: Sequence[Number], index: int, gap: str) -> bool:
    if "," in gap:
        return False
    if index and _SEPARATOR.fullmatch(text, found[index - 1].end, found[index].start):
        return True
    return found[index + 1].whole or found[index].whole


def _stated_order(text: str, labels: Sequence[re.Match[str]], start: int) -> tuple[str, bool]:
    """The first axis of a header such as "(lon, lat)", and whether it holds for later pairs too."""
    if len(labels) < 2 or _axis(labels[-2]) == _axis(labels[-1]):
        return "", False
    between = _BETWEEN_LABELS.fullmatch(text, labels[-2].end(), labels[-1].start())
    if between and between["sign"] != "and":
        # Under "Longitude (°W)", signs may or may not be written.
        doubtful = _SOUTH_OR_WEST.search(text, labels[-2].end(), labels[-1].end() + 16)
        return "?" if doubtful else _axis(labels[-2]), True
    same_sentence = between and ". " not in text[labels[-1].end() : start]
    return _axis(labels[-2]) if same_sentence else "", False


def _axis(label: re.Match[str]) -> str:
    return "lat" if label["lat"] else "lon"


def _labelled(
    text: str, found: Sequence[Number], index: int, label: re.Match[str]
) -> tuple[_Value, int] | None:
    """The value after a label, and the index of its last number."""
    start = found[index].start
    if start - label.end() > _LOOK_BACK:
        return None
    gap = text[label.end() : start]
    link = _LINK.fullmatch(_ASIDE.sub("", gap))
    if not link:
        return None
    index = end_of_sum(text, found, index)
    number, axis = found[index], _axis(label)
    # "Min latitude" and "southern latitude" are a box's.
    around = LABEL.finditer(text, max(0, label.start() - 14), label.end() + 5)
    if any(m.lastgroup in SIDES and m.start() <= label.start() < m.end() for m in around):
        return _Value(start, number.end, math.nan, ""), index
    doubtful = (
        number.axis not in ("", axis)
        or _GOES_ON.match(text, number.end)
        or (not number.axis and number.degrees > 0 and _SOUTH_OR_WEST.search(gap))
    )
    degrees = math.nan if doubtful else number.degrees
    return _Value(start, number.end, degrees, axis, bool(link["dash"]) and not number.axis), index


def _by_what_follows(text: str, number: Number) -> _Value | None:
    """A lone number with a hemisphere, or as in "52.2 latitude"."""
    label = _AXIS.match(text, number.end + 1) if text.startswith(" ", number.end) else None
    if label and not _HAS_VALUE.match(text, label.end()):
        degrees = number.degrees if number.axis in ("", _axis(label)) else math.nan
        return _Value(number.start, label.end(), degrees, _axis(label))
    # "Highway 10 North" and "5 east of the town" have a direction, and no degrees.
    if number.axis and not _DIRECTION.fullmatch(text, number.start, number.end):
        return _Value(number.start, number.end, number.degrees, number.axis)
    return None


def _are_near(text: str, first: _Value, second: _Value) -> bool:
    """Whether the two are one place's: "Lyon has a latitude of 45. Nice has a longitude of 7"."""
    if not first.axis or not second.axis or second.start - first.end > _LOOK_BACK:
        return False
    gap = _RESTATED.sub("", text[first.end : second.start])
    return "}" not in gap and all(map(_STARTS_WITH_LABEL.match, _BREAK.split(gap)[1:]))


def _pair(first: _Value, second: _Value) -> Pair:
    lat, lon = (first, second) if first.axis == "lat" else (second, first)
    # In "Latitude - 52.2" the dash is punctuation only if the longitude has one too.
    given = (lat.degrees, lon.degrees) if first.dashed == second.dashed else None
    return _as_given(first.start, second.end, given)


def _as_given(start: int, end: int, given: tuple[float, float] | None) -> Pair:
    try:
        # Adding 0 turns -0.0 into 0.0.
        point = Point(lat=given[0] + 0.0, lon=given[1] + 0.0) if given else None
    except ValueError:
        point = None
    return Pair(start=start, end=end, point=point, numbers=given)


def _run(text: str, run: Sequence[Number], first_axis: str) -> Pair | None:
    """Two or more numbers with only separators between them."""
    start, end = run[0].start, run[-1].end
    before = text[max(0, start - 40) : start]
    if not _is_meant(text, run, before):
        return None
    if _LONGITUDE_FIRST.search(before):
        first_axis = "lon"
    if footer := _FOOTER.match(text, end):
        first_axis = "lat" if footer[1].lower() == "lat" else "lon"
    first = _two(run[0], run[1], first_axis)
    # More than two numbers are a point only if they repeat it, as in degrees and then in decimals.
    is_clear = (
        (len(run) == 2 or (len(run) > 3 and first.agrees_with(_two(run[2], run[3], first_axis))))
        and not (before.endswith(("-", "±", "minus ", "negative ")) and not run[0].axis)
        and not _UNFINISHED.match(text, end)
    )
    return _as_given(start, end, first.numbers if is_clear else None)


def _is_meant(text: str, run: Sequence[Number], before: str) -> bool:
    """Whether they are set out as coordinates, and not as "1,200" or "from 1.5 and 2.5 million"."""
    first, second = run[:2]
    if first.axis and second.axis:
        return first.axis != second.axis or len(run) == 2
    if any(abs(number.degrees) > 360 for number in run[:2]) or before.endswith("between "):
        return False
    gap = text[first.end : second.start]
    if gap == "," and second.whole and second.end - second.start == 3:
        return False
    # "33,5° S" has a decimal comma.
    if gap == "," and first.whole and second.axis:
        return False
    set_apart = bool(_OPENS.search(before) and _CLOSES.match(text, run[-1].end))
    if first.whole and second.whole:
        return set_apart and gap.strip() != "/"
    if set_apart or first.axis or second.axis:
        return True
    if first.whole and not _CUE.search(before):
        return False
    cued = _CUE.search(before) or _OPENS.search(before) or "," in gap
    return bool(cued and _ENDS_CLAUSE.match(text, run[-1].end))


def _two(first: Number, second: Number, first_axis: str) -> Pair:
    if first.axis or second.axis:
        first_axis = first.axis or ("lon" if second.axis == "lat" else "lat")
    lat, lon = (first, second) if first_axis == "lat" else (second, first)
    is_clear = first_axis != "?" and not (first.axis and first.axis == second.axis)
    return _as_given(first.start, second.end, (lat.degrees, lon.degrees) if is_clear else None)


def are_alternatives(text: str, first: Pair, second: Pair) -> bool:
    """Whether two different points are offered as equals, or as the ends of a stretch."""
    joined = _ALTERNATIVE.fullmatch(text, first.end, second.start)
    return bool(joined) and not first.agrees_with(second)
