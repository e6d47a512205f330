"""Whatever dies, each job ends with one outcome, and nothing that was stored is paid for again."""

import contextlib
import itertools
import re
import resource
import signal
import sqlite3
import time

import psutil
import pytest

from support.endpoint import answer
from support.waiting import wait_until

JOBS, IN_FLIGHT = 600, 20
WINDOW = IN_FLIGHT + 128


@pytest.fixture
def file(geoeval, endpoint):
    endpoint.script = lambda request: answer(delay_s=0.1)
    return geoeval.write(JOBS, models=[{"concurrency": IN_FLIGHT}])


@pytest.fixture
def fleet(geoeval, endpoint, redis, file):
    """A fleet in the middle of a run."""
    processes = geoeval.start_fleet(redis)
    geoeval("submit", file)
    wait_until(lambda: endpoint.calls > 150)
    return processes


def stored_prompts(geoeval):
    return {job.split("/")[2] for (job,) in geoeval.sql("SELECT job_id FROM outcomes")}


def prompts_asked(requests):
    return {"p" + re.search(r"story (\d+)", request.text)[1] for request in requests}


def longest_silence_s(endpoint):
    times = [request.at for request in endpoint.requests]
    return max(later - earlier for earlier, later in itertools.pairwise(times))


def assert_fleet_recovers(geoeval, endpoint, most_repeated):
    geoeval.wait_for("finished")
    geoeval.assert_one_outcome_each(JOBS)
    assert endpoint.repeated <= most_repeated
    assert endpoint.most_in_flight <= IN_FLIGHT
    assert longest_silence_s(endpoint) < 15
    assert geoeval.sql("SELECT count(*) FROM tickets") == [(0,)]


def test_a_killed_worker_costs_only_its_calls_in_flight(geoeval, endpoint, fleet):
    fleet[1][0].kill()
    assert_fleet_recovers(geoeval, endpoint, IN_FLIGHT)


def test_a_killed_aggregator_costs_nothing(geoeval, endpoint, fleet):
    geoeval.start("aggregator")
    fleet[0].kill()
    assert_fleet_recovers(geoeval, endpoint, 0)


def test_a_frozen_aggregator_writes_nothing_once_another_has_taken_over(geoeval, endpoint, fleet):
    standby = geoeval.start("aggregator")
    with contextlib.closing(sqlite3.connect(geoeval.home / "geoeval.db")) as connection:
        connection.execute("BEGIN IMMEDIATE")  # so that it is not frozen holding SQLite's lock
        fleet[0].send_signal(signal.SIGSTOP)
        wait_until(lambda: psutil.Process(fleet[0].pid).status() == psutil.STATUS_STOPPED)
    wait_until(lambda: "The aggregator is working" in standby.output.read_text())
    fleet[0].send_signal(signal.SIGCONT)
    assert_fleet_recovers(geoeval, endpoint, 0)


def test_a_worker_frozen_past_its_lease_pays_for_nothing_more(geoeval, endpoint, fleet):
    aggregator, (frozen, _) = fleet
    frozen.send_signal(signal.SIGSTOP)
    wait_until(lambda: "were lost" in aggregator.output.read_text())
    frozen.send_signal(signal.SIGCONT)
    assert_fleet_recovers(geoeval, endpoint, IN_FLIGHT)
    # Its late results are stored, so the account is whole.
    wait_until(lambda: geoeval.status()["calls"] == endpoint.calls, every_s=0.2)


def test_a_wiped_redis_is_rebuilt(geoeval, endpoint, redis, fleet):
    stored, calls = stored_prompts(geoeval), endpoint.calls
    redis.client.flushall()
    assert_fleet_recovers(geoeval, endpoint, IN_FLIGHT)
    assert not stored & prompts_asked(endpoint.requests[calls:])


@pytest.mark.parametrize("from_old_dump", [False, True])
def test_a_restarted_redis_is_rebuilt(geoeval, endpoint, redis, fleet, from_old_dump):
    if from_old_dump:
        redis.client.save()
        wait_until(lambda: endpoint.calls > 350)
    redis.kill()
    stored, calls = stored_prompts(geoeval), endpoint.calls
    time.sleep(2)
    redis.start()
    assert_fleet_recovers(geoeval, endpoint, IN_FLIGHT)
    assert not stored & prompts_asked(endpoint.requests[calls:])


def test_long_calls_survive_a_wipe_without_being_paid_again(geoeval, endpoint, redis):
    endpoint.script = lambda request: answer(delay_s=6 if endpoint.calls <= 4 else 0)
    geoeval.start_fleet(redis)
    geoeval("submit", geoeval.write(20, models=[{"concurrency": 4}]))
    wait_until(lambda: endpoint.in_flight == 4)
    redis.client.flushall()
    geoeval.wait_for("finished")
    assert (endpoint.calls, endpoint.most_in_flight) == (20, 4)


@pytest.mark.parametrize("victim", ["worker", "aggregator", "redis-server", "keeper"])
def test_run_replaces_a_process_that_was_killed(geoeval, endpoint, file, victim):
    run = geoeval.start("run", file)
    wait_until(lambda: endpoint.calls > 150)
    geoeval.processes(victim)[0].kill()
    assert run.wait() == 0, run.output.read_text()
    assert geoeval.processes() == []
    geoeval.assert_one_outcome_each(JOBS)
    assert endpoint.repeated <= (0 if victim == "aggregator" else IN_FLIGHT)


def test_when_the_parent_is_killed_its_children_store_what_is_paid_and_end(geoeval, endpoint, file):
    run = geoeval.start("run", file)
    wait_until(lambda: endpoint.calls > 150)
    run.kill()
    wait_until(lambda: not geoeval.processes(), 15)
    assert len(stored_prompts(geoeval)) == endpoint.calls < JOBS
    geoeval("run", file)
    geoeval.assert_one_outcome_each(JOBS)
    assert endpoint.calls == JOBS


def test_when_everything_is_killed_the_next_run_goes_on(geoeval, endpoint, file):
    geoeval.start("run", file)
    wait_until(lambda: endpoint.calls > 150)
    everything = geoeval.processes()
    for act in (psutil.Process.suspend, psutil.Process.kill):
        for process in everything:
            act(process)
    wait_until(lambda: not geoeval.processes())
    stored, calls = stored_prompts(geoeval), endpoint.calls
    geoeval("run", file)
    geoeval.assert_one_outcome_each(JOBS)
    assert not stored & prompts_asked(endpoint.requests[calls:])
    assert geoeval.processes() == []


def wait_for_silence(endpoint):
    wait_until(lambda: time.monotonic() - endpoint.requests[-1].at > 3)


def test_a_locked_database_stops_the_spending_and_loses_nothing(geoeval, endpoint, file):
    run = geoeval.start("run", file)
    wait_until(lambda: endpoint.calls > 100)
    with contextlib.closing(sqlite3.connect(geoeval.home / "geoeval.db")) as connection:
        connection.execute("BEGIN EXCLUSIVE")
        stored = len(stored_prompts(geoeval))
        wait_for_silence(endpoint)
        assert endpoint.calls <= stored + WINDOW
        wait_until(lambda: "database is locked" in run.output.read_text())
    assert run.wait() == 0
    assert endpoint.calls == JOBS
    geoeval.assert_one_outcome_each(JOBS)


def test_answers_that_could_not_be_stored_wait_for_the_next_run(geoeval, endpoint, file):
    run = geoeval.start("run", file)
    wait_until(lambda: endpoint.calls > 100)
    with contextlib.closing(sqlite3.connect(geoeval.home / "geoeval.db")) as connection:
        connection.execute("BEGIN EXCLUSIVE")
        wait_for_silence(endpoint)
        run.send_signal(signal.SIGINT)
        assert run.wait() == 3
        assert len(stored_prompts(geoeval)) < endpoint.calls
    assert geoeval.processes() == []
    geoeval("run", file)
    assert endpoint.calls == JOBS
    geoeval.assert_one_outcome_each(JOBS)


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="needs Linux's prlimit")
def test_a_full_disk_stops_the_spending_and_loses_nothing(geoeval, endpoint, fleet):
    aggregator = psutil.Process(fleet[0].pid)
    unlimited = (resource.RLIM_INFINITY, resource.RLIM_INFINITY)
    aggregator.rlimit(psutil.RLIMIT_FSIZE, (40_000, resource.RLIM_INFINITY))
    wait_for_silence(endpoint)
    assert endpoint.calls <= len(stored_prompts(geoeval)) + WINDOW < JOBS
    assert "cannot be used" in geoeval("doctor", exits=1).stdout
    aggregator.rlimit(psutil.RLIMIT_FSIZE, unlimited)
    assert_fleet_recovers(geoeval, endpoint, 0)


def test_a_job_that_kills_its_worker_is_given_up_alone(geoeval, endpoint):
    def script(request):
        if "story 7." in request.text:
            for worker in geoeval.processes("worker"):
                worker.kill()
        return answer(delay_s=0.3)

    endpoint.script = script
    assert "worker died" in geoeval("run", geoeval.write(30), exits=3).stdout
    assert [row["prompt_id"] for row in geoeval.rows() if row["status"] != "ok"] == ["p7"]
    assert sum("story 7." in request.text for request in endpoint.requests) == 4
