"""Pearson's and Spearman's coefficients, without the second that scipy.stats takes to import."""

from typing import NamedTuple

import numpy as np

from geoeval.studies.statistics.proportions import Vector


class Correlation(NamedTuple):
    """`p` is two-sided, from Student's t."""

    coefficient: float
    p: float


def pearson(x: Vector, y: Vector) -> Correlation | None:
    """None for fewer than three points, or if either variable is constant."""
    if len(x) < 3 or x.min() == x.max() or y.min() == y.max():
        return None
    from scipy.special import betainc

    # Scaled first, so that squares neither overflow nor vanish.
    r = float(np.corrcoef(x / np.abs(x).max(), y / np.abs(y).max())[0, 1])
    return Correlation(r, float(betainc((len(x) - 2) / 2, 0.5, 1 - r**2)))


def spearman(x: Vector, y: Vector) -> Correlation | None:
    """Ties share their mean rank."""
    return pearson(_ranks(x), _ranks(y))


def _ranks(values: Vector) -> Vector:
    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    ranks: Vector = np.cumsum(sizes) - (sizes - 1) / 2
    return ranks[group]
