"""The feeder: keeps every live run supplied, and sends lost jobs again."""

import itertools
import logging
import secrets
from collections.abc import Sequence

import msgspec
from msgspec import Struct

from geoeval.broker.coordinator_client import CoordinatorClient, Fleet
from geoeval.broker.protocol import LEASE_S
from geoeval.models.jobs import Outcome, Ticket, TicketResult
from geoeval.models.outcomes import Status
from geoeval.models.runs import Run, State
from geoeval.producer.backlog import CRASHES_TO_GIVE_UP
from geoeval.producer.lane_feed import LaneFeed, Turn
from geoeval.producer.run_feed import RunFeed, RunStanding
from geoeval.replay.unfinished import Recorder
from geoeval.store import expiry, ledger, runs
from geoeval.store.lease import Lease

log = logging.getLogger(__name__)

_RECALL_EVERY_S = 0.25
_EXPIRE_EVERY_S = 600
_CRASHED = Outcome(
    status=Status.FAILED, error=f"Its worker died during the call, {CRASHES_TO_GIVE_UP} times."
)


class _OpenTicket(Struct, kw_only=True):
    ticket: Ticket
    sent_at: float
    generation: int | None
    """None if an earlier feeder issued it."""


class Feeder:
    """Needs the database's lease. It is rebuilt from SQL, so after an error make another."""

    def __init__(self, broker: CoordinatorClient, lease: Lease) -> None:
        self._broker = broker
        self._lease = lease
        self._clock = lease.database.clock
        self._recorder = Recorder()
        self._feeds: dict[int, RunFeed] = {}
        self._recalled_at = 0.0
        self._expired_at = 0.0
        # Ids that rise keep SQL's indexes cheap. The random part is for clocks that are set back.
        prefix = f"{int(self._clock.time()):x}{secrets.token_hex(4)}"
        self._ticket_ids = (f"{prefix}{number:08x}" for number in itertools.count())
        with lease.database.read() as connection:
            self._out = {
                ticket.id: _OpenTicket(ticket=ticket, sent_at=0, generation=None)
                for ticket in ledger.reservations(connection)
            }

    @property
    def open_tickets(self) -> int:
        return len(self._out)

    def settle(self, results: Sequence[TicketResult], entries: Sequence[str] = ()) -> None:
        """Store results, which came in these entries of the stream, and close their tickets.

        Redis forgets them only after the commit. After a crash in between they are read again, and
        the ledger knows them.
        """
        with self._lease.write() as connection:
            self._recorder.record(connection, results)
        self._broker.acknowledge([result.ticket.id for result in results], entries)
        for result in results:
            if self._out.pop(result.ticket.id, None) and (lane := self._lane(result.ticket)):
                del lane.open[result.ticket.job_id]
                lane.backlog.settle(result)

    def feed(self) -> bool:
        """Take one turn. Returns whether another could get further without waiting for workers."""
        self.recall()
        self._expire()
        fleet = self._broker.roll_call()
        with self._lease.database.read() as connection:
            turn = Turn(
                connection=connection,
                now=self._clock.time(),
                epoch=fleet.epoch,
                new_ticket_id=self._ticket_ids.__next__,
            )
            live = runs.live_runs(connection, turn.now)
            if len({run.id for run in live} | {o.ticket.run_id for o in self._out.values()}) > 1:
                turn.open_calls = {out.ticket.call_key for out in self._out.values()}
            self._feeds = {run.id: self._feeds[run.id] for run in live if self._is_fed(run)}
            standings = [(run, self._feed_run(turn, run, fleet)) for run in live]
        news = [(run, standing) for run, standing in standings if _is_news(run, standing)]
        tickets = [job.ticket for message in turn.messages for job in message.jobs]
        if tickets or turn.reused or news:
            # The reservation is on disk before any worker hears of the job.
            with self._lease.write() as connection:
                if tickets:
                    ledger.reserve(connection, tickets)
                self._recorder.record(connection, turn.reused)
                for run, standing in [] if turn.reused else news:
                    runs.conclude(connection, run, standing.state, standing.reason, standing.paused)
                    _log(run, standing)
        now = self._clock.monotonic()
        for ticket in tickets:
            generation = self._feeds[ticket.run_id].generation
            self._out[ticket.id] = _OpenTicket(ticket=ticket, sent_at=now, generation=generation)
        for message in turn.messages:
            self._broker.send(message)
        return bool(turn.reused) or turn.scanning

    def _expire(self) -> None:
        now = self._clock.time()
        if now - self._expired_at < _EXPIRE_EVERY_S:
            return
        self._expired_at = now
        with self._lease.database.read() as connection:
            if not expiry.any_expired(connection, now):
                return
        with self._lease.write() as connection:
            expiry.forget_expired(connection, now)

    def _is_fed(self, run: Run) -> bool:
        return run.id in self._feeds and self._feeds[run.id].generation == run.generation

    def _feed_run(self, turn: Turn, run: Run, fleet: Fleet) -> RunStanding:
        if run.id not in self._feeds:
            try:
                feed = self._feeds[run.id] = RunFeed(turn.connection, self._broker.database, run)
            except (msgspec.ValidationError, KeyError) as error:
                # It must not take the aggregator, and with it every other run, down.
                reason = f"The aggregator cannot read it ({error}). Upgrade its geoeval."
                return RunStanding(
                    state=State.STOPPED, reason=reason, paused=dict.fromkeys(run.lanes)
                )
            for out in self._out.values():
                if out.ticket.run_id == run.id:
                    feed.lanes[out.ticket.lane].open[out.ticket.job_id] = out.ticket
        return self._feeds[run.id].feed(turn, run, fleet)

    def _lane(self, ticket: Ticket) -> LaneFeed | None:
        feed = self._feeds.get(ticket.run_id)
        return feed.lanes[ticket.lane] if feed else None

    def recall(self, *, keep_all: bool = False) -> None:
        """The one recovery mechanism: take back the tickets that no live worker will close.

        Tickets of a run that was paused or changed are taken back too, unless a call is in flight,
        or `keep_all` is set.
        """
        now = self._clock.monotonic()
        if not self._out or now - self._recalled_at < _RECALL_EVERY_S:
            return
        self._recalled_at = now
        entries = []
        for out in self._out.values():
            feed = self._feeds.get(out.ticket.run_id)
            unwanted = not keep_all and (feed is None or feed.generation != out.generation)
            if unwanted or now - out.sent_at > 1:
                entries.append((out.ticket, now - out.sent_at > LEASE_S, unwanted))
        returned, lost = self._broker.recall(entries) if entries else ([], [])
        results = [TicketResult(ticket=self._out[ticket].ticket) for ticket in returned]
        results += [self._loss(self._out[ticket].ticket) for ticket in lost]
        if not results:
            return
        if lost:
            log.warning(
                "%d jobs were lost, and count as possibly paid for.",
                len(lost),
                extra={
                    "action": "jobs_lost",
                    "job_ids": [self._out[t].ticket.job_id for t in lost[:20]],
                },
            )
        self.settle(results)

    def _loss(self, ticket: Ticket) -> TicketResult:
        lane = self._lane(ticket)
        given_up = lane is not None and lane.backlog.is_last_crash(ticket.job_id)
        return TicketResult(ticket=ticket, lost=True, outcome=_CRASHED if given_up else None)


def _is_news(run: Run, standing: RunStanding) -> bool:
    paused = {name: totals.paused_reason for name, totals in run.lanes.items()}
    return (run.state, run.reason, paused) != (standing.state, standing.reason, standing.paused)


def _log(run: Run, standing: RunStanding) -> None:
    context = {"action": "run_state", "run": run.name}
    for lane, reason in standing.paused.items():
        if reason and reason != run.lanes[lane].paused_reason:
            log.warning("Run %s: %s is paused. %s", run.name, lane, reason, extra=context)
    if standing.state not in (run.state, State.BLOCKED):
        log.info("Run %s is %s. %s", run.name, standing.state, standing.reason or "", extra=context)
