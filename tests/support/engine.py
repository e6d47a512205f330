"""The whole engine in this process, on a real Redis and database, in virtual time."""

import contextlib
import random
from functools import partial
from pathlib import Path

import typer
from prometheus_client import CollectorRegistry, generate_latest

import geoeval
from geoeval.cli.runs import end_with
from geoeval.models.config import Config
from geoeval.monitoring.loop_health import LoopHealth
from geoeval.monitoring.metrics import Metrics
from geoeval.runfile.loader import load
from geoeval.runs.runner import Runner
from geoeval.store.database import Database
from geoeval.store.lease import FLEET
from support.endpoint import ScriptedProvider
from support.engine_parts import AggregatorPart, Coordinator, Stack, WorkerPart
from support.project import Folder
from support.redis_server import free_port
from support.virtual_time import VirtualClock


class Engine(Folder):
    """The fleet moves only while a test waits: in `run`, `resume`, `sleep` and `wait_*`."""

    def __init__(self, folder, redis):
        random.seed(0)  # The workers' jitter.
        self.clock = VirtualClock()
        super().__init__(folder, ScriptedProvider(self.clock))
        self.endpoint.url = f"http://127.0.0.1:{free_port()}"
        self.endpoint.unreachable = False
        self.redis = redis
        self.workers, self.aggregators = [], []
        self.turn_s = 0.1
        """The time between the aggregator's turns. A test of long waits sets a longer one."""
        self.deliveries = 1
        """How often each job message reaches its worker."""
        self.closing = contextlib.ExitStack()
        with Coordinator(self, "") as broker:
            broker.roll_call(first_start=True)

    @property
    def config(self):
        settings = {"redis_url": "GEOEVAL_REDIS_URL", "database_url": "GEOEVAL_DATABASE_URL"}
        urls = {name: self.environment.get(variable) for name, variable in settings.items()}
        return Config(home=self.home, **urls)

    def open(self, config=None):
        database = Database(config or self.config, clock=self.clock, busy_wait_s=0.001)
        return self.closing.enter_context(database)

    def run(self, file, *, limit=None, workers=None, exits=0, **environment):
        """`geoeval run`."""

        def work(runner):
            loaded = load(Path(file))
            runner.run(loaded, loaded.warnings(), limit=limit)
            return loaded.snapshot.name

        return self._with_runner(work, workers, exits, environment)

    def resume(self, name="demo", *, failed_too=False, exits=0):
        """`geoeval resume` or `geoeval retry`, of a run that no fleet works on."""

        def work(runner):
            assert runner.resume(name, failed_too=failed_too) is None
            return name

        return self._with_runner(work, None, exits, {})

    def start_fleet(self, workers=2, **options):
        self.environment["GEOEVAL_REDIS_URL"] = self.redis.url
        return self.start_aggregator(), self.start_workers(workers, **options)

    def start_aggregator(self, config=None):
        config = config or self.config
        name = FLEET if config.redis_url else str(config.home)
        self.aggregators.append(AggregatorPart(self, config, name))
        return self.aggregators[-1]

    def start_workers(self, count, *, capacity=None, only_run=None, **environment):
        first = len(self.workers)
        for _ in range(count):
            self.workers.append(WorkerPart(self, environment, capacity=capacity, only_run=only_run))
        return self.workers[first:]

    def stop(self, *parts):
        """Ask them to end, and wait for that."""
        for part in parts:
            part.stop()
        self.wait_until(lambda: not any(part.alive for part in parts), 15)

    def sleep(self, seconds):
        self.clock.sleep(seconds)
        for part in (*self.workers, *self.aggregators):
            if not (part.alive or part.task.cancelled()):
                part.task.result()  # Raises what ended it.

    def later(self, seconds, action, *arguments):
        self.clock.loop.call_later(seconds, action, *arguments)

    def wait_until(self, condition, timeout_s=120, every_s=0.05):
        """The first true value of `condition()`."""
        deadline = self.clock.monotonic() + timeout_s
        while not (value := condition()):
            assert self.clock.monotonic() < deadline, f"still not so after {timeout_s} s"
            self.sleep(every_s)
        return value

    def metrics(self):
        """The samples of a scrape, each by its line's first word without `geoeval_`."""
        database, registry = self.open(), CollectorRegistry()
        health = (
            self.aggregators[-1].aggregator.health if self.aggregators else LoopHealth(self.clock)
        )
        with Coordinator(self, database.id) as broker:
            registry.register(Metrics(database, broker, health))
            lines = generate_latest(registry).decode().splitlines()
        samples = (line.rpartition(" ") for line in lines if not line.startswith("#"))
        return {name.removeprefix("geoeval_"): float(value) for name, _, value in samples}

    def close(self):
        for part in (*self.workers, *self.aggregators):
            part.kill()
        with contextlib.closing(self.clock.loop) as loop, self.closing:
            self.sleep(1)
            loop.run_until_complete(loop.shutdown_asyncgens())

    def _with_runner(self, work, workers, exits, environment):
        def command():
            config = self.config
            runner = Runner(config, self.open(), workers=workers, new_stack=partial(Stack, self))
            try:
                end_with(geoeval.results(work(runner)))
            except typer.Exit as end:
                raise SystemExit(end.exit_code) from None

        return self.captured(command, exits, environment)
