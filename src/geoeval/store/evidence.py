"""What a report shows of a run beyond its scores: texts, who answered, and when."""

from collections.abc import Sequence

from sqlalchemy import Connection, func, select

from geoeval.models.outcomes import Result, Status, job_id
from geoeval.store.dialects import rows_among
from geoeval.store.schema import attempts, outcomes


def texts(connection: Connection, run_id: int, results: Sequence[Result]) -> list[str]:
    """Each result's stored answer, or its error if it failed, in the order given."""
    jobs = [job_id(result.model, result.cell, result.repeat) for result in results]
    query = select(*outcomes.c["job_id", "status", "text", "error"])
    query = query.where(outcomes.c.run_id == run_id)
    rows = rows_among(connection, query, outcomes.c.job_id, jobs)
    found = {job: (error if status == Status.FAILED else text) for job, status, text, error in rows}
    return [found[job] or "" for job in jobs]


def model_ids(connection: Connection, run_id: int) -> list[tuple[str, str | None, int]]:
    """Each lane, the id under which its provider answered, and how many outcomes have it."""
    group = outcomes.c["model", "model_id"]
    query = (
        select(*group, func.count())
        .where(outcomes.c.run_id == run_id, outcomes.c.status != Status.FAILED)
        .group_by(*group)
    )
    rows = [(row[0], row[1], row[2]) for row in connection.execute(query)]
    return sorted(rows, key=lambda row: (-row[2], row[1] or ""))


def period(connection: Connection, run_id: int) -> tuple[float, float] | None:
    """When the run's first and last calls began, or None if it made none."""
    started = attempts.c.started_at
    query = select(func.min(started), func.max(started)).where(attempts.c.run_id == run_id)
    first, last = connection.execute(query).one()
    return None if first is None else (first, last)
