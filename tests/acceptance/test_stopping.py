"""Ctrl-C, SIGTERM, and the commands that steer a run."""

import os
import signal
import time

import pytest

from support.endpoint import answer
from support.waiting import wait_until


def slow_run(geoeval, endpoint, delay_s):
    endpoint.script = lambda request: answer(delay_s=delay_s)
    file = geoeval.write(40, models=[{"concurrency": 5, "price": {"input": 1, "output": 1}}])
    run = geoeval.start("run", file)
    wait_until(lambda: endpoint.in_flight == 5)
    return file, run


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_waits_for_calls_in_flight_and_leaves_the_rest_pending(geoeval, endpoint, number):
    file, run = slow_run(geoeval, endpoint, 3)
    os.killpg(run.pid, number)
    assert run.wait() == 3
    assert geoeval.processes() == []
    status = geoeval.status()
    assert (status["state"], status["done"], status["pending"]) == ("stopped", 5, 35)
    assert status["possibly_spent_usd"] == 0

    endpoint.script = lambda request: answer()
    geoeval("run", file)
    assert endpoint.calls == 40


@pytest.mark.parametrize(("presses", "within_s"), [(1, 13), (2, 5)])
def test_calls_that_are_dropped_count_as_possibly_spent(geoeval, endpoint, presses, within_s):
    _, run = slow_run(geoeval, endpoint, 100)
    for _ in range(presses):
        os.killpg(run.pid, signal.SIGINT)
        wait_until(lambda: "Stopping" in run.output.read_text())
    assert run.wait(within_s) == 3
    assert geoeval.processes() == []
    status = geoeval.status()
    assert (status["pending"], status["failed"], status["calls"]) == (40, 0, 5)
    assert status["possibly_spent_usd"] > 5 * 200e-6


def test_two_runs_of_one_name_never_pay_twice(geoeval, endpoint):
    endpoint.script = lambda request: answer(delay_s=0.1)
    file = geoeval.write(400, models=[{"concurrency": 10}])
    runs = [geoeval.start("run", file) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    assert (endpoint.calls, endpoint.most_in_flight) == (400, 10)
    geoeval.assert_one_outcome_each(400)
    wait_until(lambda: not geoeval.processes(), 5)


def test_a_run_goes_on_when_the_one_that_started_its_redis_ends(geoeval, endpoint):
    endpoint.script = lambda request: answer(delay_s=0.1)
    first = geoeval.start("run", geoeval.write(150, name="a", models=[{"concurrency": 5}]))
    wait_until(lambda: endpoint.calls)
    geoeval("run", geoeval.write(200, name="b", models=[{"concurrency": 5}]))
    assert first.wait() == 0
    assert (endpoint.calls, endpoint.most_in_flight) == (350, 5)
    assert geoeval.processes() == []


def test_pause_ends_a_local_run_and_resume_runs_it_again(geoeval, endpoint):
    _, run = slow_run(geoeval, endpoint, 1)
    geoeval("pause", "demo")
    assert run.wait() == 3
    assert geoeval.status()["state"] == "paused"
    assert geoeval.status()["done"] == endpoint.calls < 40
    endpoint.script = lambda request: answer()
    wait_until(lambda: not geoeval.processes())
    geoeval("resume", "demo")
    assert endpoint.calls == 40


def test_a_fleets_run_can_be_paused_resumed_and_cancelled(geoeval, endpoint, redis):
    def settled_calls():
        wait_until(lambda: geoeval.sql("SELECT count(*) FROM tickets") == [(0,)])
        calls = endpoint.calls
        time.sleep(1)
        assert endpoint.calls == calls == geoeval.status()["done"]
        return calls

    geoeval.start_fleet(redis)
    geoeval("submit", geoeval.write(1000, models=[{"rpm": 1200}]))
    wait_until(lambda: endpoint.calls > 5)
    geoeval("pause", "demo")
    paused_at = settled_calls()
    assert paused_at < 100  # The jobs that workers held were taken back.
    assert geoeval.status()["state"] == "paused"

    geoeval("resume", "demo")
    wait_until(lambda: endpoint.calls > paused_at + 5)
    geoeval("cancel", "demo")
    assert len(geoeval.rows()) <= settled_calls() < 200
    assert geoeval.status()["state"] == "cancelled"
    assert "cancelled" in geoeval("resume", "demo", exits=2).stderr
    assert endpoint.repeated == 0
