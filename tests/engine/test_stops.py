"""Ctrl-C, SIGTERM, and the commands that steer a run."""

import signal

import pytest

from geoeval.broker.protocol import DRAIN_S
from geoeval.models.runs import State
from geoeval.runs import control
from support.endpoint import answer


def slow_file(engine, delay_s):
    engine.endpoint.script = lambda request: answer(delay_s=delay_s)
    return engine.write(40, models=[{"concurrency": 5, "price": {"input": 1, "output": 1}}])


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_waits_for_calls_in_flight_and_leaves_the_rest_pending(engine, endpoint, number):
    file = slow_file(engine, 3)
    engine.later(1, signal.raise_signal, number)
    assert "Stopping" in engine.run(file, exits=3).stderr
    status = engine.status()
    assert (status["state"], status["done"], status["pending"]) == ("stopped", 5, 35)
    assert status["possibly_spent_usd"] == 0

    endpoint.script = lambda request: answer()
    engine.run(file)
    assert endpoint.calls == 40


@pytest.mark.parametrize(("signals", "wait_s"), [(1, DRAIN_S), (2, 0)])
def test_calls_that_are_dropped_count_as_possibly_spent(engine, endpoint, signals, wait_s):
    _, (worker,) = engine.start_fleet(workers=1)
    engine.command("submit", slow_file(engine, 100))
    engine.wait_until(lambda: endpoint.in_flight == 5)
    began = engine.clock.monotonic()
    engine.stop(*[worker] * signals)
    assert engine.clock.monotonic() - began == pytest.approx(wait_s, abs=0.2)
    engine.sleep(0.5)
    status = engine.status()
    assert (status["pending"], status["failed"], status["calls"]) == (40, 0, 5)
    assert status["possibly_spent_usd"] > 5 * 200e-6


def test_pause_ends_a_local_run_and_resume_runs_it_again(engine, endpoint):
    def pause():
        with engine.open().write() as connection:
            control.halt(connection, "demo", State.PAUSED)

    engine.later(1.5, pause)
    engine.run(slow_file(engine, 1), exits=3)
    assert engine.status()["state"] == "paused"
    assert engine.status()["done"] == endpoint.calls == 10
    engine.resume()
    assert endpoint.calls == 40


def test_a_fleets_run_can_be_paused_resumed_and_cancelled(engine, endpoint):
    def settled_calls():
        engine.wait_until(lambda: engine.sql("SELECT count(*) FROM tickets") == [(0,)])
        calls = endpoint.calls
        engine.sleep(3)
        assert endpoint.calls == calls == engine.status()["done"]
        return calls

    engine.start_fleet()
    engine.command("submit", engine.write(1000, models=[{"rpm": 1200}]))
    engine.wait_until(lambda: endpoint.calls > 5)
    engine.command("pause", "demo")
    paused_at = settled_calls()
    assert paused_at < 20  # The jobs that workers held were taken back.
    assert engine.status()["state"] == "paused"

    engine.command("resume", "demo")
    engine.wait_until(lambda: endpoint.calls > paused_at + 5)
    engine.command("cancel", "demo")
    assert len(engine.rows()) <= settled_calls() < 40
    assert engine.status()["state"] == "cancelled"
    assert "cancelled" in engine.command("resume", "demo", exits=2).stderr
    assert endpoint.repeated == 0


def test_an_aggregator_whose_run_has_died_stores_the_calls_in_flight(engine, endpoint):
    aggregator, (worker,) = engine.start_fleet(workers=1)
    engine.command("submit", slow_file(engine, 3))
    engine.wait_until(lambda: endpoint.in_flight == 5)
    aggregator.aggregator.linger()
    worker.stop()
    engine.wait_until(lambda: not aggregator.alive, 4)
    assert (engine.status()["done"], engine.sql("SELECT count(*) FROM tickets")) == (5, [(0,)])


def test_a_fleet_spends_no_more_on_a_run_whose_command_has_died(engine, endpoint):
    engine.start_fleet()
    engine.command("submit", slow_file(engine, 1))
    engine.sql("UPDATE runs SET attended_until = ?", engine.clock.time() + 1.5)
    engine.sleep(10)
    assert (endpoint.calls, engine.sql("SELECT count(*) FROM tickets")) == (10, [(0,)])


@pytest.mark.parametrize("second", [("run", "demo.toml", "--limit", 2), ("resume", "demo")])
def test_a_second_command_leaves_the_limit_of_the_first(engine, endpoint, second):
    endpoint.script = lambda request: answer(delay_s=1)
    file = engine.write(386, models=[{"concurrency": 4}])
    engine.later(2.5, lambda: engine.command(*second, exits=3 * (second[0] == "run")))
    assert "--limit" in engine.run(file, limit=40, exits=3).stdout
    assert endpoint.calls == engine.status()["done"] == 40


def test_a_jobs_rejected_answers_still_count_after_a_stop(engine, endpoint):
    endpoint.script = lambda request: answer("la la la la la", delay_s=2)
    engine.later(3, signal.raise_signal, signal.SIGINT)
    engine.run(engine.write(1), exits=3)
    assert endpoint.calls == 2
    engine.resume()
    assert (endpoint.calls, engine.rows()[0]["status"]) == (3, "empty")
