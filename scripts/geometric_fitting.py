"""Fitting the weights of `geometric`. The command is fit_geometric.py."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse

from geoeval.models.box import Box
from geoeval.studies.geocoding.reasoner.features import Features, clue_features, size_features
from geoeval.studies.geocoding.reasoner.fitted import anchor_of
from geoeval.studies.geocoding.reasoner.likelihood import (
    USUAL_SPREAD,
    Array,
    Weights,
    log_likelihoods,
    log_prior,
    make_law,
)
from geoeval.studies.geocoding.reasoner.plane import KM_PER_DEG, Plane
from geoeval.studies.geocoding.reasoner.relations import Facts, Relation

# A feature of fewer descriptions than this gets no weight, so that none stands for one place.
LEAST_EXAMPLES = 5
# For each column of `Weights.size` and `Weights.clue`, chosen without the held-out quarter.
SIZE_PENALTY = np.array([4.0, 8.0])
CLUE_PENALTY = np.array([50.0, 25.0, 35.0, 15.0, 12.0, 100.0])
STEP = 1e-6


class Case(NamedTuple):
    relations: list[Relation]
    facts: Facts
    gold: Box


class Design:
    """Rows of features as a matrix."""

    def __init__(self, groups: Sequence[Sequence[tuple[float, Features]]]) -> None:
        counts = Counter(name for rows in groups for name in {n for _, row in rows for n in row})
        self.names = sorted(name for name, count in counts.items() if count >= LEAST_EXAMPLES)
        rows = [row for group in groups for row in group]
        self.matrix = sparse.csr_array([[row.get(n, 0.0) for n in self.names] for _, row in rows])
        self.estimates = np.array([estimate for estimate, _ in rows])
        self.owners = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        # A role's own weights are its baseline, which is hardly drawn towards zero.
        self.strictness = np.array([[1.0 if " " in name else 0.1] for name in self.names])

    def sums(self, weights: Array) -> Array:
        sums: Array = self.matrix @ weights
        sums[:, 0] += self.estimates
        return sums

    def table(self, weights: Array) -> dict[str, list[float]]:
        return dict(zip(self.names, (weights.round(3) + 0.0).tolist(), strict=True))

    def fit(self, log_likelihood: Callable[[Array], Array], penalty: Array) -> Array:
        """The likeliest weights, under a ridge penalty for each column."""
        strength = self.strictness * penalty
        # Common features curve the loss more, and L-BFGS is far quicker once that is evened out.
        scale = 1 / np.sqrt(self.matrix.power(2).sum(axis=0)[:, None] / 2 + strength)

        def objective(flat: Array) -> tuple[float, Array]:
            weights = flat.reshape(scale.shape) * scale
            sums = self.sums(weights)
            here = log_likelihood(sums)
            # Rows are independent, so one step in a column gives that slope for all of them.
            steps = STEP * np.eye(len(penalty))
            slopes = np.column_stack(
                [(log_likelihood(sums + step) - here) / STEP for step in steps]
            )
            gradient = strength * weights - self.matrix.T @ slopes
            return (strength * weights**2).sum() / 2 - here.sum(), (gradient * scale).ravel()

        result = optimize.minimize(
            objective, np.zeros(scale.size), jac=True, method="L-BFGS-B", options={"ftol": 1e-7}
        )
        weights: Array = result.x.reshape(scale.shape) * scale
        return weights


def _log_halves(box: Box) -> tuple[float, float]:
    width_km = box.width_deg * KM_PER_DEG * math.cos(math.radians(box.centre.lat))
    height_km = (box.north - box.south) * KM_PER_DEG
    return math.log(max(width_km / 2, 0.01)), math.log(max(height_km / 2, 0.01))


def fit(cases: Sequence[Case]) -> Weights:
    """By maximum likelihood: first the sizes, then where places lie from targets of those sizes."""
    across, up = np.array([_log_halves(case.gold) for case in cases]).T
    true_sizes = (across + up) / 2
    sizes = Design([[size_features(case.facts, case.relations)] for case in cases])
    size_weights = sizes.fit(
        lambda sums: (
            log_prior((true_sizes - sums[:, 0]) / USUAL_SPREAD / np.exp(sums[:, 1])) - sums[:, 1]
        ),
        SIZE_PENALTY,
    )
    expected = sizes.sums(size_weights)[:, 0]

    clues = Design(
        [clue_features(c.relations, c.facts, size) for c, size in zip(cases, expected, strict=True)]
    )
    anchors = np.array([anchor_of(r, Plane(c.gold.centre)) for c in cases for r in c.relations])
    golds = np.array([0 * up, 0 * up, true_sizes - expected, (across - up) / 2])[:, clues.owners]

    def of_clues(sums: Array) -> Array:
        # The line search may try wild weights.
        return log_likelihoods(make_law([*sums.T.clip(-12, 12)], [*anchors.T], np), golds)[0]

    clue_weights = clues.fit(of_clues, CLUE_PENALTY)
    return Weights(size=sizes.table(size_weights), clue=clues.table(clue_weights))
