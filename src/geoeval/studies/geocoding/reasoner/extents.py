"""A place's box or shape, as a region of the plane."""

import math
from functools import cache
from typing import cast

import numpy as np
import shapely
from shapely.errors import ShapelyError
from shapely.geometry import shape
from shapely.geometry.base import BaseGeometry

from geoeval.models.box import Box
from geoeval.models.places import Place
from geoeval.studies.geocoding.reasoner.plane import FARTHEST_KM, Floats, Plane

_MOST_VERTICES = 400
# Parallels curve on the plane, so long edges need vertices along them.
_LONGEST_EDGE_DEG = 2


def extent_of(place: Place, plane: Plane) -> BaseGeometry | None:
    """Valid and not empty. A shape that cannot be read gives way to the box."""
    drawn = _shape(place) if place.shape else None
    return (drawn and projected(drawn, plane)) or (outline(place.box, plane) if place.box else None)


def outline(box: Box, plane: Plane) -> BaseGeometry | None:
    width, height = box.width_deg, box.north - box.south
    if min(width, height) < 1e-7:
        return None
    ring = _unit_square(min(2 + int(max(width, height) / _LONGEST_EDGE_DEG), 90))
    corners = plane.project(ring * (width, height) + (box.west, box.south))
    return _checked(cast(BaseGeometry, shapely.polygons(corners)), corners)


@cache
def _unit_square(steps: int) -> Floats:
    return shapely.get_coordinates(shapely.box(0, 0, 1, 1).segmentize(1 / steps))


def projected(in_degrees: BaseGeometry, plane: Plane) -> BaseGeometry | None:
    """None if it reaches the far side of the globe, where the plane tears."""
    region = shapely.transform(in_degrees, plane.project)
    return _checked(region, shapely.get_coordinates(region))


def _checked(region: BaseGeometry, vertices: Floats) -> BaseGeometry | None:
    if np.hypot(*vertices.T).max(initial=0) > FARTHEST_KM:
        return None
    region = _valid(region)
    return region if region.length > 1e-6 else None


def _valid(region: BaseGeometry) -> BaseGeometry:
    if region.is_valid:
        return region
    return shapely.make_valid(region, method="structure", keep_collapsed=False)


def mainland(region: BaseGeometry) -> BaseGeometry:
    """Without small parts far away, which nobody means by "the west of Portugal"."""
    if region.geom_type != "MultiPolygon":
        return region
    parts = shapely.get_parts(region)
    areas = shapely.area(parts)
    largest = parts[areas.argmax()]
    close = shapely.dwithin(parts, largest.convex_hull, radius_km(region))
    return shapely.MultiPolygon([*parts[close | (areas > areas.max() / 4)]])


def radius_km(region: BaseGeometry) -> float:
    """Half the side of a square as large. A line has that of a square with its length around."""
    return max(math.sqrt(abs(region.area)) / 2 or region.length / 8, 0.01)


def _shape(place: Place) -> BaseGeometry | None:
    try:
        with np.errstate(invalid="ignore"):
            drawn: BaseGeometry = shape(place.shape or {})
    except (ShapelyError, ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        return None
    coordinates = shapely.get_coordinates(drawn)
    if not len(coordinates) or not (np.abs(coordinates) <= (360, 90)).all():
        return None
    while drawn.geom_type == "GeometryCollection":
        drawn = max(shapely.get_parts(drawn), key=lambda part: (part.area, part.length))
    # An edge of over 180 degrees that is not a polar cap's jumps the antimeridian.
    lons, lats = coordinates.T
    jumps = (np.abs(np.diff(lons)) > 180) & (np.abs(lons[1:]) < 180) & (np.abs(lats[1:]) < 89)
    if jumps.any() and np.abs(lons).min() > 60:
        drawn = shapely.transform(drawn, lambda xy: np.column_stack([xy[:, 0] % 360, xy[:, 1]]))
    # The two steps below would silently drop half of an outline that crosses itself.
    drawn = _valid(drawn)
    if len(coordinates) > _MOST_VERTICES:
        drawn = drawn.simplify(drawn.length / _MOST_VERTICES / 8, preserve_topology=False) or drawn
    return drawn.segmentize(_LONGEST_EDGE_DEG) if drawn.length else None
