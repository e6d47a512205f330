"""A run's findings, in one pass over its results."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from typing import Any, NamedTuple

from geoeval.models.display import Summary
from geoeval.models.outcomes import Result, Status
from geoeval.studies.geocoding.analysis import tables
from geoeval.studies.geocoding.analysis.metrics import Tally
from geoeval.studies.geocoding.analysis.mistakes import COPIED, KINDS, mistakes
from geoeval.studies.geocoding.data.examples import Example
from geoeval.studies.geocoding.design.lookups import Recalled
from geoeval.studies.geocoding.design.snapshot import GeocodingArm, GeocodingDesign
from geoeval.studies.geocoding.geometry import area_km2


class _Recall(NamedTuple):
    """Of one example."""

    found: int
    missed: int
    trouble: str


class _Scale(NamedTuple):
    """Sorts examples into bands, each from one edge up to the next."""

    unit: str
    edges: Sequence[float]
    measure: Callable[[Example], float]


_SCALES = {
    "by_size": _Scale(
        "km2", (0, 1, 100, 1000, 10_000, 100_000), lambda e: area_km2(e.gold) if e.gold else 0
    ),
    "by_mentions": _Scale("mentions", (0, 1, 3, 5, 8), lambda e: len(e.mentions)),
}


def new_tally(
    design: GeocodingDesign, arm: GeocodingArm, planned: int, *, points: bool = False
) -> Tally:
    points |= arm.method == "knowledge_point"
    return Tally(planned, areas=not points, distances=design.has_gold)


def summarise(
    design: GeocodingDesign,
    results: Iterable[Result],
    repeats: int,
    points: Container[GeocodingArm] = (),
) -> Summary:
    """`points` are the arms that answer with points, though their method does not say so."""
    examples = {example.id: example for example in design.examples}
    bands = {
        name: {e.id: bisect_right(scale.edges, scale.measure(e)) - 1 for e in design.examples}
        for name, scale in _SCALES.items()
    }
    arms = {arm: _ArmTallies(design, arm, repeats, bands, arm in points) for arm in design.arms()}
    recall: dict[str, dict[str, _Recall]] = {name: {} for name in design.recallers()}
    for result in results:
        key, method, recaller = result.cell
        recalled = Recalled.of_job(examples[key], recaller, result.scores)
        arms[GeocodingArm(result.model, method, recaller)].add(result, examples[key], recalled)
        if recalled:
            recall[recaller][key] = _Recall(
                len(recalled.places), len(recalled.missed), recalled.trouble
            )
    oracle = [mention.point for example in design.examples for mention in example.mentions]
    data = {
        "area": design.area,
        "examples": len(examples),
        "scored": design.has_gold,
        "mentions": {"total": len(oracle), "missed": oracle.count(None)},
        "recallers": [
            {
                "recaller": name,
                "examples": len(counts),
                "found": sum(each.found for each in counts.values()),
                "missed": sum(each.missed for each in counts.values()),
                "examples_without_points": sum(not each.found for each in counts.values()),
                "bad_lists": dict(
                    Counter(each.trouble for each in counts.values() if each.trouble)
                ),
            }
            for name, counts in recall.items()
            if counts
        ],
        "results": [tallies.figures() for tallies in arms.values()],
    }
    return Summary(data=data, tables=list(tables.tables(data)))


class _ArmTallies:
    """One arm's tallies: of all its examples, and of each band of them."""

    def __init__(
        self,
        design: GeocodingDesign,
        arm: GeocodingArm,
        repeats: int,
        bands: dict[str, dict[str, int]],
        points: bool,
    ) -> None:
        self._arm = arm
        self._has_gold = design.has_gold
        self._all = new_tally(design, arm, len(design.examples) * repeats, points=points)
        self._bands = bands
        self._parts = {
            name: {
                band: new_tally(design, arm, count * repeats, points=points)
                for band, count in sorted(Counter(of_example.values()).items())
            }
            for name, of_example in bands.items()
        }
        self._mistakes: Counter[str] = Counter()
        self._with_numbers = self._with_points = 0

    def add(self, result: Result, example: Example, recalled: Recalled | None) -> None:
        self._all.add(result)
        for name, parts in self._parts.items():
            parts[self._bands[name][example.id]].add(result)
        points = [place.point for place in recalled.places] if recalled else []
        self._mistakes.update(mistakes(result.scores, example.gold, points))
        self._with_numbers += result.status is Status.OK or "numbers" in result.scores
        self._with_points += result.status is Status.OK and bool(points)

    def figures(self) -> dict[str, Any]:
        model, method, recaller = self._arm
        checked = self._with_numbers if self._has_gold else 0
        counts = {
            kind: {
                "count": self._mistakes[kind],
                "of": self._with_points if kind == COPIED else checked,
            }
            for kind in KINDS
        }
        return {
            "model": model,
            "method": method,
            "recaller": recaller or None,
            **self._all.figures(),
            "mistakes": counts,
            **{name: self._by(name) if self._has_gold else [] for name in _SCALES},
        }

    def _by(self, name: str) -> list[dict[str, Any]]:
        unit, edges = _SCALES[name].unit, [*_SCALES[name].edges, math.inf]
        return [
            {
                f"from_{unit}": edges[band],
                f"below_{unit}": None if edges[band + 1] == math.inf else edges[band + 1],
                **tally.figures(),
            }
            for band, tally in self._parts[name].items()
        ]
