"""From the stream to SQL."""

import time
from collections.abc import Callable, Sequence

from sqlalchemy import Connection

from geoeval.broker.coordinator_client import CoordinatorClient
from geoeval.models.jobs import TicketResult
from geoeval.store.lease import Lease


def collect(
    broker: CoordinatorClient,
    lease: Lease,
    record: Callable[[Connection, Sequence[TicketResult]], None],
    wait_s: float,
) -> tuple[list[TicketResult], float]:
    """Store the results that have come, waiting up to `wait_s` for the first.

    Returns them, and how long Redis took to give them.

    Redis forgets them only after the commit. After a crash in between they are read again, and
    the ledger knows them.
    """
    started = time.monotonic()
    entries, results = broker.read(wait_s)
    waited_s = time.monotonic() - started
    if entries:
        with lease.write() as connection:
            record(connection, results)
        broker.acknowledge([result.ticket.id for result in results], entries)
    return results, waited_s
