"""Deleting the look-ups that a service's terms no longer let us keep."""

from sqlalchemy import Connection, delete, exists, func, select, update

from geoeval.store.schema import lanes, outcomes


def any_expired(connection: Connection, now: float) -> bool:
    return bool(connection.scalar(select(exists().where(outcomes.c.expires_at <= now))))


def forget_expired(connection: Connection, now: float) -> None:
    """A job that still needs one has it looked up again."""
    expired = outcomes.c.expires_at <= now
    kinds = outcomes.c["run_id", "model", "status", "reused"]
    counted = select(*kinds, func.count()).where(expired).group_by(*kinds)
    for row in connection.execute(counted).all():
        run_id, lane, status, reused, count = list(row)
        connection.execute(
            update(lanes)
            .where(lanes.c.run_id == run_id, lanes.c.model == lane)
            .values({status: lanes.c[status] - count, "reused": lanes.c.reused - count * reused})
        )
    connection.execute(delete(outcomes).where(expired))
