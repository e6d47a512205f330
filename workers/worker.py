"""A worker's state, and the loop that keeps Redis in step with it."""

import asyncio
import contextlib
import logging
import time
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec.structs import replace

from geoeval.broker.protocol import LEASE_S, PROTOCOL, Exchange, LimitRequest
from geoeval.broker.worker_client import WorkerClient
from geoeval.models.errors import BrokerUnavailableError, InputError
from geoeval.models.jobs import Cause, Heartbeat, JobMessage, Load, TicketResult
from geoeval.models.runs import Source
from geoeval.services.keys import KeyPolicy, KeyUnavailableError
from geoeval.workers.callers import Caller, OfflineCaller, web_caller
from geoeval.workers.cpu_pressure import CpuPressure
from geoeval.workers.lane_runner import REFUSED_FOR_S, LaneRunner
from geoeval.workers.limiter_client import LimiterClient

log = logging.getLogger(__name__)

_HEARTBEAT_S = 0.5
_GATHER_S = 0.004
"""The least time between two exchanges, so that a busy worker sends few and full ones."""
_RECONNECT_S = 0.2
_KEEP_IDLE_RUNNER_S = 60


class Worker:
    """Everything here runs on the process's one event loop.

    While Redis is out of reach no call starts, and the results of those in flight wait here.
    """

    def __init__(
        self,
        name: str,
        broker: WorkerClient,
        keys: KeyPolicy,
        *,
        only_run: str | None,
        local_servers: Mapping[str, str],
        capacity: int | None,
        health_file: Path | None,
    ) -> None:
        self.name = name
        self._broker = broker
        self._keys = keys
        self._only_run = only_run
        self._local_servers = local_servers
        self._capacity = capacity
        self._health_file = health_file
        self._cpu_pressure = CpuPressure()
        self._runners: dict[str, LaneRunner] = {}
        self._limiters: dict[str, LimiterClient] = {}
        self._withdrawn: dict[str, tuple[str, float]] = {}
        self._accepting = False
        self._rate_limited = 0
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
        if self._accepting and message.lane_key not in self._withdrawn:
            runner = self._runners.get(message.lane_key) or self._new_runner(message)
            if runner:
                runner.accept(message)
                return
        for job in message.jobs:
            self.publish(message.database, TicketResult(ticket=job.ticket))

    def hold(self, ticket: str) -> None:
        self._held.append(ticket)
        self._news.set()

    def publish(self, database: str, result: TicketResult) -> None:
        self._results[database].append(result)
        self._news.set()

    def withdraw(self, lane_key: str, reason: str, for_s: float) -> None:
        if lane_key not in self._withdrawn:
            context = {"action": "withdraw", "lane": lane_key}
            log.warning("Withdrawing from %s: %s", lane_key, reason, extra=context)
            self._withdrawn[lane_key] = (reason, time.monotonic() + for_s)
            self._heartbeat_at = 0
            if lane_key in self._runners:
                # Later, so that the job which found the fault ends as it would have.
                asyncio.get_running_loop().call_soon(self._runners[lane_key].release)

    def count_rate_limit(self) -> None:
        self._rate_limited += 1

    def drain(self, *, at_once: bool = False) -> None:
        """Take no more jobs and hand back the waiting ones. `at_once` drops calls in flight too."""
        self._set_accepting(False)
        for runner in self._runners.values():
            runner.release(in_flight_too=at_once)
        self._leaving = True

    async def run(self) -> None:
        """Exchange with Redis until the worker has been drained and all is published."""
        cut_off = False
        try:
            while True:
                self._news.clear()
                leaving = self._leaving and not any(r.work for r in self._runners.values())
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
        if time.monotonic() >= self._heartbeat_at:
            await self._tidy()
            heartbeat = self._heartbeat()
        limiters, asks = self._asks()
        request = Exchange(
            worker=self.name,
            lease_s=LEASE_S,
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
        for runner in self._runners.values():
            runner.release()
        self._heartbeat_at = 0

    async def _rest(self) -> None:
        await self._cpu_pressure.sleep(_GATHER_S)
        full = self._room() == 0
        waits = [
            w for limiter in self._limiters.values() if (w := limiter.due_in(full=full)) is not None
        ]
        wait_s = min([self._heartbeat_at - time.monotonic(), *waits])
        if wait_s > 0 and not self._news.is_set():
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(wait_s):
                    await self._news.wait()

    def _heartbeat(self) -> str:
        self._heartbeat_at = time.monotonic() + _HEARTBEAT_S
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
            rate_limited=self._rate_limited,
            limiter_wait_s=sum(limiter.waited_s for limiter in self._limiters.values()),
            calls=sum(limiter.calls for limiter in self._limiters.values()),
            cpu_s=time.process_time(),
            capacity=self._capacity,
            loads={
                key: Load(in_flight=runner.in_flight, held_by=causes[runner.limiter])
                for key, runner in self._runners.items()
                if runner.work
            },
        )
        return msgspec.json.encode(beat).decode()

    async def _tidy(self) -> None:
        now = time.monotonic()
        for key, runner in list(self._runners.items()):
            over = key in self._withdrawn or now - runner.idle_since > _KEEP_IDLE_RUNNER_S
            if over and not runner.work:
                await self._runners.pop(key).close()
        self._withdrawn = {name: why for name, why in self._withdrawn.items() if why[1] > now}

    def _set_accepting(self, accepting: bool) -> None:
        self._accepting = accepting and not self._leaving
        self._heartbeat_at = 0
        self._news.set()

    def _new_runner(self, message: JobMessage) -> LaneRunner | None:
        group = message.lane.limits.group
        if group not in self._limiters:
            self._limiters[group] = LimiterClient(group, self._news.set)
        try:
            caller = self._caller(message)
            runner = self._runners[message.lane_key] = LaneRunner(
                message, caller, self._limiters[group], self
            )
        except InputError as error:
            self.withdraw(message.lane_key, str(error), REFUSED_FOR_S)
        except Exception as error:
            log.exception("Cannot serve %s", message.lane_key)
            reason = f"The worker cannot serve it ({type(error).__name__}). See the worker's log."
            self.withdraw(message.lane_key, reason, REFUSED_FOR_S)
        else:
            return runner
        return None

    def _caller(self, message: JobMessage) -> Caller:
        lane = message.lane
        if lane.source is Source.OFFLINE:
            return OfflineCaller(message.study, lane.endpoint.model)
        if lane.is_local:
            url = self._local_server(lane.endpoint.weights)
            lane = replace(lane, endpoint=replace(lane.endpoint, base_url=url))
        return web_caller(lane, self._keys.key_for(lane.endpoint))

    def _local_server(self, model: str) -> str:
        if model not in self._local_servers:
            raise KeyUnavailableError("Only the workers of `geoeval run` can reach a local model.")
        return self._local_servers[model]
