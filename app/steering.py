"""The commands that change a stored run. They need SQL alone: the feeder acts on them."""

from sqlalchemy import Connection

from geoeval.loading import Loaded
from geoeval.models.errors import InputError
from geoeval.models.runs import Run, State
from geoeval.producer.grid import job_counts
from geoeval.producer.resuming import conflicts
from geoeval.store import runs


def save(connection: Connection, loaded: Loaded) -> Run:
    """Store a new run, or bring a stored one up to date with its file."""
    snapshot = loaded.snapshot
    stored = runs.find(connection, snapshot.name)
    if stored and _has_begun(connection, stored):
        changes = conflicts(snapshot, runs.snapshot(connection, stored.id))
        if changes:
            more = [f"and {len(changes) - 10} more"] if len(changes) > 10 else []
            listed = "".join(f"  - {change}\n" for change in changes[:10] + more)
            raise InputError(
                f'{loaded.source.path} cannot continue the stored run "{snapshot.name}":\n{listed}'
                "Undo the change, or give the run a new name. A new run reuses the stored "
                "answers to all calls that are the same."
            )
    elif stored:
        runs.clear(connection, stored.id)
    runs.save(connection, snapshot, job_counts(snapshot, loaded.study))
    return runs.get(connection, snapshot.name)


def _has_begun(connection: Connection, run: Run) -> bool:
    """A run that never got an answer, as with a misspelt model, can be mended in any way."""
    paid = any(lane.billed_calls or lane.possibly_spent_usd for lane in run.lanes.values())
    answered = any(lane.reused for lane in run.lanes.values())
    return paid or answered or runs.open_tickets(connection, run.id) > 0


def halt(connection: Connection, name: str, state: State) -> Run:
    """Pause or cancel. Calls in flight end and are stored, and the other jobs stay pending."""
    run = runs.get(connection, name)
    if run.pending and run.state is not State.CANCELLED:
        runs.command(connection, run.id, state, f"A user {state} it.")
    return runs.get(connection, name)


def resumable(connection: Connection, name: str) -> Run:
    run = runs.get(connection, name)
    if run.state is State.CANCELLED:
        raise InputError(
            f'The run "{name}" was cancelled. To take it up again, run or submit its run file.'
        )
    return run
