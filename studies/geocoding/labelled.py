"""Boxes whose values are named: "min longitude: 4.7", {"west": 4.7}, "latitude 45 to 46"."""

import math
import re
from collections.abc import Iterator, Sequence

from geoeval.studies.geocoding.notation import Candidate, Number

SIDES = ("west", "south", "east", "north")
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
_GOES_ON = re.compile(r" ?(?:[-+/×±]|or|to) ?-?\d|,\d")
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


def labelled_boxes(text: str, numbers: Sequence[Number]) -> Iterator[Candidate]:
    """A box each time that all four sides have been named. A side named again is a correction."""
    sides: dict[str, float] = {}
    dashes: set[bool] = set()
    start = 0
    for side, number, degrees, dashed in _named_values(text, numbers):
        if not sides:
            start = number.start
        axis = "lon" if side in ("west", "east") else "lat"
        sides[side] = degrees if number.axis in ("", axis) else math.nan
        dashes.add(dashed)
        if len(sides) == 4:
            # In "West - 4.7" the dash is punctuation only if every side has one.
            bbox = tuple(sides[side] for side in SIDES) if len(dashes) == 1 else None
            yield Candidate(start=start, end=number.end, bbox=bbox)
            sides, dashes = {}, set()


def _named_values(
    text: str, numbers: Sequence[Number]
) -> Iterator[tuple[str, Number, float, bool]]:
    """Each side that is named, its number, its value, and whether a dash links the two."""
    corner: dict[str, str] = {}
    heading = ""
    index = previous_end = 0
    while index < len(numbers):
        number = numbers[index]
        gap = _ASIDE.sub("", text[max(previous_end, number.start - _LOOK_BACK) : number.start])
        labels = list(LABEL.finditer(gap))
        link = _LINK.fullmatch(gap, labels[-1].end()) if labels else None
        kind = (labels[-1].lastgroup or "") if link else ""
        for label in labels:
            if label.lastgroup in ("corner", "min", "max"):
                corner = corner_sides(label[0])
            elif label.lastgroup in ("lon", "lat"):
                heading = label.lastgroup
        dashed = bool(link and link["dash"])
        after = numbers[index + 1] if index + 1 < len(numbers) else None

        if kind in ("lon", "lat") and after and _is_range(text, number, after, kind, labels[-1]):
            yield from _range(kind, number, after)
            index += 1
        elif kind in SIDES or (kind in ("min", "max") and heading):
            index = _end_of_sum(text, numbers, index)
            number = numbers[index]
            side = kind if kind in SIDES else corner[heading]
            yield side, number, _settled(text, number), dashed
        elif kind in ("lon", "lat") and kind in corner:
            yield corner.pop(kind), number, _settled(text, number), dashed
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


def _range(axis: str, low: Number, high: Number) -> Iterator[tuple[str, Number, float, bool]]:
    """A range may run either way ("33°S to 34°S"), unless it takes in the antimeridian."""
    ends = [low.degrees, high.degrees]
    if low.axis != high.axis:
        # Does the hemisphere in "73 to 74°W" hold for both ends?
        ends = ends if (low if low.axis else high).degrees >= 0 else [math.nan, math.nan]
    if ends[0] > ends[1] and (axis == "lat" or ends[0] - ends[1] < 180):
        ends.reverse()
    first, second = ("west", "east") if axis == "lon" else ("south", "north")
    yield first, low, ends[0], False
    yield second, high, ends[1], False


def _end_of_sum(text: str, numbers: Sequence[Number], index: int) -> int:
    """Where the result of "4.8 - 0.1 = 4.7" stands, or `index` if no such sum starts there."""
    result = index
    for position in range(index + 1, min(index + 8, len(numbers))):
        span = numbers[position - 1].end, numbers[position].start
        if _EQUALS.fullmatch(text, *span):
            result = position
        elif not _OPERATOR.fullmatch(text, *span):
            break
    return result


def _settled(text: str, number: Number) -> float:
    """NaN if the value goes on, as a sum without a result, an alternative or a decimal comma."""
    return math.nan if _GOES_ON.match(text, number.end) else number.degrees
