"""Redis as a worker sees it."""

from collections.abc import Mapping

import msgspec
from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from geoeval.broker.connection import options, translated
from geoeval.broker.protocol import Exchange, ExchangeReply, script, stream_key
from geoeval.models.clock import Clock
from geoeval.models.jobs import TicketResult

_answer = msgspec.json.Decoder(ExchangeReply)


class WorkerClient:
    """One connection, for one exchange at a time. A `clock` stands in for Redis's own."""

    def __init__(self, url: str, clock: Clock | None = None) -> None:
        self._clock = clock
        self._url = url
        self._redis = Redis.from_url(url, retry=Retry(NoBackoff(), 0), **options(url))
        self._exchange = self._redis.register_script(script("exchange"))

    async def exchange(
        self, request: Exchange, results: Mapping[str, list[TicketResult]]
    ) -> ExchangeReply:
        """Publish results, by database, and ask for calls.

        On `BrokerUnavailableError` it may or may not have happened. Sending it again is safe.
        """
        request.published = [result.ticket.id for group in results.values() for result in group]
        request.now = self._clock.time() if self._clock else None
        arguments: list[str | bytes] = [msgspec.json.encode(request)]
        for database, group in results.items():
            arguments += [stream_key(database), msgspec.msgpack.encode(group)]
        with translated(self._url):
            return _answer.decode(await self._exchange(args=arguments))

    async def close(self) -> None:
        await self._redis.aclose()
