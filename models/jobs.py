"""What travels between the feeder, the workers and the aggregator."""

import zlib
from enum import StrEnum
from typing import Any, Self

import msgspec
from msgspec import Struct

from geoeval.models.batches import Action, BatchNews
from geoeval.models.calls import Marking, Message, Price, Reply
from geoeval.models.outcomes import Cell, Status, Verdict
from geoeval.models.runs import Lane

NO_CALL = ""
"""The call key of a job that was never asked, because a look-up that it needs has failed."""


class Ticket(Struct, frozen=True, kw_only=True, array_like=True):
    """One worker's permission to pay for one call of one job.

    It is in SQL, with its reservation, before the job is sent, and one result closes it. A job
    that needs a second paid call comes back to the feeder for a second ticket.
    """

    id: str
    run_id: int
    lane: str
    job_id: str
    cell: Cell
    repeat: int
    call_key: str
    reserved_usd: float
    worker: str
    epoch: str
    """The life of Redis in which it was issued."""
    batch: str = ""
    """The token of the batch that holds its job, and then it has no worker."""

    @property
    def action(self) -> Action | None:
        """For the ticket of a `BatchTask`, whose "job" is the batch itself."""
        return Action(self.cell[0]) if self.batch and self.batch == self.job_id else None


class Job(Struct, frozen=True, kw_only=True, array_like=True):
    """A job on its way to a worker."""

    ticket: Ticket
    messages: list[Message]
    context: dict[str, Any]
    rejections: tuple[str, ...] = ()
    """The quality rules that its earlier answers broke."""
    borrowed: tuple[str, ...] = ()
    """As in `Outcome`. All of those answers were rejected."""
    errors: int = 0
    """How many of its calls have failed since its lane was last paused."""
    paid_errors: int = 0
    """How many that may have been billed have failed in all."""
    delay_s: float = 0


class BatchContent(Struct, frozen=True, kw_only=True):
    """It is stored as JSON, so it and its parts may only grow by fields with defaults."""

    jobs: list[Job]
    price: Price | None
    """The lane's when it was sent. The run file may have left batches since."""

    def packed(self) -> bytes:
        return zlib.compress(msgspec.json.encode(self), 1)

    @classmethod
    def unpacked(cls, packed: bytes) -> Self:
        return msgspec.json.decode(zlib.decompress(packed), type=cls)


class BatchTask(Struct, frozen=True, kw_only=True):
    """One action on one batch. It goes to a worker, because only workers hold keys."""

    ticket: Ticket
    jobs: int
    content: bytes = b""
    """A packed `BatchContent`, to submit or collect."""
    remote_id: str | None = None
    created_at: float = 0
    age_s: float = 0
    known: list[str] = []
    """To find it: the remote ids of our other batches."""
    last_try: bool = False
    """What cannot be found, read or deleted now is given up."""


class JobMessage(Struct, frozen=True, kw_only=True):
    """One Celery message: several jobs of one lane, or a task for one of its batches."""

    database: str
    lane_key: str
    """Names the lane in its run's present generation. See `lane_key`."""
    lane: Lane
    study: str
    rules: dict[str, Any]
    answered: bool
    """Whether this lane has ever had an answer."""
    jobs: list[Job] = []
    task: BatchTask | None = None

    @property
    def tickets(self) -> list[Ticket]:
        return [self.task.ticket] if self.task else [job.ticket for job in self.jobs]


class Attempt(Struct, frozen=True, kw_only=True, array_like=True):
    """One HTTP call, whatever came of it."""

    started_at: float
    """On Redis's clock."""
    latency_s: float
    request: str
    http_status: int | None
    raw_reply: str | None
    error: str | None = None
    rejected_by: str | None = None
    model_id: str | None = None
    billed: bool = False
    input_tokens: int | None = None
    output_tokens: int | None = None
    reasoning_tokens: int | None = None
    cost_usd: float | None = 0
    """None if it was billed at a cost that is not known."""
    possibly_spent_usd: float = 0
    waited_s: float = 0
    """For its turn. This and the next three are only added up, and not stored with it."""
    is_retry: bool = False
    rate_limited: bool = False
    version: str = ""
    """The release of geoeval that made it."""


class Outcome(Struct, frozen=True, kw_only=True, array_like=True):
    """The end of a job."""

    status: Status
    text: str | None = None
    reasoning: str | None = None
    finish_reason: str | None = None
    cut_off: bool = False
    blocked: bool = False
    """The provider itself marked the reply as a refusal."""
    model_id: str | None = None
    scores: dict[str, Any] = {}
    rejections: tuple[str, ...] = ()
    error: str | None = None
    reused: bool = False
    """Another run paid for its answer."""
    expires_at: float | None = None
    """When it must be deleted, if its service's terms say so. Reuse does not put that off."""
    metric_increments: dict[str, float] | None = None
    """What it adds to its study's live figures. They are added up, and not stored with it."""
    borrowed: tuple[str, ...] = ()
    """The tickets of other runs whose answers count as this job's first attempts, in order."""
    marking: Marking | None = None

    @classmethod
    def of(cls, reply: Reply, found: Verdict, **more: Any) -> Self:
        return cls(
            status=found.status,
            text=reply.text,
            reasoning=reply.reasoning or None,
            finish_reason=reply.finish_reason,
            cut_off=reply.cut_off,
            blocked=reply.refused,
            model_id=reply.model_id,
            marking=reply.marking,
            scores=found.scores,
            **more,
        )

    @property
    def reply(self) -> Reply:
        """As much of it as a judge reads."""
        return Reply(
            text=self.text or "",
            reasoning=self.reasoning or "",
            finish_reason=self.finish_reason,
            cut_off=self.cut_off,
            refused=self.blocked,
            model_id=self.model_id,
            marking=self.marking,
        )


class TicketResult(Struct, frozen=True, kw_only=True, array_like=True):
    """What became of a ticket. Without an outcome, its job is pending again."""

    ticket: Ticket
    attempts: list[Attempt] = []
    outcome: Outcome | None = None
    errors: int = 0
    """The job's count of failed calls, for its next ticket."""
    delay_s: float = 0
    """The back-off before its next call."""
    lost: bool = False
    """Nobody knows whether a call was made, so its reservation counts as possibly spent."""
    news: BatchNews | None = None
    """None if a `BatchTask` came back undone."""


class Cause(StrEnum):
    """What can hold a lane back."""

    RATE_LIMIT = "rate_limit"
    """Calls wait for rpm or tpm: stated, declared by the provider, or found from its 429s."""
    PROVIDER = "provider"
    """All the calls that `concurrency` allows are in flight, or the endpoint is paused."""
    WORKERS = "workers"
    """There is none, or they are short of CPU time or at their own `--concurrency`."""
    DATABASE = "database"
    """The aggregator cannot store and feed any faster."""
    BUDGET = "budget"
    """As much is reserved as the budget allows at once."""


class Load(Struct, frozen=True, kw_only=True):
    """One worker's part in one lane."""

    in_flight: int
    held_by: Cause | None
    """What its calls have mostly waited for of late, if they have waited."""
    problem: str | None = None
    """What the endpoint says, if all its calls have failed for a while."""


class Heartbeat(Struct, frozen=True, kw_only=True):
    """What a live worker says of itself."""

    worker: str
    protocol: int
    accepting: bool
    only_run: str | None = None
    """Set by the workers of a `geoeval run`, which serve that run alone."""
    withdrawn: dict[str, str] = {}
    """By lane key, why it cannot serve a lane."""
    in_flight: int = 0
    rate_limited: int = 0
    """Calls answered with a rate limit since it started."""
    limiter_wait_s: float = 0
    """The time that its calls have waited for the limiter, added up."""
    calls: int = 0
    cpu_s: float = 0
    capacity: int | None = None
    """The most calls that it will have in flight."""
    loads: dict[str, Load] = {}
    """By lane key."""

    def serves(self, run_key: str) -> bool:
        return self.accepting and self.only_run in (None, run_key)
