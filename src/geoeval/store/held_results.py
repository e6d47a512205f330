"""Results that could not be stored. They are kept as bytes, which any database takes."""

import msgspec
from sqlalchemy import Connection, delete, insert, select

from geoeval.models.jobs import TicketResult
from geoeval.store.schema import held_results as held


def hold(connection: Connection, result: TicketResult) -> None:
    """Its ticket stays open, and so does its reservation."""
    ticket, encoded = result.ticket, msgspec.json.encode(result)
    if connection.scalar(select(held.c.run_id).where(held.c.ticket_id == ticket.id)) is None:
        row = {"ticket_id": ticket.id, "run_id": ticket.run_id, "result": encoded}
        connection.execute(insert(held), row)


def of_run(connection: Connection, run_id: int) -> list[TicketResult]:
    rows = connection.scalars(select(held.c.result).where(held.c.run_id == run_id))
    return [msgspec.json.decode(row, type=TicketResult) for row in rows]


def release(connection: Connection, ticket_id: str) -> None:
    connection.execute(delete(held).where(held.c.ticket_id == ticket_id))
