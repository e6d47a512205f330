"""Ctrl-C, and runs that overlap, in real processes."""

import os
import signal

from support.endpoint import answer
from support.waiting import wait_until


def test_ctrl_c_waits_for_calls_in_flight_and_a_second_one_drops_them(geoeval, endpoint):
    endpoint.script = lambda request: answer(delay_s=3)
    file = geoeval.write(40, models=[{"concurrency": 5, "price": {"input": 1, "output": 1}}])
    run = geoeval.start("run", file)
    wait_until(lambda: endpoint.in_flight == 5)
    os.killpg(run.pid, signal.SIGINT)
    assert (run.wait(), geoeval.processes()) == (3, [])
    status = geoeval.status()
    assert (status["state"], status["done"], status["pending"]) == ("stopped", 5, 35)
    assert status["possibly_spent_usd"] == 0

    endpoint.script = lambda request: answer(delay_s=100)
    run = geoeval.start("resume", "demo")
    wait_until(lambda: endpoint.in_flight == 5)
    for number in (signal.SIGTERM, signal.SIGINT):
        os.killpg(run.pid, number)
        wait_until(lambda: "Stopping" in run.output.read_text())
    assert (run.wait(), geoeval.processes()) == (3, [])
    assert "waiting up to 0 s" in (geoeval.home / "logs/worker.log").read_text()
    status = geoeval.status()
    assert (status["pending"], status["failed"], status["calls"]) == (35, 0, 10)
    assert status["possibly_spent_usd"] > 5 * 200e-6


def test_runs_share_a_redis_that_outlives_the_one_that_started_it(geoeval, endpoint):
    endpoint.script = lambda request: answer(delay_s=0.5)
    first = geoeval.start("run", geoeval.write(100, name="a", models=[{"concurrency": 5}]))
    wait_until(lambda: endpoint.calls)
    file = geoeval.write(400, name="b", models=[{"concurrency": 5}])
    twins = [geoeval.start("run", file) for _ in range(2)]
    wait_until(lambda: (geoeval.home / "logs/worker.log").read_text().count("is ready") == 3)
    endpoint.script = lambda request: answer(delay_s=0.1 if " b " in request.question else 0)
    assert first.wait() == 0
    endpoint.script = lambda request: answer()
    assert [twin.wait() for twin in twins] == [0, 0]
    assert (endpoint.calls, endpoint.most_in_flight) == (500, 5)
    geoeval.assert_one_outcome_each(400, "b")
    wait_until(lambda: not geoeval.processes())


def test_a_run_on_a_fleets_redis_leaves_no_process_behind(geoeval, endpoint, redis):
    geoeval.command("run", geoeval.write(5), "--workers", "1", GEOEVAL_REDIS_URL=redis.url)
    assert (endpoint.calls, geoeval.processes()) == (5, [])
    assert not (geoeval.home / "redis").exists()
