"""A worker's state, and the loop that keeps Redis in step with it."""

import asyncio
import contextlib
import logging
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import msgspec

from geoeval.broker.protocol import DRAIN_S, LEASE_S, PROTOCOL, Exchange, LimitRequest
from geoeval.broker.worker_client import WorkerClient
from geoeval.models.clock import Clock
from geoeval.models.errors import BrokerUnavailableError, InputError
from geoeval.models.jobs import Cause, Heartbeat, JobMessage, Load, TicketResult
from geoeval.workers import long_texts
from geoeval.workers.batch_http import BatchCaller
from geoeval.workers.batch_runner import CREATION_LIMITS, BatchRunner
from geoeval.workers.callers import Caller
from geoeval.workers.cpu_pressure import CpuPressure
from geoeval.workers.lane_runner import REFUSED_FOR_S, LaneRunner
from geoeval.workers.limiter_client import LimiterClient

log = logging.getLogger(__name__)

_HEARTBEAT_S = 0.5
_GATHER_S = 0.004
"""The least time between two exchanges, so that a busy worker sends few and full ones."""
_RECONNECT_S = 0.2
_KEEP_IDLE_RUNNER_S = 60

CallerFor = Callable[[JobMessage], Caller | BatchCaller]


class Worker:
    """Everything here runs on the process's one event loop.

    While Redis is out of reach no call starts, and the results of those in flight wait here.
    """

    def __init__(
        self,
        name: str,
        broker: WorkerClient,
        caller_for: CallerFor,
        *,
        only_run: str | None = None,
        capacity: int | None = None,
        health_file: Path | None = None,
        clock: Clock = time,
    ) -> None:
        self.name = name
        self._broker = broker
        self._caller_for = caller_for
        self._only_run = only_run
        self._capacity = capacity
        self._health_file = health_file
        self._clock = clock
        self._cpu_pressure = CpuPressure(clock)
        self._runners: dict[str, LaneRunner] = {}
        self._batch_runners: dict[str, BatchRunner] = {}
        """By ticket."""
        self._limiters: dict[str, LimiterClient] = {}
        self._withdrawn: dict[str, tuple[str, float]] = {}
        self._accepting = False
        self._epoch: str | None = None
        self._held: list[str] = []
        self._adopted: list[str] = []
        self._results: dict[str, list[TicketResult]] = defaultdict(list)
        self._heartbeat_at = 0.0
        self._news = asyncio.Event()
        self._leaving = False

    def open(self) -> None:
        """Celery is consuming, so the feeder may send jobs."""
        self._set_accepting(True)

    def accept(self, message: JobMessage) -> None:
        key = message.lane_key
        if message.task and message.task.ticket.id in self._batch_runners:
            return
        if self._serves(key) and (message.task or key not in self._runners):
            self._add_runner(message)
        if not self._serves(key):
            held = self._runners[key].work if key in self._runners else {}
            for ticket in message.tickets:
                if ticket.id not in held:
                    self.publish(message.database, TicketResult(ticket=ticket))
        elif message.jobs:
            self._runners[key].accept(message)

    def hold(self, ticket: str) -> None:
        self._held.append(ticket)
        self._news.set()

    def publish(self, database: str, result: TicketResult) -> None:
        self._batch_runners.pop(result.ticket.id, None)
        self._results[database].append(result)
        self._news.set()

    def withdraw(self, lane_key: str, reason: str, for_s: float) -> None:
        if lane_key not in self._withdrawn:
            context = {"action": "withdraw", "lane": lane_key}
            log.warning("Withdrawing from %s: %s", lane_key, reason, extra=context)
            self._withdrawn[lane_key] = (reason, self._clock.monotonic() + for_s)
            self._heartbeat_at = 0
            if lane_key in self._runners:
                # Later, so that the job which found the fault ends as it would have.
                asyncio.get_running_loop().call_soon(self._runners[lane_key].release)

    def stop(self) -> float:
        """Take no more jobs, and hand back the waiting ones.

        Returns how long calls in flight have before they are dropped: no time, if asked twice.
        """
        wait_s = 0 if self._leaving else DRAIN_S
        log.info("Stopping: waiting up to %d s for calls in flight.", wait_s)
        self._leaving = True
        self._set_accepting(False)
        self._release()
        asyncio.get_running_loop().call_later(wait_s, lambda: self._release(in_flight_too=True))
        return wait_s

    async def run(self) -> None:
        """Exchange with Redis until the worker has been stopped and all is published."""
        cut_off = False
        try:
            while True:
                self._news.clear()
                leaving = self._leaving and self._is_idle()
                try:
                    await self._exchange(leaving)
                except BrokerUnavailableError as error:
                    if leaving and not self._results:
                        return
                    if not cut_off:
                        log.warning("%s Waiting for it.", error, extra={"action": "redis_lost"})
                    cut_off = True
                    await asyncio.sleep(_RECONNECT_S)
                    continue
                if leaving:
                    return
                if cut_off:
                    log.info("Redis is back.", extra={"action": "redis_back"})
                cut_off = False
                await self._rest()
        finally:
            for runner in self._runners.values():
                await runner.close()
            await self._broker.close()

    async def _exchange(self, leaving: bool) -> None:
        heartbeat = None
        if self._clock.monotonic() >= self._heartbeat_at:
            await self._tidy()
            heartbeat = self._heartbeat()
        limiters, asks = self._asks()
        request = Exchange(
            worker=self.name,
            lease_s=LEASE_S + long_texts.extra_lease_s(),
            leaving=leaving,
            heartbeat=heartbeat,
            held=self._held,
            adopted=self._adopted,
            asks=asks,
        )
        results, self._results = self._results, defaultdict(list)
        self._held, self._adopted = [], []
        try:
            answer = await self._broker.exchange(request, results)
        except BrokerUnavailableError:
            for database, group in results.items():
                self._results[database][:0] = group
            self._held += request.held
            self._adopted += request.adopted
            self._heartbeat_at = 0
            for limiter in self._limiters.values():
                limiter.touch()
            raise
        for limiter, grant in zip(limiters, answer.grants, strict=True):
            limiter.settle(grant, answer.now)
        if self._epoch not in (None, answer.epoch):
            self._rejoin()
        self._epoch = answer.epoch
        if self._room() == 0:
            for limiter in self._limiters.values():
                limiter.note_full()
        if heartbeat and self._accepting and self._health_file:
            with contextlib.suppress(OSError):
                self._health_file.touch()

    def _serves(self, lane_key: str) -> bool:
        return self._accepting and lane_key not in self._withdrawn

    def _is_idle(self) -> bool:
        return not (self._batch_runners or any(runner.work for runner in self._runners.values()))

    def _room(self) -> int | None:
        if self._capacity is None:
            return None
        return max(
            0, self._capacity - sum(len(limiter.in_flight) for limiter in self._limiters.values())
        )

    def _asks(self) -> tuple[list[LimiterClient], list[LimitRequest]]:
        """Under `--concurrency`, the limiter with the fewest calls in flight chooses first."""
        room = self._room()
        limiters = [
            limiter for limiter in self._limiters.values() if limiter.due_in(full=room == 0) == 0
        ]
        limiters.sort(key=lambda limiter: len(limiter.in_flight))
        asks = []
        for limiter in limiters:
            asks.append(limiter.ask(room))
            room = None if room is None else room - len(asks[-1].tickets)
        return limiters, asks

    def _rejoin(self) -> None:
        """Redis lost its data. Speak up for the calls in flight, and hand back the other jobs."""
        log.warning("Redis has restarted or was wiped.", extra={"action": "rejoin"})
        for limiter in self._limiters.values():
            self._adopted += limiter.in_flight
            limiter.touch()
        self._release()
        self._heartbeat_at = 0

    def _release(self, *, in_flight_too: bool = False) -> None:
        for runner in self._runners.values():
            runner.release(in_flight_too=in_flight_too)
        for batch_runner in self._batch_runners.values():
            batch_runner.release(in_flight_too=in_flight_too)

    async def _rest(self) -> None:
        await self._cpu_pressure.sleep(_GATHER_S)
        full = self._room() == 0
        waits = [
            w for limiter in self._limiters.values() if (w := limiter.due_in(full=full)) is not None
        ]
        wait_s = min([self._heartbeat_at - self._clock.monotonic(), *waits])
        if wait_s > 0 and not self._news.is_set():
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(wait_s):
                    await self._news.wait()

    def _heartbeat(self) -> str:
        self._heartbeat_at = self._clock.monotonic() + _HEARTBEAT_S
        for limiter in self._limiters.values():
            if limiter.in_flight:  # Keeps the group's record alive through a long call.
                limiter.touch()
        causes = {limiter: limiter.held_by() for limiter in self._limiters.values()}
        if self._cpu_pressure.is_high():
            causes = {g: c if c is Cause.RATE_LIMIT else Cause.WORKERS for g, c in causes.items()}
        beat = Heartbeat(
            worker=self.name,
            protocol=PROTOCOL,
            accepting=self._accepting,
            only_run=self._only_run,
            withdrawn={lane_key: reason for lane_key, (reason, _) in self._withdrawn.items()},
            in_flight=sum(len(limiter.in_flight) for limiter in self._limiters.values()),
            rate_limited=sum(limiter.rate_limited for limiter in self._limiters.values()),
            limiter_wait_s=sum(limiter.waited_s for limiter in self._limiters.values()),
            calls=sum(limiter.calls for limiter in self._limiters.values()),
            cpu_s=self._clock.process_time(),
            capacity=self._capacity,
            loads={
                key: Load(
                    in_flight=runner.in_flight,
                    held_by=causes[runner.limiter],
                    problem=runner.health.problem,
                )
                for key, runner in self._runners.items()
                if runner.work
            },
        )
        return msgspec.json.encode(beat).decode()

    async def _tidy(self) -> None:
        now = self._clock.monotonic()
        for key, runner in list(self._runners.items()):
            over = key in self._withdrawn or now - runner.idle_since > _KEEP_IDLE_RUNNER_S
            if over and not runner.work:
                await self._runners.pop(key).close()
        self._withdrawn = {name: why for name, why in self._withdrawn.items() if why[1] > now}

    def _set_accepting(self, accepting: bool) -> None:
        self._accepting = accepting and not self._leaving
        self._heartbeat_at = 0
        self._news.set()

    def _add_runner(self, message: JobMessage) -> None:
        """Or withdraw from the lane, if it cannot be served."""
        key, task = message.lane_key, message.task
        group = (CREATION_LIMITS if task else message.lane.limits).group
        if group not in self._limiters:
            self._limiters[group] = LimiterClient(group, self._news.set, self._clock)
        try:
            caller, limiter = self._caller_for(message), self._limiters[group]
            if not isinstance(caller, BatchCaller):
                self._runners[key] = LaneRunner(message, caller, limiter, self, self._clock)
            elif task:
                runner = BatchRunner(message, task, caller, limiter, self)
                self._batch_runners[task.ticket.id] = runner
        except InputError as error:
            self.withdraw(key, str(error), REFUSED_FOR_S)
        except Exception as error:
            log.exception("Cannot serve %s", key)
            reason = f"The worker cannot serve it ({type(error).__name__}). See the worker's log."
            self.withdraw(key, reason, REFUSED_FOR_S)
