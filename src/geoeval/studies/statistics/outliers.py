"""Which groups' rates stand out from those of the rest, when trials come in clusters."""

import math
from collections.abc import Callable

import numpy as np

from geoeval.studies.statistics.proportions import Proportion, Vector

Group = tuple[Proportion, Proportion | None]
"""A group's rate, and the baseline to take from it."""
_CROSSED = 0.9
"""Groups count as sharing their clusters if this much of the grid has trials."""


def outlier_tests(count: int, group: Callable[[int], Group]) -> list[float | None]:
    """For each of `count` groups, the two-sided p that its excess is the mean excess of all.

    Among 200 groups, findings rest on p near 0.0002, where neither usual test holds for rare
    events. A t-test over a group's own clusters is fooled by one that happens to have no events.
    Shuffling the groups is fooled by one that only varies more than the rest. So p is the larger
    of the two. It is None for a lone group, and for a group with a single cluster.

    `group` is called twice for each index, so that only one group is in memory at a time.
    """
    if count < 2:
        return [None] * count
    from scipy.special import stdtr

    mean_excess = 0.0
    mean_influence = powers = np.zeros(1)
    for index in range(count):
        rate, baseline = group(index)
        excess, influence = _excess(rate, baseline)
        mean_excess += excess / count
        mean_influence = mean_influence + influence / count
        powers = powers + _powers(rate, baseline)
    second, third = _central_moments(powers, count)

    found: list[float | None] = []
    for index in range(count):
        rate, baseline = group(index)
        if (clusters := rate.clusters) < 2:
            found.append(None)
            continue
        excess, influence = _excess(rate, baseline)
        # Less half an event, since counts are whole and the distributions are not.
        distance = abs(excess - mean_excess) - 0.5 / rate.total
        weights = rate.trials / rate.weight
        variance = float((weights * weights * second).sum())
        if distance <= 0 or variance <= 0:
            found.append(1.0)
            continue
        skew = float((weights * weights * weights * third).sum()) / variance**1.5
        shuffled = _tail(distance / math.sqrt(variance), skew if excess > mean_excess else -skew)
        error = math.sqrt(np.square(influence - mean_influence).sum() * clusters / (clusters - 1))
        own = float(stdtr(clusters - 1, -distance / error)) if error else 0.0
        found.append(min(1.0, 2 * max(own, shuffled)))
    return found


def _excess(rate: Proportion, baseline: Proportion | None) -> tuple[float, Vector]:
    if baseline is None:
        return rate.rate, rate.influence
    return rate.rate - baseline.rate, rate.influence - baseline.influence


def _powers(rate: Proportion, baseline: Proportion | None) -> Vector:
    """The powers 0 to 3 of each cluster's excess, or zeros where it has no trials."""
    seen = np.flatnonzero(rate.trials)
    excess = rate.events[seen] / rate.trials[seen] - (0 if baseline is None else baseline.rate)
    powers = np.zeros((4, len(rate.trials)))
    powers[:, seen] = excess ** np.arange(4)[:, None]
    return powers


def _central_moments(powers: Vector, groups: int) -> tuple[Vector, Vector]:
    """Of what a shuffle could deal to a group: within each shared cluster, or else from all."""
    if powers[0].sum() < _CROSSED * groups * np.count_nonzero(powers[0]):
        powers = powers.sum(axis=1, keepdims=True)
    mean, squares, cubes = powers[1:] / np.maximum(powers[0], 1)
    return np.maximum(squares - mean**2, 0), cubes - 3 * mean * squares + 2 * mean**3


def _tail(z: float, skew: float) -> float:
    """The chance of z or more: by a gamma distribution on the long side, else by the normal."""
    from scipy.special import gammaincc

    normal = math.erfc(z / math.sqrt(2)) / 2
    if skew < 0.01:
        return normal
    shape = 4 / skew**2
    return max(normal, float(gammaincc(shape, shape + z * math.sqrt(shape))))
