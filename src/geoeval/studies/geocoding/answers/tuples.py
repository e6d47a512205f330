"""Boxes written as four numbers in a row, or as two corners."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, takewhile

from geoeval.studies.geocoding.answers.labelled import GLOBE, LABEL, SIDES, corner_sides
from geoeval.studies.geocoding.answers.notation import LETTER, BoxCandidate, Number

_SEPARATOR = re.compile(r"[\"']? ?(?:[,;|](?: and)?\s{0,6}+|\s{1,6}+)[\"']?| ")
_BULLET = re.compile(r",? ?\n ?[-•] ")
_RANGE = re.compile(r" ?(?:to|and|-) ?")
_BETWEEN_PAIRS = re.compile(r"[\s,;()\[\]-]{0,20}+(?:to|and)?[\s(\[]{0,9}+")
_OPENS = re.compile(r"[(\[{][\s\"']*\Z")
_CLOSES = re.compile(r"[\s\"',]{0,9}+[)\]}]")
_NESTED = re.compile(r"[(\[{]\s*[(\[]\s*\Z")
_CUE = re.compile(r"(?:box|bounds|answer|output|extent|result)(?:[^.\n]{0,60}[\s(\[{\"']*)\Z")
_LINE_START = re.compile(r"(?:\A|\n)[ >|(\[-]*\Z")
_LINE_END = re.compile(r"[ .|)\]]{0,9}+(?:\n|\Z)")
_UNFINISHED = re.compile(r" ?[,;] ?-?\.?\d| ?[-+/×] ?\d")
_HEADER_GAP = re.compile(r"[\s,;|/\"'°()\d]{0,12}")
_LINK_CHARACTERS = " \n()[]{}:=|-.,°\"'"
_LINK_WORDS = (" is", " format", " order")
_FOOTER_LINK = re.compile(r"[ )\],]*+(?:in (?:the )?(?:order|format) |as )?[ (\[]*+")
_LIST_OF = re.compile(r"l(?<!\w.)(?:ong|at)itudes\b[^.,\n]{0,30}\Z")
_LIMITS = re.compile(r"\b(?:ranges?|valid|within|limits)\b", re.IGNORECASE)
_LATITUDE_FIRST = re.compile(r"\(lat(?:itude)?[,/] ?(?:lon(?:g|gitude)?|lng)\)", re.IGNORECASE)
_AXIS = re.compile(r"l(?<![a-z].)(?:at|on|ng)")
_THIRD_PAIR = re.compile(r"[)\]], ?[(\[]-?\d")
_ORDER_CUE = re.compile(r"(?:order|format)\W{0,4}\Z|\[\Z", re.IGNORECASE)
_UNIT = re.compile(r"\((?:°|deg(?:rees)?)\)")
_WINDOW = 240
_TABLE_REACH = 2000

Run = list[Number]


def tuple_boxes(text: str, numbers: Sequence[Number]) -> Iterator[BoxCandidate]:
    runs = list(_runs(text, numbers))
    index = 0
    while index < len(runs):
        run, found = runs[index], None
        if len(run) == 4:
            found = _four(text, run)
        elif len(run) == 2 and index + 1 < len(runs) and len(runs[index + 1]) == 2:
            found = _two_pairs(text, run, runs[index + 1])
            index += found is not None
        if found:
            yield found
        index += 1


def _runs(text: str, numbers: Sequence[Number]) -> Iterator[Run]:
    """Numbers with only separators between them."""
    run: Run = []
    in_column = False
    for number in numbers:
        if run:
            gap = text[run[-1].end : number.start]
            new_line = "\n" in gap and ("," not in gap or "-" in gap)
            joined = (
                gap in (", ", ",", " ")
                or _SEPARATOR.fullmatch(gap)
                or _BULLET.fullmatch(gap)
                or (run[-1].axis and number.axis and _RANGE.fullmatch(gap))
            )
            # A line break ends a row, and anything else ends a column.
            if joined and (len(run) == 1 or new_line == in_column):
                in_column = new_line
            else:
                yield run
                run = []
        run.append(number)
    if run:
        yield run


def _before(text: str, number: Number) -> str:
    return text[max(0, number.start - _WINDOW) : number.start]


def _four(text: str, run: Run) -> BoxCandidate | None:
    before, end = _before(text, run[0]), run[-1].end
    if all(abs(number.degrees) > 360 for number in run) or _UNFINISHED.match(text, end):
        return None
    bracketed = _OPENS.search(before[-12:]) and _CLOSES.match(text, end)
    order = _declared_order(before, text[end : end + _WINDOW]) or _header_order(text, run[0].start)
    listed = _LIST_OF.search(before[-50:].lower())
    if listed and not order and not re.search(r"lat.*lon|lon.*lat", before[-60:].lower()):
        return None
    marked = bool(bracketed or order or _marked(text, before, end))
    if not marked and all(number.whole for number in run):
        return None
    gaps = [text[a.end : b.start] for a, b in pairwise(run)]
    decimal_commas = gaps[0] == gaps[2] == "," != gaps[1] and run[1].whole and run[3].whole
    lost_sign = before.endswith(("-", "±"))
    bbox = None if decimal_commas or lost_sign else _arrange(run, order or SIDES)
    if bbox == GLOBE and _LIMITS.search(before[-60:]):
        return None
    possible = bbox and -90 <= bbox[1] <= bbox[3] <= 90 and -180 <= bbox[0] <= bbox[2] <= 180
    return BoxCandidate(
        start=run[0].start,
        end=end,
        bbox=bbox,
        order_assumed=not order and not run[0].axis,
        weak=not (marked or possible),
    )


def _marked(text: str, before: str, end: int) -> bool:
    """Whether the numbers are called a box, or have a line to themselves."""
    return bool(
        _CUE.search(before[-90:].lower())
        or (_LINE_END.match(text, end) and _LINE_START.search(before[-12:]))
    )


def _two_pairs(text: str, first: Run, second: Run) -> BoxCandidate | None:
    """The prompt's boxes put longitude first and usual points latitude, so pairs need a clue."""
    before, end = _before(text, first[0]), second[-1].end
    gap, run = text[first[-1].end : second[0].start], first + second
    if len(gap) > _WINDOW:
        return None
    if LETTER.search(gap) and (other := _corner(gap)) and (named := _corner(before)):
        axes = _axes(before) or _axes(gap)
        return BoxCandidate(start=run[0].start, end=end, bbox=_corners(run, named, other, axes))
    if not _BETWEEN_PAIRS.fullmatch(gap):
        return None
    order = _declared_order(before, text[end : end + _WINDOW])
    if _NESTED.search(before[-20:]):
        if not re.match(r"\s*[)\]]\s*[)\]}]", text[end : end + 20]):
            return None
        order = order or SIDES
    elif not order and not _marked(text, before, end):
        return None
    if _THIRD_PAIR.match(text, end):
        return BoxCandidate(start=run[0].start, end=end, bbox=None)
    if order or any(number.axis for number in run):
        bbox = _arrange(run, order or SIDES)
    else:
        bbox = _corners(run, corner_sides("min"), corner_sides("max"), _axes(before))
    return BoxCandidate(start=run[0].start, end=end, bbox=bbox)


def _corner(before: str) -> dict[str, str] | None:
    line = before.rstrip(" \n([").rpartition("\n")[2][-60:]
    found = next((m for m in LABEL.finditer(line) if m.lastgroup in ("corner", "min", "max")), None)
    return corner_sides(found[0]) if found else None


def _axes(before: str) -> list[str]:
    """The order of a pair, if it was just stated: "(lat, lon): "."""
    found = _AXIS.findall(before[-60:].lower())[-2:]
    axes = ["lat" if word == "lat" else "lon" for word in found]
    return axes if len(set(axes)) == 2 else []


def _corners(
    run: Run, first: dict[str, str], second: dict[str, str], axes: list[str]
) -> tuple[float, ...] | None:
    if not axes and run[0].axis:
        axes = [run[0].axis, run[1].axis]
    if not axes:
        beyond_poles = [any(abs(n.degrees) > 90 for n in run[i::2]) for i in (0, 1)]
        axes = ["lon" if beyond else "lat" for beyond in beyond_poles]
    if sorted(axes) != ["lat", "lon"]:
        return None
    order = [corner[axis] for corner in (first, second) for axis in axes]
    if sorted(order) != sorted(SIDES):
        return None
    return _arrange(run, order)


def _declared_order(before: str, after: str) -> Sequence[str] | None:
    """The order that four labels beside the numbers give, as a table's header does."""
    # Seeking labels is slow, so first see whether one could touch the numbers at all.
    header = before.rstrip(_LINK_CHARACTERS)
    if header.endswith(_LINK_WORDS):
        for word in _LINK_WORDS:
            header = header.removesuffix(word).rstrip(_LINK_CHARACTERS)
    touches = header[-1:].isalpha() and any(
        label.end() == len(header) for label in LABEL.finditer(header, max(0, len(header) - 30))
    )
    if touches and (order := _order(list(LABEL.finditer(header))[-4:])):
        return order
    link = _FOOTER_LINK.match(after)
    if link and LABEL.match(after, link.end()):
        return _order(list(islice(LABEL.finditer(after), 4))) or _pair_order(before, after)
    return _pair_order(before, after)


def _header_order(text: str, start: int) -> Sequence[str] | None:
    """The order in the header of the table that the numbers stand in, whichever row they are in."""
    if not text.endswith(("|", "| "), 0, start):
        return None
    rows = text[max(0, start - _TABLE_REACH) : start].split("\n")[::-1]
    *_, header = takewhile(lambda row: "|" in row, rows)
    return _order(list(LABEL.finditer(_UNIT.sub("", header)))[-4:])


def contradicts_order(text: str, found: BoxCandidate) -> bool:
    """Whether a line or two away, the text states an order other than the one assumed."""
    around = text[max(0, found.start - _WINDOW) : found.end + _WINDOW]
    labels = list(LABEL.finditer(around))
    orders = [
        _order(labels[index : index + 4])
        for index, label in enumerate(labels[:-3])
        # A worked answer also names the four sides, in any order, as it computes them.
        if _ORDER_CUE.search(around, 0, label.start())
    ]
    stated = [order for order in orders if order]
    return list(SIDES) not in stated and (bool(stated) or "latitude first" in around.lower())


def _pair_order(before: str, after: str) -> Sequence[str] | None:
    stated = _LATITUDE_FIRST.search(before[-40:].rstrip(" \n([").rpartition("\n")[2])
    stated = stated or _LATITUDE_FIRST.match(after.lstrip(" )]"))
    return ("south", "west", "north", "east") if stated else None


def _order(labels: Sequence[re.Match[str]]) -> list[str] | None:
    if not all(_HEADER_GAP.fullmatch(a.string, a.end(), b.start()) for a, b in pairwise(labels)):
        return None
    unused = {"lon": ["east", "west"], "lat": ["north", "south"]}
    kinds = [label.lastgroup or "" for label in labels]
    order = [unused[kind].pop() if unused.get(kind) else kind for kind in kinds]
    return order if sorted(order) == sorted(SIDES) else None


def _arrange(run: Run, order: Sequence[str]) -> tuple[float, ...] | None:
    """Hemispheres, which all four numbers must have or none, outrank `order` as to the axes."""
    axes = [number.axis for number in run]
    if any(axes) and axes != ["lon" if side in ("west", "east") else "lat" for side in order]:
        lons = [number.degrees for number in run if number.axis == "lon"]
        lats = [number.degrees for number in run if number.axis == "lat"]
        return (lons[0], lats[0], lons[1], lats[1]) if len(lons) == len(lats) == 2 else None
    return tuple(run[order.index(side)].degrees for side in SIDES)
