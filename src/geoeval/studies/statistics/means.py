"""Means over a sample of clusters, with intervals in closed form, and differences of two."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from geoeval.studies.statistics.differences import Difference
from geoeval.studies.statistics.proportions import Interval, Vector, Z, clustered_interval

_UNSEEN = 0.25
"""The weight of the extreme cluster that a sample of differences may have missed."""


@dataclass(frozen=True, eq=False)
class Estimate:
    """Two estimates are paired by the clusters' positions."""

    value: float
    influence: Vector
    """Each cluster's part of the error, to first order."""
    clusters: int
    """Those that took part."""

    @property
    def standard_error(self) -> float:
        squares = float(np.square(self.influence).sum())
        return math.sqrt(squares * self.clusters / max(1, self.clusters - 1))


def mean(sums: Vector, counts: Vector) -> Estimate | None:
    """Of values that are summed and counted by cluster. None if there are no values."""
    total = float(counts.sum())
    if not total:
        return None
    value = math.fsum(sums) / total
    return Estimate(value, (sums - value * counts) / total, int(np.count_nonzero(counts)))


def harmonic_mean(first: Estimate, second: Estimate) -> Estimate:
    total = first.value + second.value
    if not total:
        return first
    influence = second.value**2 * first.influence + first.value**2 * second.influence
    return Estimate(
        2 * first.value * second.value / total, 2 * influence / total**2, first.clusters
    )


def bounded_interval(estimate: Estimate, most: float = 1) -> Interval:
    """For a mean of values from 0 to `most`. It allows for an extreme one that the sample lacks."""
    low, high = clustered_interval(
        min(1.0, estimate.value / most),
        spread=float(np.square(estimate.influence / most).sum()) * estimate.clusters,
        clusters=estimate.clusters,
        trials=math.inf,
    )
    return Interval(low * most, high * most)


def median_interval(values: Sequence[float], clusters: int) -> Interval | None:
    """From the ranks alone. Values of one cluster count as one, which errs on the wide side."""
    beyond = math.floor((clusters + 1 - Z * math.sqrt(clusters)) / 2)
    if beyond < 1:
        return None
    ordered = sorted(values)
    skipped = (beyond - 1) * len(ordered) // clusters
    return Interval(ordered[skipped], ordered[-1 - skipped])


def difference(first: Estimate, second: Estimate, *, shares: bool) -> Difference | None:
    """A paired t interval and test. `p` is below 0.05 exactly when the interval leaves out 0."""
    from scipy.special import stdtr, stdtrit

    clusters = min(first.clusters, second.clusters)
    if clusters < 2:
        return None
    gap = Estimate(second.value - first.value, second.influence - first.influence, clusters)
    error = math.hypot(gap.standard_error, shares * math.sqrt(_UNSEEN) / clusters)
    half, most = float(stdtrit(clusters - 1, 0.975)) * error, 1.0 if shares else math.inf
    p = 2 * float(stdtr(clusters - 1, -abs(gap.value) / error)) if error else float(not gap.value)
    interval = Interval(max(-most, gap.value - half), min(most, gap.value + half))
    return Difference(gap.value, error, interval, p)
