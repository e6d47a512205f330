"""Points, boxes and outlines from a reply, which can hold anything in any place."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any

from msgspec import Meta, ValidationError, convert

from geoeval.models.box import Box, Point
from geoeval.models.geometry import narrowest_sides
from geoeval.services.providers.payload import dig

REPAIRED = "its box went round the globe, and was repaired from its outline"
DROPPED = "its box went round the globe, and was left out"

# Kiribati, whose islands lie far from the antimeridian on both sides, comes as 351 degrees wide.
_ROUND_THE_GLOBE_DEG = 300
# OpenStreetMap's Antarctica ends where Web Mercator does, at 85.05 degrees.
_POLAR_DEG = 85
_MOST_SHAPE_POINTS = 500
_Position = tuple[Annotated[float, Meta(ge=-180, le=180)], Annotated[float, Meta(ge=-90, le=90)]]
_Line = Annotated[list[_Position], Meta(min_length=2)]
_Rings = Annotated[list[Annotated[list[_Position], Meta(min_length=4)]], Meta(min_length=1)]


def read_point(*, lat: Any, lon: Any) -> Point | None:
    """From numbers or their text. None if they make no point."""
    try:
        return Point(lat=_degrees(lat), lon=_degrees(lon))
    except ValueError:
        return None


def read_box(*, west: Any, south: Any, east: Any, north: Any) -> Box | None:
    """From numbers or their text. None if they make no box, or only a dot."""
    try:
        box = Box.from_bbox([_degrees(side) for side in (west, south, east, north)])
    except ValueError:
        return None
    return box if box.width_deg or box.south < box.north else None


def real_extent(box: Box | None, outline: Any = None) -> tuple[Box | None, str]:
    """The box that a service's box stands for, and a flag if it is not the same.

    The least and greatest longitude of a place on the antimeridian are about -180 and 180.
    `outline` is the place's GeoJSON geometry, if the reply has one.
    """
    if box is None or box.width_deg < _ROUND_THE_GLOBE_DEG:
        return box, ""
    if lines := _lines(outline):
        lons = [[lon for lon, _ in line] for line in lines]
        west, east = narrowest_sides((min(each), max(each)) for each in lons)
        repaired = read_box(west=west, south=box.south, east=east, north=box.north)
        if repaired and repaired.crosses_antimeridian and repaired.width_deg < _ROUND_THE_GLOBE_DEG:
            return repaired, REPAIRED
    if box.south <= -_POLAR_DEG or box.north >= _POLAR_DEG:
        return box, ""
    return None, DROPPED


def enclosing(boxes: Sequence[Box]) -> Box | None:
    """The narrowest box around them, which may cross the antimeridian. None around none."""
    if not boxes:
        return None
    west, east = narrowest_sides(span for box in boxes for span in box.spans)
    south, north = min(box.south for box in boxes), max(box.north for box in boxes)
    return Box(west=west, south=south, east=east, north=north)


def small_shape(outline: Any) -> dict[str, Any] | None:
    """The GeoJSON geometry, if it is a sound line or area, and small enough to store with a job."""
    if not 0 < sum(map(len, _lines(outline))) <= _MOST_SHAPE_POINTS:
        return None
    return {"type": outline["type"], "coordinates": outline["coordinates"]}


def _degrees(value: Any) -> float:
    if type(value) not in (int, float, str):
        raise ValueError("not a number")
    # By way of text, a huge integer is infinite and does not overflow.
    return float(str(value))


def _lines(outline: Any) -> list[_Line]:
    """The rings or lines of a geometry. None at all if any is unsound."""
    coordinates = dig(outline, "coordinates")
    with suppress(ValidationError):
        match dig(outline, "type"):
            case "LineString":
                return convert([coordinates], list[_Line])
            case "MultiLineString":
                return convert(coordinates, list[_Line])
            case "Polygon":
                return convert([coordinates], list[_Rings])[0]
            case "MultiPolygon":
                return [ring for rings in convert(coordinates, list[_Rings]) for ring in rings]
    return []
