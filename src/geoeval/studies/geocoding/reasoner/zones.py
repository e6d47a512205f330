"""The regions to which a description's relations confine the target's centre."""

import math
from functools import reduce
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from geoeval.studies.geocoding.reasoner import regions
from geoeval.studies.geocoding.reasoner.extents import extent_of, radius_km
from geoeval.studies.geocoding.reasoner.likelihood import (
    Anchor,
    Array,
    Law,
    even_sums,
    log_distance,
    make_law,
)
from geoeval.studies.geocoding.reasoner.plane import Plane
from geoeval.studies.geocoding.reasoner.relations import Relation, Role


class Zone(NamedTuple):
    """What a place's box or shape demands of the target."""

    region: BaseGeometry
    holds: bool
    """The target is within the region. Otherwise it only reaches it."""
    is_rectangle: bool
    """Nearly enough for its bounds to stand for it, which is many times quicker."""


Zones = dict[int, Zone]
"""By the index of the relation."""

_LOG_ODDS_OUTSIDE = math.log(0.05)
# Of a candidate's radius: a place does not fill its box, and the radius is only roughly known.
_CORE, _REACH = 0.75, 1.1
_CORNERS = np.array([[-1, -1, 1, 1], [-1, 1, -1, 1]])[:, :, None]
_RECTANGLE_FILL = 0.7
_LOG_COVERED = math.log(0.995)
_ANGLES = np.linspace(0, 2 * math.pi, 13)
_DISC = np.column_stack([np.sin(_ANGLES), np.cos(_ANGLES)]).round(9) / math.cos(math.pi / 12)
_FROM_EDGE = (Role.BORDERS, Role.NEAR, Role.DISTANCE, Role.WITHIN)


def known_zones(relations: list[Relation], plane: Plane, least_km: float) -> Zones:
    """Those that follow from boxes and shapes, for a target of at least that radius."""
    zones = {}
    for index, relation in enumerate(relations):
        if not relation.has_extent or relation.role not in (Role.INSIDE, *_FROM_EDGE):
            continue
        extent = extent_of(relation.place, plane)
        region = extent and _region(relation, plane, extent, least_km)
        if region:
            shapely.prepare(region)
            left, bottom, right, top = region.bounds
            shared = any("shared" in other.tags for other in relations[index : index + 2])
            zones[index] = Zone(
                region,
                holds=relation.role is Role.INSIDE and region.area > 0 and not shared,
                is_rectangle=region.area > _RECTANGLE_FILL * (right - left) * (top - bottom)
                and not relation.place.shape,
            )
    return zones


def _region(
    relation: Relation, plane: Plane, extent: BaseGeometry, least_km: float
) -> BaseGeometry | None:
    if relation.role is Role.INSIDE:
        # It cannot be in what is smaller: the recaller found a town for its province.
        return None if extent.area and radius_km(extent) < least_km else extent
    if not regions.is_measured_from_edge(relation, extent):
        return None
    if relation.role is Role.BORDERS:
        return extent.boundary if relation.place.shape and extent.area else extent
    return regions.region_of(relation, plane, extent)


def zone_law(relation: Relation, zone: Zone, anchor: Anchor, target_km: float) -> Law | None:
    """Where a zone says more than the place's point: a law that only covers it evenly."""
    left, bottom, right, top = zone.region.bounds
    half_diagonal_km = math.hypot(right - left, top - bottom) / 2
    # The fit knows neighbours of about the target's size, and their points then say more.
    if relation.role is Role.BORDERS and half_diagonal_km < 3 * target_km:
        return None
    if zone.holds:
        sums = even_sums((0.35 if "central" in relation.tags else 0.7) * half_diagonal_km, focus=3)
    else:
        sums = even_sums(0.8 * half_diagonal_km + target_km, focus=1)
    bearing = anchor[2:] if relation.distance_km is None else (0, 0)
    return make_law(sums, ((left + right) / 2, (bottom + top) / 2, *bearing))


def discount(zones: Zones, size: float, candidates: Array, log_weights: Array) -> Array:
    """A look-up may be wrong, so a candidate that breaks with a zone is only unlikely."""
    for fits in agreement(zones, size, candidates).values():
        log_weights[~fits] += _LOG_ODDS_OUTSIDE
    return log_weights


def agreement(zones: Zones, size: float, candidates: Array) -> dict[int, NDArray[np.bool_]]:
    """Whether each candidate is within, or reaches, each zone."""
    fits = {}
    for index, (region, holds, is_rectangle) in zones.items():
        radii = np.exp(size + candidates[2]) * (_CORE if holds else _REACH)
        if is_rectangle:
            left, bottom, right, top = region.bounds
            across = np.abs(candidates[0] - (left + right) / 2) - (right - left) / 2
            up = np.abs(candidates[1] - (bottom + top) / 2) - (top - bottom) / 2
            fits[index] = np.maximum(across, up) < (-radii if holds else radii)
        elif holds:
            corners = candidates[:2, None] + radii * _CORNERS
            fits[index] = shapely.contains_xy(region, corners[0], corners[1]).all(axis=0)
        else:
            squares = shapely.box(*(candidates[:2] - radii), *(candidates[:2] + radii))
            fits[index] = shapely.intersects(region, squares)
    return fits


def common_region(
    laws: list[Law], believed: list[bool], zones: Zones, spread: float
) -> BaseGeometry | None:
    """Where the believed relations meet. A point's zone is the disc that nearly always holds."""
    parts = [zone.region for index, zone in zones.items() if believed[index] and zone.holds]
    discs = sorted(
        (math.exp(log_distance(law, _LOG_COVERED) + law.elasticity * spread), law.x, law.y)
        for index, law in enumerate(laws)
        if believed[index] and index not in zones
    )
    if discs:
        least, x0, y0 = discs[0]
        # Intersections take time, so only the disc that cuts deepest into the smallest is added.
        depth, *cutting = max(
            (math.hypot(x - x0, y - y0) + least - r, r, x, y) for r, x, y in discs
        )
        if depth > least / 4:
            pair = np.array([discs[0], cutting])[:, None]
            parts += [*np.atleast_1d(shapely.polygons(pair[:, :, :1] * _DISC + pair[:, :, 1:]))]
    return reduce(shapely.intersection, parts) if parts else None


def confined(candidates: Array, region: BaseGeometry | None) -> Array:
    """Without those outside it, unless hardly any would be left."""
    if region is None:
        return candidates
    inside = candidates[:, shapely.contains_xy(region, candidates[0], candidates[1])]
    return inside if inside.shape[1] >= 8 else candidates
