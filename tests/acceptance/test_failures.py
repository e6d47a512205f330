"""Every kind of reply and error, through the whole engine."""

import email.utils
import time

import pytest

from support.endpoint import Response, answer, error, rate_limit
from support.redis_server import free_port
from support.shapes import ANSWER, SHAPES
from support.waiting import wait_until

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


def test_every_shape_ends_in_the_right_status(geoeval, endpoint):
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
            "base_url": f"{endpoint.url}/{name}",
            "api_key_env": "MY_KEY",
        }
        for name, shape in shapes.items()
    ]
    geoeval("run", geoeval.write(1, models=models), exits=3, MY_KEY="a-good-key")

    rows = {row["model"]: row for row in geoeval.rows()}
    lanes = {lane["model"]: lane for lane in geoeval.status()["models"]}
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
        lambda: {"Retry-After": email.utils.formatdate(time.time() + 3, usegmt=True)},
    ],
    ids=["seconds", "milliseconds", "date"],
)
def test_retry_after_is_obeyed_and_uses_up_no_attempt(geoeval, endpoint, header):
    endpoint.script = lambda r: rate_limit(headers=header()) if r.nth == 1 else answer()
    geoeval("run", geoeval.write(1, models=[{"max_attempts": 1, "timeout_s": 1}]))
    first, second = endpoint.requests
    assert 2 <= second.at - first.at < 100


def test_waiting_for_a_turn_does_not_use_up_the_deadline(geoeval, endpoint):
    endpoint.script = lambda request: answer(delay_s=0.5)
    geoeval("run", geoeval.write(8, models=[{"concurrency": 1, "timeout_s": 2, "max_attempts": 1}]))
    assert endpoint.calls == 8


@pytest.mark.parametrize(
    ("response", "reason"),
    [
        (error(500), "Something went wrong"),
        (answer(delay_s=30, drip=True), "within 1 s"),
        (Response(hang_up=True), "Lost the connection"),
    ],
    ids=["500", "drip", "hang-up"],
)
def test_a_job_that_always_fails_is_given_up_after_its_attempts(
    geoeval, endpoint, response, reason
):
    endpoint.script = lambda request: response if "story 3." in request.text else answer()
    geoeval("run", geoeval.write(6, models=[{"max_attempts": 3, "timeout_s": 1}]), exits=3)
    (failed,) = [row for row in geoeval.rows() if row["status"] == "failed"]
    assert (failed["prompt_id"], failed["calls"], endpoint.calls) == ("p3", 3, 8)
    assert reason in failed["error"]
    times = [request.at for request in endpoint.requests if "story 3." in request.text]
    assert times[1] - times[0] > 0.3
    assert times[2] - times[1] > 0.7


def test_a_bad_key_pauses_its_endpoint_alone_until_the_next_run(geoeval, endpoint):
    stale = error(401, "Incorrect API key provided.", code="invalid_api_key")
    endpoint.script = lambda r: stale if "stale" in r.headers.get("authorization", "") else answer()
    file = geoeval.write(300, models=[{"name": "keyed", "api_key_env": "MY_KEY"}, {"name": "open"}])
    assert "the key in MY_KEY" in geoeval("run", file, exits=3, MY_KEY="a-stale-key").stdout
    status = geoeval.status()
    assert (status["state"], status["done"], status["failed"]) == ("paused", 300, 0)
    assert endpoint.calls <= 300 + 64

    geoeval("run", file, MY_KEY="a-good-key")
    geoeval.assert_one_outcome_each(600)


def test_an_address_where_nothing_listens_pauses_and_fails_no_job(geoeval):
    model = {"base_url": f"http://127.0.0.1:{free_port()}/v1", "max_attempts": 2}
    assert "Cannot connect" in geoeval("run", geoeval.write(3, models=[model]), exits=3).stdout
    status = geoeval.status()
    assert (status["state"], status["pending"], status["possibly_spent_usd"]) == ("paused", 3, 0)


def test_an_endpoint_that_goes_down_and_stays_down_pauses(geoeval, endpoint):
    endpoint.script = lambda request: answer() if endpoint.calls <= 50 else error(503)
    file = geoeval.write(400, models=[{"max_attempts": 3}])
    assert "No call gets an answer" in geoeval("run", file, exits=3).stdout
    assert [geoeval.status()[key] for key in ("done", "failed", "pending")] == [50, 0, 350]
    endpoint.script = lambda request: answer()
    geoeval("run", file)
    geoeval.assert_one_outcome_each(400)


def test_a_short_outage_is_ridden_out(geoeval, endpoint):
    run = geoeval.start("run", geoeval.write(300, models=[{"rpm": 6000}]))
    wait_until(lambda: endpoint.calls > 50)
    until = time.monotonic() + 4
    endpoint.script = lambda request: error(503) if request.at < until else answer()
    assert run.wait() == 0
    assert endpoint.repeated > 50
