"""How well a candidate box agrees with each clue.

A candidate is its centre, its *growth* (the log of its radius over the expected one) and its
*stretch* (half the log of its width over its height). The log of its distance from a clue's place
has a Dagum distribution, which can be a disc with a sharp edge, a ring, or a vague cloud. Its
bearing has a von Mises distribution. A clue may also be plainly wrong.
"""

import math
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from types import ModuleType
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from geoeval.studies.geocoding.reasoner.features import Features

Array = NDArray[np.floating[Any]]
Anchor = tuple[float, float, float, float]
"""A place's x and y, and the bearing from it as a unit vector, or zeros without one."""

USUAL_SPREAD = 0.4
STRETCH_SPREAD = 0.17
_STRAY_SCALE = 9.0
_DEGREES_OF_FREEDOM = 5


class Weights(msgspec.Struct, frozen=True, kw_only=True):
    """For each feature, what it adds to each of a row of sums."""

    size: dict[str, list[float]]
    """To the log of the target's radius, and to the log of how far that may be off."""
    clue: dict[str, list[float]]
    """To the numbers that `make_law` takes."""

    def size_sums(self, size: float, features: Features) -> tuple[float, float]:
        """From a first estimate. A feature without weights adds nothing."""
        spread = 0.0
        for name, value in features.items():
            if row := self.size.get(name):
                size += value * row[0]
                spread += value * row[1]
        return size, spread

    def clue_sums(self, reach: float, features: Features) -> list[float]:
        """As `size_sums`. Written out, it is twice as quick as a loop over the columns."""
        inner = outer = focus = doubt = elasticity = 0.0
        for name, value in features.items():
            if row := self.clue.get(name):
                reach += value * row[0]
                inner += value * row[1]
                outer += value * row[2]
                focus += value * row[3]
                doubt += value * row[4]
                elasticity += value * row[5]
        return [reach, inner, outer, focus, doubt, elasticity]


@cache
def shipped_weights() -> Weights:
    text = files(__package__).joinpath("weights.json").read_bytes()
    return msgspec.json.decode(text, type=Weights)


class Law(NamedTuple):
    """Of one clue. In `stacked` form, each field is a column with a row for each clue."""

    x: Any
    y: Any
    east: Any
    """With `north`, the bearing as a vector whose length is its concentration."""
    north: Any
    reach: Any
    """The log of the distribution's scale in km. In the sums it is that of the median."""
    outer: Any
    """How steeply the density falls beyond that distance."""
    skew: Any
    """How much more steeply it rises towards it."""
    elasticity: Any
    """How far the distance grows with the target."""
    log_scale: Any
    stray: Any


def make_law(sums: Sequence[Any], anchor: Sequence[Any], maths: ModuleType = math) -> Law:
    """For a few clues `math` is much the quicker. The fit passes `numpy`, and arrays of clues."""
    x, y, east, north = anchor
    median, inner, outer, focus, doubt, elasticity = sums
    inner, outer = 2 + maths.exp(inner), 1 + 1 / (0.02 + maths.exp(-outer) / 2)
    focus = maths.hypot(east, north) / (1 / 60 + maths.exp(-focus) / 3)
    doubt = 1 / (1 + 20 * maths.exp(-doubt))
    squared = focus * focus
    # Within 0.5% of the Bessel function I0, which the standard library lacks.
    bessel = maths.cosh(focus) * (1 + 0.24273 * squared) / (1 + 0.43023 * squared)
    bessel /= (1 + squared / 4) ** 0.25
    return Law(
        x=x,
        y=y,
        east=east * focus,
        north=north * focus,
        reach=median + maths.log(2 ** (outer / inner) - 1) / outer,
        outer=outer,
        skew=inner / outer,
        elasticity=elasticity + 0.5,
        log_scale=maths.log((1 - doubt) * inner / (2 * math.pi * bessel)),
        stray=doubt * (_STRAY_SCALE**0.25 / (4 * math.pi)),
    )


def stacked(laws: list[Law]) -> Law:
    return Law._make(np.array([*zip(*laws, strict=True)], dtype=np.float32)[:, :, None])


def even_sums(median_km: float, focus: float) -> list[float]:
    """The sums of a clue that is nearly even over a disc, whatever the target's size."""
    return [math.log(median_km), -5, 1, math.log(focus / 3), 0, -0.5]


def log_likelihoods(laws: Law, candidates: Array) -> tuple[Array, Array]:
    """For each clue and candidate: the log of the density, and the chance that the clue is true.

    Candidates are rows of x, y, growth and, unless they are squares, stretch.
    """
    dx, dy = candidates[0] - laws.x, candidates[1] - laws.y
    dx2, dy2 = dx * dx, dy * dy
    squared = dx2 + dy2
    log_true = (dx * laws.east + dy * laws.north) / np.sqrt(squared + 1e-9) + laws.log_scale
    if len(candidates) > 3:
        squeeze = np.exp(laws.elasticity * (2 * candidates[3]))
        squared = dx2 / squeeze + dy2 * squeeze
    log_per_area = -2 * (laws.reach + laws.elasticity * candidates[2])
    squared = squared * np.exp(log_per_area) + 1e-3
    # The floors keep numbers normal: processors are very slow with smaller ones.
    power = np.maximum(np.minimum(-0.5 * laws.outer * np.log(squared), 80), -40)
    log_true += power - (laws.skew + 1) * np.log(1 + np.exp(power))
    true = np.exp(np.maximum(log_true, -30)) / squared
    either = true + laws.stray * np.exp(-1.25 * np.log(squared + _STRAY_SCALE))
    return np.log(either) + log_per_area, true / either


def log_prior(score: Array) -> Array:
    """Of a growth in units of its spread. Student's t, as a stated area may be something else's."""
    return -(_DEGREES_OF_FREEDOM + 1) / 2 * np.log(1 + score * score / _DEGREES_OF_FREEDOM)


def log_distance(law: Law, log_share: Any, maths: ModuleType = math) -> Any:
    """Within which that share of targets of the expected size lie, if the clue is true."""
    return (
        law.reach
        + log_share / (law.skew * law.outer)
        - maths.log(1 - maths.exp(log_share / law.skew) + 1e-7) / law.outer
    )
