"""Prometheus metrics. The totals are read from SQL at each scrape, so they survive a restart."""

import math
from collections.abc import Iterator, Mapping
from itertools import accumulate

from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from geoeval.broker.coordinator_client import CoordinatorClient
from geoeval.models.errors import ServiceError
from geoeval.models.jobs import Cause, Heartbeat
from geoeval.models.runs import OPEN_SHARE, Run, State, Totals, is_key_of, run_key
from geoeval.monitoring.bottleneck import bottleneck
from geoeval.monitoring.loop_health import LoopHealth
from geoeval.monitoring.time_left import TimeLeft
from geoeval.store import counters, ledger, runs
from geoeval.store.counters import LATENCY_BANDS, LATENCY_EDGES_S, METRIC
from geoeval.store.database import Database
from geoeval.studies import live_figures

METRICS = {
    "jobs": "Jobs by status.",
    "outcomes_total": "Jobs that ended. One that failed and was sent again counts again.",
    "calls_total": "HTTP calls, retries included.",
    "retries_total": "Calls that were not their job's first.",
    "rate_limited_total": "Calls answered with a rate limit.",
    "call_errors_total": "Calls that failed for any other reason.",
    "call_duration_seconds": "How long calls took.",
    "limiter_wait_seconds_total": "How long calls waited for their turn, added up.",
    "tokens_total": "Billed tokens.",
    "cost_usd_total": "Known cost in US dollars.",
    "possibly_spent_usd": "The most that calls with no reported usage can have cost.",
    "calls_in_flight": "Calls that have started and not ended.",
    "queue_depth": "Jobs that were sent to workers, and wait there or on the way.",
    "batched_jobs": "Jobs that wait in a provider's batches.",
    "endpoint_paused": "1 while no worker can use the endpoint.",
    "bottleneck": "1 for what holds the endpoint's jobs back now.",
    "run_state": "1 for the run's state.",
    "budget_usd": "The run's budget. Infinite if it has none.",
    "time_left_seconds": "At the pace of the last minute. NaN if there is none.",
    "workers": "Live workers.",
    "stream_entries": "Entries in Redis's stream, whose ticket results are not stored yet.",
    "stream_lag_seconds": "The age of the oldest of those.",
    "service_up": "1 if the service answered this scrape.",
    "aggregator_busy_seconds_total": "Time spent storing and feeding.",
    "worker_calls_in_flight": "One worker's calls in flight.",
    "worker_calls_total": "One worker's calls since it started.",
    "worker_cpu_seconds_total": "One worker's CPU time. It can use one core.",
    "worker_rate_limited_total": "One worker's calls that were answered with a rate limit.",
    "worker_limiter_wait_seconds_total": "How long one worker's calls waited, added up.",
}
_COUNTED = {
    "retries_total": "retries",
    "rate_limited_total": "rate_limited",
    "call_errors_total": "errors",
    "limiter_wait_seconds_total": "waited_s",
}
_STATES = [state for state in State if state is not State.BLOCKED]


class _Page:
    """The samples of one scrape, by family."""

    def __init__(self) -> None:
        name = "call_duration_seconds"
        self._latency = HistogramMetricFamily(
            f"geoeval_{name}", METRICS[name], labels=["run", "model"]
        )
        self.families: dict[str, Metric] = {name: self._latency}

    def add(self, name: str, value: float, labels: Mapping[str, str], meaning: str = "") -> None:
        if name not in self.families:
            kind = CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily
            self.families[name] = kind(f"geoeval_{name}", meaning or METRICS[name])
        self.families[name].add_sample(f"geoeval_{name}", dict(labels), value)

    def add_latency(self, counted: Mapping[str, float], labels: dict[str, str]) -> None:
        below = accumulate(counted[band] for band in LATENCY_BANDS)
        buckets = list(zip(map(floatToGoString, LATENCY_EDGES_S), below, strict=True))
        self._latency.add_metric([labels["run"], labels["model"]], buckets, counted["latency_s"])


class Metrics(Collector):
    """If Redis or the database is away, what the other knows is still served."""

    def __init__(self, database: Database, broker: CoordinatorClient, health: LoopHealth) -> None:
        self._database = database
        self._broker = broker
        self.health = health
        self._clock = database.clock
        self._time_left = TimeLeft()

    def note_progress(self) -> None:
        """Call it every second or so. Raises `ServiceError`."""
        with self._database.read() as connection:
            live = runs.live_runs(connection)
        self._time_left.note(live, self._clock.monotonic())

    def collect(self) -> Iterator[Metric]:
        page = _Page()
        page.add("aggregator_busy_seconds_total", self.health.busy_s, {})
        workers: list[Heartbeat] | None = None
        lag_s = 0.0
        try:
            workers = self._broker.roll_call().workers
            entries, lag_s = self._broker.stream_lag()
        except ServiceError:
            page.add("service_up", 0, {"service": "redis"})
        else:
            page.add("service_up", 1, {"service": "redis"})
            page.add("stream_entries", entries, {})
            page.add("stream_lag_seconds", lag_s, {})
            _add_workers(page, workers)
        try:
            with self._database.read() as connection:
                stored, counted = runs.all_runs(connection), counters.read(connection)
                reserved = ledger.open_by_lane(connection)
        except ServiceError:
            page.add("service_up", 0, {"service": "database"})
        else:
            page.add("service_up", 1, {"service": "database"})
            for run in stored:
                self._add_run(page, run, counted)
                if workers is not None:
                    self._add_work(page, run, workers, reserved, lag_s)
        return iter(page.families.values())

    def _add_run(
        self, page: _Page, run: Run, counted: Mapping[tuple[int, str], Mapping[str, float]]
    ) -> None:
        labels = {"run": run.name}
        for state in _STATES:
            page.add("run_state", state is run.standing, labels | {"state": state.value})
        page.add("budget_usd", run.budget_usd or math.inf, labels)
        page.add("time_left_seconds", self._time_left.left_s(run), labels)
        for name, totals in run.lanes.items():
            lane, sums = labels | {"model": name}, counted[run.id, name]
            _add_lane(page, lane, totals, sums)
            own = {n.removeprefix(METRIC): v for n, v in sums.items() if n.startswith(METRIC)}
            for figure in live_figures(run.study, own):
                page.add(figure.name, figure.value, lane | figure.labels, figure.meaning)

    def _add_work(
        self,
        page: _Page,
        run: Run,
        workers: list[Heartbeat],
        reserved: Mapping[tuple[int, str], tuple[int, float]],
        lag_s: float,
    ) -> None:
        key = run_key(self._database.id, run.id)
        serving = [w for w in workers if w.serves(key)]
        tickets = {name: reserved.get((run.id, name), (0, 0)) for name in run.lanes}
        most_usd = OPEN_SHARE * (run.budget_usd or math.inf)
        live = run.is_live
        for name, totals in run.lanes.items():
            lane = {"run": run.name, "model": name}
            loads = [
                load
                for worker in workers
                for lane_key, load in worker.loads.items()
                if is_key_of(lane_key, run.name, name, key)
            ]
            in_flight = sum(load.in_flight for load in loads)
            page.add("calls_in_flight", in_flight, lane)
            page.add("queue_depth", max(0, tickets[name][0] - in_flight), lane)
            found = bottleneck(
                totals,
                loads,
                has_workers=bool(serving),
                aggregator_load=self.health.load,
                lag_s=lag_s,
                short_of_money=sum(usd for _, usd in tickets.values()) > most_usd / 2,
            )
            for cause in Cause:
                page.add("bottleneck", live and cause is found, lane | {"cause": cause.value})


def _add_lane(page: _Page, lane: dict[str, str], totals: Totals, sums: Mapping[str, float]) -> None:
    if not totals.lookup:
        page.add("jobs", totals.pending, lane | {"status": "pending"})
        for status, count in totals.statuses.items():
            page.add("jobs", count, lane | {"status": status.value})
        page.add("outcomes_total", sums["outcomes"], lane)
    page.add("calls_total", totals.calls, lane)
    for name, counter in _COUNTED.items():
        page.add(name, sums[counter], lane)
    page.add_latency(sums, lane)
    page.add("tokens_total", totals.input_tokens, lane | {"kind": "input"})
    page.add("tokens_total", totals.output_tokens, lane | {"kind": "output"})
    page.add("cost_usd_total", totals.cost_usd, lane)
    page.add("possibly_spent_usd", max(0, totals.possibly_spent_usd), lane)
    page.add("batched_jobs", totals.batched, lane)
    page.add("endpoint_paused", bool(totals.paused_reason) and totals.ended < totals.wanted, lane)


def _add_workers(page: _Page, workers: list[Heartbeat]) -> None:
    page.add("workers", len(workers), {})
    for beat in workers:
        labels = {"worker": beat.worker}
        page.add("worker_calls_in_flight", beat.in_flight, labels)
        page.add("worker_calls_total", beat.calls, labels)
        page.add("worker_cpu_seconds_total", beat.cpu_s, labels)
        page.add("worker_rate_limited_total", beat.rate_limited, labels)
        page.add("worker_limiter_wait_seconds_total", beat.limiter_wait_s, labels)
