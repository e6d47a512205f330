"""A worker process: Celery takes the messages, and one event loop makes the calls."""

import asyncio
import contextlib
import gc
import logging
import os
import resource
import secrets
import signal
import socket
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import msgspec
import uvloop
from celery.worker.consumer import Consumer

from geoeval.broker.celery_app import celery_app, queue
from geoeval.broker.protocol import DRAIN_S, TASK
from geoeval.broker.worker_client import WorkerClient
from geoeval.models.errors import ServiceError
from geoeval.models.jobs import JobMessage
from geoeval.services.keys import KeyPolicy
from geoeval.workers.worker import Worker

log = logging.getLogger(__name__)

_LAST_RESULTS_S = 1


def work(
    redis_url: str,
    keys: KeyPolicy,
    *,
    only_run: str | None = None,
    local_servers: Mapping[str, str] | None = None,
    capacity: int | None = None,
    health_file: Path | None = None,
) -> None:
    """Serve until SIGINT or SIGTERM, then let calls in flight end. A second signal drops them."""
    _allow_many_sockets()
    name = f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(3)}"
    worker = Worker(
        name,
        WorkerClient(redis_url),
        keys,
        only_run=only_run,
        local_servers=local_servers or {},
        capacity=capacity,
        health_file=health_file,
    )
    gc.freeze()
    uvloop.run(_serve(name, redis_url, worker))


async def _serve(name: str, redis_url: str, worker: Worker) -> None:
    loop = asyncio.get_running_loop()
    signals = 0
    celery_ended = False

    def stop() -> None:
        nonlocal signals
        signals += 1
        wait_s = DRAIN_S if signals == 1 else 0
        log.info("Stopping: waiting up to %d s for calls in flight.", wait_s)
        worker.drain()
        loop.call_later(wait_s, lambda: worker.drain(at_once=True))
        loop.call_later(wait_s + _LAST_RESULTS_S, exchanging.cancel)

    def hand_over(function: Callable[..., object], *arguments: object) -> None:
        with contextlib.suppress(RuntimeError):  # The loop has ended.
            loop.call_soon_threadsafe(function, *arguments)

    def consume() -> None:
        nonlocal celery_ended
        try:
            _consume(
                name,
                redis_url,
                on_message=lambda message: hand_over(worker.accept, message),
                on_ready=lambda: hand_over(worker.open),
            )
        finally:
            celery_ended = True
            hand_over(stop)

    exchanging = asyncio.create_task(worker.run())
    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, stop)
    # In a thread Celery installs no signal handlers. Its own would drop the calls in flight.
    threading.Thread(target=consume, name="celery", daemon=True).start()
    with contextlib.suppress(asyncio.CancelledError):
        await exchanging
    if celery_ended:
        raise ServiceError("Celery stopped taking messages. Its reason is in the lines above.")


class _PromptConsumer(Consumer):  # type: ignore[misc]
    """Celery waits up to 32 s between tries to reconnect. A fleet must be back sooner."""

    def ensure_connected(self, conn: Any) -> Any:
        connection = conn.ensure_connection(interval_start=0.3, interval_step=0, interval_max=0.3)
        self.first_connection_attempt = False
        return connection

    def on_connection_error_after_connected(self, exc: Exception) -> None:
        """The worker logs the loss in one line, and no task is running that could be cancelled."""
        with contextlib.suppress(Exception):
            self.connection.collect()


def _consume(
    worker: str,
    redis_url: str,
    *,
    on_message: Callable[[JobMessage], None],
    on_ready: Callable[[], None],
) -> None:
    app = celery_app(redis_url)
    app.conf.task_queues = [queue(worker)]
    decode = msgspec.msgpack.Decoder(JobMessage).decode

    def ask(payload: bytes) -> None:
        # A task that waited for its jobs would let one slow call hold up the next message.
        on_message(decode(payload))

    def ready(_consumer: object) -> None:
        log.info("Worker %s is ready.", worker, extra={"action": "worker_ready", "worker": worker})
        on_ready()

    app.task(name=TASK)(ask)
    app.set_current()
    app.WorkController(
        hostname=worker,
        pool_cls="solo",
        concurrency=1,
        consumer_cls=_PromptConsumer,
        ready_callback=ready,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    ).start()


def _allow_many_sockets() -> None:
    """Each call in flight holds one, and the usual limit is 256 or 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (65_536, 10_240, hard):
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
            return
