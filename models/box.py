"""Places on the globe, in decimal degrees."""

from collections.abc import Sequence
from typing import Self

from msgspec import Struct


def _check(name: str, degrees: float, limit: int) -> None:
    # NaN fails every comparison, so it is refused here too.
    if not -limit <= degrees <= limit:
        raise ValueError(f"{name} is {degrees}, outside -{limit} to {limit}")


class Point(Struct, frozen=True, kw_only=True):
    """An impossible one raises `ValueError`."""

    lat: float
    lon: float

    def __post_init__(self) -> None:
        _check("lat", self.lat, 90)
        _check("lon", self.lon, 180)


class Box(Struct, frozen=True, kw_only=True):
    """It runs eastwards from `west`, so with `west` above `east` it crosses the antimeridian.

    An impossible one raises `ValueError`.
    """

    west: float
    south: float
    east: float
    north: float

    def __post_init__(self) -> None:
        _check("west", self.west, 180)
        _check("south", self.south, 90)
        _check("east", self.east, 180)
        _check("north", self.north, 90)
        if self.south > self.north:
            raise ValueError(f"south ({self.south}) is above north ({self.north})")

    @classmethod
    def from_bbox(cls, bbox: Sequence[float]) -> Self:
        """From west, south, east, north: the order of GeoJSON."""
        west, south, east, north = bbox
        return cls(west=west, south=south, east=east, north=north)

    @classmethod
    def at(cls, point: Point) -> Self:
        return cls(west=point.lon, south=point.lat, east=point.lon, north=point.lat)

    @property
    def bbox(self) -> list[float]:
        return [self.west, self.south, self.east, self.north]

    @property
    def crosses_antimeridian(self) -> bool:
        return self.west > self.east

    @property
    def spans(self) -> list[tuple[float, float]]:
        """West and east of its part on each side of the antimeridian."""
        halves = [(self.west, 180.0), (-180.0, self.east)]
        return halves if self.crosses_antimeridian else [(self.west, self.east)]

    @property
    def width_deg(self) -> float:
        return self.east - self.west + (360 if self.crosses_antimeridian else 0)

    @property
    def centre(self) -> Point:
        """Halfway between the sides, in degrees."""
        lon = (self.west + self.east) / 2
        if self.crosses_antimeridian:
            lon += 180 if lon <= 0 else -180
        return Point(lat=(self.south + self.north) / 2, lon=lon)

    def contains(self, point: Point) -> bool:
        return (
            self.south <= point.lat <= self.north
            and (point.lon - self.west) % 360 <= self.width_deg
        )
