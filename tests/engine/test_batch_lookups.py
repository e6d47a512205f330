"""Geocoding in batches, where a job must wait for its look-ups."""

import json

import pytest

from support.batch_runs import CHEAP, batch_model, sizes
from support.endpoint import Response, answer, rate_limit
from support.project import table

PLACE = {"geometry": {"location": {"lat": 1.25, "lng": 2.75}}}


def usual(request):
    if "address" in request.body:
        return Response(json.dumps({"status": "OK", "results": [PLACE]}).encode(), delay_s=0.3)
    listed = '[{"name": "Town", "lat": 1.25, "lon": 2.75}]'
    return answer(listed if request.model == "lister" else "(1, 1, 2, 2)")


@pytest.fixture
def service(engine):
    engine.endpoint.script, engine.turn_s = usual, 0.5
    engine.environment["GOOGLE_MAPS_API_KEY"] = "a-good-key"
    return engine.endpoint.serve_batches("openai")


def write(engine, recaller, examples=60, methods=("direct", "augmented"), models=(), **top):
    rows = [
        {
            "id": n,
            "name": "Velmora",
            "description": f"Velmora lies near Town {n}.",
            "gold_bbox": [1, 1, 2, 2],
            "mentions": [{"name": f"Town {n}"}],
        }
        for n in range(examples)
    ]
    (engine.folder / "e.jsonl").write_text("\n".join(map(json.dumps, rows)))
    batched = batch_model(engine, "openai", **CHEAP)
    lister = [{"name": "lister", "methods": [], **batched}] * (recaller == "lister")
    google = {"base_url": engine.endpoint.url, "price_per_call": 0.00001, "concurrency": 4}
    tables = [
        table("", {"name": "demo", "study": "geocoding"} | top),
        *(table("[[models]]", engine.model(**model)) for model in (batched, *lister, *models)),
        table("[geoparsers.google]", google),
        table("[geocoding]", {"examples": "e.jsonl", "methods": methods, "recallers": [recaller]}),
    ]
    (engine.folder / "r.toml").write_text("\n".join(tables))
    return "r.toml"


@pytest.mark.parametrize("recaller", ["google", "lister"])
def test_look_ups_come_first_and_the_jobs_then_go_together(engine, service, recaller):
    engine.run(write(engine, recaller))
    assert sizes(service) == [60] * (recaller == "lister") + [120]
    assert sum(b"2.75" in body for body in service.batches[-1].items.values()) == 60
    engine.assert_one_outcome_each(120)


def test_jobs_that_waited_are_sent_once_after_a_batch_is_turned_down(engine, service, monkeypatch):
    monkeypatch.setattr("geoeval.producer.batch_lane_feed.MOST_BYTES", 110_000)
    refusals = [rate_limit()]
    service.before = lambda step: refusals.pop() if step == "create" and refusals else None
    engine.run(write(engine, "google"))
    assert len(service.batches) > 1
    assert sorted(service.submitted.values()) == [1] * 120


def test_look_ups_may_use_the_money_that_was_promised_for_them(engine, service):
    engine.run(write(engine, "lister", 200, ["augmented"], budget_usd=0.05))
    assert min(sizes(service)) > 1


def test_jobs_that_waited_still_go_when_another_model_proves_dear(engine, endpoint, service):
    dear = {"name": "dear", "max_tokens": 25, "concurrency": 2, "methods": ["direct"], **CHEAP}

    def respond(request):
        if "address" in request.body:
            return Response(usual(request).body, delay_s=1)
        if request.model == "dear":
            return answer(
                "(1, 1, 2, 2)", tokens=(40, 3000), delay_s=0.4 if endpoint.calls > 27 else 18
            )
        return usual(request)

    endpoint.script = respond
    engine.command("submit", write(engine, "google", 200, ["augmented"], [dear], budget_usd=0.2))
    engine.start_fleet(1)
    assert "budget" in engine.wait_for("stopped", timeout_s=200)["reason"]
