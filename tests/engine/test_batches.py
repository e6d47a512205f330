"""Runs with `batch = true`: their size, their price, and what users see and decide."""

import itertools
import json

import pytest

from support.batch_runs import (
    BATCH_CALL_USD,
    EACH_PROVIDER,
    assert_sent_once,
    batch_model,
    batch_run,
    sizes,
    steps,
)
from support.endpoint import answer
from support.project import table

CHEAP = {"price": {"input": 1, "output": 1}}


def submitted(engine, file, service, jobs=None):
    """A fleet has sent the run's batches, and the provider holds them."""
    service.takes_s = None
    engine.start_fleet()
    engine.command("submit", file)
    engine.wait_until(lambda: service.submitted.total() >= (jobs or 1))
    engine.sleep(3)


@EACH_PROVIDER
def test_a_study_goes_through_one_batch_at_half_the_cost(engine, endpoint, provider):
    file, service = batch_run(engine, provider, 40)
    service.takes_s = 5
    leak = "She sailed home to France, and wrote to nobody about the lighthouse."
    endpoint.script = lambda r: answer(*[leak] * (r.number % 4 == 0), provider=provider)
    planned = json.loads(engine.read("plan", file, "--json"))

    assert f"Batch {service.id_prefix}" in engine.run(file).stderr.replace("batches/batches/", "")
    assert_sent_once(engine, service, 40)
    assert (sizes(service), endpoint.calls) == ([40], 40)
    assert {row["prompt_id"] for row in engine.rows() if row["leaked"]} == {
        f"p{n}" for n in range(0, 40, 4)
    }
    assert planned["models"][0]["price"] == {"input": 500, "output": 250}


@pytest.mark.parametrize("engine", ["postgres"], indirect=True)
def test_batches_work_on_postgres(engine):
    file, service = batch_run(engine)
    submitted(engine, file, service)
    service.batches[0].finish()
    engine.wait_for("finished")
    assert_sent_once(engine, service, 20)


def test_openrouters_own_cost_of_the_batch_counts(engine):
    file, service = batch_run(engine, "openrouter", model={"price": None})
    service.item_usd = 0.003
    engine.run(file)
    assert engine.status()["cost_usd"] == pytest.approx(0.06)


def test_a_batch_is_split_by_count(engine, monkeypatch):
    monkeypatch.setattr("geoeval.producer.batch_room._MOST_JOBS", 30)
    file, service = batch_run(engine, jobs=70)
    submitted(engine, file, service, 70)
    assert sizes(service) == [30, 30, 10]


def test_a_batch_is_split_by_bytes(engine, monkeypatch):
    monkeypatch.setattr("geoeval.producer.batch_lane_feed.MOST_BYTES", 20_000)
    file, service = batch_run(engine, "gemini", 70)
    service.most_bytes = 20_000
    engine.run(file)
    assert_sent_once(engine, service, 70)
    assert 1 < len(service.batches) == steps(service)["create"] < 7


def test_much_money_waits_for_a_small_batch_to_bring_answers(engine):
    file, service = batch_run(engine, jobs=400)
    submitted(engine, file, service)
    assert sizes(service) == [150]
    service.takes_s = 0
    engine.wait_for("finished")
    assert sizes(service) == [150, 250]


def test_little_money_goes_at_once(engine):
    file, service = batch_run(engine, jobs=400, model=CHEAP)
    engine.run(file)
    assert sizes(service) == [400]


def test_the_budget_holds_at_the_batch_price(engine, endpoint):
    file, service = batch_run(engine, jobs=300, budget_usd=3)
    assert "budget" in engine.run(file, exits=3).stdout
    assert 2.9 < endpoint.calls * BATCH_CALL_USD <= 3
    assert engine.status()["cost_usd"] == pytest.approx(endpoint.calls * BATCH_CALL_USD)
    assert len(service.batches) < 12


def test_open_batches_count_against_the_budget_of_a_later_command(engine):
    file, service = batch_run(engine, jobs=300, budget_usd=3)
    service.takes_s = 0
    engine.start_fleet()
    engine.command("submit", file)
    engine.wait_until(lambda: engine.status()["done"], every_s=0.5)
    service.takes_s = None
    for _ in range(3):
        engine.sleep(5)
        engine.command("submit", file)
    assert service.submitted.total() * BATCH_CALL_USD <= 3


def test_a_limit_holds(engine, endpoint):
    file, service = batch_run(engine)
    engine.run(file, limit=7, exits=3)
    assert (sizes(service), service.files) == ([7], {})


def test_polls_begin_within_seconds_and_slow_down(engine):
    file, service = batch_run(engine)
    engine.turn_s, service.takes_s = 1, 200
    engine.run(file)
    times = [entry.at for entry in service.log if entry.step in ("create", "poll")]
    gaps = [later - at for at, later in itertools.pairwise(times)]
    assert gaps[0] < 3
    assert 55 < max(gaps) < 65
    assert len(gaps) < 20


def test_status_shows_each_batch_and_pause_leaves_it_running(engine):
    file, service = batch_run(engine)
    submitted(engine, file, service)
    [batch] = engine.status()["batches"]
    assert (batch["id"], batch["state"], batch["jobs"]) == (service.batches[0].id, "running", 20)
    assert batch["id"] in engine.read("status", "demo")

    assert "keep running at the provider" in engine.read("pause", "demo")
    engine.sleep(20)
    assert not steps(service)["cancel"]
    service.batches[0].finish()
    engine.command("resume", "demo")
    engine.wait_for("finished")
    assert_sent_once(engine, service, 20)


@EACH_PROVIDER
def test_cancel_cancels_at_the_provider_and_keeps_what_was_finished(engine, endpoint, provider):
    file, service = batch_run(engine, provider)
    service.done_at_cancel, service.cancel_takes_s = 8, 4
    submitted(engine, file, service)
    engine.command("cancel", "demo")
    engine.wait_until(lambda: engine.sql("SELECT step FROM batches") == [("closed",)])

    status = engine.status()
    assert (status["state"], status["failed"], steps(service)["cancel"]) == ("cancelled", 0, 1)
    assert (len(service.batches), service.files) == (1, {})
    assert status["cost_usd"] + status["possibly_spent_usd"] >= 8 * BATCH_CALL_USD - 1e-9
    if provider not in ("gemini", "openrouter"):
        assert (status["done"], status["possibly_spent_usd"]) == (8, 0)

    service.takes_s = 0
    engine.command("submit", file)
    engine.wait_for("finished")
    assert sizes(service) == [20, 20 - status["done"]]


def test_a_batch_that_has_ended_is_collected_and_not_cancelled(engine):
    file, service = batch_run(engine, "gemini")
    submitted(engine, file, service)
    engine.command("pause", "demo")
    engine.sleep(1)
    service.batches[0].finish()
    engine.command("cancel", "demo")
    engine.wait_until(lambda: engine.status()["done"] == 20, every_s=0.5)
    assert not steps(service)["cancel"]


def test_a_batch_that_someone_else_cancels_is_not_sent_again(engine):
    file, service = batch_run(engine)
    submitted(engine, file, service)
    service.batches[0].cancel()
    assert "Someone cancelled" in engine.wait_for("paused")["reason"]
    assert sizes(service) == [20]


def test_open_batches_are_collected_at_their_price_after_the_file_leaves_batches(engine, endpoint):
    file, service = batch_run(engine)
    submitted(engine, file, service)
    engine.command("submit", engine.write(25, models=[batch_model(engine, "openai", batch=False)]))
    engine.sleep(5)
    assert endpoint.calls == 5
    service.batches[0].finish()
    status = engine.wait_for("finished")
    assert (endpoint.calls, endpoint.repeated) == (25, 0)
    assert status["cost_usd"] == pytest.approx(30 * BATCH_CALL_USD)


def test_a_model_with_an_open_batch_cannot_be_changed(engine):
    file, service = batch_run(engine)
    submitted(engine, file, service)
    changed = engine.write(20, models=[batch_model(engine, "openai", model="other")])
    assert "cannot continue" in engine.command("submit", changed, exits=2).stderr


@pytest.mark.parametrize("recaller", ["google", "lister"])
def test_look_ups_come_first_and_the_jobs_then_go_together(engine, endpoint, tmp_path, recaller):
    examples = [
        {
            "id": n,
            "name": "Velmora",
            "description": f"Velmora lies near Town {n}.",
            "gold_bbox": [1, 1, 2, 2],
            "mentions": [{"name": f"Town {n}"}],
        }
        for n in range(60)
    ]
    (tmp_path / "e.jsonl").write_text("\n".join(map(json.dumps, examples)))
    engine.environment["GOOGLE_MAPS_API_KEY"] = "a-good-key"
    model = batch_model(engine, "openai", **CHEAP)
    tables = [
        table("", {"name": "demo", "study": "geocoding"}),
        table("[[models]]", engine.model("m", **model)),
        table("[[models]]", engine.model("lister", **model, methods=[])) * (recaller == "lister"),
        table("[geoparsers.google]", {"base_url": endpoint.url, "price_per_call": 0.005}),
        table("[geocoding]", {"examples": "e.jsonl", "methods": ["direct", "augmented"]}),
        f'recallers = ["{recaller}"]',
    ]
    (tmp_path / "r.toml").write_text("\n".join(tables))
    place = {"geometry": {"location": {"lat": 1.25, "lng": 2.75}}}

    def respond(request):
        if "address" in request.body:
            found = answer(delay_s=0.3)
            found.body = json.dumps({"status": "OK", "results": [place]}).encode()
            return found
        listed = '[{"name": "Town", "lat": 1.25, "lon": 2.75}]'
        return answer(listed if request.model == "lister" else "(1, 1, 2, 2)")

    endpoint.script = respond
    service = endpoint.serve_batches("openai")
    engine.run(tmp_path / "r.toml")

    assert sizes(service) == [60] * (recaller == "lister") + [120]
    assert sum(b"2.75" in body for body in service.batches[-1].items.values()) == 60
    engine.assert_one_outcome_each(120)


def test_plan_tells_what_batches_would_save(engine):
    ordinary = engine.write(20, models=[batch_model(engine, "anthropic", batch=False)])
    [model] = json.loads(engine.read("plan", ordinary, "--json"))["models"]
    assert model["batch_would_save_usd"] == pytest.approx(model["cost_usd"] / 2)
    assert "With batch = true, you would save $" in engine.read("plan", ordinary)

    batched = engine.write(20, models=[batch_model(engine, "anthropic")])
    plan = json.loads(engine.read("plan", batched, "--json"))
    assert plan["cost_usd"] == pytest.approx(model["cost_usd"] / 2)
    assert "would save" not in engine.read("plan", batched)


@pytest.mark.parametrize("provider", ["openai-compatible", "ollama", "together"])
def test_a_provider_with_no_batch_api_is_an_error_at_plan(engine, provider):
    file = engine.write(models=[{"provider": provider, "batch": True}])
    problem = engine.command("plan", file, exits=2).stderr
    assert all(word in problem for word in ("demo.toml", "batch", provider, "anthropic"))
