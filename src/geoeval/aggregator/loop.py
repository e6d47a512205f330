"""The aggregator process: it stores what comes in and feeds the runs, under one lease."""

import contextlib
import gc
import logging
import signal

from geoeval.broker.coordinator_client import CoordinatorClient
from geoeval.models.errors import BrokerUnavailableError, ServiceError, StoreUnavailableError
from geoeval.monitoring.loop_health import LoopHealth
from geoeval.producer.feeder import Feeder
from geoeval.store.database import Database
from geoeval.store.lease import Lease

log = logging.getLogger(__name__)

_SHORTEST_TURN_S, _LONGEST_TURN_S = 0.025, 0.15
_SHARE_PER_TURN = 0.33
"""A turn costs as much as a hundred results do, so it lasts until this share of the open tickets
should have ended. About half of them wait at the workers, which so do not run dry meanwhile."""
_IDLE_S = 0.1
_RETRY_S = 0.25
_LINGER_S = 10


def _turn_s(open_tickets: int, results: int, since_s: float) -> float:
    """How long a turn should last, if the last `since_s` brought so many results."""
    wanted_s = _SHARE_PER_TURN * open_tickets * since_s / results if results else 0
    return min(max(wanted_s, _SHORTEST_TURN_S), _LONGEST_TURN_S)


class Aggregator:
    """Several may run for one database. One works, and the others stand by."""

    def __init__(self, database: Database, broker: CoordinatorClient, broker_name: str) -> None:
        self.health = LoopHealth(database.clock)
        self._clock = database.clock
        self._broker = broker
        self._lease = Lease(database, broker_name)
        self._feeder: Feeder | None = None
        self._stop_at: float | None = None
        self._last_said: str | None = None
        self._hurry = False
        self._read_at = self._clock.monotonic()

    def run(self) -> None:
        """Work until SIGINT or SIGTERM."""
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: self.stop())
        gc.freeze()
        while (rest_s := self.turn()) is not None:
            self._clock.sleep(rest_s)

    def stop(self) -> None:
        """Store what has come, and end. Later results wait in Redis for the next aggregator."""
        self._stop_at = 0

    def linger(self) -> None:
        """Send no more jobs, but stay for the last results of workers that are stopping too."""
        if self._stop_at is None:
            self._stop_at = self._clock.monotonic() + _LINGER_S

    def turn(self) -> float | None:
        """Returns how long to rest before the next turn, or None after the last."""
        last = self._stop_at is not None and self._clock.monotonic() >= self._stop_at
        try:
            if self._feeder is None and self._lease.acquire():
                self._feeder = Feeder(self._broker, self._lease)
            rest_s = self._work(self._feeder) if self._feeder else self._stand_by()
        except ServiceError as error:
            # With no feeder nothing is reserved, so nothing more is spent.
            self._feeder, rest_s = None, _RETRY_S
            self._complain(error)
        if not last:
            return rest_s
        with contextlib.suppress(ServiceError):
            self._lease.release()
        return None

    def _stand_by(self) -> float:
        self._note("standby", "Another aggregator is working. Standing by.")
        if self._stop_at is None:
            return _RETRY_S
        self.stop()
        return 0

    def _work(self, feeder: Feeder) -> float:
        started, stopping = self._clock.monotonic(), self._stop_at is not None
        self._lease.keep()
        entries, results = self._broker.read(0 if self._hurry or stopping else _IDLE_S)
        busy_from = self._clock.monotonic()
        turn_s = _turn_s(feeder.open_tickets, len(results), busy_from - self._read_at)
        self._read_at = busy_from
        while entries:
            feeder.settle(results, entries)
            entries, results = self._broker.read(0) if stopping else ([], [])
        if stopping:
            feeder.recall(keep_all=True)
            if not feeder.open_tickets:
                self.stop()
        else:
            self._hurry = feeder.feed()
        now = self._clock.monotonic()
        self._note("working", "The aggregator is working.", now - busy_from)
        return 0 if self._hurry else max(0, started + turn_s - now)

    def _note(self, state: str, news: str, busy_s: float = 0) -> None:
        self.health.note_turn(state, busy_s)
        if news != self._last_said:
            log.info(news, extra={"action": "aggregator_state"})
            self._last_said = news

    def _complain(self, error: ServiceError) -> None:
        self.health.note_turn("waiting", problem=str(error))
        if str(error) != self._last_said:
            context = {"action": "service_lost"}
            log.warning("%s No more jobs are sent until that is over.", error, extra=context)
            self._last_said = str(error)
        if isinstance(error, StoreUnavailableError):
            with contextlib.suppress(BrokerUnavailableError):
                self._broker.set_trouble(str(error))
