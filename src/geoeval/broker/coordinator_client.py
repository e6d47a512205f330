"""Redis as the feeder, the aggregator and the commands see it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, Self

import msgspec
from msgspec import Struct
from redis import Redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from geoeval.broker.connection import options, translated
from geoeval.broker.protocol import PROTOCOL, TASK, script, stream_key
from geoeval.models.clock import Clock
from geoeval.models.jobs import Heartbeat, JobMessage, Ticket, TicketResult

_results = msgspec.msgpack.Decoder(list[TicketResult])


class Fleet(Struct, frozen=True, kw_only=True):
    """The live workers."""

    epoch: str
    workers: list[Heartbeat]
    incompatible: int
    """Workers of a release with another protocol."""


class CoordinatorClient:
    """One database's view of a Redis. A `clock` stands in for Redis's own.

    Methods raise `BrokerUnavailableError`.
    """

    def __init__(self, url: str, database: str, clock: Clock | None = None) -> None:
        self._clock = clock
        self.url = url
        self.database = database
        self._stream = stream_key(database)
        self._redis = Redis.from_url(url, retry=Retry(NoBackoff(), 0), **options(url))
        self._scripts = {
            name: self._redis.register_script(script(name))
            for name in ("roll_call", "issue", "recall", "acknowledge")
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._redis.close()

    def roll_call(self, *, first_start: bool = False) -> Fleet:
        """`first_start` says that no worker can have calls in flight, so none is waited for."""
        answer = self._run("roll_call", first_start=first_start)
        beats = [msgspec.json.decode(beat) for beat in answer.get("heartbeats", [])]
        workers = [msgspec.convert(b, Heartbeat) for b in beats if b["protocol"] == PROTOCOL]
        return Fleet(epoch=answer["epoch"], workers=workers, incompatible=len(beats) - len(workers))

    def send(self, message: JobMessage) -> None:
        """Make a message's tickets valid, and queue it for the worker that they name."""
        first, tickets = message.tickets[0], [ticket.id for ticket in message.tickets]
        self._run("issue", worker=first.worker, epoch=first.epoch, tickets=tickets)
        with translated(self.url):
            self.enqueue(first.worker, msgspec.msgpack.encode(message))

    def enqueue(self, worker: str, payload: bytes) -> None:
        from geoeval.broker.celery_app import queue

        self._celery.send_task(
            TASK, (payload,), argsrepr="(jobs)", queue=queue(worker), declare=[], ignore_result=True
        )

    def recall(self, tickets: Iterable[tuple[Ticket, bool, bool]]) -> tuple[list[str], list[str]]:
        """Take back what no live worker will close: the ids that were returned, and lost.

        Each ticket comes with whether its message should have arrived by now, and whether it is
        unwanted. A call in flight at a live worker is never taken back.
        """
        entries = [(t.id, t.epoch, overdue, unwanted) for t, overdue, unwanted in tickets]
        answer = self._run("recall", tickets=entries)
        return answer.get("returned", []), answer.get("lost", [])

    def read(self, wait_s: float) -> tuple[list[str], list[TicketResult]]:
        """The oldest entries of the stream and their results. They stay until acknowledged."""
        block = int(wait_s * 1000) or None
        with translated(self.url):
            streams: Any = self._redis.xread({self._stream: "0"}, count=200, block=block)
        entries = streams[0][1] if streams else []
        return (
            [entry.decode() for entry, _ in entries],
            [result for _, fields in entries for result in _results.decode(fields[b"results"])],
        )

    def acknowledge(self, tickets: Sequence[str], entries: Sequence[str] = ()) -> None:
        """Forget what SQL has committed."""
        self._run("acknowledge", stream=self._stream, tickets=tickets, entries=entries)

    def stream_lag(self) -> tuple[int, float]:
        """The stream's entries, and the age in seconds of the oldest."""
        with translated(self.url):
            commands: Any = self._redis.pipeline(transaction=False)
            commands.xlen(self._stream).xrange(self._stream, count=1).time()
            entries, oldest, (seconds, micros) = commands.execute()
        if not oldest:
            return 0, 0.0
        added_ms = int(oldest[0][0].partition(b"-")[0])
        return entries, max(0.0, seconds + micros / 1e6 - added_ms / 1e3)

    def set_trouble(self, problem: str) -> None:
        """Tell others why the aggregator is stuck, for when SQL cannot. It lapses by itself."""
        with translated(self.url):
            self._redis.set(f"geoeval:trouble:{self.database}", problem, ex=4)

    def trouble(self) -> str | None:
        with translated(self.url):
            problem: Any = self._redis.get(f"geoeval:trouble:{self.database}")
        return None if problem is None else str(problem.decode())

    def server(self) -> tuple[str, str | None]:
        """Its version, and its eviction policy if it tells."""
        with translated(self.url):
            info: Any = self._redis.info()
        return str(info["redis_version"]), info.get("maxmemory_policy")

    @cached_property
    def _celery(self) -> Any:
        from geoeval.broker.celery_app import celery_app

        return celery_app(self.url)

    def _run(self, name: str, **request: object) -> Any:
        request["now"] = self._clock.time() if self._clock else None
        with translated(self.url):
            return msgspec.json.decode(self._scripts[name](args=[msgspec.json.encode(request)]))
