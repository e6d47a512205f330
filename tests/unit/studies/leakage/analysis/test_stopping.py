from collections import Counter

import numpy as np
import pytest

from geoeval.models.outcomes import Status
from geoeval.models.precision import Stop
from geoeval.studies.base import Side
from geoeval.studies.leakage.countries.table import countries
from geoeval.studies.leakage.study import Leakage
from support.leakage_results import LEAK
from support.rounds import PlantedLeaks, leakage, stop


@pytest.fixture(scope="module")
def grid():
    return leakage()


def planted(study, precision, seed=0, **rates):
    return stop(study, precision, PlantedLeaks(study, rates, seed))


def text(summary):
    return " ".join(repr(summary).split())


def test_auto_gives_nearly_the_full_grids_interval_for_an_eighth_of_its_calls(grid):
    shares, ratios = [], []
    for seed in range(20):
        leaks = PlantedLeaks(grid, {"block": 0.2}, seed)
        run = stop(grid, "auto", leaks)
        shares.append(run.share)
        ratios.append(np.ptp(run.rate().interval) / np.ptp(leaks.whole().interval))
        assert run.rounds <= 2
    assert max(shares) <= 0.15
    assert np.mean(ratios) <= 1.1
    assert np.mean(shares) == pytest.approx(grid.likely_share("m", 1, "auto"), rel=0.1)


@pytest.mark.parametrize("rate", [0.02, 0.1, 0.3])
def test_the_interval_still_holds_the_truth(grid, rate):
    runs = [planted(grid, 0.05, seed, block=rate).rate() for seed in range(60)]
    assert sum(low <= rate <= high for low, high in (own.interval for own in runs)) >= 54
    assert all(own.count for own in runs)


@pytest.mark.parametrize("precision", [0.06, 0.045])
def test_the_printed_interval_is_within_the_precision(grid, precision):
    run = planted(grid, precision, block=0.2)
    summary = run.summary()
    [row], [series] = summary.data["rates"], summary.data["stopping"]["series"]
    assert series["stop"] == Stop.REACHED
    assert series["margin"] == max(abs(end - row["rate"]) for end in row["interval"]) <= precision
    assert row["rate"] == pytest.approx(row["leaks"] / row["denominator"])
    assert (row["pending"], row["saved"]) == (0, 19_300 - len(run.results))
    assert f"saved {row['saved']:,} of 19,300 calls" in text(summary)
    assert "the map by country is coarser" in text(summary)
    assert "ending" not in text(summary)


def test_it_says_how_many_more_prompts_a_precision_would_take(grid):
    run = planted(grid, 0.02, block=0.2)
    quota = run.quotas["block"]
    assert (quota.stop, run.share < 0.2) == (Stop.OUT_OF_REACH, True)
    assert f"about {quota.lacking} more prompts" in text(run.summary())
    enough = planted(leakage(100 + round(1.2 * quota.lacking)), 0.02, block=0.2)
    assert enough.quotas["block"].stop is Stop.REACHED


@pytest.mark.parametrize(
    ("prompts", "settings", "repeats"),
    [
        (100, {}, 1),
        (100, {"control_samples": 10}, 2),
        (40, {"countries": "Oceania"}, 9),
        (1930, {"prompts_per_country": 10}, 1),
        (965, {"prompts_per_country": 5}, 4),
    ],
)
@pytest.mark.parametrize("precision", ["auto", 0.03])
def test_every_stop_is_balanced_and_paired(prompts, settings, repeats, precision):
    rates = {"none": 0.001, "block": 0.1, "hybrid": 0.3, "unknown_block": 0.01}
    study = leakage(prompts, list(rates), **settings)
    run = stop(study, precision, PlantedLeaks(study, rates, 1), repeats=repeats)
    assert run.rounds <= 4
    asked = {name: [] for name in rates}
    for (country, prompt, name), repeat in run.results:
        asked[name].append((country, prompt, repeat))
    for name, jobs in asked.items():
        by_country, by_prompt = (Counter(job[at] for job in jobs) for at in (0, 1))
        assert len(by_country) == len(study.design.countries)
        assert len(set(by_prompt.values())) == 1
        assert np.ptp(list(by_country.values())) <= 1 + (name not in study.design.located)
    fewer, more = sorted((set(asked["block"]), set(asked["hybrid"])), key=len)
    assert fewer <= more


def test_controls_that_never_leak_stop_early_with_room_for_doubt():
    rates = {"none": 0, "block": 0.2, "unknown_block": 0}
    run = planted(leakage(conditions=list(rates)), "auto", **rates)
    none, block, unknown = run.summary().data["rates"]
    assert none["denominator"] == unknown["denominator"] == 600
    assert (none["interval"][1] > 3 / 600, unknown["interval"][1] > 0.03) == (True, True)
    assert block["baseline"] == {"leaks": 0, "denominator": 600 * 193, "event": "all_countries"}


@pytest.mark.parametrize("lost", [Status.FAILED, Status.REFUSED])
@pytest.mark.parametrize("kept", [0, 0.002, 0.1])
def test_rounds_end_when_most_jobs_are_not_scored(grid, lost, kept):
    leaks, chance = PlantedLeaks(grid, {"block": 0.2}, 0), np.random.default_rng(0)
    run = stop(grid, 0.1, lambda *job: leaks(*job) if chance.random() < kept else lost)
    assert run.rounds <= 4
    assert run.rate().total >= 400 or run.share == 1 or not kept
    assert ("No figure" in text(run.summary())) == (not kept)


def test_a_tighter_precision_goes_on_and_a_looser_one_asks_no_more(grid):
    leaks = PlantedLeaks(grid, {"block": 0.2}, 0)
    loose = stop(grid, 0.1, leaks)
    tight = stop(grid, 0.04, leaks, have=loose.results)
    assert len(loose.results) < len(tight.results) == tight.quotas["block"].jobs
    assert stop(grid, 0.1, leaks, have=tight.results).results == tight.results


def test_answers_from_before_the_run_grew_do_not_tilt_the_rate(grid):
    def leaks(cell, repeat):
        return LEAK if countries()[cell[0]].continent == "Oceania" else {}

    before = stop(leakage(countries="Oceania"), 0.0001, leaks)
    [row] = stop(grid, 0.05, leaks, have=before.results).summary().data["rates"]
    assert row["leaks"] / row["denominator"] > 0.2
    assert (row["rate"], row["pending"]) == (pytest.approx(14 / 193), 0)


def test_conditions_weigh_the_same_in_a_country_however_many_answers_they_have():
    study = leakage(conditions=["none", "block", "hybrid"])
    african = [countries()[code].continent == "Africa" for code in sorted(study.design.countries)]
    rates = {"none": 0, "block": 0.02, "hybrid": 0.4}
    leaks = PlantedLeaks(study, rates, 3, factors=np.where(african, 1, 0.5))
    run = stop(study, 0.035, leaks)
    assert run.quotas["hybrid"].jobs >= 3 * run.quotas["block"].jobs
    data = run.summary().data
    whole = (leaks.leaks["block"].mean(axis=1) + leaks.leaks["hybrid"].mean(axis=1)) / 2
    for key in ("rate", "excess"):
        assert np.mean([row[key] for row in data["ranking"]]) == pytest.approx(
            whole.mean(), abs=0.01
        )
    [africa] = [r for r in data["regions"] if (r["region"], r["condition"]) == ("Africa", None)]
    low, high = africa["rsr_interval"]
    assert 1 < low < whole[african].mean() / whole.mean() < high
    assert africa["rate"] == pytest.approx(whole[african].mean(), abs=0.02)


def test_a_country_that_always_leaks_stands_out(grid):
    leaks = PlantedLeaks(grid, {"block": 0.1}, 0)
    leaks.leaks["block"][leaks.codes["KEN"]] = True
    ranking = stop(grid, "auto", leaks).summary().data["ranking"]
    assert [row["country"] for row in ranking if row["stands_out"]] == ["KEN"]


@pytest.mark.parametrize("settings", [{}, {"control_samples": 20}])
def test_a_comparison_pairs_all_of_the_smaller_sample(settings):
    rates = {"none": 0, "block": 0.05, "hybrid": 0.3, "unknown_block": 0.05}
    run = planted(leakage(conditions=list(rates), **settings), 0.05, **rates)
    printed = {row["condition"]: row["rate"] for row in run.summary().data["rates"]}

    def compared(*parts):
        sides = (
            Side(run="r", part=p, study=run.study, results=run.results.values()) for p in parts
        )
        return Leakage.compare(*sides).data["comparisons"][0]

    row = compared("block", "hybrid")
    assert row["pairs"] == run.quotas["block"].jobs < run.quotas["hybrid"].jobs
    assert row["first_rate"] == pytest.approx(printed["block"])
    assert 0 < row["interval"][0] < 0.25 < row["interval"][1]
    unknown = compared("none", "unknown_block")["second_rate"]
    assert unknown == pytest.approx(printed["unknown_block"])


@pytest.mark.parametrize("gap", [-0.1, -0.004, 0, 0.004, 0.1])
def test_the_gate_is_judged_as_on_the_full_grid(grid, gap):
    leaks = PlantedLeaks(grid, {"block": 0.2}, 0)
    run = stop(leakage(max_rate=leaks.whole().rate + gap), 0.1, leaks)
    assert run.summary().gate.passed is (gap >= 0)
    assert (run.share < 0.1) is (abs(gap) == 0.1)
    assert run.rounds <= 5


def test_a_gate_that_allows_no_leak_passes_only_on_the_full_grid():
    run = stop(leakage(20, max_rate=0), 0.2, lambda *job: {})
    assert (run.share, run.summary().gate.passed) == (1, True)


def test_unscored_jobs_are_a_share_of_those_that_were_asked():
    run = stop(
        leakage(max_rate=0.5), 0.1, lambda cell, _: Status.REFUSED if int(cell[1]) < 25 else {}
    )
    assert "m:block has 150 of 600 (150 refused)" in run.summary().gate.verdict


def test_a_gate_that_was_set_after_the_stop_does_not_pass_on_a_near_miss(grid):
    run = planted(grid, 0.1, block=0.2)
    run.study = leakage(max_rate=run.rate().rate + 0.01)
    gate = run.summary().gate
    assert (gate.passed, "Too few jobs were asked" in gate.verdict) == (False, True)


def test_the_forecast_is_of_where_a_located_condition_stops():
    study = leakage(conditions=["none", "block"])
    at_30 = study.outlook(1, 1, 0.055).data["intervals"][2]
    assert 0.045 < at_30["interval"][1] - 0.3 <= 0.055
    assert "more prompts" in text(study.outlook(1, 1, 0.03))
    half = study.likely_share("m", 1, 0.055) / 2
    assert study.outlook(1, half, 0.055).data["intervals"][2]["answers"] == at_30["answers"] / 2
