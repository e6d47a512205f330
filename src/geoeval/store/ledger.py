"""Bulk writes: opening tickets, and closing them with their results."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from operator import attrgetter
from typing import Any

import msgspec
from sqlalchemy import Connection, Update, bindparam, case, delete, func, insert, select, update

from geoeval.models.jobs import Attempt, Outcome, Ticket, TicketResult
from geoeval.models.outcomes import Status
from geoeval.store.counters import Counts
from geoeval.store.dialects import among, chunks, insert_rows
from geoeval.store.outcomes import statuses
from geoeval.store.schema import attempts, held_results, lanes, losses, outcomes, tickets

_TICKET = [name for name in Ticket.__struct_fields__ if name in tickets.c and name != "cell"]
_ATTEMPT = [name for name in Attempt.__struct_fields__ if name in attempts.c]
_ENCODED = ("status", "scores", "rejections", "borrowed", "marking")
_OUTCOME = [
    name for name in Outcome.__struct_fields__ if name in outcomes.c and name not in _ENCODED
]
_ticket_values, _attempt_values, _outcome_values = (
    attrgetter(*names) for names in (_TICKET, _ATTEMPT, _OUTCOME)
)
_ATTEMPT_COLUMNS = ("ticket_id", "number", "run_id", "job_id", *_ATTEMPT)
_OUTCOME_COLUMNS = (
    *("run_id", "job_id", "model", "cell", "repeat", "call_key"),
    *_ENCODED,
    *_OUTCOME,
)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def reserve(connection: Connection, issued: Sequence[Ticket]) -> None:
    rows = [(ticket.lane, _json(ticket.cell), *_ticket_values(ticket)) for ticket in issued]
    insert_rows(connection, tickets, ("model", "cell", *_TICKET), rows)


def open_by_lane(connection: Connection) -> dict[tuple[int, str], tuple[int, float]]:
    """The number of open tickets, and what they have reserved."""
    lane = tickets.c["run_id", "model"]
    sums = func.count().label("open"), func.sum(tickets.c.reserved_usd).label("usd")
    rows = connection.execute(select(*lane, *sums).group_by(*lane))
    return {(row.run_id, row.model): (row.open, row.usd) for row in rows}


def reservations(connection: Connection) -> list[Ticket]:
    """Every open ticket whose result is still to come."""
    query = select(tickets.c.model.label("lane"), *tickets.c["cell", *_TICKET])
    query = query.where(tickets.c.id.not_in(select(held_results.c.ticket_id)))
    return [
        Ticket(**{**row, "cell": tuple(msgspec.json.decode(row["cell"]))})
        for row in connection.execute(query).mappings()
    ]


def distinct(results: Sequence[TicketResult]) -> list[TicketResult]:
    """One for each ticket. A worker that gets a job twice hands it back once with no call."""
    found: dict[str, TicketResult] = {}
    for result in results:
        known = found.setdefault(result.ticket.id, result)
        if not (known.attempts or known.outcome or known.news):
            found[result.ticket.id] = result
    return list(found.values())


def record(connection: Connection, results: Sequence[TicketResult]) -> None:
    """Store results and settle their reservations. A result that comes twice counts once.

    A job keeps its first outcome, except that an answer replaces a failure.
    """
    by_lane: dict[tuple[int, str], list[TicketResult]] = defaultdict(list)
    for result in distinct(results):
        by_lane[result.ticket.run_id, result.ticket.lane].append(result)
    for (run_id, lane), group in by_lane.items():
        for chunk in chunks(group):
            _LaneEntry(connection, run_id, lane).write(chunk)


@cache
def _lane_update(totals: frozenset[str]) -> Update:
    """Building it takes longer than running it."""
    known, peak = lanes.c.peak_call_usd, bindparam("peak", type_=lanes.c.peak_call_usd.type)
    return (
        update(lanes)
        .where(lanes.c.run_id == bindparam("run"), lanes.c.model == bindparam("lane"))
        .values({name: lanes.c[name] + bindparam(f"more_{name}") for name in totals})
        .values(peak_call_usd=case((known < peak, peak), else_=known))
    )


class _LaneEntry:
    """One lane's rows and the changes to its totals, gathered to be written in bulk."""

    def __init__(self, connection: Connection, run_id: int, lane: str) -> None:
        self.connection = connection
        self.run_id = run_id
        self.lane = lane
        self.changes: dict[str, float] = defaultdict(int)
        self.peak_usd = 0.0
        self.counts = Counts()
        self.attempts: list[tuple[Any, ...]] = []
        self.outcomes: dict[str, tuple[Any, ...]] = {}

    def write(self, results: Sequence[TicketResult]) -> None:
        news = self._close_tickets(results)
        ended = statuses(self.connection, self.run_id, [r.ticket.job_id for r in news if r.outcome])
        for result in news:
            if result.lost:
                self._add_loss(result.ticket)
            self._add_attempts(result)
            if result.outcome:
                self._add_outcome(result.ticket, result.outcome, ended)
        insert_rows(self.connection, attempts, _ATTEMPT_COLUMNS, self.attempts)
        insert_rows(self.connection, outcomes, _OUTCOME_COLUMNS, list(self.outcomes.values()))
        self.counts.write(self.connection, self.run_id, self.lane)
        values = {f"more_{name}": change for name, change in self.changes.items()}
        self.connection.execute(
            _lane_update(frozenset(self.changes)),
            {"run": self.run_id, "lane": self.lane, "peak": self.peak_usd, **values},
        )

    def _close_tickets(self, results: Sequence[TicketResult]) -> list[TicketResult]:
        """The results that tell something new."""
        unique = {result.ticket.id: result for result in results}
        ours = among(self.connection, tickets.c.id, unique)
        # Any result can be treated as late. Only for a loss does it matter whether it really is.
        late = set(unique)
        if any(result.lost for result in results):
            late -= set(self.connection.scalars(select(tickets.c.id).where(ours)))
        if self.connection.execute(delete(tickets).where(ours)).rowcount == len(unique):
            return list(unique.values())
        # A frozen worker woke, or a result came again. What was only feared is now known.
        stale = {ticket for ticket in late if unique[ticket].lost}
        feared = among(self.connection, losses.c.ticket_id, late - stale)
        for amount in self.connection.scalars(select(losses.c.possibly_spent_usd).where(feared)):
            self.changes["possibly_spent_usd"] -= amount
        self.connection.execute(delete(losses).where(feared))
        stored = select(attempts.c.ticket_id).where(
            among(self.connection, attempts.c.ticket_id, late)
        )
        stale.update(self.connection.scalars(stored))
        return [result for ticket, result in unique.items() if ticket not in stale]

    def _add_loss(self, ticket: Ticket) -> None:
        self.changes["possibly_spent_usd"] += ticket.reserved_usd
        self.connection.execute(
            insert(losses),
            {
                "ticket_id": ticket.id,
                "run_id": self.run_id,
                "job_id": ticket.job_id,
                "possibly_spent_usd": ticket.reserved_usd,
            },
        )

    def _add_attempts(self, result: TicketResult) -> None:
        ticket, changes = result.ticket, self.changes
        for number, attempt in enumerate(result.attempts):
            self.attempts.append(
                (ticket.id, number, self.run_id, ticket.job_id, *_attempt_values(attempt))
            )
            self.counts.add_attempt(attempt)
            changes["calls"] += 1
            changes["billed_calls"] += attempt.billed
            changes["input_tokens"] += attempt.input_tokens or 0
            changes["output_tokens"] += attempt.output_tokens or 0
            changes["cost_usd"] += attempt.cost_usd or 0
            changes["possibly_spent_usd"] += attempt.possibly_spent_usd
            self.peak_usd = max(self.peak_usd, attempt.cost_usd or 0)

    def _add_outcome(self, ticket: Ticket, outcome: Outcome, ended: dict[str, str]) -> None:
        earlier = ended.get(ticket.job_id)
        if earlier is not None:
            if earlier != Status.FAILED or outcome.status is Status.FAILED:
                return
            self.changes[Status.FAILED.value] -= 1
            self.connection.execute(
                delete(outcomes).where(
                    outcomes.c.run_id == self.run_id, outcomes.c.job_id == ticket.job_id
                )
            )
        ended[ticket.job_id] = status = outcome.status.value
        self.changes[status] += 1
        self.changes["reused"] += outcome.reused
        self.counts.add_outcome()
        self.counts.add_verdict(outcome)
        self.outcomes[ticket.job_id] = (
            *(self.run_id, ticket.job_id, self.lane),
            *(_json(ticket.cell), ticket.repeat, ticket.call_key),
            *(status, _json(outcome.scores), _json(outcome.rejections)),
            _json(outcome.borrowed) if outcome.borrowed else None,
            outcome.marking and outcome.marking.value,
            *_outcome_values(outcome),
        )
