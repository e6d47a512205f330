import numpy as np
import pytest
from scipy import stats

from geoeval.studies.statistics import means

SAMPLES = 600


def mean(values):
    return means.mean(values, np.ones(len(values)))


def shares(random, shape):
    """As IoU is: a third are 0, and the rest lean towards it."""
    return random.beta(1.2, 2.5, shape) * (random.random(shape) > 1 / 3)


def coverage(intervals, truth):
    return np.mean([low <= truth <= high for low, high in intervals])


@pytest.mark.parametrize("size", [12, 100])
def test_intervals_of_a_mean_and_of_f1_cover_the_truth(size):
    random, truth = np.random.default_rng(size), 1.2 / 3.7 * 2 / 3
    first = shares(random, (SAMPLES, size))
    second = (first + shares(random, (SAMPLES, size))) / 4
    ours = [means.bounded_interval(mean(row)) for row in first]
    f1 = [means.harmonic_mean(mean(a), mean(b)) for a, b in zip(first, second, strict=True)]
    assert 0.93 <= coverage(ours, truth) <= 0.99
    assert 0.93 <= coverage(map(means.bounded_interval, f1), 2 * truth / 3) <= 0.999


def test_scores_that_are_all_0_or_all_1_leave_doubt():
    assert means.bounded_interval(mean(np.zeros(20))).high > 0.02
    assert means.bounded_interval(mean(np.ones(20))).low < 0.98
    assert means.bounded_interval(mean(np.array([0.5]))).high > 0.9


def test_repeats_of_one_example_do_not_narrow_an_interval():
    values = shares(np.random.default_rng(0), 50)
    once, thrice = mean(values), means.mean(3 * values, np.full(50, 3.0))
    assert means.bounded_interval(thrice) == pytest.approx(means.bounded_interval(once))


def test_intervals_of_distances_cover_the_truth():
    distances = np.random.default_rng(0).lognormal(3, 1, (SAMPLES, 100))
    assert coverage([means.median_interval(row, 100) for row in distances], np.exp(3)) >= 0.93
    assert (
        coverage([means.bounded_interval(mean(row), 20_000) for row in distances], np.exp(3.5))
        >= 0.93
    )
    assert means.median_interval([1, 2, 3, 4], 4) is None


def test_a_paired_difference_is_scipys_t_test():
    first, second = np.random.default_rng(0).lognormal(3, 1, (2, 30))
    ours, theirs = (
        means.difference(mean(first), mean(second), shares=False),
        stats.ttest_rel(second, first),
    )
    assert (ours.p, *ours.interval) == pytest.approx((theirs.pvalue, *theirs.confidence_interval()))
