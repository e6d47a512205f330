"""One real fault of each kind, in real processes. tests/engine has their variations."""

import contextlib
import json
import resource
import signal
import sqlite3

import httpx
import psutil
import pytest

from support.endpoint import answer
from support.project import table
from support.redis_server import free_port
from support.waiting import wait_until

JOBS, IN_FLIGHT = 400, 20
WINDOW = IN_FLIGHT + 128


@pytest.fixture
def file(geoeval, endpoint):
    """Its calls are slow until the test has done its harm."""
    endpoint.script = lambda request: answer(delay_s=0.5)
    return geoeval.write(JOBS, models=[{"concurrency": IN_FLIGHT}])


@pytest.fixture
def start(geoeval, endpoint, redis, file):
    """Starts a fleet, and returns its processes in the middle of a run."""

    def start(workers=1):
        processes = geoeval.start_fleet(redis, workers)
        geoeval.command("submit", file)
        wait_until(lambda: endpoint.calls > 2 * IN_FLIGHT)
        return processes

    return start


def hurry(endpoint):
    endpoint.script = lambda request: answer()


def assert_fleet_recovers(geoeval, endpoint, most_repeated):
    stored, calls = geoeval.stored_numbers(), endpoint.calls
    hurry(endpoint)
    geoeval.wait_for("finished")
    geoeval.assert_one_outcome_each(JOBS)
    assert endpoint.repeated <= most_repeated
    assert endpoint.most_in_flight <= IN_FLIGHT
    assert not stored & {request.number for request in endpoint.requests[calls:]}
    assert geoeval.sql("SELECT count(*) FROM tickets") == [(0,)]


def test_a_killed_worker_costs_only_its_calls_in_flight(geoeval, endpoint, start):
    _, (victim, _) = start(workers=2)
    victim.kill()
    assert_fleet_recovers(geoeval, endpoint, IN_FLIGHT)


def test_a_killed_aggregator_costs_nothing_and_its_standby_serves_the_totals(
    geoeval, endpoint, start
):
    (victim, _), port = start(), free_port()
    standby = geoeval.start("aggregator", "--port", str(port))
    victim.kill()
    assert_fleet_recovers(geoeval, endpoint, 0)
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as web:
        text, health = web.get("/metrics").text, web.get("/health").json()
    assert f'geoeval_jobs{{model="m",run="demo",status="ok"}} {JOBS}.0' in text
    assert f'geoeval_tokens_total{{kind="output",model="m",run="demo"}} {20 * JOBS}.0' in text
    assert health == {"healthy": True, "state": "working", "problem": None}
    assert f"on 127.0.0.1, port {port}" in standby.output.read_text()
    standby.terminate()
    assert standby.wait() == 0


def test_frozen_processes_do_no_harm_when_they_wake(geoeval, endpoint, start):
    aggregator, (worker,) = start()
    standby = geoeval.start("aggregator")
    with contextlib.closing(sqlite3.connect(geoeval.home / "geoeval.db")) as connection:
        connection.execute("BEGIN IMMEDIATE")  # so that it is not frozen holding SQLite's lock
        for process in (aggregator, worker):
            process.send_signal(signal.SIGSTOP)
        wait_until(lambda: psutil.Process(aggregator.pid).status() == psutil.STATUS_STOPPED)
    wait_until(lambda: "waiting for a worker" in (geoeval.status()["reason"] or ""), every_s=0.3)
    assert "The aggregator is working" in standby.output.read_text()
    for process in (aggregator, worker):
        process.send_signal(signal.SIGCONT)
    hurry(endpoint)
    geoeval.wait_for("finished")
    geoeval.assert_one_outcome_each(JOBS)
    assert endpoint.repeated <= IN_FLIGHT
    # The worker's late results are stored, so the account is whole.
    wait_until(lambda: geoeval.status()["calls"] == endpoint.calls, every_s=0.2)


def test_a_wiped_redis_is_rebuilt(geoeval, endpoint, redis, start):
    start()
    redis.client.flushall()
    assert_fleet_recovers(geoeval, endpoint, IN_FLIGHT)


def test_a_redis_that_restarts_from_an_old_dump_is_rebuilt(geoeval, endpoint, redis, start):
    _, (worker,) = start()
    redis.client.save()
    calls = endpoint.calls
    wait_until(lambda: endpoint.calls > calls + 2 * IN_FLIGHT)
    redis.kill()
    wait_until(lambda: "Waiting for it" in worker.output.read_text())
    redis.start()
    assert_fleet_recovers(geoeval, endpoint, IN_FLIGHT)


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="needs Linux's prlimit")
def test_a_full_disk_stops_the_spending_and_loses_nothing(geoeval, endpoint, redis, start):
    aggregator = psutil.Process(start()[0].pid)
    aggregator.rlimit(psutil.RLIMIT_FSIZE, (40_000, resource.RLIM_INFINITY))
    wait_until(lambda: redis.client.keys("*trouble*"))
    hurry(endpoint)
    wait_until(lambda: b"h" not in {state[:1] for state in ticket_states(redis)})
    assert endpoint.calls <= len(geoeval.stored_numbers()) + WINDOW < JOBS
    assert "cannot be used" in geoeval.command("doctor", exits=1).stdout
    aggregator.rlimit(psutil.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
    assert_fleet_recovers(geoeval, endpoint, 0)


def ticket_states(redis):
    return redis.client.hvals(*redis.client.keys("*tickets*"))


def test_when_run_is_killed_its_children_store_what_is_paid_and_end(geoeval, endpoint, file):
    run = geoeval.start("run", file)
    wait_until(lambda: endpoint.calls > 2 * IN_FLIGHT)
    run.kill()
    wait_until(lambda: not geoeval.processes())
    assert len(geoeval.stored_numbers()) == endpoint.calls < JOBS
    hurry(endpoint)
    geoeval.command("run", file)
    geoeval.assert_one_outcome_each(JOBS)
    assert endpoint.calls == JOBS


def test_answers_that_a_locked_database_refused_wait_for_the_next_run(geoeval, endpoint, file):
    run = geoeval.start("run", file)
    wait_until(lambda: endpoint.calls > 2 * IN_FLIGHT)
    with contextlib.closing(sqlite3.connect(geoeval.home / "geoeval.db")) as connection:
        connection.execute("BEGIN EXCLUSIVE")
        wait_until(lambda: "database is locked" in run.output.read_text())
        run.send_signal(signal.SIGINT)
        assert run.wait() == 3
        assert len(geoeval.stored_numbers()) < endpoint.calls
    assert geoeval.processes() == []
    hurry(endpoint)
    geoeval.command("run", file)
    assert endpoint.calls == JOBS
    geoeval.assert_one_outcome_each(JOBS)


def test_a_worker_that_is_killed_again_and_again_stops_the_run(geoeval, endpoint):
    def script(request):
        for worker in geoeval.processes("worker"):
            with contextlib.suppress(psutil.NoSuchProcess):
                worker.kill()
        return answer(delay_s=1)

    run = geoeval.start("run", geoeval.write(JOBS))
    endpoint.script, killed = script, set()
    wait_until(lambda: endpoint.calls)
    while run.poll() is None:  # The later ones are not left time to start, which keeps this short.
        killed |= {worker.pid for worker in geoeval.processes("worker")}
        script(None)
    assert (run.returncode, len(killed) <= 6, endpoint.calls <= 16) == (3, True, True)
    assert "The worker was killed 6 times" in run.output.read_text()


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="needs Linux's prlimit")
def test_a_worker_that_is_short_of_files_blames_no_job(geoeval, endpoint, redis):
    endpoint.script = lambda request: answer(delay_s=0.3)
    worker = psutil.Process(geoeval.start_fleet(redis, 1)[1][0].pid)
    geoeval.command("submit", geoeval.write(1, name="first"))
    geoeval.wait_for("finished", "first")
    worker.rlimit(psutil.RLIMIT_NOFILE, (worker.num_fds() + 10,) * 2)
    geoeval.command("submit", geoeval.write(40, models=[{"max_attempts": 1}]))
    assert geoeval.wait_for("finished")["calls"] == endpoint.calls - 1 == 40
    geoeval.assert_one_outcome_each(40)


@pytest.mark.parametrize("skew_s", [60, -60])
def test_a_clock_that_is_off_holds_up_no_run(geoeval, endpoint, redis, postgres, skew_s):
    geoeval.environment["GEOEVAL_DATABASE_URL"] = postgres.new_url()
    geoeval.start_fleet(redis, 1)
    shifted = f"import time\nreal = time.time\ntime.time = lambda: real() + {skew_s}\n"
    (geoeval.folder / "sitecustomize.py").write_text(shifted)
    geoeval("run", geoeval.write(20), PYTHONPATH=str(geoeval.folder))
    assert endpoint.calls == 20


def test_geocoding_answers_of_a_megabyte_are_paid_for_once(geoeval, endpoint):
    long = answer("Or (10.5, 45.5, 11.5, 46.5)? " * 35_000 + "Final answer: (1, 2, 3, 4)")
    endpoint.script = lambda request: long
    rows = [
        {"description": f"It is {n} km from Lyon.", "gold_bbox": [1, 2, 3, 4]} for n in range(4)
    ]
    (geoeval.folder / "e.json").write_text(json.dumps(rows))
    tables = {
        "": {"name": "demo", "study": "geocoding"},
        "[[models]]": geoeval.model(),
        "[geocoding]": {"examples": "e.json", "methods": ["direct"]},
    }
    (geoeval.folder / "demo.toml").write_text("\n".join(table(*each) for each in tables.items()))
    geoeval.command("run", "demo.toml")
    assert (endpoint.calls, [row["iou"] for row in geoeval.rows()]) == (4, [1] * 4)
