"""One HTTP call to an endpoint, and what it cost."""

import asyncio
import time
import urllib.request
from collections.abc import Sequence

import aiohttp
import httpx
import msgspec
from httpx_aiohttp import AiohttpTransport
from msgspec import Struct

from geoeval.models.calls import Allowance, Endpoint, Failure, Message, Remedy, Reply, Usage
from geoeval.models.jobs import Attempt
from geoeval.models.runs import Lane
from geoeval.workers.keys import Redactor, host_of, is_loopback
from geoeval.workers.providers import PROVIDERS

_LARGEST_REPLY = 16 << 20
_CONNECT_S = 10
_NEVER_SENT = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, httpx.ProxyError)


class Call(Struct, kw_only=True):
    """A call as it goes on. If it is cancelled, what is known of it so far is here."""

    request: bytes
    started_at: float
    result: Reply | Failure = Failure(
        remedy=Remedy.RETRY, reason="The worker stopped during the call.", maybe_billed=True
    )
    latency_s: float = 0
    http_status: int | None = None
    raw_reply: bytes | None = None
    allowance: Allowance | None = None
    unreachable: bool = False
    rejected_by: str | None = None


class Caller:
    """Calls one endpoint with one key, over connections of its own."""

    def __init__(self, endpoint: Endpoint, key: str | None, timeout_s: float) -> None:
        self._endpoint = endpoint
        self._provider = PROVIDERS[endpoint.provider]
        self._timeout_s = timeout_s
        self._redactor = Redactor(key)
        self._url = httpx.URL(self._provider.url(endpoint))
        self._headers = httpx.Headers({"Content-Type": "application/json", "User-Agent": "geoeval"})
        self._headers.update(self._provider.headers(endpoint, key))
        self._extensions = {"timeout": {"connect": min(_CONNECT_S, 0.9 * timeout_s)}}
        # httpx's own pool manages a few dozen calls a second when hundreds are in flight. Its
        # client adds cookies, redirects and logged URLs, which we do not want, so we use the
        # transport alone. Idle connections close before the 5 s at which many servers close them,
        # because a call lost to that race would count as possibly billed.
        self._transport = AiohttpTransport(
            verify=self._url.scheme == "https",
            limits=httpx.Limits(max_connections=None, keepalive_expiry=4),
            proxy=_proxy(endpoint.base_url),
        )

    def prepare(self, messages: Sequence[Message]) -> Call:
        body = self._provider.body(self._endpoint, messages)
        return Call(request=msgspec.json.encode(body), started_at=time.time())

    async def make(self, call: Call) -> None:
        """Fill in the call. The deadline is for all of it: some servers drip whitespace."""
        started = time.monotonic()
        try:
            async with asyncio.timeout(self._timeout_s):
                await self._post(call)
        except (httpx.HTTPError, aiohttp.ClientError, OSError) as error:
            call.unreachable = isinstance(error, _NEVER_SENT) or isinstance(
                error.__cause__, _NEVER_SENT
            )
            call.result = Failure(
                remedy=Remedy.RETRY,
                reason=self._describe(error, call.unreachable),
                maybe_billed=not call.unreachable,
            )
        finally:
            call.latency_s = time.monotonic() - started

    async def close(self) -> None:
        await self._transport.aclose()

    async def _post(self, call: Call) -> None:
        request = httpx.Request(
            "POST",
            self._url,
            headers=self._headers,
            content=call.request,
            extensions=self._extensions,
        )
        response = await self._transport.handle_async_request(request)
        call.http_status = response.status_code
        body = bytearray()
        try:
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > _LARGEST_REPLY:
                    reason = f"The reply is larger than {_LARGEST_REPLY >> 20} MB."
                    call.result = Failure(remedy=Remedy.GIVE_UP, reason=reason, maybe_billed=True)
                    return
        finally:
            await response.aclose()
        call.raw_reply = self._redactor.clean(bytes(body))
        headers = {
            name.decode("latin-1").lower(): value.decode("latin-1")
            for name, value in response.headers.raw
        }
        if not response.is_success:
            headers = {name: self._redactor.clean_text(value) for name, value in headers.items()}
        call.result = self._provider.read(self._endpoint, call.http_status, headers, call.raw_reply)
        call.allowance = self._provider.allowance(headers)

    def _describe(self, error: Exception, unreachable: bool) -> str:
        if isinstance(error, TimeoutError):
            return f"No complete reply came within {self._timeout_s:g} s (timeout_s)."
        detail = " ".join(self._redactor.clean_text(str(error)).split())[:200]
        what = "Cannot connect to" if unreachable else "Lost the connection to"
        return f"{what} {self._endpoint.base_url}: {detail or type(error).__name__}"


def _proxy(url: str) -> httpx.Proxy | None:
    host = host_of(url)
    if is_loopback(host) or urllib.request.proxy_bypass(host):
        return None
    address = urllib.request.getproxies().get(url.partition(":")[0])
    if not address:
        return None
    return httpx.Proxy(address if "://" in address else f"http://{address}")


def account(call: Call, lane: Lane, reserved_usd: float) -> Attempt:
    """The record of a call. One that may be billed but has no usage counts at its worst."""
    result, usage = call.result, call.result.usage
    billed = isinstance(result, Reply) or result.maybe_billed or usage is not None
    cost_usd = _cost_usd(usage, lane) if usage else None if billed else 0
    raw = call.raw_reply
    return Attempt(
        started_at=call.started_at,
        latency_s=call.latency_s,
        request=call.request.decode(),
        http_status=call.http_status,
        raw_reply=None if raw is None else raw.decode(errors="replace").replace("\0", "\ufffd"),
        error=result.reason if isinstance(result, Failure) else None,
        rejected_by=call.rejected_by,
        model_id=result.model_id if isinstance(result, Reply) else None,
        billed=billed,
        input_tokens=usage.input_tokens if usage else None,
        output_tokens=usage.output_tokens if usage else None,
        reasoning_tokens=usage.reasoning_tokens if usage else None,
        cost_usd=cost_usd,
        possibly_spent_usd=reserved_usd if cost_usd is None else 0,
    )


def _cost_usd(usage: Usage, lane: Lane) -> float | None:
    price = lane.price
    if price is None or (price.from_table and usage.cost_usd is not None):
        return usage.cost_usd
    return price.cost_usd(usage.input_tokens, usage.output_tokens)
