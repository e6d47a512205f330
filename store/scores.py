"""Writing new verdicts on stored answers."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import msgspec
from sqlalchemy import Connection, bindparam, update

from geoeval.models.outcomes import Result, Verdict, job_id
from geoeval.store.schema import lanes, outcomes


def replace(connection: Connection, run_id: int, changes: Sequence[tuple[Result, Verdict]]) -> None:
    """Give each result its new status and scores, and keep its lane's totals true."""
    if not changes:
        return
    rows = [
        {
            "job": job_id(result.model, result.cell, result.repeat),
            "status": verdict.status.value,
            "scores": msgspec.json.encode(verdict.scores).decode(),
        }
        for result, verdict in changes
    ]
    ours = update(outcomes).where(outcomes.c.run_id == run_id)
    connection.execute(ours.where(outcomes.c.job_id == bindparam("job")), rows)
    moves: dict[str, Counter[str]] = defaultdict(Counter)
    for result, verdict in changes:
        moves[result.model][result.status.value] -= 1
        moves[result.model][verdict.status.value] += 1
    for model, counts in moves.items():
        lane = update(lanes).where(lanes.c.run_id == run_id, lanes.c.model == model)
        connection.execute(lane.values({name: lanes.c[name] + n for name, n in counts.items()}))
