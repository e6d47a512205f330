"""The commands that change a stored run. They need SQL alone: the feeder acts on them."""

import msgspec
from sqlalchemy import Connection

from geoeval.models.errors import InputError
from geoeval.models.runs import Run, Snapshot, State
from geoeval.producer.grid import job_counts, sampling
from geoeval.runfile.loader import LoadedRun
from geoeval.runs.changes import conflicts
from geoeval.store import batches, expiry, pending, runs


def save(connection: Connection, loaded: LoadedRun) -> Run:
    """Store a new run, or bring a stored one up to date with its file."""
    loaded = as_continued(connection, loaded)
    snapshot, study = loaded.snapshot, loaded.study
    expiry.forget_expired(connection)
    stored = runs.find(connection, snapshot.name)
    if stored and _has_begun(connection, stored):
        before = runs.snapshot(connection, stored.id)
        changes = conflicts(snapshot, before, _unanswered(connection, stored, usable=True))
        if changes:
            more = [f"and {len(changes) - 10} more"] if len(changes) > 10 else []
            listed = "".join(f"  - {change}\n" for change in changes[:10] + more)
            raise InputError(
                f'{loaded.source.path} cannot continue the stored run "{snapshot.name}":\n{listed}'
                "Undo the change, or give the run a new name. With reuse = true, a new run takes "
                "the stored answers to all calls that are the same."
            )
        wanted = {lane.name: sampling(lane.endpoint) for lane in snapshot.lanes}
        for lane in before.lanes:
            if sampling(lane.endpoint) != wanted[lane.name]:
                pending.restart_lane(connection, stored.id, lane.name)
                batches.close_empty(connection, stored.id, lane.name)
        if _sampled(before) != _sampled(snapshot):
            runs.forget_rounds(connection, stored.id)
    elif stored:
        pending.restart_run(connection, stored.id)
        for name in stored.lanes:
            batches.close_empty(connection, stored.id, name)
    runs.save(connection, snapshot, job_counts(snapshot, study))
    return runs.get(connection, snapshot.name)


def _sampled(snapshot: Snapshot) -> bytes:
    """All that decides how many jobs give the precision."""
    endpoints = [sampling(lane.endpoint) for lane in snapshot.lanes]
    parts = snapshot.precision, snapshot.design, snapshot.repeats, snapshot.seed, endpoints
    return msgspec.json.encode(parts, order="sorted")


def as_continued(connection: Connection, loaded: LoadedRun) -> LoadedRun:
    """With the draws and defaults of the stored run that it continues, if there is one."""
    stored = runs.find(connection, loaded.snapshot.name)
    if stored and stored.study == loaded.snapshot.study and _has_begun(connection, stored):
        before = runs.snapshot(connection, stored.id)
        return loaded.continuing(before, _unanswered(connection, stored))
    return loaded


def _unanswered(connection: Connection, run: Run, *, usable: bool = False) -> list[str]:
    """The lanes that have no answer, or no `usable` one, and none on its way."""
    if runs.open_tickets(connection, run.id):
        return []
    return [
        name
        for name, lane in run.lanes.items()
        if not (lane.has_answers if usable and not lane.lookup else lane.answered)
        and not lane.batched
    ]


def _has_begun(connection: Connection, run: Run) -> bool:
    """A run that never got an answer, as with a misspelt model, can be mended in any way."""
    paid = any(t.answered or t.billed_calls or t.possibly_spent_usd for t in run.lanes.values())
    return paid or run.batched > 0 or runs.open_tickets(connection, run.id) > 0


def halt(connection: Connection, name: str, state: State) -> Run:
    """Pause or cancel. Calls in flight end and are stored, and the other jobs stay pending."""
    run = runs.get(connection, name)
    cancels_batches = state is State.CANCELLED and run.batches
    if cancels_batches:
        batches.mark_cancelled(connection, run.id)
    if cancels_batches or (run.pending and run.state is not State.CANCELLED):
        runs.command(connection, run.id, state, f"A user {state} it.")
    return runs.get(connection, name)


def retry(connection: Connection, run: Run) -> Run:
    """Make the failed jobs pending again."""
    pending.retry(connection, run.id)
    return runs.get(connection, run.name)


def resumable(connection: Connection, name: str) -> Run:
    run = runs.get(connection, name)
    if run.state is State.CANCELLED:
        raise InputError(
            f'The run "{name}" was cancelled. To take it up again, run or submit its run file.'
        )
    return run
