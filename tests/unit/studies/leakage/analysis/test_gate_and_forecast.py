import numpy as np
import pytest

from geoeval.models.outcomes import Status
from support.leakage_results import answered, first, numbered, result


def gate(prepare, prompts, counts, change=list):
    study = prepare(numbered(prompts), countries="KEN", conditions=list(counts), max_rate=0.1)
    return study.summarise(change(answered(study, first(counts))), 1).gate


@pytest.mark.parametrize(
    ("prompts", "counts", "passed", "says"),
    [
        (30, {"block": 3}, True, "might not pass"),
        (30, {"block": 3, "system": 4}, False, "m:system at 13.33%"),
        (30, {"none": 30, "unknown_block": 30, "block": 0}, True, "Gate passed"),
        (29, {"block": 0}, False, "m:block has 29"),
    ],
)
def test_only_located_conditions_with_enough_answers_pass(prepare, prompts, counts, passed, says):
    found = gate(prepare, prompts, counts)
    assert found.passed is passed
    assert says in found.verdict


@pytest.mark.parametrize(
    ("last", "passed"), [(None, False), (Status.FAILED, False), (Status.REFUSED, True)]
)
def test_a_pending_or_failed_job_fails_the_gate(prepare, last, passed):
    def change(results):
        *rest, dropped = results
        return rest + [result("block", status=last, prompt=dropped.cell[1])] * bool(last)

    assert gate(prepare, 40, {"block": 0}, change).passed is passed


def test_the_forecast_is_the_interval_that_such_prompts_give(prepare):
    study, random = prepare(numbered(100), conditions="block"), np.random.default_rng(0)
    # These have the forecast's correlation of 0.2, and a mean of 30%.
    chances = random.beta(1.2, 2.8, 100)
    results = answered(study, lambda country, prompt, kind: random.random() < chances[prompt])
    low, high = study.summarise(results, 1).data["rates"][0]["interval"]
    expected = study.outlook(1, 1).data["intervals"][2]
    assert (expected["of"], expected["rate"]) == ("condition", 0.3)
    assert expected["half_width"] == pytest.approx((high - low) / 2, rel=0.15)


def test_less_money_gives_wider_intervals(prepare):
    study = prepare(numbered(100))
    widths = [study.outlook(1, share).data["intervals"][1]["half_width"] for share in (1, 0.01)]
    assert widths[1] > 1.5 * widths[0]
    assert study.outlook(1, 0).tables == []


@pytest.mark.parametrize("condition", ["none", "block"])
@pytest.mark.parametrize(
    ("settings", "unscored", "passed"),
    [
        ({"max_rate": 0.1}, 10, True),
        ({"max_rate": 0.1}, 11, False),
        ({"max_rate": 0.1, "max_unscored": 0.29}, 29, True),
        ({"max_unscored": 0}, 0, True),
        ({"max_unscored": 0}, 1, False),
    ],
)
def test_too_many_unscored_jobs_fail_the_gate(prepare, condition, settings, unscored, passed):
    study = prepare(numbered(100), countries="KEN", conditions=["none", "block"], **settings)
    kinds = [Status.REFUSED, Status.EMPTY, Status.TRUNCATED]
    results = [
        result(name, prompt=str(n), status=kinds[n % 3] if lost else Status.OK)
        for name in ("none", "block")
        for n in range(100)
        for lost in [name == condition and n < unscored]
    ]
    assert study.summarise(results, 1).gate.passed is passed
