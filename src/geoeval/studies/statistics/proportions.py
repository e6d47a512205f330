"""Proportions of clustered trials, and ratios and differences of two of them."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Z = 1.959963984540054
"""The normal quantile of a two-sided 95% interval."""
_UNSEEN = 0.15
"""The weight of the extreme cluster that the sample may have missed. Chosen by simulation."""


class Interval(NamedTuple):
    low: float
    high: float


def score_interval(successes: float, trials: float) -> Interval:
    """Wilson's interval for independent trials. The counts need not be whole."""
    centre = successes + Z**2 / 2
    half = Z * math.sqrt(max(0, successes * (1 - successes / trials)) + Z**2 / 4)
    return Interval(
        max(0.0, (centre - half) / (trials + Z**2)) if successes > 0 else 0.0,
        min(1.0, (centre + half) / (trials + Z**2)) if successes < trials else 1.0,
    )


def clustered_interval(
    rate: float, *, spread: float, clusters: float, trials: float, reach: float = 1
) -> Interval:
    """Wilson's interval, for as many independent trials as would vary as much as the clusters do.

    `spread` is the variance of the clusters' rates. A sample that missed the rare, extreme
    clusters has both too low a rate and too small a spread. So each limit is taken with a fraction
    of one more cluster on its side: one of no events, or one that lies `reach` of the way to all.
    """

    def with_unseen(extreme: float) -> Interval:
        size = clusters + _UNSEEN
        mean = (clusters * rate + _UNSEEN * extreme) / size
        squares = clusters * (spread + (rate - mean) ** 2) + _UNSEEN * (extreme - mean) ** 2
        worth = mean * (1 - mean) * size * (size - 1) / squares
        worth = min(worth, trials)
        return score_interval(mean * worth, worth)

    return Interval(
        with_unseen(0).low if rate > 0 else 0.0,
        with_unseen(rate + (1 - rate) * reach).high if rate < 1 else 1.0,
    )


class Unweighted(NamedTuple):
    """What the sums of a weighted proportion do not tell."""

    events: int
    trials: int
    squared_weights: float


@dataclass(frozen=True, eq=False)
class Proportion:
    """Events and trials by cluster. Two proportions are paired by the clusters' positions.

    A cluster may have no trials. `rate` and all that follows from it need one trial at least.
    """

    events: Vector
    trials: Vector
    reach: float = 1
    """How far towards all events one cluster can plausibly go: see `clustered_interval`."""
    unweighted: Unweighted | None = None
    """Set if `events` and `trials` are sums of weights."""

    def __add__(self, other: Self) -> "Proportion":
        sums = Unweighted(
            self.count + other.count,
            self.total + other.total,
            self._counts.squared_weights + other._counts.squared_weights,
        )
        return Proportion(self.events + other.events, self.trials + other.trials, unweighted=sums)

    def scaled(self, weights: Vector) -> "Proportion":
        """Of plain counts, with a weight for the trials of each cluster."""
        counts = Unweighted(self.count, self.total, float(self.trials @ np.square(weights)))
        return Proportion(self.events * weights, self.trials * weights, self.reach, counts)

    @property
    def count(self) -> int:
        return self._counts.events

    @property
    def total(self) -> int:
        return self._counts.trials

    @cached_property
    def _counts(self) -> Unweighted:
        if self.unweighted:
            return self.unweighted
        return Unweighted(int(self.events.sum()), int(self.weight), self.weight)

    @cached_property
    def weight(self) -> float:
        """Of all trials together."""
        return float(self.trials.sum())

    @property
    def clusters(self) -> int:
        return int(np.count_nonzero(self.trials))

    @cached_property
    def effective_clusters(self) -> float:
        """Kish's count: fewer than `clusters` if their sizes differ."""
        return self.weight**2 / float(np.square(self.trials).sum())

    @property
    def effective_trials(self) -> float:
        """Kish's count: fewer than `total` if their weights differ."""
        return self.weight**2 / self._counts.squared_weights

    @cached_property
    def rate(self) -> float:
        return float(self.events.sum()) / self.weight

    @cached_property
    def influence(self) -> Vector:
        """Each cluster's part of the rate's error, to first order."""
        return (self.events - self.rate * self.trials) / self.weight

    @property
    def standard_error(self) -> float | None:
        """The cluster-robust one. None for a single cluster."""
        if self.clusters < 2:
            return None
        return math.sqrt(np.square(self.influence).sum() * self.clusters / (self.clusters - 1))

    @cached_property
    def interval(self) -> Interval:
        return clustered_interval(
            self.rate,
            spread=float(np.square(self.influence).sum()) * self.effective_clusters,
            clusters=self.effective_clusters,
            trials=self.effective_trials,
            reach=self.reach,
        )


def ratio_interval(above: Proportion, below: Proportion) -> Interval:
    """From the two rates' own intervals (MOVER-R). It has no upper end if `below` has no event."""
    link = _correlation(above, below)
    inverse = _lowest_ratio(below, above, link)
    return Interval(_lowest_ratio(above, below, link), 1 / inverse if inverse else math.inf)


def excess_interval(rate: Proportion, baseline: Proportion) -> Interval:
    """For `rate` less `baseline`, from their own intervals (MOVER)."""
    link = _correlation(rate, baseline)

    def joined(first: float, second: float) -> float:
        return math.sqrt(first**2 + second**2 - 2 * link * first * second)

    excess = rate.rate - baseline.rate
    down = joined(rate.rate - rate.interval.low, baseline.interval.high - baseline.rate)
    up = joined(rate.interval.high - rate.rate, baseline.rate - baseline.interval.low)
    return Interval(max(-1.0, excess - down), min(1.0, excess + up))


def _lowest_ratio(above: Proportion, below: Proportion, link: float) -> float:
    if not above.count:
        return 0.0
    down, up = above.rate - above.interval.low, below.interval.high - below.rate
    # The smaller root of (above - r below)^2 = down^2 + (r up)^2 - 2 link down r up.
    constant = above.rate**2 - down**2
    linear = above.rate * below.rate - link * down * up
    square = below.rate**2 - up**2
    return constant / (linear + math.sqrt(max(0, linear**2 - square * constant)))


def _correlation(first: Proportion, second: Proportion) -> float:
    """Of the two rates' errors. It is shrunk, since any two clusters correlate perfectly."""
    scale = math.sqrt(np.square(first.influence).sum() * np.square(second.influence).sum())
    if min(first.standard_error or 0, second.standard_error or 0) < 1e-12:
        return 0.0
    shrink = 1 - 2 / min(first.clusters, second.clusters)
    return shrink * float((first.influence * second.influence).sum()) / scale
