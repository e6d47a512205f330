"""The lease that makes one process the feeder and aggregator of a database."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, bindparam, or_, select, update

from geoeval.models.errors import ServiceError
from geoeval.store.clock import now
from geoeval.store.database import Database
from geoeval.store.schema import database_info as info

LEASE_S = 5
FLEET = "fleet"
"""What an aggregator's lease says of its Redis, unless it is the private one of a home folder."""
_EXTEND = update(info).where(info.c.lease_holder == bindparam("holder"))


class LeaseLostError(ServiceError):
    """Another aggregator took over while this one was held up."""


class Lease:
    """`broker_name` tells others which Redis the holder feeds the database through."""

    def __init__(self, database: Database, broker_name: str) -> None:
        self.database = database
        self._broker_name = broker_name
        self._holder = uuid.uuid4().hex
        self._renewed_at = 0.0

    def acquire(self) -> bool:
        """Take the lease if it is free, has run out, or is ours already."""
        with self.database.read() as connection:
            at = now(connection)
            free = or_(info.c.lease_until < at, info.c.lease_holder == self._holder)
            if connection.scalar(select(info.c.id).where(free)) is None:
                return False
        take = update(info).values(
            lease_holder=self._holder, lease_broker=self._broker_name, lease_until=at + LEASE_S
        )
        with self.database.write() as connection:
            return connection.execute(take.where(free)).rowcount == 1

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that renews the lease, and does nothing if the lease has passed on."""
        with self.database.write() as connection:
            began = self.database.clock.monotonic()
            if not self._extend(connection, now(connection) + LEASE_S):
                raise LeaseLostError("Another aggregator has taken over this database.")
            yield connection
        self._renewed_at = began

    def keep(self) -> None:
        """Renew the lease if no write has done so lately."""
        if self.database.clock.monotonic() - self._renewed_at > 1:
            with self.write():
                pass

    def release(self) -> None:
        with self.database.write() as connection:
            self._extend(connection, 0)

    def _extend(self, connection: Connection, until: float) -> bool:
        values = {"holder": self._holder, "lease_until": until}
        return connection.execute(_EXTEND, values).rowcount == 1


def feeding_broker(connection: Connection) -> str | None:
    """The Redis through which a live aggregator feeds this database, or None if none does."""
    broker: str | None = connection.scalar(
        select(info.c.lease_broker).where(info.c.lease_until >= now(connection))
    )
    return broker
