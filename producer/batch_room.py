"""How many jobs a lane's next batch may hold, as learnt from what its provider turns down."""

import math
from collections.abc import Sequence

from geoeval.models.batches import Batch, Obstacle, Phase, Problem, Step
from geoeval.models.runs import Lane

MOST_BYTES = 16_000_000
_MOST_JOBS = 5000
"""These two are within every provider's limits, and keep each of our processes small."""
_MOST_RESULT_BYTES, _BYTES_PER_TOKEN, _BYTES_PER_RESULT = 30_000_000, 4, 1000
_MOST_BATCHES = 90
"""Gemini takes 100 at once."""
_TRIAL_USD, _LEAST_TRIAL_JOBS, _UNPRICED_TRIAL_JOBS = 5, 150, 1000
"""The least is enough for the breaker to stop a lane with no second batch."""
_QUEUED_TO_GROW = 4
_TRIES = 5
_LONGEST_WAIT_S, _PAUSE_S = 300.0, 600.0


def trial_jobs(lane: Lane, worst_job_usd: float) -> float:
    """The most that are risked on a lane that has had no answer."""
    if lane.price is None:
        return _UNPRICED_TRIAL_JOBS
    return max(_LEAST_TRIAL_JOBS, _TRIAL_USD // worst_job_usd) if worst_job_usd else math.inf


class BatchRoom:
    """For one lane, in one generation of its run. Times are the feeder's own seconds."""

    def __init__(self, lane: Lane) -> None:
        result_bytes = _BYTES_PER_TOKEN * lane.endpoint.output_cap + _BYTES_PER_RESULT
        self.full_size = max(1, min(_MOST_JOBS, _MOST_RESULT_BYTES // result_bytes))
        self.size = self.full_size
        self.reason: str | None = None
        """Why the lane is paused, if it is."""
        self.delay: str | None = None
        """Why its next batch waits, if it does."""
        self._wait_until = 0.0
        self._latest = ""
        self._refuses_late = False
        """The provider has taken a batch, and only then found its queue full."""
        self._refusals = 0
        """In a row, for a full queue."""
        self._unsent = 0
        """Batches in a row that did not reach the provider."""
        self._fruitless = 0
        """Batches in a row that the provider read, and answered nothing of."""

    def jobs(self, batches: Sequence[Batch], now: float) -> int:
        """`batches` are the lane's open ones."""
        if now < self._wait_until or len(batches) >= _MOST_BATCHES:
            return 0
        return 0 if any(map(self._is_awaited, batches)) else self.size

    def note_sent(self, token: str) -> None:
        self._latest = token

    def note_created(self) -> None:
        self._unsent, self.reason, self.delay = 0, None, None

    def note_accepted(self, batches: Sequence[Batch]) -> None:
        self._refusals = 0
        if sum(batch.phase is Phase.RUNNING for batch in batches) >= _QUEUED_TO_GROW:
            self.size = min(self.full_size, 2 * self.size)

    def note_answered(self) -> None:
        """A batch has brought answers, and has left the queue."""
        self._fruitless = self._refusals = 0
        if not self.reason:
            self._wait_until = 0

    def note_refusal(
        self, batch: Batch, problem: Problem, batches: Sequence[Batch], now: float
    ) -> None:
        """Batches that were out together share one fate, so only the latest counts as a try."""
        is_try, obstacle = batch.token == self._latest, problem.obstacle
        if obstacle is Obstacle.QUEUE_FULL:
            self._refuses_late |= batch.remote_id is not None
            self._refusals += is_try
            wait_s = _LONGEST_WAIT_S
            if not any(other.is_queued for other in batches if other.token != batch.token):
                self._halve(batch)
                wait_s = min(wait_s, 0.5 * 1.5 ** min(self._refusals, 20))
        elif obstacle is Obstacle.INVALID:
            # Ever smaller batches leave the job that is at fault alone in the end.
            self._halve(batch)
            self._fruitless += is_try
            wait_s = 0
        else:
            self._fruitless += is_try and batch.remote_id is not None
            self._unsent += batch.remote_id is None
            wait_s = 2.0 ** min(max(self._fruitless, self._unsent) - 1, _TRIES)
        self.delay = problem.reason
        if obstacle is Obstacle.REFUSED or max(self._fruitless, self._unsent) >= _TRIES:
            self.reason, wait_s = problem.reason, _PAUSE_S
        wait_until = now + max(wait_s, problem.retry_after_s or 0)
        self._wait_until = max(wait_until, self._wait_until) if self.reason else wait_until

    def _halve(self, batch: Batch) -> None:
        self.size = min(self.size, math.ceil(batch.jobs / 2))

    def _is_awaited(self, batch: Batch) -> bool:
        """Whether the next batch waits for what becomes of this one."""
        if not batch.jobs_left:
            return False
        validating = self._refuses_late and batch.phase is Phase.VALIDATING
        return self._fruitless > 0 or validating or batch.step in (Step.SENDING, Step.ENDED)
