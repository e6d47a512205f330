"""Weights for the answers of a run with jobs left, in which some were asked more than others.

A run that grew, as from one continent to all, and was then stopped has all the answers of its
first part and few of the rest. Counting answers would give the rate of that first part.
"""

import numpy as np
from numpy.typing import NDArray

from geoeval.studies.statistics.proportions import Vector

_SLACK_SHARE, _SLACK_JOBS = 1.25, 3
"""The order of jobs keeps prompts about this even. Weights would then add only noise."""
_FIRST_TURNS = 2


def prompt_weights(asked: Vector) -> Vector:
    """For each prompt, given how many of its jobs have an outcome."""
    seen = asked[asked > 0]
    if not len(seen) or seen.max() <= _SLACK_SHARE * seen.min() + _SLACK_JOBS:
        return np.ones(len(asked))
    weights: Vector = seen.mean() / np.maximum(asked, 1)
    return weights


def country_weights(asked: Vector) -> Vector:
    """For each country, given how many of its jobs have an outcome.

    It is 1 once all have one. Until then, those that have had their first turn stand for those
    that have had none. Countries that are well ahead were in the run before it grew, so they are
    no sample of the rest.
    """
    sampled = (asked > 0) & (asked <= _FIRST_TURNS)
    if not sampled.any() or asked.max() <= _FIRST_TURNS:
        return np.ones(len(asked))
    return np.where(sampled, np.count_nonzero(asked <= _FIRST_TURNS) / sampled.sum(), 1.0)


def by_country(countries: NDArray[np.int64], weights: Vector) -> Vector:
    """The answers' weights, scaled so that those of each country add up to 1."""
    return weights / np.bincount(countries, weights)[countries]
