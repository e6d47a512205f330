"""The aggregator process: it stores what comes in and feeds the runs, under one lease."""

import contextlib
import gc
import logging
import signal
import time

from geoeval.aggregator.collector import collect
from geoeval.broker.coordinator_client import CoordinatorClient
from geoeval.models.errors import BrokerUnavailableError, ServiceError, StoreUnavailableError
from geoeval.models.jobs import TicketResult
from geoeval.monitoring.loop_health import LoopHealth
from geoeval.producer.feeder import Feeder
from geoeval.replay.unfinished import Recorder
from geoeval.store.database import Database
from geoeval.store.lease import Lease

log = logging.getLogger(__name__)

_TURN_S = 0.025
"""The shortest turn. Each costs two commits, so short ones only burn time."""
_IDLE_S = 0.1
_RETRY_S = 0.25
_LINGER_S = 10


class Aggregator:
    """Several may run for one database. One works, and the others stand by."""

    def __init__(self, database: Database, broker: CoordinatorClient, broker_name: str) -> None:
        self.health = LoopHealth()
        self._broker = broker
        self._lease = Lease(database, broker_name)
        self._recorder = Recorder()
        self._feeder: Feeder | None = None
        self._stop_at: float | None = None
        self._last_said: str | None = None
        self._hurry = False

    def run(self) -> None:
        """Work until SIGINT or SIGTERM."""
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: self.stop())
        gc.freeze()
        last = False
        while not last:
            last = self._stop_at is not None and time.monotonic() >= self._stop_at
            try:
                self._turn()
            except ServiceError as error:
                # With no feeder nothing is reserved, so nothing more is spent.
                self._feeder = None
                self.health.note_turn("waiting", problem=str(error))
                self._complain(error)
                if not last:
                    time.sleep(_RETRY_S)
        with contextlib.suppress(ServiceError):
            self._lease.release()

    def stop(self) -> None:
        """Store what has come, and end. Later results wait in Redis for the next aggregator."""
        self._stop_at = 0

    def linger(self) -> None:
        """Send no more jobs, but stay for the last results of workers that are stopping too."""
        if self._stop_at is None:
            self._stop_at = time.monotonic() + _LINGER_S

    def _turn(self) -> None:
        started = time.monotonic()
        stopping = self._stop_at is not None
        if self._feeder is None:
            if not self._lease.acquire():
                self._recovered("Another aggregator is working. Standing by.")
                self.health.note_turn("standby")
                if stopping:
                    self.stop()
                else:
                    time.sleep(_RETRY_S)
                return
            self._feeder = Feeder(self._broker, self._lease)
        self._lease.keep()
        feeder = self._feeder
        results, idle_s = self._collect(0 if self._hurry or stopping else _IDLE_S)
        feeder.settle(results)
        if stopping:
            while results := self._collect(0)[0]:
                feeder.settle(results)
            feeder.wind_down()
            if not feeder.open_tickets:
                self.stop()
        else:
            self._hurry = feeder.feed()
        self._recovered("The aggregator is working.")
        self.health.note_turn("working", time.monotonic() - started - idle_s)
        if not self._hurry:
            time.sleep(max(0, started + _TURN_S - time.monotonic()))

    def _collect(self, wait_s: float) -> tuple[list[TicketResult], float]:
        return collect(self._broker, self._lease, self._recorder.record, wait_s)

    def _complain(self, error: ServiceError) -> None:
        if str(error) != self._last_said:
            log.warning(
                "%s No more jobs are sent until that is over.",
                error,
                extra={"action": "service_lost"},
            )
            self._last_said = str(error)
        if isinstance(error, StoreUnavailableError):
            with contextlib.suppress(BrokerUnavailableError):
                self._broker.set_trouble(str(error))

    def _recovered(self, news: str) -> None:
        if news != self._last_said:
            log.info(news, extra={"action": "aggregator_state"})
            self._last_said = news
