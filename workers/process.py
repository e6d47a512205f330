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
from collections.abc import Callable
from typing import Any

import msgspec
import uvloop
from celery.worker.consumer import Consumer

from geoeval.broker.celery_app import celery_app, queue
from geoeval.broker.protocol import TASK
from geoeval.broker.worker_client import WorkerClient
from geoeval.models.errors import ServiceError
from geoeval.models.jobs import JobMessage
from geoeval.workers.worker import CallerFor, Worker

log = logging.getLogger(__name__)

_LAST_RESULTS_S = 1
_OTHER_FILES = 40


def work(redis_url: str, caller_for: CallerFor, **options: Any) -> None:
    """Serve until SIGINT or SIGTERM, then let calls in flight end. A second signal drops them.

    `options` are those of `Worker`.
    """
    sockets = max(1, _allow_many_sockets() - _OTHER_FILES)
    options["capacity"] = min(options.get("capacity") or sockets, sockets)
    name = f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(3)}"
    worker = Worker(name, WorkerClient(redis_url), caller_for, **options)
    gc.freeze()
    uvloop.run(_serve(worker, redis_url))


async def _serve(worker: Worker, redis_url: str) -> None:
    loop = asyncio.get_running_loop()
    celery_ended = False

    def stop() -> None:
        loop.call_later(worker.stop() + _LAST_RESULTS_S, exchanging.cancel)

    def hand_over(function: Callable[..., object], *arguments: object) -> None:
        with contextlib.suppress(RuntimeError):  # The loop has ended.
            loop.call_soon_threadsafe(function, *arguments)

    def consume() -> None:
        nonlocal celery_ended
        try:
            _consume(worker, redis_url, hand_over)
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


def _consume(worker: Worker, redis_url: str, hand_over: Callable[..., None]) -> None:
    """`hand_over` has the event loop call a function."""
    app, name = celery_app(redis_url), worker.name
    app.conf.task_queues = [queue(name)]
    decode = msgspec.msgpack.Decoder(JobMessage).decode

    def ask(payload: bytes) -> None:
        # A task that waited for its jobs would let one slow call hold up the next message.
        hand_over(worker.accept, decode(payload))

    def ready(_consumer: object) -> None:
        log.info("Worker %s is ready.", name, extra={"action": "worker_ready", "worker": name})
        hand_over(worker.open)

    app.task(name=TASK)(ask)
    app.set_current()
    app.WorkController(
        hostname=name,
        pool_cls="solo",
        concurrency=1,
        consumer_cls=_PromptConsumer,
        ready_callback=ready,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    ).start()


def _allow_many_sockets() -> int:
    """Each call in flight holds one, and the usual limit is 256 or 1,024. Returns the new one."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (65_536, 10_240, hard):
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
            return max(soft, wanted)
    return soft
