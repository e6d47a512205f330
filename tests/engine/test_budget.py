"""Plans and budgets."""

import json

import pytest

from geoeval.models.runs import OPEN_SHARE
from support.endpoint import STORY, answer

PRICE = {"input": 10, "output": 50}
TOKENS = (40, 92)
CALL_USD = 0.005


def write(engine, budget_usd, jobs=2000, **model):
    return engine.write(jobs, budget_usd=budget_usd, models=[{"price": PRICE} | model])


def test_plan_makes_no_call_and_shows_what_will_be_sent(engine, endpoint):
    file = write(engine, 1, jobs=1, rpm=6, api_key_env="MY_KEY")
    plan = json.loads(engine.read("plan", file, "--json"))
    assert (plan["jobs"], plan["duration_s"], endpoint.calls) == (1, 10, 0)
    assert not engine.home.exists()
    assert plan["cost_usd"] == pytest.approx(
        (plan["input_tokens"] * 10 + plan["output_tokens"] * 50) / 1e6, rel=0.01
    )
    assert plan["worst_case_cost_usd"] > 3 * 200 * 50 / 1e6
    assert "Tell demo story 0." in engine.read("plan", file)

    engine.run(file, MY_KEY="a-good-key")
    expected = {"model": "m", "messages": plan["samples"][0]["messages"]}
    assert (
        endpoint.requests[0].body == expected | {"stream": False} | plan["models"][0]["parameters"]
    )


def test_a_cost_that_is_not_known_is_not_shown_as_zero(engine):
    file = engine.write(1)
    assert json.loads(engine.read("plan", file, "--json"))["cost_usd"] is None
    assert "No price is known for m" in engine.run(file).stdout
    assert engine.status()["cost_usd"] is engine.rows()[0]["cost_usd"] is None


def test_spending_stops_just_below_the_budget_and_resumes_with_a_higher_one(engine, endpoint):
    endpoint.script = lambda r: answer(
        "la la la" if endpoint.calls % 7 == 0 else STORY, tokens=TOKENS
    )
    for budget_usd in (1, 2.5):
        file = write(engine, budget_usd, 600, max_tokens=200)
        assert "budget" in engine.run(file, exits=3).stdout
        assert 0.95 * budget_usd <= endpoint.calls * CALL_USD <= budget_usd
        status = engine.status()
        assert (status["state"], status["failed"]) == ("stopped", 0)
        assert status["cost_usd"] == pytest.approx(endpoint.calls * CALL_USD)
    engine.run(write(engine, 20, 600, max_tokens=200))
    assert engine.status()["done"] == 600


def test_a_budget_below_one_call_buys_none(engine, endpoint):
    assert "budget" in engine.run(write(engine, 0.001), exits=3).stdout
    assert endpoint.calls == 0


def test_timeouts_that_the_provider_bills_count(engine, endpoint):
    endpoint.script = lambda _: answer(tokens=(40, 200), delay_s=5 * (endpoint.calls % 3 == 0))
    engine.run(write(engine, 1, timeout_s=0.3, max_tokens=200), exits=3)
    status = engine.status()
    assert 0.8 <= endpoint.calls * 0.0104 <= status["cost_usd"] + status["possibly_spent_usd"] <= 1
    assert status["possibly_spent_usd"] > 0.25


def test_a_provider_that_bills_beyond_the_cap_cannot_pass_the_budget(engine, endpoint):
    endpoint.script = lambda request: answer(tokens=(1000, 800), delay_s=0.05)
    engine.run(write(engine, 5, max_tokens=200), exits=3)
    assert 4.75 <= endpoint.calls * 0.05 <= 5


def test_crashes_cannot_pass_the_budget(engine, endpoint):
    endpoint.script = lambda request: answer(tokens=(40, 200), delay_s=0.3)
    aggregator, workers = engine.start_fleet()
    engine.command("submit", write(engine, 4, max_tokens=200))
    engine.wait_until(lambda: endpoint.calls > 60)
    workers[0].kill()
    engine.wait_until(lambda: endpoint.calls > 150)
    for part in (aggregator, workers[1]):
        part.kill()
    engine.redis.client.flushall()
    engine.start_fleet()
    status = engine.wait_for("stopped")
    assert 3 <= endpoint.calls * 0.0104 <= status["cost_usd"] + status["possibly_spent_usd"] <= 4
    assert 0 < status["possibly_spent_usd"] <= 2 * OPEN_SHARE * 4


def test_a_small_budget_takes_all_models_equally_far(engine, endpoint):
    endpoint.script = lambda r: answer(tokens=TOKENS, delay_s=0.2 if r.model == "dear" else 0)
    models = [
        {"name": "cheap", "price": {"input": 1, "output": 5}, "max_tokens": 200},
        {"name": "dear", "price": PRICE, "max_tokens": 200},
    ]
    engine.run(engine.write(1000, budget_usd=1.1, models=models), exits=3)
    status = engine.status()
    assert [model["done"] for model in status["models"]] == pytest.approx([200, 200], abs=10)
    assert 0.95 * 1.1 <= status["cost_usd"] <= 1.1
