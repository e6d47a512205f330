"""How a fleet on PostgreSQL scales with its workers, and what each part spends on a job."""

import contextlib
import sys
import time

import psutil
import psycopg
from measuring import (
    ENVIRONMENT,
    GEOEVAL,
    HERE,
    TWO_CONDITIONS,
    calls_made,
    check_stored,
    endpoint,
    hardware,
    line,
    project,
    timed,
)

from geoeval.studies.leakage.countries.table import countries

sys.path.insert(0, str(HERE.parent / "tests"))
from support.postgres import PostgresServer
from support.redis_server import RedisServer, free_port
from support.waiting import wait_until

SLOW_S, PER_WORKER, ROUNDS = 2, 64, 10
COST_JOBS = 38_600


@contextlib.contextmanager
def fleet(folder, postgres, workers, *options):
    """Its environment, and its processes by kind, once they are ready."""
    redis = RedisServer(folder)
    own = {"GEOEVAL_REDIS_URL": redis.url, "GEOEVAL_DATABASE_URL": postgres.new_url()}
    environment = ENVIRONMENT | own | {"OPENBLAS_NUM_THREADS": "1"}
    log = folder / "fleet.log"
    with log.open("wb") as output:
        commands = [["aggregator", "--port", str(free_port())]] + [["worker", *options]] * workers
        started = [psutil.Popen([GEOEVAL, *c], env=environment, stderr=output) for c in commands]
    try:
        wait_until(lambda: log.read_text().count("is ready") == workers)
        wait_until(lambda: "is working" in log.read_text())
        time.sleep(1.5)  # No call starts so soon after Redis has.
        server = psutil.Process(redis.client.info()["process_id"])
        yield environment, {"worker": started[1:], "aggregator": started[:1], "Redis": [server]}
    finally:
        for process in started:
            process.terminate()
            process.wait()
        redis.kill()


def finish(folder, environment, url, jobs):
    """Seconds from the end of `submit` until the last answer is stored."""
    before = calls_made(url)
    timed(GEOEVAL, "submit", "bench.toml", folder=folder, environment=environment)
    started = time.perf_counter()
    with psycopg.connect(environment["GEOEVAL_DATABASE_URL"], autocommit=True) as database:
        finished = "SELECT 1 FROM runs WHERE state = 'finished'"
        wait_until(lambda: database.execute(finished).fetchone(), timeout_s=600, every_s=0.05)
    seconds = time.perf_counter() - started
    check_stored(folder, jobs, calls_made(url) - before, environment)
    return seconds


def cpu_s(processes):
    """With that of their children, living or not."""
    total = 0
    for process in (p for top in processes for p in (top, *top.children())):
        with contextlib.suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def scaling(postgres):
    rates = {}
    with endpoint(SLOW_S) as url:
        for workers in (1, 8):
            jobs = workers * PER_WORKER * ROUNDS
            codes = sorted(countries())[: jobs // 80]
            design = f'max_prompts = 80\nconditions = ["hybrid"]\ncountries = {codes}'
            with (
                project(url, design, in_flight=10_000) as folder,
                fleet(folder, postgres, workers, "--concurrency", str(PER_WORKER)) as (env, _),
            ):
                rates[workers] = jobs / finish(folder, env, url, jobs)
            line(
                f"{workers} x {PER_WORKER} in flight, {SLOW_S} s answers",
                [rates[workers]],
                "calls/s",
                1,
            )
    line("8 workers / 1 worker", [rates[8] / rates[1]], "", 2)


def costs(postgres):
    with (
        endpoint() as url,
        project(url, TWO_CONDITIONS) as folder,
        fleet(folder, postgres, 2) as (environment, processes),
    ):
        processes["PostgreSQL"] = [psutil.Process(postgres.process.pid)]
        before = {kind: cpu_s(group) for kind, group in processes.items()}
        seconds = finish(folder, environment, url, COST_JOBS)
        line("2 workers on PostgreSQL, 50 ms answers", [COST_JOBS / seconds], "calls/s", 0)
        for kind, group in processes.items():
            spent_s = cpu_s(group) - before[kind]
            line(f"CPU time of a job: {kind}", [spent_s / COST_JOBS * 1e6], "us", 0)


def main():
    print(hardware())
    options = ["-c", "shared_buffers=256MB", "-c", "max_wal_size=2GB"]
    with contextlib.closing(PostgresServer(options=options)) as postgres:
        scaling(postgres)
        costs(postgres)


if __name__ == "__main__":
    main()
