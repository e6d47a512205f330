"""Real workers and aggregators as tasks of one event loop, which a test can kill or freeze.

Only the processes, Celery's transport and the sockets to providers are stood in for.
"""

import asyncio
import contextlib
import os
from unittest import mock

import httpx
import msgspec
from redis import RedisError

from geoeval.aggregator.loop import Aggregator
from geoeval.broker.coordinator_client import CoordinatorClient
from geoeval.broker.protocol import queue_key
from geoeval.broker.worker_client import WorkerClient
from geoeval.models.jobs import JobMessage
from geoeval.models.runs import run_key
from geoeval.services.keys import KeyPolicy
from geoeval.workers.callers import caller_for
from geoeval.workers.worker import Worker


class ScriptedTransport(httpx.AsyncBaseTransport):
    def __init__(self, provider, lane):
        self._provider = provider
        self._lane = lane

    async def handle_async_request(self, request):
        if self._provider.unreachable:
            raise httpx.ProxyError("Nothing listens there.")
        url, headers = request.url, {**request.headers, "x-lane": self._lane}
        call = (request.method, url.path, headers, request.content, url.params)
        with self._provider.receive(*call) as response:
            await asyncio.sleep(response.delay_s)
        if response.hang_up:
            raise httpx.ReadError(f"The server hung up. {response.body.decode()}")
        body = httpx.ByteStream(response.body)
        return httpx.Response(response.status, headers=response.headers, stream=body)


class Coordinator(CoordinatorClient):
    """It never blocks, and puts messages into the workers' queues without Celery's wrapping."""

    def __init__(self, engine, database):
        super().__init__(engine.redis.url, database, engine.clock)
        self._engine = engine

    def read(self, wait_s):
        return super().read(0)

    def enqueue(self, worker, payload):
        for _ in range(self._engine.deliveries):
            self._engine.redis.client.rpush(queue_key(worker), payload)
        for each in self._engine.workers:
            each.mail.set()


class _Part:
    """What a process would be."""

    def __init__(self, engine):
        self.engine = engine
        self.awake = asyncio.Event()
        self.awake.set()
        self.task = engine.clock.loop.create_task(self._run())

    @property
    def alive(self):
        return not self.task.done()

    def freeze(self):
        self.awake.clear()

    def thaw(self):
        self.awake.set()

    def kill(self):
        self.freeze()
        self.task.cancel()


class _WorkerClient(WorkerClient):
    def __init__(self, part):
        super().__init__(part.engine.redis.url, part.engine.clock)
        self._part = part

    async def exchange(self, request, results):
        if self._part.task.cancelling():  # The Redis client can swallow a cancellation.
            raise asyncio.CancelledError
        await self._part.awake.wait()
        async with self._clock.redis_turn:
            with self._clock.loop.standing_still():
                return await super().exchange(request, results)


class WorkerPart(_Part):
    """While it is frozen it hears nothing and tells nothing, but its calls in flight end."""

    def __init__(self, engine, environment, **options):
        super().__init__(engine)
        self.mail = asyncio.Event()
        self._environment = engine.environment | environment
        name = f"w{len(engine.workers)}"
        self.worker = Worker(name, _WorkerClient(self), self._caller, clock=engine.clock, **options)

    def stop(self):
        """As SIGTERM does."""
        self.engine.clock.loop.call_soon(self.worker.stop)

    def kill(self):
        for _ in range(2):
            self.stop()
        super().kill()

    async def _run(self):
        consuming = asyncio.create_task(self._consume())
        self.worker.open()
        try:
            await self.worker.run()
        finally:
            consuming.cancel()

    async def _consume(self):
        while await self.mail.wait() and await self.awake.wait():
            self.mail.clear()
            with contextlib.suppress(RedisError):
                while payload := self.engine.redis.client.lpop(queue_key(self.worker.name)):
                    self.worker.accept(msgspec.msgpack.decode(payload, type=JobMessage))

    def _caller(self, message):
        provider, lane = self.engine.endpoint, message.lane
        servers = {lane.endpoint.weights: f"{provider.url}/v1"}
        with mock.patch.dict(os.environ, self._environment):
            return caller_for(
                message, KeyPolicy(), servers, lambda _: ScriptedTransport(provider, lane.name)
            )


class AggregatorPart(_Part):
    def __init__(self, engine, config, broker_name):
        super().__init__(engine)
        self.database = engine.open(config)
        self.broker = engine.closing.enter_context(Coordinator(engine, self.database.id))
        self.aggregator = Aggregator(self.database, self.broker, broker_name)

    def stop(self):
        self.aggregator.stop()

    async def _run(self):
        while await self.awake.wait():
            async with self.engine.clock.redis_turn:
                rest_s = self.aggregator.turn()
            if rest_s is None:
                return
            await asyncio.sleep(rest_s and max(rest_s, self.engine.turn_s))


class Stack:
    """What `LocalStack` is to a run, with parts for its processes."""

    def __init__(self, engine, config, database, _terminal):
        self._engine, self._config, self._database = engine, config, database
        self._aggregators, self._workers = [], []

    def __enter__(self):
        self.broker = self._engine.closing.enter_context(Coordinator(self._engine, self._database))
        return self

    def __exit__(self, *_):
        self.stop_workers()
        self._engine.stop(*self._aggregators)

    def start_models(self, lanes):
        pass

    def start_aggregator(self):
        self._aggregators.append(self._engine.start_aggregator(self._config))

    def start_workers(self, count, run_id, lanes):
        only_run = run_key(self._database, run_id)
        self._workers += self._engine.start_workers(count, only_run=only_run)

    def stop_workers(self):
        self._engine.stop(*self._workers)

    def revive(self):
        pass
