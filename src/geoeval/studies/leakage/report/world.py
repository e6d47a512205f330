"""The world in an equal-area projection, from the shapes that scripts/build_shapes.py writes."""

import gzip
import json
from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.path import Path
from numpy.typing import ArrayLike, NDArray

from geoeval.page.renderer import asset

Points = NDArray[np.float64]

CENTRAL_LON = 11.5
"""The seam then runs through the Bering Strait, and east of Samoa and Tonga."""
MARKER_RADIUS = 0.021
"""On a globe of radius 1."""
_A1, _A2, _A3, _A4 = 1.340264, -0.081106, 0.000893, 0.003796


class World(NamedTuple):
    members: dict[str, Path]
    others: Path
    """Land that is no member of the United Nations."""
    markers: dict[str, tuple[Points, Points]]
    """For each small member, where it is and where its marker is."""


def equal_earth(lon_lat: ArrayLike) -> Points:
    """The Equal Earth projection of Šavrič, Patterson and Jenny, for rows of degrees."""
    lon, lat = np.radians(np.asarray(lon_lat, dtype=float) - (CENTRAL_LON, 0)).T
    theta = np.arcsin(np.sqrt(3) / 2 * np.sin(lat))
    y = theta * (_A1 + _A2 * theta**2 + _A3 * theta**6 + _A4 * theta**8)
    slope = _A1 + 3 * _A2 * theta**2 + 7 * _A3 * theta**6 + 9 * _A4 * theta**8
    return np.column_stack([2 / np.sqrt(3) * lon * np.cos(theta) / slope, y])


@cache
def world() -> World:
    shapes = json.loads(gzip.decompress(asset(__package__, "world.bin")))
    places = equal_earth(list(shapes["markers"].values()))
    spots = zip(places, _apart(places), strict=True)
    return World(
        members={code: _path(rings) for code, rings in shapes["members"].items()},
        others=_path(shapes["others"]),
        markers=dict(zip(shapes["markers"], spots, strict=True)),
    )


def _path(rings: list[list[int]]) -> Path:
    points = (np.cumsum(np.reshape(ring, (-1, 2)), axis=0) / 100 for ring in rings)
    return Path.make_compound_path(*(Path(equal_earth(ring), closed=True) for ring in points))


def _apart(places: Points) -> Points:
    """Moved until no marker covers another, as those of the Lesser Antilles would."""
    spots = places.copy()
    for _ in range(200):
        between = spots[:, None] - spots[None]
        distance = np.linalg.norm(between, axis=2) + np.eye(len(spots))
        overlap = np.clip(2.2 * MARKER_RADIUS - distance, 0, None)
        spots += 0.25 * (between * (overlap / distance)[..., None]).sum(axis=1)
    return spots
