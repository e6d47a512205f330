"""Whatever dies, each job ends with one outcome, and nothing that was stored is paid for again."""

import contextlib
import itertools
import sqlite3

import pytest

from geoeval.broker.protocol import PROTOCOL
from geoeval.models.errors import BrokerUnavailableError, StoreUnavailableError
from support.endpoint import answer

JOBS, IN_FLIGHT = 400, 20
WINDOW = IN_FLIGHT + 128
PRICED = {"concurrency": IN_FLIGHT, "price": {"input": 1, "output": 1}}


@pytest.fixture
def file(engine, endpoint):
    endpoint.script = lambda request: answer(delay_s=0.1)
    return engine.write(JOBS, models=[PRICED])


@pytest.fixture
def fleet(engine, endpoint, file):
    """A fleet in the middle of a run."""
    parts = engine.start_fleet()
    engine.command("submit", file)
    engine.wait_until(lambda: endpoint.calls > 100)
    return parts


def assert_recovers(engine, most_repeated):
    """Every call is in the account, as stored or as possibly spent."""
    stored, calls = engine.stored_numbers(), engine.endpoint.calls
    status, requests = engine.wait_for("finished"), engine.endpoint.requests
    engine.assert_one_outcome_each(JOBS)
    assert engine.endpoint.repeated <= most_repeated
    assert engine.endpoint.most_in_flight <= IN_FLIGHT
    assert not stored & {request.number for request in requests[calls:]}
    assert max(later.at - earlier.at for earlier, later in itertools.pairwise(requests)) < 15
    assert engine.sql("SELECT count(*) FROM tickets") == [(0,)]
    assert status["calls"] + engine.sql("SELECT count(*) FROM losses")[0][0] >= len(requests)
    return status


def test_a_killed_worker_costs_only_its_calls_in_flight(engine, endpoint, fleet):
    fleet[1][0].kill()
    assert_recovers(engine, IN_FLIGHT)
    assert 0 < endpoint.repeated <= engine.sql("SELECT count(*) FROM losses")[0][0] <= IN_FLIGHT


def test_a_killed_aggregator_costs_nothing(engine, fleet):
    engine.start_aggregator()
    fleet[0].kill()
    assert assert_recovers(engine, 0)["possibly_spent_usd"] == 0


@pytest.mark.parametrize("step", ["send", "acknowledge"])
def test_an_aggregator_that_fails_between_sql_and_redis_costs_nothing(engine, fleet, step):
    broker = fleet[0].broker

    def fail_once(*_):
        delattr(broker, step)
        raise BrokerUnavailableError("It is away.")

    setattr(broker, step, fail_once)
    status = assert_recovers(engine, 0)
    assert (status["calls"], status["possibly_spent_usd"]) == (JOBS, 0)
    assert step not in vars(broker)


def test_a_frozen_aggregator_writes_nothing_once_another_has_taken_over(engine, endpoint, fleet):
    frozen, standby = fleet[0], engine.start_aggregator()
    engine.sleep(0.3)
    assert standby.aggregator.health.state()["state"] == "standby"
    frozen.freeze()
    engine.wait_until(lambda: standby.aggregator.health.state()["state"] == "working")
    frozen.thaw()
    assert_recovers(engine, 0)
    assert frozen.aggregator.health.state()["state"] == "standby"


def test_a_worker_frozen_past_its_lease_pays_for_nothing_more(engine, endpoint, fleet, caplog):
    frozen = fleet[1][0]
    frozen.freeze()
    engine.wait_until(lambda: "were lost" in caplog.text)
    assert engine.status()["possibly_spent_usd"] > 0
    frozen.thaw()
    status = assert_recovers(engine, IN_FLIGHT)
    # Its late results are stored, so the account is whole.
    assert (status["calls"], status["possibly_spent_usd"]) == (endpoint.calls, 0)


def test_a_wiped_redis_is_rebuilt(engine, fleet):
    engine.redis.client.flushall()
    assert_recovers(engine, IN_FLIGHT)


@pytest.mark.parametrize("from_old_dump", [False, True])
def test_a_restarted_redis_is_rebuilt(engine, endpoint, fleet, from_old_dump):
    if from_old_dump:
        engine.redis.client.save()
        engine.wait_until(lambda: endpoint.calls > 160)
    engine.redis.kill()
    engine.sleep(2)
    assert fleet[0].aggregator.health.state()["healthy"] is False
    engine.redis.start()
    assert_recovers(engine, IN_FLIGHT)


def test_calls_made_after_the_dump_that_redis_starts_from_count_as_possibly_spent(engine, fleet):
    fleet[0].kill()
    engine.redis.client.save()
    engine.sleep(0.5)
    for process in (*fleet[1], engine.redis):
        process.kill()
    engine.redis.start()
    engine.start_fleet()
    assert_recovers(engine, WINDOW)


def test_answers_that_come_while_redis_is_away_wait_in_their_worker(engine, endpoint):
    endpoint.script = lambda request: answer(delay_s=1)
    engine.start_fleet()
    engine.command("submit", engine.write(8, models=[{"concurrency": 4}]))
    engine.wait_until(lambda: endpoint.in_flight == 4)
    engine.redis.kill()
    engine.sleep(3)
    assert (endpoint.calls, endpoint.in_flight) == (4, 0)
    engine.redis.start()
    assert engine.wait_for("finished")["calls"] == endpoint.calls == 8


def test_long_calls_survive_a_wipe_without_being_paid_again(engine, endpoint):
    endpoint.script = lambda request: answer(delay_s=6 if endpoint.calls <= 4 else 0)
    engine.start_fleet()
    engine.command("submit", engine.write(20, models=[{"concurrency": 4}]))
    engine.wait_until(lambda: endpoint.in_flight == 4)
    engine.redis.client.flushall()
    engine.wait_for("finished")
    assert (endpoint.calls, endpoint.most_in_flight) == (20, 4)


@pytest.mark.parametrize("deliveries", [0, 2])
def test_a_job_message_may_be_lost_or_come_twice(engine, fleet, deliveries):
    engine.deliveries = deliveries
    engine.sleep(1)
    engine.deliveries = 1
    assert assert_recovers(engine, 0)["possibly_spent_usd"] == 0


def test_results_that_wait_through_an_upgrade_count_as_possibly_spent(engine, endpoint, fleet):
    fleet[0].kill()
    engine.sleep(1)
    engine.stop(*fleet[1])
    client, now, then = engine.redis.client, f"v{PROTOCOL}", f"v{PROTOCOL - 1}"
    for key in client.keys(f"*:{now}"):
        client.rename(key, key.decode().replace(now, then))
    engine.sql("UPDATE tickets SET epoch = replace(epoch, ?, ?)", now, then)
    engine.start_fleet()
    assert assert_recovers(engine, WINDOW)["possibly_spent_usd"] > 0


@contextlib.contextmanager
def locked(engine):
    with contextlib.closing(sqlite3.connect(engine.home / "geoeval.db")) as connection:
        connection.execute("BEGIN EXCLUSIVE")
        yield


def test_a_locked_database_stops_the_spending_and_loses_nothing(engine, endpoint, fleet):
    with locked(engine):
        engine.sleep(10)
        assert endpoint.calls <= len(engine.stored_numbers()) + WINDOW < JOBS
        assert "database is locked" in fleet[0].broker.trouble()
    assert_recovers(engine, 0)


@pytest.mark.parametrize("locked_s", [10, 40])
def test_run_waits_half_a_minute_for_a_locked_database(engine, endpoint, file, locked_s):
    with contextlib.ExitStack() as lock:
        engine.later(1, lock.enter_context, locked(engine))
        engine.later(1 + locked_s, lock.close)
        if locked_s > 30:
            with pytest.raises(StoreUnavailableError, match="Spending has stopped"):
                engine.run(file)
            assert len(engine.stored_numbers()) < endpoint.calls < JOBS
        else:
            assert "database is locked" in engine.run(file).stderr
    engine.run(file)
    assert endpoint.calls == JOBS
    engine.assert_one_outcome_each(JOBS)


def test_a_job_that_kills_its_worker_is_given_up_alone(engine, endpoint):
    def script(request):
        if request.number == 7:
            engine.workers[-1].kill()
            engine.start_workers(1)
        return answer(delay_s=0.3)

    endpoint.script = script
    engine.start_fleet(workers=1)
    engine.command("submit", engine.write(30))
    engine.wait_for("finished")
    assert "worker died" in engine.command("run", "demo.toml", exits=3).stdout
    assert [row["prompt_id"] for row in engine.rows() if row["status"] != "ok"] == ["p7"]
    assert sum(request.number == 7 for request in endpoint.requests) == 4
