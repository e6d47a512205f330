"""The database's clock, by which all machines judge leases, whatever their own clocks say."""

from sqlalchemy import Connection

from geoeval.store.dialects import is_postgres

STAND_IN = "geoeval_clock"
"""The execution option that holds a `Clock` to use instead."""


def now(connection: Connection) -> float:
    """In seconds since 1970."""
    if clock := connection.get_execution_options().get(STAND_IN):
        return float(clock.time())
    if is_postgres(connection):
        query = "SELECT extract(epoch FROM clock_timestamp())"
    else:
        query = "SELECT (julianday('now') - 2440587.5) * 86400"
    return float(connection.exec_driver_sql(query).scalar_one())
