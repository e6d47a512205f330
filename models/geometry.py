"""Boxes and points as GeoJSON, and boxes around what lies on both sides of the antimeridian."""

from collections.abc import Iterable
from typing import Any

from geoeval.models.box import Box, Point


def geojson(place: Box | Point) -> dict[str, Any]:
    """The geometry. A box is counterclockwise and cut at the antimeridian, as RFC 7946 asks."""
    if isinstance(place, Point):
        return {"type": "Point", "coordinates": [place.lon, place.lat]}
    south, north = place.south, place.north

    def polygon(west: float, east: float) -> list[list[list[float]]]:
        return [[[west, south], [east, south], [east, north], [west, north], [west, south]]]

    if not place.crosses_antimeridian:
        return {"type": "Polygon", "coordinates": polygon(place.west, place.east)}
    spans = [(west, east) for west, east in place.spans if west < east] or place.spans[:1]
    return {"type": "MultiPolygon", "coordinates": [polygon(*span) for span in spans]}


def narrowest_sides(
    covered: Iterable[tuple[float, float]], slack_deg: float = 0
) -> tuple[float, float]:
    """West and east: the ends of the widest stretch of longitude that no span covers.

    No span may cross the antimeridian. A gap must be wider by `slack_deg` to displace another.
    """
    spans = sorted(covered)
    west, east = spans[0][0], max(end for _, end in spans)
    widest_deg, reached = 360 - (east - west), spans[0][1]
    for start, end in spans:
        if start - reached > widest_deg + slack_deg:
            widest_deg, west, east = start - reached, start, reached
        reached = max(reached, end)
    return west, east
