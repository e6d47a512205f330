"""The paper's error analysis (5.3), by rule: flipped signs, swapped axes and copied extremes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from geoeval.models.box import Box, Point
from geoeval.models.outcomes import Result, Status
from geoeval.models.places import Place
from geoeval.studies.geocoding.analysis.metrics import NEAR_KM
from geoeval.studies.geocoding.geometry import distance_km

FLIPPED, SWAPPED, COPIED = KINDS = ("flipped_signs", "swapped_axes", "copied_extremes")
_GAIN = 4
"""A repair must bring the answer this many times nearer, or it may be chance."""
_COPIED_WITHIN, _COPIED_DEG = 0.03, (0.00051, 0.1)
"""Models round what they copy: by a share of the box's side, within these bounds."""

_Pair = tuple[float, float]


class MistakeTally:
    """How many of one arm's answers show each kind, and how many were checked for it."""

    def __init__(self) -> None:
        self._found: Counter[str] = Counter()
        self._checked: Counter[str] = Counter()

    def add(self, result: Result, gold: Box | None, given: Sequence[Place]) -> None:
        self._found.update(mistakes(result.scores, gold, [place.point for place in given]))
        if gold and (result.status is Status.OK or "numbers" in result.scores):
            self._checked.update([FLIPPED, SWAPPED])
        self._checked[COPIED] += result.status is Status.OK and bool(given)

    def figures(self) -> dict[str, dict[str, int]]:
        return {kind: {"count": self._found[kind], "of": self._checked[kind]} for kind in KINDS}


def mistakes(
    scores: Mapping[str, Any], gold: Box | None, mentions: Sequence[Point] = ()
) -> list[str]:
    """The `KINDS` that an answer shows. One that was impossible as it stood can show them too."""
    found = []
    if gold and (axes := _axes(scores)):
        is_point = len(scores.get("bbox") or scores.get("numbers") or ()) < 4
        found += _displacements(*axes, Box.at(gold.centre) if is_point else gold, _reach_km(gold))
    if "bbox" in scores and _is_copied(Box.from_bbox(scores["bbox"]), mentions):
        found.append(COPIED)
    return found


def _axes(scores: Mapping[str, Any]) -> tuple[_Pair, _Pair] | None:
    """What the answer gives as its longitudes, and as its latitudes."""
    point = [scores["lat"], scores["lon"]] if "lat" in scores else None
    match scores.get("bbox") or point or scores.get("numbers"):
        case [west, south, east, north]:
            return (west, east), (south, north)
        case [lat, lon]:
            return (lon, lon), (lat, lat)
    return None


def _displacements(lons: _Pair, lats: _Pair, gold: Box, reach_km: float) -> list[str]:
    given_km = _error_km(lons, lats, gold)
    if given_km <= reach_km:
        return []
    repairs = [
        (
            [FLIPPED],
            _best_signs(lons, gold.west, gold.east),
            _best_signs(lats, gold.south, gold.north),
        ),
        ([SWAPPED], lats, lons),
        (
            [FLIPPED, SWAPPED],
            _best_signs(lats, gold.west, gold.east),
            _best_signs(lons, gold.south, gold.north),
        ),
    ]
    for kinds, new_lons, new_lats in repairs:
        if _error_km(new_lons, new_lats, gold) <= min(reach_km, given_km / _GAIN):
            return kinds
    return []


def _best_signs(given: _Pair, low: float, high: float) -> _Pair:
    def error(pair: _Pair) -> float:
        return min(abs(one - low) + abs(other - high) for one, other in (pair, pair[::-1]))

    return min(product((given[0], -given[0]), (given[1], -given[1])), key=error)


def _error_km(lons: _Pair, lats: _Pair, gold: Box) -> float:
    """The mean distance of two opposite corners from the gold box's, in the best order of sides."""
    if max(map(abs, lats)) > 90:
        return float("inf")
    south, north = sorted(lats)
    ours = _corners(gold)
    return min(
        distance_km(Point(lat=south, lon=west), ours[0]) / 2
        + distance_km(Point(lat=north, lon=east), ours[1]) / 2
        for west, east in (lons, lons[::-1])
    )


def _reach_km(gold: Box) -> float:
    """How near is near enough to be the same place."""
    return max(NEAR_KM, distance_km(*_corners(gold)) / 2)


def _corners(box: Box) -> tuple[Point, Point]:
    return Point(lat=box.south, lon=box.west), Point(lat=box.north, lon=box.east)


def _is_copied(box: Box, mentions: Sequence[Point]) -> bool:
    """Each side is some mention's coordinate. In Table 5, models leave a few mentions out."""

    def copied(sides: _Pair, span_deg: float, coordinates: list[float]) -> bool:
        within = min(max(_COPIED_WITHIN * span_deg, _COPIED_DEG[0]), _COPIED_DEG[1])
        return all(any(abs(side - each) <= within for each in coordinates) for side in sides)

    return copied((box.west, box.east), box.width_deg, [p.lon for p in mentions]) and copied(
        (box.south, box.north), box.north - box.south, [p.lat for p in mentions]
    )
