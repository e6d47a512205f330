"""One turn of the feeder for one run."""

from collections.abc import Callable

from msgspec import Struct
from sqlalchemy import Connection

from geoeval.models.jobs import BatchTask, JobMessage, Ticket, TicketResult


class Turn(Struct, kw_only=True):
    """What the feeder lends a lane for one turn, and what the lane adds to it."""

    connection: Connection
    now: float
    """In the feeder's own seconds."""
    epoch: str
    new_ticket_id: Callable[[], str]
    open_calls: set[str] | None = None
    """The call keys of the open tickets, if several runs have some or may get some."""
    messages: list[JobMessage] = []
    reused: list[TicketResult] = []
    """The jobs that ended with no call."""
    new_batches: list[tuple[BatchTask, list[Ticket]]] = []
    transfers_left: int = 0
    """How many more of the run's batches may be on their way to or from a provider."""
    scanning: bool = False
