"""The values of a row: boxes and points. A bad one raises `InputError`."""

import ast
import hashlib
import json
import re
import warnings
from collections.abc import Sequence
from typing import Any

from geoeval.models.box import Box, Point
from geoeval.models.rows import BadCell, Row

BBOX = "[west, south, east, north] in decimal degrees"
SIDES = (
    ("west", "south", "east", "north"),
    ("min_lon", "min_lat", "max_lon", "max_lat"),
    ("minlon", "minlat", "maxlon", "maxlat"),
    ("lon_min", "lat_min", "lon_max", "lat_max"),
    ("minx", "miny", "maxx", "maxy"),
    ("xmin", "ymin", "xmax", "ymax"),
)
SIDE_COLUMNS = "|".join(side for sides in SIDES for side in sides)
_CELL_NUMBER = re.compile(r"[-+]?(?:\d{1,20}(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d{1,3})?")
_BETWEEN_NUMBERS = re.compile(r"\s*[;|]\s*|,?\s+")
_NOTHING = ("", "na", "n/a", "#n/a", "nan", "none", "null")


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def show(value: object) -> str:
    shown = json.dumps(value, default=str)
    return shown if len(shown) <= 80 else shown[:77] + "..."


def derived_id(description: str) -> str:
    return digest(description)[:12]


def listed(cell: Any) -> Any:
    """A table holds a list as text, the way JSON or pandas writes it. All else stays as it is."""
    if isinstance(cell, str) and cell.lstrip().startswith(("[", "(")):
        for parse in (json.loads, ast.literal_eval):
            try:
                with warnings.catch_warnings(action="ignore"):
                    return list(parse(cell))
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                continue
    return cell


def is_number(value: object) -> bool:
    # The bound turns away NaN, infinity, and integers too large to be floats.
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300


def cell_number(value: Any) -> Any:
    """A table's cell is text, perhaps with a decimal comma. What is no number stays as it is."""
    if isinstance(value, str) and _CELL_NUMBER.fullmatch(plain := value.strip().replace("−", "-")):
        return float(plain.replace(",", "."))
    return value


def given(row: Row, key: str) -> Any:
    """Coordinates, or None also for what pandas, R and spreadsheets write in place of none."""
    value = listed(row.values.get(key))
    return (
        None if all(map(_is_nothing, value if type(value) is list else [value])) else row.get(key)
    )


def given_box(row: Row, keys: Sequence[str]) -> tuple[str, Any] | None:
    """The first of `keys` that the row has, or else its four columns: their name and values."""
    for key in keys:
        if (value := given(row, key)) is not None:
            return f'"{key}"', value
    for sides in SIDES:
        values = [cell_number(given(row, side)) for side in sides]
        if values != [None] * 4:
            return f'"{sides[0]}" to "{sides[3]}"', values
    return None


def box_numbers(bbox: Any) -> list[float] | None:
    """From a list, named sides, or text such as "4,5; 45; 5,5; 46". None unless there are four."""
    if isinstance(bbox, str) and len(bbox) < 300:
        inside = bbox.strip().strip("[]()").strip()
        ways = (_BETWEEN_NUMBERS.split(inside), inside.split(","), listed(f"[{inside}]"))
        return next(filter(None, (box_numbers(way) for way in ways if type(way) is list)), None)
    if isinstance(bbox, dict):
        bbox = next(([bbox[k] for k in sides] for sides in SIDES if bbox.keys() >= {*sides}), None)
    if not isinstance(bbox, list | tuple) or len(bbox) != 4:
        return None
    numbers = list(map(cell_number, bbox))
    return list(map(float, numbers)) if all(map(is_number, numbers)) else None


def four_numbers(row: Row, label: str, bbox: Any) -> list[float]:
    if (numbers := box_numbers(bbox)) is None:
        raise row.error(f"{label} must be four finite numbers, {BBOX}, not {show(bbox)}.")
    return numbers


def box(row: Row, label: str, bbox: Any) -> Box:
    west, south, east, north = four_numbers(row, label, bbox)
    try:
        found = Box(west=west, south=south, east=east, north=north)
    except ValueError as error:
        swapped = max(abs(west), abs(east)) <= 90 < max(abs(south), abs(north)) <= 180
        hint = "Latitude and longitude look swapped. " if swapped else ""
        raise row.error(f"in {label}, {error}. {hint}Write it as {BBOX}.") from error
    # No region but a polar one, which is written from -180 to 180, comes so near to closing on
    # itself: this is a small box with its sides exchanged.
    if found.crosses_antimeridian and found.width_deg > 300:
        raise row.error(
            f"in {label}, west ({west}) is above east ({east}), which makes a box "
            f"{found.width_deg:.0f} degrees wide across the antimeridian. Write it as {BBOX}."
        )
    return found


def point(row: Row) -> Point | None:
    entry = row.values
    lat, lon = cell_number(entry.get("lat")), cell_number(entry.get("lon"))
    if lat is None and lon is None:
        # Taking these for a miss would quietly turn `augmented` into `direct`.
        for key in entry:
            if key.lower() in {"lat", "lon", "latitude", "longitude", "lng", "long"} and entry[key]:
                raise row.error(f'"{key}" is not read. Name the keys "lat" and "lon".')
        return None
    if lat is None or lon is None or not (is_number(lat) and is_number(lon)):
        raise row.error(
            f'"lat" and "lon" must be finite numbers, not {show(lat)} and {show(lon)}. '
            "Give both in decimal degrees, or neither."
        )
    try:
        return Point(lat=float(lat), lon=float(lon))
    except ValueError as error:
        swapped = abs(lon) <= 90 < abs(lat) <= 180
        hint = 'They look swapped: exchange "lat" and "lon".' if swapped else "Use decimal degrees."
        raise row.error(f"{error}. {hint}") from error


def _is_nothing(value: object) -> bool:
    if isinstance(value, BadCell):
        return value.shown == "#N/A"
    if isinstance(value, str):
        return value.strip().lower() in _NOTHING
    return value is None or value != value
