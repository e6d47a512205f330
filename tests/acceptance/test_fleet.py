"""Submitted runs, and workers that come and go."""

import json
import urllib.request
from collections import Counter

from support.endpoint import answer, error
from support.project import Project
from support.redis_server import free_port
from support.waiting import wait_until


def test_a_submitted_run_says_what_it_waits_for_and_redis_stays_small(geoeval, endpoint, redis):
    geoeval("submit", geoeval.write(500, models=[{"api_key_env": "MY_KEY"}]))
    assert "aggregator" in geoeval.status()["reason"]
    geoeval.start_fleet(redis, workers=0)
    wait_until(lambda: "worker" in (geoeval.status()["reason"] or ""), every_s=0.2)
    assert redis.client.keys() == [b"geoeval:epoch"]
    assert "None is live" in geoeval("doctor", exits=1).stdout

    geoeval.start_workers(1, MY_KEY="the-workers-key")
    geoeval.wait_for("finished")
    assert {r.headers["authorization"] for r in endpoint.requests} == {"Bearer the-workers-key"}
    assert not redis.client.exists("geoeval:tickets")
    assert "1 live" in geoeval("doctor").stdout
    assert [run["name"] for run in json.loads(geoeval("status", "--json").stdout)] == ["demo"]


def test_workers_join_and_leave_in_the_middle_of_a_run(geoeval, endpoint, redis):
    endpoint.script = lambda request: answer(delay_s=0.1)
    geoeval.environment["MY_KEY"] = "first-worker"
    _, (first,) = geoeval.start_fleet(redis, workers=1)
    geoeval("submit", geoeval.write(900, models=[{"concurrency": 10, "api_key_env": "MY_KEY"}]))
    geoeval.start_workers(1, MY_KEY="second-worker")
    wait_until(lambda: any("second" in r.headers["authorization"] for r in endpoint.requests))
    first.terminate()
    assert first.wait() == 0
    geoeval.wait_for("finished")
    assert (endpoint.calls, endpoint.most_in_flight) == (900, 10)


def test_runs_that_share_a_limit_share_it_evenly(geoeval, endpoint, redis):
    geoeval.start_fleet(redis)
    for name in ("big", "small"):
        models = [{"name": name, "limits": "team"}]
        geoeval(
            "submit",
            geoeval.write(2000, name=name, models=models, tail="[limits.team]\nrpm = 6000"),
        )
    wait_until(lambda: any(request.model == "small" for request in endpoint.requests))
    start = endpoint.calls
    wait_until(lambda: endpoint.calls > start + 400)
    window = endpoint.requests[start : start + 400]
    assert 160 <= Counter(request.model for request in window)["small"] <= 240
    assert window[-1].at - window[0].at > 3.8


def test_two_databases_can_share_a_redis(geoeval, endpoint, redis, tmp_path_factory):
    other = Project(tmp_path_factory.mktemp("other").resolve(), endpoint)
    try:
        geoeval.start_fleet(redis)
        other.start_fleet(redis, workers=0)
        for project in (geoeval, other):
            project("submit", project.write(300))
        for project in (geoeval, other):
            project.wait_for("finished")
            project.assert_one_outcome_each(300)
    finally:
        other.close()
    assert endpoint.calls == 600


def test_run_uses_a_fleets_workers_and_needs_no_key(geoeval, endpoint, redis):
    geoeval.environment["GEOEVAL_REDIS_URL"] = redis.url
    geoeval.start_workers(1, MY_KEY="the-workers-key")
    geoeval("run", geoeval.write(20, models=[{"api_key_env": "MY_KEY"}]))
    assert endpoint.calls == 20
    assert len(geoeval.processes()) == 1


def test_run_starts_workers_for_a_fleet_that_has_none(geoeval, endpoint, redis):
    done = geoeval("run", geoeval.write(5), GEOEVAL_REDIS_URL=redis.url)
    assert "no worker" in done.stderr
    assert endpoint.calls == 5


def test_workers_with_a_missing_or_stale_key_only_withdraw_themselves(geoeval, endpoint, redis):
    stale = error(401, "Incorrect API key provided.", code="invalid_api_key")
    endpoint.script = lambda r: answer() if "good" in r.headers["authorization"] else stale
    geoeval.start_fleet(redis, workers=1)
    geoeval.start_workers(1, MY_KEY="a-stale-key")
    geoeval("submit", geoeval.write(300, models=[{"api_key_env": "MY_KEY"}]))
    status = geoeval.wait_for("paused")
    assert (status["failed"], status["pending"]) == (0, 300)
    assert "MY_KEY is not set" in status["reason"]
    assert "Incorrect API key" in status["reason"]
    assert "withdrawn from demo/m" in geoeval("doctor", exits=1).stdout

    geoeval.start_workers(1, MY_KEY="a-good-key")
    geoeval.wait_for("finished")
    geoeval.assert_one_outcome_each(300)


def test_a_slow_provider_does_not_hold_up_a_fast_one(geoeval, endpoint):
    endpoint.script = lambda request: answer(delay_s=200 if request.model == "slow" else 0.02)
    geoeval.start("run", geoeval.write(1000, models=[{"name": "slow"}, {"name": "fast"}]))
    wait_until(lambda: endpoint.calls)
    wait_until(lambda: len(geoeval.sql("SELECT 1 FROM outcomes")) == 1000, every_s=0.2)
    assert [model["done"] for model in geoeval.status()["models"]] == [0, 1000]


def test_stragglers_hold_up_no_other_job(geoeval, endpoint):
    endpoint.script = lambda request: answer(delay_s=20 if endpoint.calls % 100 == 0 else 0.05)
    geoeval.start("run", geoeval.write(2000))
    wait_until(lambda: endpoint.calls)
    wait_until(lambda: len(geoeval.sql("SELECT 1 FROM outcomes")) >= 1980, every_s=0.2)
    assert endpoint.in_flight == 20  # All the others were stored before one straggler had ended.


def test_metrics_are_served_on_loopback(geoeval, endpoint, redis):
    geoeval("run", geoeval.write(4))
    port = free_port()
    aggregator = geoeval.start("aggregator", "--port", str(port), GEOEVAL_REDIS_URL=redis.url)
    wait_until(lambda: "is working" in aggregator.output.read_text())
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(f"http://127.0.0.1:{port}/metrics") as response:
        text = response.read().decode()
    assert 'geoeval_jobs{model="m",run="demo",status="ok"} 4.0' in text
    assert 'geoeval_tokens_total{kind="output",model="m",run="demo"} 80.0' in text
    aggregator.terminate()
    assert aggregator.wait(10) == 0


def test_doctor_makes_one_call_a_model_only_when_asked(geoeval, endpoint):
    stale = error(401, "Incorrect API key provided.", code="invalid_api_key")
    endpoint.script = lambda request: answer() if request.model == "a" else stale
    file = geoeval.write(models=[{"name": "a"}, {"name": "b", "api_key_env": "MY_KEY"}])
    assert "MY_KEY is not set" in geoeval("doctor", file, exits=1).stdout
    geoeval("doctor", file, MY_KEY="a-stale-key")
    assert endpoint.calls == 0
    checks = json.loads(geoeval("doctor", file, "--call", "--json", exits=1, MY_KEY="stale").stdout)
    assert [check["verdict"] for check in checks[-2:]] == ["ok", "problem"]
    assert endpoint.calls == 2


def test_a_run_that_the_aggregator_cannot_read_holds_up_no_other(geoeval, endpoint, redis):
    geoeval("submit", geoeval.write(5, name="newer"))
    geoeval.sql("""UPDATE snapshots SET snapshot = replace(snapshot, '"leakage"', '"weather"')""")
    geoeval("submit", geoeval.write(5))
    geoeval.start_fleet(redis, workers=1)
    geoeval.wait_for("finished")
    assert "Upgrade" in geoeval.wait_for("stopped", "newer")["reason"]
    assert endpoint.calls == 5
