"""A flat map around one point, on which neither the antimeridian nor a pole is special."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from geoeval.models.box import Box, Point
from geoeval.studies.geocoding.geometry import EARTH_RADIUS_KM

Floats = NDArray[np.float64]
KM_PER_DEG = math.radians(EARTH_RADIUS_KM)
FARTHEST_KM = 165 * KM_PER_DEG
"""The plane tears at the antipode, and is of no use close to it."""
# A smaller gap in an outline's longitudes is only the step from one vertex to the next.
_LEAST_GAP_DEG = 15
# About 10 cm, so that no box is without area.
_HAIR_DEG = 1e-6


def wrap(lon: float) -> float:
    return lon if -180 <= lon <= 180 else (lon + 180) % 360 - 180


def make_box(west: float, south: float, east: float, north: float) -> Box:
    """From longitudes that run on past 180, and latitudes that may overshoot a pole."""
    south, north = (min(90.0, max(-90.0, float(lat))) for lat in (south, north))
    if east - west >= 359.99:
        return Box(west=-180, south=south, east=180, north=north)
    return Box(west=wrap(float(west)), south=south, east=wrap(float(east)), north=north)


def box_around(centre: Point, half_width_km: float, half_height_km: float) -> Box:
    """One that reaches over a pole takes in every longitude."""
    south, north = (centre.lat + side * half_height_km / KM_PER_DEG for side in (-1, 1))
    half_deg = 180.0
    if south > -90 and north < 90:
        half_deg = half_width_km / KM_PER_DEG / math.cos(math.radians(centre.lat))
    return make_box(centre.lon - half_deg, south, centre.lon + half_deg, north)


class Plane:
    """Azimuthal equidistant: x east and y north, in km, both true as seen from the origin."""

    def __init__(self, origin: Point) -> None:
        self.origin = origin
        self._sin = math.sin(math.radians(origin.lat))
        self._cos = math.cos(math.radians(origin.lat))

    def xy(self, point: Point) -> tuple[float, float]:
        lat, lon = math.radians(point.lat), math.radians(point.lon - self.origin.lon)
        level = math.cos(lat) * math.cos(lon)
        east = math.cos(lat) * math.sin(lon)
        north = self._cos * math.sin(lat) - self._sin * level
        up = self._sin * math.sin(lat) + self._cos * level
        km, angle = (
            EARTH_RADIUS_KM * math.atan2(math.hypot(east, north), up),
            math.atan2(east, north),
        )
        return km * math.sin(angle), km * math.cos(angle)

    def point(self, x: float, y: float) -> Point:
        arc, angle = math.hypot(x, y) / EARTH_RADIUS_KM, math.atan2(x, y)
        east, north = math.sin(arc) * math.sin(angle), math.sin(arc) * math.cos(angle)
        level = self._cos * math.cos(arc) - self._sin * north
        lat = math.atan2(self._sin * math.cos(arc) + self._cos * north, math.hypot(east, level))
        lon = self.origin.lon + math.degrees(math.atan2(east, level))
        return Point(lat=math.degrees(lat), lon=wrap(lon))

    def project(self, lon_lat: Floats) -> Floats:
        """As `xy`, for rows of longitude and latitude."""
        lon, lat = np.radians(lon_lat[:, 0] - self.origin.lon), np.radians(lon_lat[:, 1])
        level = np.cos(lat) * np.cos(lon)
        east = np.cos(lat) * np.sin(lon)
        north = self._cos * np.sin(lat) - self._sin * level
        up = self._sin * np.sin(lat) + self._cos * level
        km, angle = EARTH_RADIUS_KM * np.arctan2(np.hypot(east, north), up), np.arctan2(east, north)
        return np.column_stack([km * np.sin(angle), km * np.cos(angle)])

    def unproject(self, xy: Floats) -> Floats:
        """Longitudes are within 180 degrees of the origin's, and so may pass the antimeridian."""
        arc, angle = np.hypot(*xy.T) / EARTH_RADIUS_KM, np.arctan2(*xy.T)
        east, north, up = np.sin(arc) * np.sin(angle), np.sin(arc) * np.cos(angle), np.cos(arc)
        level = self._cos * up - self._sin * north
        lat = np.arctan2(self._sin * up + self._cos * north, np.hypot(east, level))
        lon = np.degrees(np.arctan2(east, level)) + self.origin.lon
        return np.column_stack([lon, np.degrees(lat)])

    def box(self, region: BaseGeometry) -> Box:
        """The least box that holds a region of this plane."""
        left, bottom, right, top = region.bounds
        step_km = max(right - left, top - bottom, 1e-3) / 32
        lons, lats = self.unproject(shapely.get_coordinates(shapely.segmentize(region, step_km))).T
        south, north = lats.min(), lats.max()
        west, east = _span(lons.tolist())
        for pole in (-90, 90):
            if shapely.intersects_xy(region, 0, (pole - self.origin.lat) * KM_PER_DEG):
                west, east, south, north = -180, 180, min(south, pole), max(north, pole)
        return make_box(west - _HAIR_DEG, south - _HAIR_DEG, east + _HAIR_DEG, north + _HAIR_DEG)


def _span(lons: Sequence[float]) -> tuple[float, float]:
    """The west and east ends of the shortest arc that holds them. East may run on past 180."""
    ring = np.sort((np.asarray(lons) + 180) % 360 - 180)
    gaps = np.diff(ring, append=ring[0] + 360)
    widest = int(gaps.argmax())
    if gaps[widest] < _LEAST_GAP_DEG:
        return -180, 180
    west = float(ring[(widest + 1) % len(ring)])
    return west, west + 360 - float(gaps[widest])
