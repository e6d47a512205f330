"""Submitted runs, and workers that come and go."""

import json

from support.endpoint import Response, answer, error


def test_a_submitted_run_says_what_it_waits_for_and_redis_stays_small(engine, endpoint):
    engine.command("submit", engine.write(500, models=[{"api_key_env": "MY_KEY"}]))
    assert "aggregator" in engine.status()["reason"]
    engine.start_fleet(workers=0)
    engine.wait_until(lambda: "worker" in (engine.status()["reason"] or ""), every_s=0.2)
    assert engine.redis.client.keys() == [b"geoeval:epoch"]
    assert "None is live" in engine.command("doctor", exits=1).stdout

    engine.start_workers(1, MY_KEY="the-workers-key")
    engine.wait_for("finished")
    assert {r.headers["authorization"] for r in endpoint.requests} == {"Bearer the-workers-key"}
    assert engine.redis.client.keys("*tickets*") == engine.redis.client.keys("*results*") == []
    assert "1 live" in engine.command("doctor").stdout
    assert [run["name"] for run in json.loads(engine.command("status", "--json").stdout)] == [
        "demo"
    ]


def test_a_wait_for_a_worker_is_told_only_once_it_has_lasted(engine):
    engine.start_fleet(workers=0)
    engine.command("submit", engine.write())
    engine.sleep(4)
    assert "worker" not in (engine.status()["reason"] or "")
    engine.sleep(2)
    assert engine.status()["reason"] == "It is waiting for a worker."


def test_status_says_that_a_run_waits_out_a_rate_limit(engine, endpoint):
    endpoint.script = lambda request: Response(status=429)
    engine.start_fleet(workers=1)
    engine.command("submit", engine.write(3, models=[{"max_attempts": 1}]))
    engine.sleep(3)
    assert "m is waiting to call again. Rate limit (HTTP 429)" in engine.read("status", "demo")
    endpoint.script, calls = lambda request: answer(), endpoint.calls
    assert engine.wait_for("finished")["reason"] is None
    assert endpoint.calls == calls + 3


def test_workers_join_and_leave_in_the_middle_of_a_run(engine, endpoint):
    endpoint.script = lambda request: answer(delay_s=0.1)
    _, (first,) = engine.start_fleet(workers=1, MY_KEY="first-worker")
    engine.command(
        "submit", engine.write(900, models=[{"concurrency": 10, "api_key_env": "MY_KEY"}])
    )
    engine.start_workers(1, MY_KEY="second-worker")
    engine.wait_until(
        lambda: any("second" in r.headers["authorization"] for r in endpoint.requests)
    )
    engine.stop(first)
    engine.wait_for("finished")
    assert (endpoint.calls, endpoint.most_in_flight) == (900, 10)


def test_two_databases_can_share_a_redis(engine, endpoint):
    file, homes = engine.write(300), [engine.folder / "one", engine.folder / "other"]
    engine.start_workers(2)
    for engine.home in homes:
        engine.start_fleet(workers=0)
        engine.command("submit", file)
    for engine.home in homes:
        engine.wait_for("finished")
        engine.assert_one_outcome_each(300)
    assert endpoint.calls == 600


def test_run_uses_a_fleets_workers_and_needs_no_key(engine, endpoint):
    engine.environment["GEOEVAL_REDIS_URL"] = engine.redis.url
    (worker,) = engine.start_workers(1, MY_KEY="the-workers-key")
    engine.run(engine.write(20, models=[{"api_key_env": "MY_KEY"}]))
    assert (endpoint.calls, engine.workers, worker.alive) == (20, [worker], True)


def test_run_starts_workers_for_a_fleet_that_has_none(engine, endpoint):
    engine.environment["GEOEVAL_REDIS_URL"] = engine.redis.url
    assert "no worker" in engine.run(engine.write(5)).stderr
    assert endpoint.calls == 5


def test_the_workers_of_a_run_serve_no_other(engine, endpoint):
    endpoint.script = lambda request: answer(delay_s=1)
    engine.command("submit", engine.write(5, name="other"))
    engine.run(engine.write(5))
    assert (endpoint.calls, engine.status("other")["pending"]) == (5, 5)


def test_workers_with_a_missing_or_stale_key_only_withdraw_themselves(engine, endpoint):
    stale = error(401, "Incorrect API key provided.", code="invalid_api_key")
    endpoint.script = lambda r: answer() if "good" in r.headers["authorization"] else stale
    engine.start_fleet(workers=1)
    engine.start_workers(1, MY_KEY="a-stale-key")
    engine.command("submit", engine.write(300, models=[{"api_key_env": "MY_KEY"}]))
    status = engine.wait_for("paused")
    assert (status["failed"], status["pending"]) == (0, 300)
    assert "MY_KEY is not set" in status["reason"]
    assert "Incorrect API key" in status["reason"]
    assert "withdrawn from demo/m" in engine.command("doctor", exits=1).stdout

    engine.start_workers(1, MY_KEY="a-good-key")
    engine.wait_for("finished")
    engine.assert_one_outcome_each(300)


def test_a_slow_provider_does_not_hold_up_a_fast_one(engine, endpoint):
    endpoint.script = lambda request: answer(delay_s=200 if request.model == "slow" else 0.02)
    engine.start_fleet(workers=1)
    engine.command("submit", engine.write(1000, models=[{"name": "slow"}, {"name": "fast"}]))
    engine.wait_until(lambda: len(engine.sql("SELECT 1 FROM outcomes")) == 1000, every_s=0.2)
    assert [model["done"] for model in engine.status()["models"]] == [0, 1000]


def test_stragglers_hold_up_no_other_job(engine, endpoint):
    endpoint.script = lambda request: answer(delay_s=20 if endpoint.calls % 100 == 0 else 0.05)
    engine.start_fleet(workers=1)
    engine.command("submit", engine.write(2000))
    engine.wait_until(lambda: len(engine.sql("SELECT 1 FROM outcomes")) >= 1980, every_s=0.2)
    assert endpoint.in_flight == 20  # All the others were stored before one straggler had ended.


def test_only_a_window_of_jobs_is_sent_ahead(engine, endpoint):
    endpoint.script = lambda request: answer(delay_s=60 * (endpoint.calls > 1))
    engine.start_fleet()
    engine.command("submit", engine.write(1000, models=[{"concurrency": 10}]))
    engine.sleep(10)
    assert (endpoint.calls, engine.sql("SELECT count(*) FROM tickets")) == (11, [(10 + 128,)])
    metrics, lane = engine.metrics(), '{model="m",run="demo"}'
    assert (metrics[f"calls_in_flight{lane}"], metrics[f"queue_depth{lane}"]) == (10, 128)


def test_quick_answers_widen_the_window_up_to_a_limit_and_only_while_they_last(engine, endpoint):
    def open_tickets():
        return engine.sql("SELECT count(*) FROM tickets")[0][0]

    delay_s = 0.02
    endpoint.script = lambda request: answer(delay_s=delay_s)
    engine.start_fleet()
    engine.command("submit", engine.write(4000, models=[{"concurrency": 64}]))
    seen = []
    engine.wait_until(lambda: seen.append(open_tickets()) or endpoint.calls > 1500, every_s=0.1)
    assert max(seen) == 64 + 3 * 64
    delay_s = 2
    engine.sleep(10)
    assert 64 < open_tickets() <= 64 + 128


def test_a_lane_is_not_paused_while_one_worker_can_serve_it(engine, endpoint):
    endpoint.script = lambda request: answer(delay_s=10)
    engine.start_fleet(workers=1)
    engine.start_workers(1, MY_KEY="a-good-key")
    engine.command("submit", engine.write(10, models=[{"api_key_env": "MY_KEY"}]))
    engine.sleep(5)
    assert "withdrawn from demo/m" in engine.command("doctor", exits=1).stdout
    assert (endpoint.in_flight, engine.status()["models"][0]["paused_reason"]) == (10, None)
