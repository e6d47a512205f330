"""Named sums for each lane, which change in the same transactions as the rows that they count."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping

from sqlalchemy import Connection, bindparam, delete, func, select, text

from geoeval.models.calls import Marking
from geoeval.models.jobs import Attempt, Outcome
from geoeval.store.schema import counters

LATENCY_EDGES_S = (0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 25, 60, 120, 300, float("inf"))
LATENCY_BANDS = [f"latency:{edge:g}" for edge in LATENCY_EDGES_S]
"""Each counts the calls above the edge before it, and up to its own."""
METRIC = "metric:"
"""Starts the names of the sums of a study's metric increments."""
_MARKING = "marking:"
_VERSION = "version:"

_ADD = text(
    "INSERT INTO counters (run_id, model, name, value) VALUES (:run_id, :model, :name, :value) "
    "ON CONFLICT (run_id, model, name) DO UPDATE SET value = counters.value + excluded.value"
)
_MARKINGS = select(counters.c.name, counters.c.value).where(
    counters.c.run_id == bindparam("run_id"),
    counters.c.model == bindparam("model"),
    counters.c.name.in_([_MARKING + marking for marking in Marking]),
)


class Counts:
    """Changes to one lane's counters, gathered to be written at once."""

    def __init__(self) -> None:
        self._changes: dict[str, float] = defaultdict(float)

    def add_attempt(self, attempt: Attempt) -> None:
        changes = self._changes
        changes[LATENCY_BANDS[bisect_left(LATENCY_EDGES_S, attempt.latency_s)]] += 1
        changes["latency_s"] += attempt.latency_s
        changes["waited_s"] += attempt.waited_s
        changes[_VERSION + attempt.version] += 1
        changes["retries"] += attempt.is_retry
        if attempt.error is not None:
            changes["rate_limited" if attempt.rate_limited else "errors"] += 1

    def add_outcome(self) -> None:
        self._changes["outcomes"] += 1

    def add_verdict(self, outcome: Outcome, times: int = 1) -> None:
        """The sums that change if it is judged again. With -1 times, they are taken back."""
        if outcome.marking:
            self._changes[_MARKING + outcome.marking] += times
        for name, value in (outcome.metric_increments or {}).items():
            self._changes[METRIC + name] += times * value

    def write(self, connection: Connection, run_id: int, lane: str) -> None:
        key = {"run_id": run_id, "model": lane}
        if rows := [key | {"name": n, "value": v} for n, v in self._changes.items() if v]:
            connection.execute(_ADD, rows)


def replace_verdicts(connection: Connection, run_id: int, lanes: Mapping[str, Counts]) -> None:
    verdicts = counters.c.name.startswith(METRIC) | counters.c.name.startswith(_MARKING)
    for lane, counts in lanes.items():
        ours = counters.c.run_id == run_id, counters.c.model == lane
        connection.execute(delete(counters).where(*ours, verdicts))
        counts.write(connection, run_id, lane)


def markings(connection: Connection, run_id: int, lane: str) -> Counter[Marking]:
    """How many of a lane's outcomes have each."""
    rows = connection.execute(_MARKINGS, {"run_id": run_id, "model": lane})
    return Counter({Marking(name.removeprefix(_MARKING)): int(count) for name, count in rows})


def versions(connection: Connection, run_id: int) -> dict[str, int]:
    """How many of a run's calls each release of geoeval made."""
    query = (
        select(counters.c.name, func.sum(counters.c.value))
        .where(counters.c.run_id == run_id, counters.c.name.startswith(_VERSION))
        .group_by(counters.c.name)
    )
    rows = sorted(connection.execute(query).all())
    return {name.removeprefix(_VERSION): int(calls) for name, calls in rows}


def read(connection: Connection) -> dict[tuple[int, str], dict[str, float]]:
    """By run and lane. A sum that is 0, or is not known, is left out and reads as 0."""
    found: dict[tuple[int, str], dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for row in connection.execute(select(counters).where(counters.c.value != 0)):
        found[row.run_id, row.model][row.name] = row.value
    return found
