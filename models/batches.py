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
