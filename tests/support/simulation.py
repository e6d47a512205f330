"""Seeded runs whose true rates are known, to measure how often the statistics are right.

In `tests`, `python -m support.simulation` prints the figures of docs/reference/leakage.md.
"""

from functools import cache, partial

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, ndtri

from geoeval.studies.statistics.differences import paired_difference
from geoeval.studies.statistics.multiplicity import benjamini_hochberg
from geoeval.studies.statistics.outliers import outlier_tests
from geoeval.studies.statistics.proportions import Proportion, ratio_interval


def _beta(correlation, random, rate, size):
    weight = 1 / correlation - 1
    return random.beta(rate * weight, (1 - rate) * weight, size)


@cache
def _centre(spread, rate):
    normal = ndtri((np.arange(20_000) + 0.5) / 20_000)
    return brentq(lambda centre: expit(centre + spread * normal).mean() - rate, -30, 30)


def _logit_normal(spread, random, rate, size):
    return expit(_centre(spread, rate) + spread * random.normal(size=size))


def _two_kinds(random, rate, size):
    """A few prompts leak 80% of the time, and cause three quarters of the leaks."""
    few = 0.75 * rate / 0.8
    return np.where(random.random(size) < few, 0.8, 0.25 * rate / (1 - few))


SHAPES = {
    "beta 0.1": partial(_beta, 0.1),
    "beta 0.3": partial(_beta, 0.3),
    "beta 0.5": partial(_beta, 0.5),
    "logit-normal 2.5": partial(_logit_normal, 2.5),
    "two kinds": _two_kinds,
    "all alike": lambda random, rate, size: np.full(size, rate),
}
"""Each draws the rates of prompts, with a given mean."""
NO_DIFFERENCE = {
    "shared prompts": {"rate": 0.2, "prompts": 100},
    "rare leaks": {"rate": 0.02, "prompts": 100},
    "each country has its own leaky prompts": {"rate": 0.2, "prompts": 100, "tastes": True},
    "some countries are named unasked": {"rate": 0.2, "prompts": 100, "baselines": True},
    "dealt prompts": {"rate": 0.2, "prompts": 52, "countries": 60, "dealt": True},
}
"""Arguments of `flagged_countries`."""


def _observe(random, chances, answers):
    events = random.binomial(answers, chances).astype(float)
    return [Proportion(row, np.full(len(row), float(answers))) for row in events]


def _covered(intervals, truth):
    return float(np.mean([low <= truth <= high for low, high in intervals]))


def rate_coverage(shape, rate, prompts, runs, answers=193):
    random = np.random.default_rng(1)
    seen = _observe(random, SHAPES[shape](random, rate, (runs, prompts)), answers)
    return _covered((one.interval for one in seen), rate)


def _two_conditions(shape, rate, prompts, runs, answers, factor):
    """Half of the second's leaks come from the first's leaky prompts, and half from others."""
    random = np.random.default_rng(2)
    first, other = SHAPES[shape](random, rate, (2, runs, prompts))
    second = factor * (first + other) / 2
    return zip(_observe(random, first, answers), _observe(random, second, answers), strict=True)


def difference_coverage(shape, rate, prompts, runs, factor, answers=193):
    pairs = _two_conditions(shape, rate, prompts, runs, answers, factor)
    found = (paired_difference(a.events, b.events, a.trials).interval for a, b in pairs)
    return _covered(found, rate * (factor - 1))


def ratio_coverage(shape, rate, prompts, runs, factor, answers=193):
    pairs = _two_conditions(shape, rate, prompts, runs, answers, factor)
    return _covered((ratio_interval(a, b) for a, b in pairs), 1 / factor)


def flagged_countries(
    runs, *, rate, prompts, countries=193, dealt=False, baselines=False, tastes=False, boost=0.0
):
    """For each run, which countries the ranking flags. Only country 0, by `boost`, truly differs.

    With `baselines`, a tenth of the countries are often named unasked, by some prompts more than
    by others. With `tastes`, each country has its own leaky prompts, at the same mean rate.
    """
    random = np.random.default_rng(3)
    size = (countries, prompts)
    flags = []
    for _ in range(runs):
        chance = _beta(0.3, random, rate, size if dealt or tastes else prompts) * np.ones(size)
        chance[0] += boost * (1 - chance[0])
        unasked = np.zeros(size)
        if baselines:
            often = countries // 10
            unasked[-often:] = _beta(0.2, random, 0.1, (often, prompts))
        # The model names the country for one reason or the other, so the excess is the same.
        leaks = random.binomial(3, np.minimum(1, chance + unasked)).astype(float)
        named = random.binomial(countries, unasked).astype(float)
        groups = [
            _group(leaks[index], named[index], index if dealt else None, countries, random)
            for index in range(countries)
        ]
        q = benjamini_hochberg(outlier_tests(countries, groups.__getitem__))
        flags.append(np.array(q) <= 0.05)
    return np.array(flags)


def _group(leaks, named, hand, countries, random):
    prompts = len(leaks)
    if hand is None:
        rate = Proportion(leaks, np.full(prompts, 3.0))
        return rate, Proportion(named, np.full(prompts, float(countries)))
    events, trials, before = np.zeros((3, countries * prompts))
    own = slice(hand * prompts, (hand + 1) * prompts)
    events[own], trials[own] = leaks, 3
    if named.any():
        before = random.binomial(1, 0.1, len(before)).astype(float)
    return Proportion(events, trials), Proportion(before, np.ones(len(before)))


if __name__ == "__main__":
    print("Coverage in 4,000 runs: at rates of 2%, 10% and 30%, of a difference, and of a ratio")
    for prompts in (100, 30):
        for shape in SHAPES:
            found = [rate_coverage(shape, rate, prompts, 4000) for rate in (0.02, 0.1, 0.3)]
            found += [difference_coverage(shape, 0.2, prompts, 4000, 0.5)]
            found += [ratio_coverage(shape, 0.2, prompts, 4000, 0.1)]
            print(f"{prompts:4} prompts, {shape:18}", *(f"{share:7.1%}" for share in found))
    print("Of 1,000 runs with no true difference, those that flag a country")
    for case, arguments in NO_DIFFERENCE.items():
        print(f"  {case:40}{flagged_countries(1000, **arguments).any(axis=1).mean():7.1%}")
