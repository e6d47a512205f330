"""What sets the interval of a share, and what a larger sample would make of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from geoeval.studies.statistics.means import Estimate
from geoeval.studies.statistics.proportions import Interval, Proportion, Vector, clustered_interval


@dataclass(frozen=True, kw_only=True)
class Scatter:
    """A mean of values from 0 to 1, with the arguments of its `clustered_interval`."""

    value: float
    spread: float
    clusters: float
    noise: float | None = None
    """The part of `spread` that is chance within the clusters. None if each has one value."""
    trials: float = math.inf
    reach: float = 1
    deepens: bool = False
    """Whether `reach` shrinks as each cluster gets more values."""

    @classmethod
    def of_rate(cls, rate: Proportion) -> Self:
        return cls(
            value=rate.rate,
            spread=float(np.square(rate.influence).sum()) * rate.effective_clusters,
            clusters=rate.effective_clusters,
            trials=rate.effective_trials,
            reach=rate.reach,
        )

    @classmethod
    def of_mean(cls, mean: Estimate) -> Self:
        spread = float(np.square(mean.influence).sum()) * mean.clusters
        return cls(value=min(1.0, mean.value), spread=spread, clusters=mean.clusters)

    @property
    def interval(self) -> Interval:
        return clustered_interval(
            self.value,
            spread=self.spread,
            clusters=self.clusters,
            trials=self.trials,
            reach=self.reach,
        )

    @property
    def width(self) -> float:
        low, high = self.interval
        return high - low

    @property
    def margin(self) -> float:
        return margin(self.value, self.interval)

    def grown(self, *, clusters: float = 1, each: float = 1) -> Self:
        """With so many times the clusters, and so many times the values in each.

        Noise that was not measured is taken to be all of the spread, so that more is asked.
        """
        noise = self.spread if self.noise is None else min(self.noise, self.spread)
        return replace(
            self,
            spread=self.spread - noise * (1 - 1 / each),
            noise=noise / each,
            clusters=self.clusters * clusters,
            trials=self.trials * clusters * each,
            reach=self.reach / each if self.deepens else self.reach,
        )


def margin(value: float, interval: Sequence[float]) -> float:
    """How far the interval reaches on its longer side."""
    return max(value - interval[0], interval[1] - value)


def noise(sums: Vector, squares: Vector, counts: Vector) -> float | None:
    """`Scatter.noise`, from each cluster's sum of values, sum of their squares, and count."""
    clusters, total = np.count_nonzero(counts), float(counts.sum())
    if total <= clusters:
        return None
    within = float((squares - np.square(sums) / np.maximum(counts, 1)).sum()) / (total - clusters)
    return max(0.0, within) * int(clusters) / total
