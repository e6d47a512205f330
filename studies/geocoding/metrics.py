"""From the scores of single answers to the figures of a whole test set."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from typing import Any

from geoeval.models.outcomes import Result, Status

NEAR_KM = 161


def f1(precision: float, recall: float) -> float:
    """Of the two means, as in the paper (3.1): not the mean of each example's F1."""
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def _mean(values: Sequence[float], count: int) -> float | None:
    return math.fsum(values) / count if count else None


class Tally:
    """The outcomes of one model under one method and recaller."""

    def __init__(self, planned: int) -> None:
        self._planned = planned
        self._statuses: Counter[Status] = Counter()
        self._scores: dict[str, list[float]] = {
            key: [] for key in ("precision", "recall", "iou", "distance_km")
        }

    def add(self, result: Result) -> None:
        self._statuses[result.status] += 1
        if result.status == Status.OK:
            for key, values in self._scores.items():
                values.append(result.scores[key])

    def figures(self) -> dict[str, Any]:
        """Counts, and metrics that are None where their denominator is 0.

        A reply without a box is the model's doing and scores 0. A failed or pending job says
        nothing about the model, so it is in no denominator.
        """
        done = self._statuses.total()
        replied = done - self._statuses[Status.FAILED]
        ok = self._statuses[Status.OK]
        precisions, recalls = self._scores["precision"], self._scores["recall"]
        distances = self._scores["distance_km"]

        def f1_over(count: int) -> float | None:
            return f1(math.fsum(precisions) / count, math.fsum(recalls) / count) if count else None

        return {
            "planned": self._planned,
            "pending": self._planned - done,
            **{status.value: self._statuses[status] for status in Status},
            "replied": replied,
            "coverage": ok / replied if replied else None,
            "precision": _mean(precisions, ok),
            "recall": _mean(recalls, ok),
            "f1": f1_over(ok),
            "f1_all": f1_over(replied),
            "mean_iou": _mean(self._scores["iou"], replied),
            "mean_distance_km": _mean(distances, ok),
            "median_distance_km": statistics.median(distances) if ok else None,
            "within_161_km": _mean([km <= NEAR_KM for km in distances], ok),
        }
