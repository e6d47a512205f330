"""Drawing candidate boxes, and choosing the answer from them."""

import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from geoeval.studies.geocoding.reasoner.likelihood import (
    STRETCH_SPREAD,
    Array,
    Law,
    log_distance,
    log_likelihoods,
    log_prior,
)

_SCOUTS = 192
_DRAWS = 320
_STRATA = ((np.arange(80) + 0.5) / 80).astype(np.float32)
_LEAST_EFFECTIVE = 6
# The best box for IoU alone is a guess at one spot when the place could be anywhere in a region.
# This reward for recall makes it the region instead.
_RECALL_REWARD = 0.05
_LEFT_OUT = np.array([0.07, 0.15, 0.25, 0.35, 0.43, 0.49])
_ACROSS_AND_UP = np.array([[1], [-1]], dtype=np.float32)

Rectangle = tuple[float, float, float, float]
"""Left, bottom, right and top."""
Discount = Callable[[Array, Array], Array]
"""Takes candidates and the logs of their weights, and lowers some of those."""


class Draws(NamedTuple):
    candidates: Array
    """Rows of x, y, growth and stretch."""
    weights: Array
    truth: Array
    """For each clue and candidate, how likely the clue is to be true."""


def _uniform(count: int) -> tuple[Array, Array]:
    """Four rows that fill their space evenly, and the same as nearly normal variates.

    Nothing is random, so answers can be repeated.
    """
    # The root of x^5 = x + 1 does for four dimensions what the golden ratio does for one.
    steps = 1.1673039782614187 ** -np.arange(1.0, 5.0)
    uniform = (0.5 + steps[:, None] * np.arange(1, count + 1)) % 1
    return uniform, np.log(uniform / (1 - uniform)) / 1.75


@cache
def _scouting_noise(clues: int) -> tuple[Array, ...]:
    uniform, normal = _uniform(_SCOUTS // clues * clues)
    rows = (
        np.log(uniform[0]),
        2 * math.pi * uniform[1],
        normal[1],
        normal[2],
        STRETCH_SPREAD * normal[3],
    )
    return tuple(row.reshape(clues, -1).astype(np.float32) for row in rows)


@cache
def _refining_noise() -> tuple[Array, Array]:
    """Offsets whose tails are heavy, and the log of their density."""
    uniform, normal = _uniform(_DRAWS)
    radius, angle = np.sqrt(2 * uniform[0] / (1 - uniform[0])), 2 * math.pi * uniform[1]
    offsets = np.array([radius * np.sin(angle), radius * np.cos(angle), normal[2], normal[3]])
    log_density = -2 * np.log1p(radius**2 / 2) + np.log(uniform[2] * (1 - uniform[2]))
    return offsets.astype(np.float32), log_density.astype(np.float32)


def scout(laws: Law, spread: float, discount: Discount) -> Draws:
    """Each clue proposes candidates, so no wrong one can hide where the others agree."""
    log_share, turn, wobble, normal, stretch = _scouting_noise(len(laws.x))
    growth = normal * spread
    distance = np.exp(np.minimum(log_distance(laws, log_share, np) + laws.elasticity * growth, 10))
    focus = np.hypot(laws.east, laws.north)
    angle = np.where(focus > 0.5, wobble / np.sqrt(focus + 1e-6), turn)
    angle += np.arctan2(laws.east, laws.north)
    x, y = laws.x + distance * np.sin(angle), laws.y + distance * np.cos(angle)
    candidates = np.array([x, y, growth, stretch]).reshape(4, -1)
    log_each, truth = log_likelihoods(laws, candidates[:3])
    log_proposal = np.log(np.exp(log_each).sum(axis=0) + 1e-36)
    log_weights = log_each.sum(axis=0) - log_proposal
    return Draws(candidates, _normalised(discount(candidates, log_weights)), truth)


def refine(laws: Law, spread: float, discount: Discount, draws: Draws) -> Draws:
    """New candidates, drawn around the best of these."""
    weights = draws.weights
    for _ in range(3):
        if effective(weights) >= _LEAST_EFFECTIVE:
            break
        weights = weights**0.6
        weights /= weights.sum()
    middle = draws.candidates[:3] @ weights
    across, up, growth = (np.abs(draws.candidates[:3] - middle[:, None]) @ weights).tolist()
    blur = 0.15 * (across + up) + 1e-3
    scales = 0.75 * across + blur, 0.75 * up + blur, 1.2 * growth + 0.2 * spread, STRETCH_SPREAD
    noise, log_proposal = _refining_noise()
    candidates = np.array(scales, dtype=np.float32)[:, None] * noise
    candidates[:3] += middle[:, None]
    candidates[2] = np.minimum(np.maximum(candidates[2], -6), 6)
    log_each, truth = log_likelihoods(laws, candidates)
    log_weights = log_each.sum(axis=0) + log_prior(candidates[2] / spread) - log_proposal
    return Draws(candidates, _normalised(discount(candidates, log_weights)), truth)


def _normalised(log_weights: Array) -> Array:
    weights: Array = np.exp(np.maximum(log_weights - log_weights.max(), -30))
    weights /= weights.sum()
    return weights


def effective(weights: Array) -> float:
    """How many equally weighted candidates these are worth."""
    return 1 / float(weights @ weights)


def resample(draws: Draws) -> Array:
    """Equally weighted candidates."""
    return draws.candidates.take(draws.weights[:-1].cumsum().searchsorted(_STRATA), axis=1)


def choose(candidates: Array, size: float) -> Rectangle:
    """The box with the best mean overlap with equally weighted candidates."""
    halves = np.exp(candidates[2] + size + _ACROSS_AND_UP * candidates[3])
    # Single precision would lose a building's width far from the origin.
    origin = candidates[:2, :1]
    centres = candidates[:2] - origin
    lows, highs = centres - halves, centres + halves
    areas = 4 * halves[0] * halves[1]
    # On each axis, the spans that leave out more and more of the candidates' sides.
    ranks = (_LEFT_OUT * len(areas)).astype(int)
    starts, ends = np.sort(lows).take(ranks, axis=1), np.sort(highs).take(~ranks, axis=1)
    spans = np.maximum(ends - starts, 0)
    shared = np.minimum(ends[:, :, None], highs[:, None])
    shared = np.maximum(shared - np.maximum(starts[:, :, None], lows[:, None]), 0)
    common = shared[0][:, None] * shared[1]
    unions = (spans[0][:, None] * spans[1])[:, :, None] + areas - common
    scores = (common * (1 / unions + _RECALL_REWARD / areas)).sum(axis=2)
    across, up = divmod(int(scores.argmax()), len(ranks))
    x, y = origin[:, 0].tolist()
    return (
        x + float(starts[0, across]),
        y + float(starts[1, up]),
        x + float(ends[0, across]),
        y + float(ends[1, up]),
    )
