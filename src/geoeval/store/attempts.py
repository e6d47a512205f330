"""The attempts that gave their job no answer, and setting attempts aside."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, exists, select, text, update

from geoeval.models.calls import Usage
from geoeval.models.outcomes import Status
from geoeval.models.runs import Lane
from geoeval.models.tables import UNUSED_ATTEMPTS, SetAside
from geoeval.store.schema import attempts, lanes, outcomes

STILL_VALID = attempts.c.set_aside.is_distinct_from(SetAside.SETTINGS)
"""The attempts that were made with their lane's present settings."""
_UNUSED = text(f"({UNUSED_ATTEMPTS})")
_ITS_OUTCOME = outcomes.c.run_id == attempts.c.run_id, outcomes.c.job_id == attempts.c.job_id
IS_PENDING = ~exists().where(*_ITS_OUTCOME)
"""The attempt's job has no outcome."""


def paid_failures(connection: Connection, run_id: int) -> tuple[Counter[str], set[str]]:
    """Of the pending jobs, how many paid calls of each have failed, and which were retried."""
    query = select(attempts.c.job_id, attempts.c.set_aside).where(
        attempts.c.run_id == run_id, _UNUSED, STILL_VALID, IS_PENDING
    )
    rows = connection.execute(query).all()
    counts = Counter(job for job, aside in rows if aside is None)
    return counts, {job for job, aside in rows if aside == SetAside.RETRY}


def unused_replies(connection: Connection, run_id: int) -> Sequence[Row[Any]]:
    """The replies that could not be read or scored, of jobs that have no answer. Oldest first."""
    answered = exists().where(*_ITS_OUTCOME, outcomes.c.status != Status.FAILED)
    query = select(attempts).where(
        attempts.c.run_id == run_id,
        _UNUSED,
        STILL_VALID,
        attempts.c.error.is_not(None),
        attempts.c.http_status == 200,
        attempts.c.raw_reply.is_not(None),
        ~answered,
    )
    return connection.execute(query.order_by(attempts.c.ticket_id)).all()


def mark_read(connection: Connection, attempt: Row[Any], rejected_by: str | None) -> None:
    """An unused reply has been read and judged after all."""
    _set(connection, attempt, error=None, rejected_by=rejected_by)


def set_usage(connection: Connection, lane: Lane, attempt: Row[Any], usage: Usage) -> None:
    """Turn what an unread reply possibly cost into what it did."""
    cost_usd = lane.cost_usd(usage)
    tokens = {"input_tokens": usage.input_tokens, "output_tokens": usage.output_tokens}
    known = {"cost_usd": cost_usd, "reasoning_tokens": usage.reasoning_tokens, **tokens}
    _set(connection, attempt, possibly_spent_usd=0, **known)
    changes = {"cost_usd": cost_usd or 0, "possibly_spent_usd": -attempt.possibly_spent_usd}
    totals = update(lanes).where(lanes.c.run_id == attempt.run_id, lanes.c.model == lane.name)
    connection.execute(totals.values({k: lanes.c[k] + v for k, v in (changes | tokens).items()}))


def set_aside(
    connection: Connection, run_id: int, jobs: ColumnElement[bool], why: SetAside
) -> None:
    """`jobs` is a condition on the attempts."""
    ours = update(attempts).where(attempts.c.run_id == run_id, jobs, STILL_VALID)
    connection.execute(ours.values(set_aside=why))


def _set(connection: Connection, attempt: Row[Any], **values: object) -> None:
    key = attempts.c.ticket_id == attempt.ticket_id, attempts.c.number == attempt.number
    connection.execute(update(attempts).where(*key).values(values))
