"""A worker's requests to one provider's batch API."""

import asyncio
from collections.abc import Mapping

import aiohttp
import httpx

from geoeval.models.batches import Obstacle, Problem
from geoeval.models.runs import Lane
from geoeval.services.batches import BATCH_APIS
from geoeval.services.batches.base import BatchError, Response
from geoeval.services.keys import Redactor
from geoeval.services.providers import PROVIDERS
from geoeval.workers.http_call import CONNECT_S, TransportTo, describe, never_sent

_LARGEST_REPLY = 500 << 20


class BatchCaller:
    """For one task. `api` makes its requests through this, over connections of its own."""

    def __init__(self, lane: Lane, key: str | None, connect: TransportTo) -> None:
        endpoint = lane.endpoint
        provider = PROVIDERS.require(endpoint.provider)
        self.api = BATCH_APIS[endpoint.provider](provider, endpoint, key, self._send)
        self._lane = lane
        self._redactor = Redactor(key)
        self._transport = connect(endpoint.base_url)

    async def close(self) -> None:
        await self._transport.aclose()

    async def _send(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str],
        body: bytes = b"",
        *,
        first_bytes: int | None = None,
    ) -> Response:
        timeouts = {"timeout": {"connect": min(CONNECT_S, 0.9 * self._lane.timeout_s)}}
        own = {"user-agent": "geoeval", **headers}
        request = httpx.Request(method, url, headers=own, content=body, extensions=timeouts)
        try:
            async with asyncio.timeout(self._lane.timeout_s) as deadline:
                response = await self._transport.handle_async_request(request)
                content = await self._read(response, deadline, first_bytes)
        except (httpx.HTTPError, aiohttp.ClientError, OSError) as error:
            obstacle = Obstacle.PASSING if never_sent(error) else Obstacle.UNSURE
            reason = describe(error, self._lane, self._redactor)
            raise BatchError(Problem(obstacle=obstacle, reason=reason)) from None
        return Response(
            status=response.status_code,
            headers={name: self._redactor.clean_text(v) for name, v in response.headers.items()},
            body=self._redactor.clean(content),
        )

    async def _read(
        self, response: httpx.Response, deadline: asyncio.Timeout, first_bytes: int | None
    ) -> bytes:
        """A download may take any time while it makes progress."""
        chunks, size = [], 0
        try:
            async for chunk in response.aiter_bytes():
                chunks.append(chunk)
                size += len(chunk)
                if first_bytes is not None and size >= first_bytes:
                    break
                if size > _LARGEST_REPLY:
                    reason = f"The reply is larger than {_LARGEST_REPLY >> 20} MB."
                    raise BatchError(Problem(obstacle=Obstacle.UNSURE, reason=reason))
                if not chunk.isspace():
                    deadline.reschedule(asyncio.get_running_loop().time() + self._lane.timeout_s)
        finally:
            await response.aclose()
        return b"".join(chunks)
