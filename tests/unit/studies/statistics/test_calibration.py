import pytest

from support import simulation

UNEQUAL = [shape for shape in simulation.SHAPES if shape != "all alike"]


@pytest.mark.parametrize("shape", UNEQUAL)
@pytest.mark.parametrize("rate", [0.1, 0.3])
def test_intervals_cover_the_true_rate_95_times_in_100(shape, rate):
    assert 0.93 <= simulation.rate_coverage(shape, rate, prompts=100, runs=3000) <= 0.97


@pytest.mark.parametrize("shape", simulation.SHAPES)
def test_differences_and_ratios_are_not_too_sure(shape):
    for factor in (1, 0.5):
        assert simulation.difference_coverage(shape, 0.2, 100, 1000, factor) >= 0.94
    assert simulation.ratio_coverage(shape, 0.2, 100, 1000, 0.1) >= 0.94


@pytest.mark.parametrize("case", simulation.NO_DIFFERENCE)
def test_with_no_true_difference_a_country_is_seldom_flagged(case):
    flags = simulation.flagged_countries(100, **simulation.NO_DIFFERENCE[case])
    assert flags.any(axis=1).mean() <= 0.05


def test_a_country_that_leaks_twice_as_much_is_flagged():
    flags = simulation.flagged_countries(30, rate=0.2, prompts=100, boost=0.25)
    assert flags[:, 0].mean() >= 0.9
