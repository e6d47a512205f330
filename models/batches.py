"""Batches: many calls that a provider takes at once, and answers later at a lower price."""

from enum import StrEnum

from msgspec import Struct


class Phase(StrEnum):
    """Where a batch stands at its provider."""

    VALIDATING = "validating"
    """The provider may still turn it down, as for a full queue."""
    RUNNING = "running"
    CANCELLING = "cancelling"
    COMPLETED = "completed"
    FAILED = "failed"
    EXPIRED = "expired"
    CANCELLED = "cancelled"

    @property
    def has_ended(self) -> bool:
        return self not in (Phase.VALIDATING, Phase.RUNNING, Phase.CANCELLING)


class RemoteBatch(Struct, frozen=True, kw_only=True):
    """What a provider says of a batch."""

    id: str
    phase: Phase
    done: int | None = None
    """How many of its items have ended, if the provider tells."""


class Obstacle(StrEnum):
    """Why a request about a batch failed, or a whole batch did."""

    UNSURE = "unsure"
    """A passing fault, in spite of which the provider may have acted."""
    PASSING = "passing"
    """A passing fault, and the provider has surely done nothing."""
    QUEUE_FULL = "queue_full"
    """The account's queue has no room for this batch."""
    INVALID = "invalid"
    """The batch is too large, or an item is at fault."""
    REFUSED = "refused"
    """No batch can succeed (key, model, money)."""
    GONE = "gone"
    """The provider does not know the batch, or no longer has its results."""


class Problem(Struct, frozen=True, kw_only=True):
    """An obstacle in words."""

    obstacle: Obstacle
    reason: str
    """One line for users, with the provider's own message."""
    retry_after_s: float | None = None


class Step(StrEnum):
    """Where a batch stands with us."""

    SENDING = "sending"
    """A worker has the one ticket that may create it."""
    UNCONFIRMED = "unconfirmed"
    """It may have been created, so its jobs wait until a search has settled that."""
    WAITING = "waiting"
    """The provider is working on it."""
    ENDED = "ended"
    """Its results, if it has any, are to be stored. Then its files are deleted."""
    CLOSED = "closed"


class Batch(Struct, frozen=True, kw_only=True):
    """A stored batch, without its jobs."""

    token: str
    """Ours. It is in every item's id, and is never used for a second try."""
    lane: str
    step: Step = Step.SENDING
    remote_id: str | None = None
    phase: Phase | None = None
    jobs: int
    jobs_left: int
    """Those that it still holds, as their results are not stored."""
    done: int | None = None
    cancelled: bool = False
    """A user has cancelled its run since it was sent."""
    age_s: float = 0
    in_step_s: float = 0

    @property
    def is_queued(self) -> bool:
        """Whether it may take up room in the provider's queue."""
        return self.step in (Step.SENDING, Step.UNCONFIRMED, Step.WAITING)

    @property
    def state(self) -> str:
        """As users see it."""
        return self.phase or ("not sent" if self.step is Step.ENDED else self.step)


class Action(StrEnum):
    """What a worker is to do about a batch."""

    SUBMIT = "submit"
    FIND = "find"
    POLL = "poll"
    CANCEL = "cancel"
    COLLECT = "collect"
    CLEAN = "clean"


class BatchNews(Struct, frozen=True, kw_only=True):
    """What came of an action."""

    remote: RemoteBatch | None = None
    failure: Problem | None = None
    """Why the action failed."""
    refusal: Problem | None = None
    """Why the provider did not do the batch's work."""
    unspent: bool = False
    """Nothing was or will be billed for the jobs that the batch holds, so they are free again."""
