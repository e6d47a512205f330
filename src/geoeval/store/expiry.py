"""Deleting the look-ups that a service's terms no longer let us keep."""

from sqlalchemy import Connection, exists, select

from geoeval.store.clock import now
from geoeval.store.pending import forget
from geoeval.store.schema import outcomes


def any_expired(connection: Connection) -> bool:
    return bool(connection.scalar(select(exists().where(outcomes.c.expires_at <= now(connection)))))


def forget_expired(connection: Connection) -> None:
    """A job that still needs one has it looked up again."""
    forget(connection, outcomes.c.expires_at <= now(connection))
