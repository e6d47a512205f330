"""Providers' batches: storing them, and moving them on by what the workers find."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import msgspec
from sqlalchemy import Connection, case, delete, exists, func, insert, select, update

from geoeval.models.batches import Action, Batch, Obstacle, Phase, RemoteBatch, Step
from geoeval.models.jobs import BatchTask, Ticket, TicketResult
from geoeval.store.clock import now
from geoeval.store.dialects import among, chunks, insert_rows, rows_among
from geoeval.store.schema import batch_jobs, batches, lanes, tickets

_OPEN = batches.c.step.in_([step for step in Step if step is not Step.CLOSED])
BY_LANE = (
    select(
        *batches.c["run_id", "model"],
        func.count().label("batches"),
        func.sum(batches.c.jobs_left).label("batched"),
        func.sum(case((batches.c.jobs_left > 0, batches.c.reserved_usd), else_=0)).label(
            "batched_usd"
        ),
    )
    .where(_OPEN)
    .group_by(*batches.c["run_id", "model"])
    .subquery()
)


def add(connection: Connection, task: BatchTask, items: Sequence[Ticket]) -> None:
    """A batch that this task is to submit."""
    ticket, moment = task.ticket, now(connection)
    row = insert(batches).values(
        token=ticket.batch,
        run_id=ticket.run_id,
        model=ticket.lane,
        step=Step.SENDING,
        jobs=len(items),
        jobs_left=len(items),
        reserved_usd=sum(item.reserved_usd for item in items),
        created_at=moment,
        step_since=moment,
        content=task.content,
    )
    connection.execute(row)
    rows = [(item.run_id, item.job_id, item.batch) for item in items]
    insert_rows(connection, batch_jobs, ("run_id", "job_id", "token"), rows)


def of_run(connection: Connection, run_id: int) -> list[Batch]:
    """Those that are not closed, oldest first."""
    moment = now(connection)
    query = select(
        *batches.c["token", "step", "remote_id", "phase", "jobs", "jobs_left", "done", "cancelled"],
        batches.c.model.label("lane"),
        (moment - batches.c.created_at).label("age_s"),
        (moment - batches.c.step_since).label("in_step_s"),
    )
    query = query.where(batches.c.run_id == run_id, _OPEN).order_by(batches.c.created_at)
    return [msgspec.convert(dict(row), Batch) for row in connection.execute(query).mappings()]


def content(connection: Connection, token: str) -> tuple[bytes, float]:
    """With the time at which it was stored."""
    query = select(batches.c.content, batches.c.created_at).where(batches.c.token == token)
    packed, created_at = connection.execute(query).one()
    return packed, created_at


def remote_ids(connection: Connection) -> list[str]:
    """Of the batches of the last days, in all runs."""
    recent = batches.c.created_at > now(connection) - 5 * 86_400
    query = select(batches.c.remote_id).where(batches.c.remote_id.is_not(None), recent)
    return list(connection.scalars(query))


def held(connection: Connection, run_id: int, job_ids: Sequence[str]) -> set[str]:
    """Those of these jobs that a batch holds."""
    query = select(batch_jobs.c.job_id).where(batch_jobs.c.run_id == run_id)
    return {job for (job,) in rows_among(connection, query, batch_jobs.c.job_id, job_ids)}


def mark_cancelled(connection: Connection, run_id: int) -> None:
    """Its lanes are tried again, to cancel their batches."""
    ours = update(batches).where(batches.c.run_id == run_id, _OPEN)
    connection.execute(ours.values(cancelled=True))
    connection.execute(update(lanes).where(lanes.c.run_id == run_id).values(paused_reason=None))


def close_empty(connection: Connection, run_id: int, lane: str) -> None:
    """For a lane whose endpoint changes, so that its old batches' files are out of reach."""
    empty = batches.c.run_id == run_id, batches.c.model == lane, batches.c.jobs_left == 0
    connection.execute(update(batches).where(*empty).values(step=Step.CLOSED, content=None))


def record(connection: Connection, results: Sequence[TicketResult]) -> set[str]:
    """Call it before the ledger closes the tickets. Returns the ids of the items that are news."""
    items: dict[str, list[Ticket]] = defaultdict(list)
    for result in results:
        if result.ticket.batch and not result.ticket.action:
            items[result.ticket.batch].append(result.ticket)
    news = {ticket for own in items.values() for ticket in _release(connection, own)}
    for result in results:
        if result.ticket.action:
            _advance(connection, result)
    return news


def _release(connection: Connection, items: Sequence[Ticket]) -> list[str]:
    token, ids = items[0].batch, {item.job_id: item.id for item in items}
    ours = batch_jobs.c.run_id == items[0].run_id, batch_jobs.c.token == token
    released = []
    for chunk in chunks(list(ids)):
        rows = delete(batch_jobs).where(*ours, among(connection, batch_jobs.c.job_id, chunk))
        released += [ids[job] for job in connection.scalars(rows.returning(batch_jobs.c.job_id))]
    _set(connection, token, jobs_left=batches.c.jobs_left - len(released))
    return released


def _advance(connection: Connection, result: TicketResult) -> None:
    ticket, news = result.ticket, result.news
    token, action = ticket.batch, ticket.action
    if news and news.remote and action in (Action.SUBMIT, Action.FIND):
        _confirm(connection, ticket, news.remote)
        return
    if not connection.scalar(select(exists().where(tickets.c.id == ticket.id))):
        return  # It was taken back, and another task may know better by now.
    if action is Action.SUBMIT:
        if result.lost or (news and news.failure and news.failure.obstacle is Obstacle.UNSURE):
            unknown = batches.c.token == token, batches.c.remote_id.is_(None)
            step = _step(connection, Step.UNCONFIRMED)
            connection.execute(update(batches).where(*unknown).values(step))
        else:
            _free_jobs(connection, token, sent=False)
    elif news is None or news.failure:
        return
    elif action is Action.CLEAN:
        ended = update(batches).where(batches.c.token == token, batches.c.step == Step.ENDED)
        connection.execute(ended.values(step=Step.CLOSED, content=None))
    elif news.unspent:
        _free_jobs(connection, token, sent=action is Action.COLLECT)
    elif news.remote:
        _set(connection, token, **_seen(connection, news.remote))


def _confirm(connection: Connection, ticket: Ticket, remote: RemoteBatch) -> None:
    """However late it is heard, that a batch exists is never ignored."""
    query = select(*batches.c["remote_id", "jobs_left", "reserved_usd"])
    row = connection.execute(query.where(batches.c.token == ticket.batch)).one()
    if row.remote_id is not None:
        return
    _set(connection, ticket.batch, remote_id=remote.id, **_seen(connection, remote))
    if not row.jobs_left:
        # Its worker was frozen until the search had given up. The feeder now cancels it.
        lane = update(lanes).where(lanes.c.run_id == ticket.run_id, lanes.c.model == ticket.lane)
        feared_usd = lanes.c.possibly_spent_usd + row.reserved_usd
        connection.execute(lane.values(possibly_spent_usd=feared_usd))


def _free_jobs(connection: Connection, token: str, *, sent: bool) -> None:
    """Unless it is taken for not `sent`, and has been confirmed meanwhile."""
    row = update(batches).where(batches.c.token == token, batches.c.remote_id.is_not(None) == sent)
    if connection.execute(row.values(jobs_left=0, **_step(connection, Step.ENDED))).rowcount:
        connection.execute(delete(batch_jobs).where(batch_jobs.c.token == token))


def _seen(connection: Connection, remote: RemoteBatch) -> dict[str, Any]:
    if remote.phase.has_ended:
        return {"phase": remote.phase, "done": remote.done, **_step(connection, Step.ENDED)}
    # Some providers never show that they are cancelling, and a second cancel can destroy results.
    phase = case((batches.c.phase == Phase.CANCELLING, batches.c.phase), else_=remote.phase)
    return {"phase": phase, "done": remote.done, **_step(connection, Step.WAITING)}


def _step(connection: Connection, step: Step) -> dict[str, Any]:
    return {"step": step, "step_since": now(connection)}


def _set(connection: Connection, token: str, **values: Any) -> None:
    connection.execute(update(batches).where(batches.c.token == token).values(values))
