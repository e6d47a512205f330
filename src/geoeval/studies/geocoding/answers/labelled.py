"""Boxes whose values are named: "min longitude: 4.7", {"west": 4.7}, "latitude 45 to 46"."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from geoeval.studies.geocoding.answers.cues import CORRECTION, SECOND_THOUGHT
from geoeval.studies.geocoding.answers.notation import LETTER, BoxCandidate, Number

SIDES = ("west", "south", "east", "north")
GLOBE = (-180, -90, 180, 90)
_LON, _LAT = r"(?:longitudes?|long?|lng)", r"(?:latitudes?|lat)"
_MIN, _MAX = r"(?:min(?:imum)?|lowest|smallest)\.?", r"(?:max(?:imum)?|highest|largest)\.?"


def _side(word: str, others: str, extreme: str, axis: str, letter: str) -> str:
    return (
        rf"(?P<{word}>{extreme}[ _-]?(?:{axis}|{letter})|(?:{axis}|{letter})[ _-]?\(?{extreme}"
        rf"|(?:{word}(?:ern)?(?:-?most)?|{others})"
        rf"(?:[ _-]?(?:bound(?:ary)?|edge|limit|extent|side|point))?(?:[ _-]?{axis})?)"
    )


LABEL = re.compile(
    r"(?<![a-z])(?=[behlmnrstuwxy])(?:"
    + "|".join(
        [
            r"(?P<corner>(?:south|north)[ _-]?(?:west|east)(?:ern)?|[sn][we]"
            r"|(?:lower|bottom|upper|top)[ _-]?(?:left|right))",
            _side("west", "left|w", _MIN, _LON, "x"),
            _side("south", "bottom|(?<!')s", _MIN, _LAT, "y"),
            _side("east", "right|e", _MAX, _LON, "x"),
            _side("north", "top|n", _MAX, _LAT, "y"),
            rf"(?P<lon>{_LON})|(?P<lat>{_LAT})|(?P<min>{_MIN})|(?P<max>{_MAX})",
        ]
    )
    + r")(?![a-z])",
    re.IGNORECASE,
)
_LINK = re.compile(
    r"(?:[ \"':=|_)\[(>]|\b(?:is|are|of|at|be|about|around|approx(?:imately|\.)?|roughly|would"
    r"|should|will|value|ranges?|ranging|spans?|runs?|from|between|extent|bounds)\b)*+"
    r"(?P<dash>- )?",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"(?<=[a-zA-Z]) ?\([^()\d]{1,40}\)")
_TO = re.compile(r" ?(?:to|and|-|,|\.\.\.?) ?")
_OPERATOR = re.compile(r" ?[-+/×±(] ?\(?")
_EQUALS = re.compile(r"\)? ?= ?")
_GOES_ON = re.compile(r" ?(?:[-+/×±]|or|to) ?-?\d|[,:]\d| \d{1,2}+ [NSEW\d]| [sw]\b(?! ?[-:=\d])")
_HEMISPHERE = re.compile(r" ?\((?:[SW]|south|west)\)", re.IGNORECASE)
_CONCLUDES = re.compile(r"box|answer|final|output", re.IGNORECASE)
_LOOK_BACK = 100
_CORNERS = {
    "south": ("south", "lower", "bottom", "s", "min", "lowest", "smallest"),
    "west": ("west", "western", "left", "w", "min", "min.", "minimum", "lowest", "smallest"),
}


def corner_sides(label: str) -> dict[str, str]:
    """The side that each axis gives at a corner such as "SW", "upper right" or "max"."""
    label = label.lower()
    return {
        "lon": "west" if label.endswith(_CORNERS["west"]) else "east",
        "lat": "south" if label.startswith(_CORNERS["south"]) else "north",
    }


class _Named(NamedTuple):
    side: str
    number: Number
    degrees: float
    link: str
    """What ties the value to its label: "range", "dash", or anything else ("")."""


def labelled_boxes(text: str, numbers: Sequence[Number]) -> list[BoxCandidate]:
    """A box each time that all four sides have been named. A side named again is a correction."""
    found: list[BoxCandidate] = []
    group: dict[str, _Named] = {}
    for named in _named_values(text, numbers):
        group[named.side] = named
        if len(group) == 4:
            found.append(_candidate(text, [group[side] for side in SIDES]))
            group = {}
    if found and (last := found[-1]).bbox:
        # Sides that differ right after a box may correct it, or belong to another place.
        given = dict(zip(SIDES, last.bbox, strict=True))
        if any(
            named.degrees != given[side] and _follows_on(text, last.end, named.number.start)
            for side, named in group.items()
        ):
            found[-1] = BoxCandidate(start=last.start, end=last.end, bbox=None, weak=True)
    return found


def _follows_on(text: str, end: int, start: int) -> bool:
    """Whether it is near, and in the same paragraph or after a correction."""
    if start - end >= _LOOK_BACK:
        return False
    gap = text[end:start].lower()
    return "\n\n" not in gap or bool(CORRECTION.search(gap) or SECOND_THOUGHT.search(gap))


def _candidate(text: str, sides: Sequence[_Named]) -> BoxCandidate:
    bbox = tuple(
        named.degrees if named.number.axis in ("", axis) else math.nan
        for named, axis in zip(sides, ("lon", "lat") * 2, strict=True)
    )
    start = min(named.number.start for named in sides)
    ranges = all(named.link == "range" for named in sides)
    # In "West - 4.7" the dash is punctuation only if every side has one.
    doubtful = len({named.link == "dash" for named in sides}) > 1
    return BoxCandidate(
        start=start,
        end=max(named.number.end for named in sides),
        bbox=None if doubtful or (ranges and bbox == GLOBE) else bbox,
        # Ranges also serve to say where the country is, or which values are valid.
        weak=ranges and not _CONCLUDES.search(text, max(0, start - 60), start),
    )


def _named_values(text: str, numbers: Sequence[Number]) -> Iterator[_Named]:
    corner: dict[str, str] = {}
    heading = ""
    index = previous_end = 0
    while index < len(numbers):
        number = numbers[index]
        whole_gap = text[previous_end : number.start][-_LOOK_BACK:]
        gap = _ASIDE.sub("", whole_gap) if "(" in whole_gap else whole_gap
        labels = list(LABEL.finditer(gap)) if LETTER.search(gap) else None
        if not labels:
            previous_end = number.end
            index += 1
            continue
        link = _LINK.fullmatch(gap, labels[-1].end())
        kind = (labels[-1].lastgroup or "") if link else ""
        for label in labels:
            if label.lastgroup in ("corner", "min", "max"):
                corner = corner_sides(label[0])
            elif label.lastgroup in ("lon", "lat"):
                heading = label.lastgroup
        dash = "dash" if link and link["dash"] else ""
        after = numbers[index + 1] if index + 1 < len(numbers) else None

        if kind in ("lon", "lat") and after and _is_range(text, number, after, kind, labels[-1]):
            yield from _range(text, kind, number, after)
            index += 1
        elif kind in SIDES or (kind in ("min", "max") and heading):
            index = end_of_sum(text, numbers, index)
            number = numbers[index]
            side = kind if kind in SIDES else corner[heading]
            yield _Named(side, number, _settled(text, number, side, whole_gap), dash)
        elif kind in ("lon", "lat") and kind in corner:
            side = corner.pop(kind)
            yield _Named(side, number, _settled(text, number, side, whole_gap), dash)
        previous_end = numbers[index].end
        index += 1


def _is_range(text: str, low: Number, high: Number, axis: str, label: re.Match[str]) -> bool:
    link = _TO.fullmatch(text, low.end, high.start)
    if not link or not {low.axis, high.axis} <= {"", axis}:
        return False
    # "Latitude, longitude: 45.7, 4.8" is a point, and "longitude: 4,8" has a decimal comma.
    if "," in link[0]:
        before = label.string[: label.start()].lower()
        return text[low.start - 1] in "[(" and not re.search(rf"(?:{_LON}|{_LAT})\W*$", before)
    return True


def _range(text: str, axis: str, low: Number, high: Number) -> Iterator[_Named]:
    """A range may run either way ("33°S to 34°S"), unless it takes in the antimeridian."""
    ends = [low.degrees, high.degrees]
    if low.axis != high.axis:
        # Does the hemisphere in "73 to 74°W" hold for both ends?
        ends = ends if (low if low.axis else high).degrees >= 0 else [math.nan, math.nan]
    if high.degrees > 0 and _HEMISPHERE.match(text, high.end):
        ends = [math.nan, math.nan]
    if ends[0] > ends[1] and (axis == "lat" or ends[0] - ends[1] < 180):
        ends.reverse()
    first, second = ("west", "east") if axis == "lon" else ("south", "north")
    yield _Named(first, low, ends[0], "range")
    yield _Named(second, high, ends[1], "range")


def end_of_sum(text: str, numbers: Sequence[Number], index: int) -> int:
    """Where the result of "4.8 - 0.1 = 4.7" stands, or `index` if no such sum starts there."""
    result = index
    for position in range(index + 1, min(index + 8, len(numbers))):
        span = numbers[position - 1].end, numbers[position].start
        if _EQUALS.fullmatch(text, *span):
            result = position
        elif not _OPERATOR.fullmatch(text, *span):
            break
    return result


def _settled(text: str, number: Number, side: str, gap: str) -> float:
    """NaN if the value goes on, as a sum without a result, an alternative or a decimal comma."""
    # After the east side "(W)" is a hemisphere, but after the west side it may be a label.
    is_upper = side in ("east", "north") and number.degrees > 0
    if is_upper and (
        _HEMISPHERE.match(text, number.end) or _HEMISPHERE.search(gap.rstrip(" :=")[-7:])
    ):
        return math.nan
    return math.nan if _GOES_ON.match(text, number.end) else number.degrees
