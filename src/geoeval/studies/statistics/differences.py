"""Whether two rates differ: paired by cluster, or as two independent samples."""

import math
from typing import Any, NamedTuple

import numpy as np

from geoeval.studies.statistics.proportions import Interval, Proportion, Vector, ratio_interval

_UNSEEN = 0.25
"""The weight of the extreme cluster that the sample may have missed. Chosen by simulation."""


class Difference(NamedTuple):
    """The second rate less the first. One cluster gives no standard error and no p."""

    estimate: float
    standard_error: float | None
    interval: Interval
    p: float | None


def paired_difference(first: Vector, second: Vector, pairs: Vector) -> Difference:
    """A t interval and test over clusters, given each one's events on both sides and its pairs.

    Each limit is taken with a fraction of one more cluster on its side, which differs by as much
    as any cluster's rate. So clusters that all agree still leave doubt. `p` is below 0.05 exactly
    when the interval leaves out 0.
    """
    from scipy.special import stdtr, stdtrit

    seen = pairs > 0
    first, second, pairs = first[seen], second[seen], pairs[seen]
    total, count = float(pairs.sum()), len(pairs)
    estimate = float((second - first).sum()) / total
    if count < 2:
        return Difference(estimate, None, Interval(-1.0, 1.0), None)
    variance = float(np.square((second - first - estimate * pairs) / total).sum())
    error = math.sqrt(variance * count / (count - 1))
    if not first.any() and not second.any():
        most = Proportion(first, pairs).interval.high
        return Difference(estimate, error, Interval(-most, most), 1.0)
    clusters = total**2 / float(np.square(pairs).sum())
    largest = float((np.maximum(first, second) / pairs).max())

    def with_unseen(extreme: float) -> tuple[float, float]:
        size = clusters + _UNSEEN
        mean = (clusters * estimate + _UNSEEN * extreme) / size
        squares = clusters * (clusters * variance + (estimate - mean) ** 2)
        squares += _UNSEEN * (extreme - mean) ** 2
        return mean, math.sqrt(squares / (size * (size - 1)))

    # A difference that is the same in all clusters could still have been larger in the next.
    step = clusters / total
    low, low_error = with_unseen(min(-largest, estimate - step))
    high, high_error = with_unseen(max(largest, estimate + step))
    t = float(stdtrit(count - 1, 0.975))
    interval = Interval(max(-1.0, low - t * low_error), min(1.0, high + t * high_error))
    distance = max(0, low / low_error, -high / high_error)
    return Difference(estimate, error, interval, 2 * float(stdtr(count - 1, -distance)))


def difference_of(first: Proportion, second: Proportion) -> Difference | None:
    """Paired by cluster, over the clusters that both have. None if there is none."""
    both = (first.trials > 0) & (second.trials > 0)
    if not both.any():
        return None
    pairs = second.trials[both] * (second.total / second.weight)
    before, after = (side.events[both] / side.trials[both] * pairs for side in (first, second))
    return paired_difference(before, after, pairs)


def paired_ratio_interval(above: Proportion, below: Proportion) -> Interval:
    """`ratio_interval`, but it leaves out 1 whenever the paired test shows a difference.

    A ratio is 1 plus the difference over the divisor. So the end of the difference's interval that
    is nearer to 0, over the most that the divisor can be, bounds the ratio too.
    """
    low, high = ratio_interval(above, below)
    if (gap := difference_of(below, above)) is None:
        return Interval(low, high)
    ratio = above.rate / below.rate if below.count else math.inf
    if low <= 1 < ratio and gap.interval.low > 0:
        low = min(ratio, 1 + gap.interval.low / below.interval.high)
    if ratio < 1 <= high and gap.interval.high < 0:
        high = max(ratio, 1 + gap.interval.high / below.interval.high)
    return Interval(low, high)


def z_test(events: str, first: tuple[int, int], second: tuple[int, int]) -> dict[str, Any]:
    """The leakage paper's two-proportion test (Appendix C) as JSON, from events and trials.

    It takes every trial to be independent of all others. The standard errors are each rate's own,
    and z uses the pooled rate. `z` and `p` are None if both rates are 0, or both 1. `events` is
    the key for the count of events.
    """

    def side(count: int, total: int) -> dict[str, float]:
        rate = count / total
        error = math.sqrt(rate * (1 - rate) / total)
        return {events: count, "denominator": total, "rate": rate, "standard_error": error}

    one, other = side(*first), side(*second)
    pooled = (first[0] + second[0]) / (first[1] + second[1])
    null_error = math.sqrt(pooled * (1 - pooled) * (1 / first[1] + 1 / second[1]))
    z = (other["rate"] - one["rate"]) / null_error if null_error else None
    return {
        "first": one,
        "second": other,
        "difference": other["rate"] - one["rate"],
        "standard_error": math.hypot(one["standard_error"], other["standard_error"]),
        "z": z,
        "p": None if z is None else math.erfc(abs(z) / math.sqrt(2)),
    }
