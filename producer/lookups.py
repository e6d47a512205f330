"""Look-ups: calls whose answers other jobs need. Each is made when a job first asks for it."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import Self

from sqlalchemy import Connection

from geoeval.models.runs import Totals
from geoeval.producer.budget import TurnBudget
from geoeval.producer.grid import Planned
from geoeval.store import outcomes
from geoeval.studies.base import Dependency


class Requests(Iterator[Planned]):
    """What jobs have asked of one lane. It runs dry, and yields again once more is asked."""

    def __init__(self) -> None:
        self.wanted: set[str] = set()
        self._queue: deque[Planned] = deque()
        self._drawn: dict[str, Planned] = {}
        self._seen: Totals | None = None

    def __next__(self) -> Planned:
        if not self._queue:
            raise StopIteration
        lookup = self._queue.popleft()
        self._drawn[lookup.job_id] = lookup
        self._seen = None
        return lookup

    def rewound(self) -> Self:
        """From the first that has no outcome yet."""
        self._queue = deque({**self._drawn, **{job.job_id: job for job in self._queue}}.values())
        return self

    def add(self, lookup: Planned) -> None:
        if lookup.job_id not in self.wanted:
            self.wanted.add(lookup.job_id)
            self._queue.append(lookup)

    def arrivals(self, connection: Connection, run_id: int, totals: Totals) -> set[str]:
        """Those that have an outcome by now.

        SQL is asked, because an outcome can also come by reuse or in a late result.
        """
        if totals == self._seen:
            return set()
        self._seen = totals
        arrived = set(outcomes.statuses(connection, run_id, list(self._drawn)))
        self._drawn = {key: job for key, job in self._drawn.items() if key not in arrived}
        self.wanted -= arrived
        return arrived


class WaitingJobs:
    """One lane's jobs that were taken from its backlog, and lacked a look-up."""

    def __init__(self, requests: dict[str, Requests]) -> None:
        self._requests = requests
        self._ready: deque[Planned] = deque()
        self._lacking: dict[str, int] = {}
        self._waiting_for: dict[str, list[Planned]] = defaultdict(list)
        self._promises: dict[str, float] = {}

    def __len__(self) -> int:
        return len(self._lacking) + len(self._ready)

    def __contains__(self, job_id: object) -> bool:
        return job_id in self._promises

    @property
    def any_lacking(self) -> bool:
        return bool(self._lacking)

    @property
    def promised_usd(self) -> float:
        """For its jobs' own calls."""
        return sum(self._promises.values())

    def admit(
        self, job: Planned, lacking: dict[str, Dependency], call_usd: float, budget: TurnBudget
    ) -> bool:
        """Ask for the look-ups, unless the money would not also cover the job that they are for."""
        new = [d.lane for key, d in lacking.items() if key not in self._requests[d.lane].wanted]
        if not budget.promise(call_usd, new):
            return False
        for key, dependency in lacking.items():
            self._requests[dependency.lane].add(Planned(job_id=key, cell=dependency.cell, repeat=0))
            self._waiting_for[key].append(job)
        self._lacking[job.job_id], self._promises[job.job_id] = len(lacking), call_usd
        return True

    def wake(self, arrived: Iterable[str]) -> None:
        for key in arrived:
            for job in self._waiting_for.pop(key, ()):
                self._lacking[job.job_id] -= 1
                if not self._lacking[job.job_id]:
                    del self._lacking[job.job_id]
                    self._ready.append(job)

    def take(self, count: int) -> dict[Planned, float]:
        """Jobs whose look-ups have come, with what they were promised."""
        jobs = [self._ready.popleft() for _ in range(min(count, len(self._ready)))]
        return {job: self._promises.pop(job.job_id) for job in jobs}

    def put_back(self, jobs: dict[Planned, float]) -> None:
        self._ready.extendleft(reversed(jobs))
        self._promises |= {job.job_id: usd for job, usd in jobs.items()}
