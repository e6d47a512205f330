"""Our closed forms, beside SciPy's and statsmodels' on the same input."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats import multitest, proportion

from geoeval.studies.statistics.correlation import pearson, spearman
from geoeval.studies.statistics.differences import paired_difference, z_test
from geoeval.studies.statistics.multiplicity import benjamini_hochberg, holm
from geoeval.studies.statistics.proportions import (
    Proportion,
    excess_interval,
    ratio_interval,
    score_interval,
)


@pytest.fixture(params=range(5))
def random(request):
    return np.random.default_rng(request.param)


def robust_error(values, clusters):
    fit = OLS(values, np.ones(len(values))).fit(cov_type="cluster", cov_kwds={"groups": clusters})
    return fit.bse[0]


def singles(events, trials):
    """Every trial is a cluster of its own, so all are independent."""
    return Proportion((np.arange(trials) < events).astype(float), np.ones(trials))


@pytest.mark.parametrize(("events", "trials"), [(0, 30), (8, 19_300), (6121, 19_300), (7, 7)])
def test_the_score_interval_is_wilsons(events, trials):
    expected = proportion.proportion_confint(events, trials, method="wilson")
    assert score_interval(events, trials) == pytest.approx(expected, abs=1e-12)


def test_the_standard_error_is_the_cluster_robust_one(random):
    prompts = random.integers(0, 40, 3000)
    leaked = (random.random(3000) < random.beta(0.5, 2, 40)[prompts]).astype(float)
    rate = Proportion(np.bincount(prompts, leaked), np.bincount(prompts).astype(float))
    assert rate.standard_error == pytest.approx(robust_error(leaked, prompts))


def test_the_interval_is_close_to_a_bootstrap_of_the_prompts(random):
    events = random.binomial(193, random.beta(0.7, 1.6, 100)).astype(float)
    resampled = stats.bootstrap((events / 193,), np.mean, rng=random).confidence_interval
    assert Proportion(events, np.full(100, 193.0)).interval == pytest.approx(resampled, abs=0.01)


def test_with_one_answer_a_prompt_the_interval_is_close_to_wilsons():
    expected = proportion.proportion_confint(120, 1000, method="wilson")
    assert singles(120, 1000).interval == pytest.approx(expected, abs=0.0003)


def test_ratios_and_excesses_of_independent_answers_match_the_score_intervals():
    above = Proportion(*(np.pad(part, (0, 2000)) for part in _parts(singles(300, 2000))))
    below = Proportion(*(np.pad(part, (2000, 0)) for part in _parts(singles(40, 2000))))
    between = proportion.confint_proportions_2indep
    ratio = between(300, 2000, 40, 2000, compare="ratio", method="score")
    excess = between(300, 2000, 40, 2000, compare="diff", method="newcomb")
    assert ratio_interval(above, below) == pytest.approx(ratio, rel=0.01)
    assert excess_interval(above, below) == pytest.approx(excess, abs=0.0002)


def _parts(rate):
    return rate.events, rate.trials


def test_the_paired_difference_is_close_to_a_paired_t_test(random):
    chance = random.beta(0.7, 1.6, 100)
    first, second = (random.binomial(50, chance * scale).astype(float) for scale in (1, 0.8))
    found = paired_difference(first, second, np.full(100, 50.0))
    expected = stats.ttest_rel(second / 50, first / 50)
    assert found.estimate / found.standard_error == pytest.approx(expected.statistic)
    low, high = expected.confidence_interval()
    # Ours allows for a prompt that the sample missed, so it is a little wider.
    assert low - 0.01 < found.interval.low < low < high < found.interval.high < high + 0.01


def test_p_is_below_five_percent_exactly_when_the_interval_leaves_out_zero(random):
    sides = set()
    for _ in range(200):
        first, second = (random.binomial(4, chance, 30).astype(float) for chance in (0.2, 0.3))
        found = paired_difference(first, second, np.full(30, 4.0))
        assert (found.p < 0.05) == (found.interval.low > 0 or found.interval.high < 0)
        sides.add(found.p < 0.05)
    assert sides == {True, False}


def test_the_z_test_is_the_pooled_one(random):
    trials = random.integers(100, 5000, 2)
    events = random.binomial(trials, 0.2)
    found = z_test("leaks", *zip(events, trials, strict=True))
    expected = proportion.proportions_ztest(events[::-1], trials[::-1])
    assert (found["z"], found["p"]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("ours", "theirs"), [(pearson, stats.pearsonr), (spearman, stats.spearmanr)]
)
def test_correlations(random, ours, theirs):
    x = random.lognormal(9, 1.5, 180)
    y = np.round(random.beta(2, 8, 180) + np.log(x) / 100, 2)
    assert ours(x, y) == pytest.approx(tuple(theirs(x, y)))
    assert ours(x, np.zeros(180)) is None
    assert ours(x[:2], y[:2]) is None


@pytest.mark.parametrize(("ours", "method"), [(holm, "holm"), (benjamini_hochberg, "fdr_bh")])
def test_corrections_for_many_tests(random, ours, method):
    values = np.round(random.beta(0.3, 1, 40), 3).tolist()
    expected = multitest.multipletests(values, method=method)[1]
    *adjusted, untested = ours([*values, None])
    assert adjusted == pytest.approx(expected)
    assert untested is None
