"""How well one box matches another."""

import math
from collections.abc import Callable

import shapely
from msgspec import Struct

from geoeval.models.box import Box, Point

EARTH_RADIUS_KM = 6371.0088
_MERCATOR_LIMIT_DEG = math.degrees(math.atan(math.sinh(math.pi)))


def _mercator(lat: float) -> float:
    lat = max(-_MERCATOR_LIMIT_DEG, min(_MERCATOR_LIMIT_DEG, lat))
    return math.asinh(math.tan(math.radians(lat)))


# Each measure is a cylindrical projection, in which a box stays a rectangle. With the sine of the
# latitude as height, plane areas are exactly proportional to areas on the sphere.
_HEIGHT: dict[str, Callable[[float], float]] = {
    "sphere": lambda lat: math.sin(math.radians(lat)),
    "planar": lambda lat: lat,
    "mercator": _mercator,
}


class Overlap(Struct, frozen=True, kw_only=True):
    """The shared area as a share of the predicted box, of the gold box, and of their union."""

    precision: float
    recall: float
    iou: float


def overlap(predicted: Box, gold: Box, area: str = "sphere") -> Overlap:
    """`area` is "sphere", "planar" or "mercator". If either box has no area, all are 0."""
    ours, theirs = _project(predicted, area), _project(gold, area)
    our_area, their_area = sum(p.area for p in ours), sum(p.area for p in theirs)
    shared = sum(a.intersection(b).area for a in ours for b in theirs)
    shared = min(shared, our_area, their_area)
    if shared <= 0:
        return Overlap(precision=0.0, recall=0.0, iou=0.0)
    return Overlap(
        precision=shared / our_area,
        recall=shared / their_area,
        iou=min(1.0, shared / (our_area + their_area - shared)),
    )


def area_km2(box: Box) -> float:
    """On the sphere."""
    height = _HEIGHT["sphere"](box.north) - _HEIGHT["sphere"](box.south)
    return EARTH_RADIUS_KM**2 * math.radians(box.width_deg) * height


def distance_km(start: Point, end: Point) -> float:
    """Along the great circle."""
    haversine = (
        math.sin(math.radians(end.lat - start.lat) / 2) ** 2
        + math.cos(math.radians(start.lat))
        * math.cos(math.radians(end.lat))
        * math.sin(math.radians(end.lon - start.lon) / 2) ** 2
    )
    return 2 * EARTH_RADIUS_KM * math.asin(math.sqrt(min(1.0, haversine)))


def _project(box: Box, area: str) -> list[shapely.Polygon]:
    """A rectangle for each side of the antimeridian, without those that have no area."""
    bottom, top = _HEIGHT[area](box.south), _HEIGHT[area](box.north)
    spans = [(box.west, box.east)]
    if box.crosses_antimeridian:
        spans = [(box.west, 180), (-180, box.east)]
    return [
        shapely.box(left, bottom, right, top)
        for left, right in spans
        if (right - left) * (top - bottom) > 0
    ]
