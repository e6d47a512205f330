"""Runs and their lanes: saving, finding and steering them."""

import time
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import msgspec
from sqlalchemy import (
    ColumnElement,
    Connection,
    and_,
    delete,
    func,
    insert,
    or_,
    select,
    true,
    update,
)

from geoeval.models.errors import InputError, suggest
from geoeval.models.jobs import NO_CALL
from geoeval.models.outcomes import Status
from geoeval.models.runs import Run, Snapshot, State, Totals
from geoeval.store.schema import counters, lanes, outcomes, runs, snapshots, tickets

_LIVE = runs.c.state.in_([State.RUNNING, State.BLOCKED])


def all_runs(connection: Connection) -> list[Run]:
    return _load(connection, true())


def live_runs(connection: Connection, now: float) -> list[Run]:
    """Those that the feeder should work on."""
    return [run for run in _load(connection, _LIVE) if not run.is_abandoned(now)]


def find(connection: Connection, name: str) -> Run | None:
    return next(iter(_load(connection, runs.c.name == name)), None)


def get(connection: Connection, name: str) -> Run:
    """Raises `InputError`, with the nearest name, if there is no such run."""
    run = find(connection, name)
    if run is None:
        names = list(connection.scalars(select(runs.c.name)))
        hint = suggest(name, names) if names else "There are no runs yet."
        raise InputError(f'There is no run named "{name}". {hint}')
    return run


def snapshot(connection: Connection, run_id: int) -> Snapshot:
    stored = connection.execute(select(snapshots.c.snapshot).where(snapshots.c.run_id == run_id))
    return msgspec.json.decode(stored.scalar_one(), type=Snapshot)


def generation(connection: Connection, run_id: int) -> int:
    query = select(runs.c.generation).where(runs.c.id == run_id)
    return int(connection.execute(query).scalar_one())


def open_tickets(connection: Connection, run_id: int) -> int:
    query = select(func.count()).where(tickets.c.run_id == run_id)
    return connection.execute(query).scalar_one()


def save(connection: Connection, plan: Snapshot, planned: Mapping[str, int]) -> None:
    """Create the run, or replace its snapshot and keep its outcomes. `start` sets it going."""
    stored = find(connection, plan.name)
    if stored is None:
        new = insert(runs).values(
            name=plan.name,
            study=plan.study,
            state=State.STOPPED,
            generation=0,
            created_at=time.time(),
        )
        connection.execute(new)
        stored = get(connection, plan.name)
    replace_snapshot(connection, stored.id, plan)
    _set(connection, stored.id, study=plan.study, budget_usd=plan.budget_usd)
    for position, lane in enumerate(plan.lanes):
        values = {
            "position": position,
            "planned": planned[lane.name],
            "target": planned[lane.name],
            "priced": lane.price is not None,
            "lookup": lane.lookup,
        }
        if lane.name in stored.lanes:
            _set_lane(connection, stored.id, lane.name, **values)
        else:
            connection.execute(insert(lanes).values(run_id=stored.id, model=lane.name, **values))


def replace_snapshot(connection: Connection, run_id: int, plan: Snapshot) -> None:
    encoded = msgspec.json.encode(plan).decode()
    connection.execute(delete(snapshots).where(snapshots.c.run_id == run_id))
    connection.execute(insert(snapshots).values(run_id=run_id, snapshot=encoded))


def clear(connection: Connection, run_id: int) -> None:
    """Drop the lanes and failures of a run that has had no answer, so that it can be replanned."""
    forget_failures(connection, run_id)
    for table in (lanes, counters):
        connection.execute(delete(table).where(table.c.run_id == run_id))


def start(
    connection: Connection,
    run: Run,
    *,
    attended_until: float | None = None,
    targets: Mapping[str, int] | None = None,
) -> None:
    """Set a run going, and let its paused endpoints be tried again."""
    for name, lane in run.lanes.items():
        target = (targets or {}).get(name, lane.planned)
        _set_lane(connection, run.id, name, target=target, paused_reason=None)
    _set(connection, run.id, attended_until=attended_until)
    command(connection, run.id, State.RUNNING if run.pending else State.FINISHED)


def command(connection: Connection, run_id: int, state: State, reason: str | None = None) -> None:
    """Record a user's decision. It outranks whatever the feeder is about to conclude."""
    _set(connection, run_id, state=state, reason=reason, generation=runs.c.generation + 1)


def conclude(
    connection: Connection,
    run: Run,
    state: State,
    reason: str | None,
    paused: Mapping[str, str | None],
) -> None:
    """Record the feeder's conclusion, unless a command came after `run` was read."""
    unchanged = update(runs).where(runs.c.id == run.id, runs.c.generation == run.generation)
    if connection.execute(unchanged.values(state=state, reason=reason)).rowcount:
        for name, why in paused.items():
            _set_lane(connection, run.id, name, paused_reason=why)


def attend(connection: Connection, run_id: int, until: float) -> None:
    """Say until when a `geoeval run` counts as there. A submitted run needs none."""
    attended = update(runs).where(runs.c.id == run_id, runs.c.attended_until.is_not(None))
    connection.execute(attended.values(attended_until=until))


def forget_failures(connection: Connection, run_id: int, lane: str | None = None) -> None:
    """Make the failed jobs and look-ups pending again. Their attempts stay.

    With a `lane`, only its own are, and the jobs that failed for want of a look-up.
    """
    failed = and_(outcomes.c.run_id == run_id, outcomes.c.status == Status.FAILED)
    if lane is not None:
        failed &= or_(outcomes.c.model == lane, outcomes.c.call_key == NO_CALL)
    counted = select(outcomes.c.model, func.count()).where(failed).group_by(outcomes.c.model)
    for name, jobs in connection.execute(counted).all():
        _set_lane(connection, run_id, name, failed=lanes.c.failed - jobs)
    connection.execute(delete(outcomes).where(failed))


def _set(connection: Connection, run_id: int, **values: Any) -> None:
    connection.execute(update(runs).where(runs.c.id == run_id).values(**values))


def _set_lane(connection: Connection, run_id: int, name: str, **values: Any) -> None:
    lane = update(lanes).where(lanes.c.run_id == run_id, lanes.c.model == name)
    connection.execute(lane.values(**values))


def _load(connection: Connection, condition: ColumnElement[bool]) -> list[Run]:
    totals: dict[int, dict[str, Totals]] = defaultdict(dict)
    query = select(lanes).join(runs).where(condition).order_by(lanes.c.position)
    for lane in connection.execute(query).mappings():
        statuses = {status: lane[status.value] for status in Status}
        totals[lane["run_id"]][lane["model"]] = msgspec.convert(
            {**lane, "statuses": statuses}, Totals
        )
    rows = connection.execute(select(runs).where(condition).order_by(runs.c.id)).mappings()
    return [msgspec.convert({**row, "lanes": totals[row["id"]]}, Run) for row in rows]
