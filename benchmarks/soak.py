"""Three runs on one PostgreSQL fleet of real processes, through seeded random faults.

Two runs are healthy. The third one's endpoint always has a fault that repeats, and a new one each
time that the run is resumed. It exits 1 if a promise is broken.

    python benchmarks/soak.py [FAULTS] [SEED]
"""

import contextlib
import itertools
import random
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

import psycopg
from measuring import HERE, hardware

sys.path.insert(0, str(HERE.parent / "tests"))
from support.endpoint import Endpoint, Response, answer, error, rate_limit
from support.postgres import PostgresServer
from support.project import Project
from support.redis_server import RedisServer, free_port
from support.shapes import chat, encode

HEALTHY, SICK = ("first", "second"), "sick"
WORKERS, MEAN_GAP_S, JOBS_PER_FAULT = 3, 1.2, 10
LIMITS = {"first": (600, 16), "second": (3000, 4), SICK: (900, 16)}
"""Calls a minute, and in flight. One healthy run is held back by each."""
TIMEOUT_S, LATENCY_S, WAKING_S = 2, 0.3, 0.1
TOKENS, PRICE = (40, 200), {"input": 1, "output": 1}
CALL_USD = sum(TOKENS) / 1e6
MOST_CALLS_PER_SICKNESS = 200
SICKNESSES = {
    "unreadable": Response(b"<html>All is well.</html>", delay_s=LATENCY_S),
    "late": answer(delay_s=TIMEOUT_S + 0.5),
    "thinking": Response(encode(chat("", "length", tokens=TOKENS)), delay_s=LATENCY_S),
    "blank": answer("", tokens=TOKENS, delay_s=LATENCY_S),
    "on hold": error(400, "This account is on hold."),
}
BLIPS = [error(503), rate_limit(), Response(hang_up=True)]


class Soak:
    def __init__(self, folder, faults, seed, closing):
        self.random = random.Random(seed)
        self.endpoint = closing.enter_context(contextlib.closing(Endpoint()))
        self.endpoint.script = self.respond
        self.postgres = closing.enter_context(contextlib.closing(PostgresServer()))
        self.redis = closing.enter_context(contextlib.closing(RedisServer(folder)))
        self.project = closing.enter_context(contextlib.closing(Project(folder, self.endpoint)))
        self.project.environment |= {
            "GEOEVAL_REDIS_URL": self.redis.url,
            "GEOEVAL_DATABASE_URL": self.postgres.url,
            "OPENBLAS_NUM_THREADS": "1",
        }
        self.jobs = JOBS_PER_FAULT * faults
        self.budgets = dict.fromkeys(HEALTHY, 3 * self.jobs * CALL_USD) | {SICK: faults / 500}
        self.calls = {name: [] for name in self.budgets}
        """Each call's start, length, prompt, and whether the endpoint billed it."""
        self.blip, self.blip_until = None, 0
        self.sicknesses = [(self.random.choice(list(SICKNESSES)), 0)]
        """Each with the number of the sick run's calls before it."""
        self.thaws = []
        """When a frozen worker woke. Nothing can keep it from sending a call that it had begun."""
        self.last_words = []
        """Of the processes that ended by themselves."""
        self.workers = [self.start("worker") for _ in range(WORKERS)]
        self.aggregators = [self.start("aggregator") for _ in range(2)]
        for name, budget_usd in self.budgets.items():
            rpm, concurrency = LIMITS[name]
            model = {"name": name, "rpm": rpm, "concurrency": concurrency, "price": PRICE}
            model |= {"timeout_s": TIMEOUT_S, "max_tokens": TOKENS[1]}
            file = self.project.write(self.jobs, name=name, budget_usd=budget_usd, models=[model])
            self.project("submit", file)

    def start(self, role):
        return self.project.start(role, *["--port", str(free_port())] * (role == "aggregator"))

    def respond(self, request):
        response = answer(tokens=TOKENS, delay_s=LATENCY_S)
        if request.model == SICK:
            response = SICKNESSES[self.sicknesses[-1][0]]
        elif request.at < self.blip_until:
            response = self.blip
        length_s, billed = min(response.delay_s, TIMEOUT_S), response.status == 200
        self.calls[request.model].append((request.at, length_s, request.number, billed))
        return response

    def faults(self):
        """By name, each with its weight."""
        return {
            "worker killed": (12, lambda: self.kill(self.workers, "worker")),
            "worker frozen": (8, lambda: self.freeze(self.workers)),
            "aggregator killed": (6, lambda: self.kill(self.aggregators, "aggregator")),
            "aggregator frozen": (4, lambda: self.freeze(self.aggregators)),
            "Redis wiped": (10, self.redis.client.flushall),
            "Redis restarted": (5, self.restart_redis),
            "PostgreSQL crashed": (3, self.restart_postgres),
            "SQL connections cut": (12, self.cut_connections),
            "endpoint failing briefly": (25, self.fail_briefly),
            "sick run resumed": (15, self.resume_sick),
        }

    def kill(self, processes, role):
        victim = processes.pop(self.random.randrange(len(processes)))
        self.note_end(victim)
        victim.kill()
        victim.wait()
        processes.append(self.start(role))

    def note_end(self, process):
        if process.poll() is not None:
            self.last_words.append(f"{process.returncode}: {process.output.read_text()[-2000:]}")

    def freeze(self, processes):
        victim = self.random.choice(processes)
        victim.send_signal(signal.SIGSTOP)

        def thaw():
            if processes is self.workers:
                self.thaws.append(time.monotonic())
            victim.send_signal(signal.SIGCONT)

        threading.Timer(self.random.uniform(1, 8), thaw).start()

    def restart_redis(self):
        self.redis.kill()
        self.redis.start()

    def restart_postgres(self):
        self.postgres.crash()
        self.postgres.start()

    def cut_connections(self):
        ours = "FROM pg_stat_activity WHERE application_name = 'geoeval'"
        self.project.sql(f"SELECT pg_terminate_backend(pid) {ours}")

    def fail_briefly(self):
        self.blip = self.random.choice(BLIPS)
        self.blip_until = time.monotonic() + self.random.uniform(0.1, 1)

    def resume_sick(self):
        """Returns False, and so is no fault, unless the run has stopped by its last one."""
        if self.state(SICK) != "blocked":
            return False
        self.sicknesses.append((self.random.choice(list(SICKNESSES)), len(self.calls[SICK])))
        with contextlib.suppress(AssertionError):  # A frozen aggregator may hold the database.
            self.project.command("resume", SICK)
        return True

    def state(self, name):
        with contextlib.suppress(psycopg.Error):
            return self.project.sql("SELECT state FROM runs WHERE name = ?", name)[0][0]

    def go(self, count):
        done, faults = Counter(), self.faults()
        while done.total() < count:
            [name] = self.random.choices(list(faults), [weight for weight, _ in faults.values()])
            if faults[name][1]() is not False:
                done[name] += 1
                time.sleep(self.random.expovariate(1 / MEAN_GAP_S))
        during = {name: len(self.calls[name]) for name in HEALTHY}
        self.project.wait_until(lambda: "running" not in map(self.state, self.budgets), 1200, 1)
        for process in self.workers + self.aggregators:
            self.note_end(process)
        return done, during


def most_at_once(spans):
    edges = sorted(edge for at, length in spans for edge in ((at, 1), (at + length, -1)))
    most = now = 0
    for _, step in edges:
        most = max(most, now := now + step)
    return most


def report(soak, name):
    """Print a run's figures, and return what is wrong with them."""
    calls, status = soak.calls[name], soak.project.status(name)
    rows, budget_usd, (rpm, concurrency) = soak.project.rows(name), soak.budgets[name], LIMITS[name]
    billed_usd = CALL_USD * sum(billed for *_, billed in calls)
    counted_usd = status["cost_usd"] + status["possibly_spent_usd"]
    per_minute = most_at_once((at, 60) for at, *_ in calls)
    in_flight = most_at_once((at, length) for at, length, *_ in calls if length)
    in_flight_awake = most_at_once(
        (at, length)
        for at, length, *_ in calls
        if length and not any(0 <= at - thawed < WAKING_S for thawed in soak.thaws)
    )
    print(
        f"{name}: {status['state']}, {status['done']:,} done, {status['failed']:,} failed, "
        f"{len(calls):,} calls, {round(billed_usd / CALL_USD):,} billed\n"
        f"  billed ${billed_usd:.3f}, counted ${counted_usd:.3f}, budget ${budget_usd:.3f}\n"
        f"  at most {per_minute} calls a minute of {rpm}, {in_flight} in flight of {concurrency}"
        f" ({in_flight_awake} without the calls of waking workers)"
    )
    checks = {
        "passed its budget": billed_usd <= budget_usd,
        "was billed more than it counted": billed_usd <= counted_usd + 1e-9,
        "passed its rate limit": per_minute <= rpm,
        "passed its concurrency": in_flight <= concurrency,
    }
    if name == SICK:
        starts = [start for _, start in soak.sicknesses] + [len(calls)]
        most = Counter()
        for (kind, _), (start, end) in zip(
            soak.sicknesses, itertools.pairwise(starts), strict=True
        ):
            most[kind] = max(most[kind], sum(billed for *_, billed in calls[start:end]))
        longest = max(most.values())
        print(f"  {len(starts) - 1} faults. The most billed calls for one: {dict(most)}")
        print(f"  {status['reason']}")
        checks["has no reason to stop"] = status["state"] != "running" and status["reason"]
        checks["went on too long"] = longest <= MOST_CALLS_PER_SICKNESS
    else:
        one_each = len(rows) == len({row["job_id"] for row in rows}) == soak.jobs
        checks["lacks an outcome for each job"] = one_each and status["state"] == "finished"
    return [f"{name} {fault}" for fault, sound in checks.items() if not sound]


def main(faults=1000, seed=0):
    print(hardware(), flush=True)
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as closing:
        soak, began = Soak(Path(folder).resolve(), faults, seed, closing), time.monotonic()
        done, during = soak.go(faults)
        print(f"{faults:,} faults, {(time.monotonic() - began) / 60:.0f} min: {dict(done)}")
        print(f"Calls made while the faults went on: {during}")
        broken = [problem for name in soak.budgets for problem in report(soak, name)]
        broken += [f"A process ended by itself, with code {words}" for words in soak.last_words]
    sys.exit("\n".join(broken) or 0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
