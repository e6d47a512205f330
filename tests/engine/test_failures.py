"""Every kind of reply and error: what is tried again, given up, or paused."""

import email.utils
import time

import pytest

from support.endpoint import Response, answer, error, rate_limit
from support.shapes import ANSWER, SHAPES

STATUSES = {
    "ok": "ok",
    "refused": "refused",
    "truncated": "truncated",
    "blank": "empty",
    "retry": "ok",
    "slow_down": "ok",
    "give_up": "failed",
    "pause": None,
}


def test_every_shape_ends_in_the_right_status(engine, endpoint):
    shapes = {f"shape-{number}": shape for number, shape in enumerate(SHAPES)}

    def script(request):
        name = next(part for part in request.path.split("/") if part in shapes)
        shape = shapes[name]
        if shape.expect in ("retry", "slow_down") and request.nth > 1:
            return answer(ANSWER, provider=shape.provider)
        return Response(shape.body, shape.status, shape.headers)

    endpoint.script = script
    models = [
        {
            "name": name,
            "provider": "openai-compatible" if shape.provider == "local" else shape.provider,
            "model": "scripted-model",
            "base_url": f"{endpoint.url}/{name}/v1",
            "api_key_env": "MY_KEY",
        }
        for name, shape in shapes.items()
    ]
    engine.run(engine.write(1, models=models), exits=3, MY_KEY="a-good-key")

    rows = {row["model"]: row for row in engine.rows()}
    lanes = {lane["model"]: lane for lane in engine.status()["models"]}
    found = {
        shape.name: (rows.get(name, {}).get("status"), bool(lanes[name]["paused_reason"]))
        for name, shape in shapes.items()
    }
    assert found == {s.name: (STATUSES[s.expect], s.expect == "pause") for s in SHAPES}
    calls = {"blank": 3, "retry": 2, "slow_down": 2}
    assert {shape.name: lanes[name]["calls"] for name, shape in shapes.items()} == {
        shape.name: calls.get(shape.expect, 1) for shape in SHAPES
    }


@pytest.mark.parametrize(
    "header",
    [
        lambda: {"Retry-After": "2"},
        lambda: {"retry-after-ms": "2000", "Retry-After": "200"},
        lambda: {"Retry-After": email.utils.formatdate(time.time() + 5, usegmt=True)},
    ],
    ids=["seconds", "milliseconds", "date"],
)
def test_retry_after_is_obeyed_and_uses_up_no_attempt(engine, endpoint, header):
    endpoint.script = lambda r: rate_limit(headers=header()) if r.nth == 1 else answer()
    engine.run(engine.write(1, models=[{"max_attempts": 1, "timeout_s": 1}]))
    first, second = endpoint.requests
    assert 2 <= second.at - first.at < 100


def test_waiting_for_a_turn_does_not_use_up_the_deadline(engine, endpoint):
    endpoint.script = lambda request: answer(delay_s=0.5)
    engine.run(engine.write(8, models=[{"concurrency": 1, "timeout_s": 2, "max_attempts": 1}]))
    assert endpoint.calls == 8


@pytest.mark.parametrize(
    ("response", "reason"),
    [
        (error(500), "Something went wrong"),
        (answer(delay_s=30), "within 1 s"),
        (Response(hang_up=True), "Lost the connection"),
    ],
    ids=["500", "time-out", "hang-up"],
)
def test_a_job_that_always_fails_is_given_up_after_its_attempts(engine, endpoint, response, reason):
    endpoint.script = lambda request: response if "story 3." in request.text else answer()
    engine.run(engine.write(6, models=[{"max_attempts": 3, "timeout_s": 1}]), exits=3)
    (failed,) = [row for row in engine.rows() if row["status"] == "failed"]
    assert (failed["prompt_id"], failed["calls"], endpoint.calls) == ("p3", 3, 8)
    assert reason in failed["error"]
    times = [request.at for request in endpoint.requests if "story 3." in request.text]
    assert times[1] - times[0] > 0.3
    assert times[2] - times[1] > 0.7


def test_a_bad_key_pauses_its_endpoint_alone_until_the_next_run(engine, endpoint):
    stale = error(401, "Incorrect API key provided.", code="invalid_api_key")
    endpoint.script = lambda r: stale if "stale" in r.headers.get("authorization", "") else answer()
    file = engine.write(300, models=[{"name": "keyed", "api_key_env": "MY_KEY"}, {"name": "open"}])
    assert "the key in MY_KEY" in engine.run(file, exits=3, MY_KEY="a-stale-key").stdout
    status = engine.status()
    assert (status["state"], status["done"], status["failed"]) == ("paused", 300, 0)
    assert endpoint.calls <= 300 + 64

    engine.run(file, MY_KEY="a-good-key")
    engine.assert_one_outcome_each(600)


def test_an_address_where_nothing_listens_pauses_and_fails_no_job(engine, endpoint):
    endpoint.unreachable, model = True, {"max_attempts": 2}
    assert "Cannot connect" in engine.run(engine.write(3, models=[model]), exits=3).stdout
    status = engine.status()
    assert (status["state"], status["pending"], status["possibly_spent_usd"]) == ("paused", 3, 0)


def test_an_endpoint_that_goes_down_and_stays_down_pauses(engine, endpoint):
    endpoint.script = lambda request: answer() if endpoint.calls <= 50 else error(503)
    file = engine.write(400, models=[{"max_attempts": 3}])
    assert "No call gets an answer" in engine.run(file, exits=3).stdout
    assert [engine.status()[key] for key in ("done", "failed", "pending")] == [50, 0, 350]
    endpoint.script = lambda request: answer()
    engine.run(file)
    engine.assert_one_outcome_each(400)


def test_a_short_outage_is_ridden_out(engine, endpoint):
    begins = engine.clock.monotonic() + 1
    endpoint.script = lambda r: error(503) if begins < r.at < begins + 4 else answer()
    engine.run(engine.write(300, models=[{"rpm": 6000}]))
    assert endpoint.repeated > 50


@pytest.mark.parametrize(
    ("response", "wait_s"), [(error(401, code="invalid_api_key"), 600), (error(503), 60)]
)
def test_a_fleet_tries_a_paused_endpoint_again_by_itself(engine, endpoint, response, wait_s):
    endpoint.script, engine.turn_s = lambda request: response, 3
    engine.start_fleet(workers=1)
    engine.command("submit", engine.write(3, models=[{"max_attempts": 1}]))
    engine.wait_for("paused")
    endpoint.script, calls = lambda request: answer(), endpoint.calls
    engine.sleep(wait_s - 15)
    assert endpoint.calls == calls
    engine.wait_for("finished", timeout_s=30)
    engine.assert_one_outcome_each(3)


def test_a_redirect_pauses_the_endpoint(engine, endpoint):
    endpoint.script = lambda request: Response(status=307, headers={"Location": "/elsewhere"})
    assert "redirects" in engine.run(engine.write(), exits=3).stdout
    assert engine.status()["state"] == "paused"
