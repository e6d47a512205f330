"""One HTTP call to an endpoint, and what it cost."""

import asyncio
import errno
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from importlib.metadata import version
from typing import cast

import aiohttp
import httpx
from msgspec import Struct
from msgspec.structs import replace

from geoeval.models.calls import Allowance, Failure, Message, Remedy, Reply
from geoeval.models.jobs import Attempt
from geoeval.models.runs import Lane
from geoeval.services.keys import Redactor
from geoeval.workers import long_texts

_LARGEST_REPLY = 16 << 20
_VERSION = version("geoeval")
CONNECT_S = 10
_NEVER_SENT = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, httpx.ProxyError)
_UNREAD = Failure(remedy=Remedy.RETRY, reason="The reply was not read.", maybe_billed=True)
_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM)


class Call(Struct, kw_only=True):
    """A call as it goes on. If it is cancelled, what is known of it so far is here."""

    request: bytes
    started_at: float = 0
    result: Reply | Failure = Failure(
        remedy=Remedy.RETRY, reason="The worker stopped during the call.", maybe_billed=True
    )
    latency_s: float = 0
    http_status: int | None = None
    raw_reply: bytes | None = None
    allowance: Allowance | None = None
    unreachable: bool = False
    unsent: bool = False
    """This machine could not open a connection, which says nothing of the endpoint."""
    rejected_by: str | None = None
    waited_s: float = 0
    is_retry: bool = False


TransportTo = Callable[[str], httpx.AsyncBaseTransport]


class HttpCaller(ABC):
    """Calls one endpoint with one key, over connections of its own."""

    def __init__(self, lane: Lane, key: str | None, connect: TransportTo) -> None:
        self._lane = lane
        self._timeout_s = lane.timeout_s
        self._output_cap = lane.endpoint.output_cap
        self._redactor = Redactor(key)
        self._extensions = {"timeout": {"connect": min(CONNECT_S, 0.9 * lane.timeout_s)}}
        self._transport = connect(lane.endpoint.base_url)

    @abstractmethod
    def encode(self, messages: Sequence[Message]) -> bytes:
        """The request as it is stored."""

    @abstractmethod
    def request(self, call: Call) -> httpx.Request:
        """What is sent: `call.request`, which is stored, and the key, which is not."""

    @abstractmethod
    def read(self, call: Call, status: int, headers: dict[str, str], body: bytes) -> None:
        """Set the call's result from a response, which no longer holds the key."""

    async def make(self, call: Call) -> None:
        """Fill in the call. The deadline is for all of it: some servers drip whitespace."""
        try:
            async with asyncio.timeout(self._timeout_s):
                headers = await self._send(call)
        except (httpx.HTTPError, aiohttp.ClientError, OSError) as error:
            causes = never_sent(error)
            call.unreachable = bool(causes)
            call.unsent = any(getattr(cause, "errno", None) in _SHORTAGES for cause in causes)
            call.result = Failure(
                remedy=Remedy.RETRY,
                reason=describe(error, self._lane, self._redactor),
                maybe_billed=not call.unreachable,
            )
            return
        if (body := call.raw_reply) is not None:
            call.result = _UNREAD
            await long_texts.process(len(body), self._read, call, headers, body)

    async def close(self) -> None:
        await self._transport.aclose()

    async def _send(self, call: Call) -> dict[str, str]:
        """Set the call's status and raw reply. Returns the headers."""
        request = self.request(call)
        request.extensions = self._extensions
        response = await self._transport.handle_async_request(request)
        call.http_status = response.status_code
        headers = {
            name.decode("latin-1").lower(): value.decode("latin-1")
            for name, value in response.headers.raw
        }
        # httpx's decoding and chunking cost a tenth of a call, even with nothing to decode.
        stream = cast(httpx.AsyncByteStream, response.stream)
        body = bytearray()
        try:
            async for chunk in response.aiter_bytes() if "content-encoding" in headers else stream:
                body += chunk
                if len(body) > _LARGEST_REPLY:
                    reason = f"The reply is larger than {_LARGEST_REPLY >> 20} MB."
                    call.result = Failure(remedy=Remedy.GIVE_UP, reason=reason, maybe_billed=True)
                    return headers
        finally:
            await stream.aclose()
        call.raw_reply = self._redactor.clean(bytes(body))
        if not response.is_success:
            headers = {name: self._redactor.clean_text(value) for name, value in headers.items()}
        return headers

    def _read(self, call: Call, headers: dict[str, str], body: bytes) -> None:
        self.read(call, call.http_status or 0, headers, body)
        call.result = believable(call.result, len(call.request) + self._output_cap)


def believable(result: Reply | Failure, most_tokens: int) -> Reply | Failure:
    """Without its usage, if that is absurd."""
    if result.usage is None or result.usage.is_believable(most_tokens):
        return result
    if isinstance(result, Failure):
        return replace(result, usage=None, maybe_billed=True)
    return replace(result, usage=None)


def never_sent(error: Exception) -> list[Exception]:
    """Its causes that show that no connection was made."""
    return [cause for cause in (error, error.__cause__) if isinstance(cause, _NEVER_SENT)]


def describe(error: Exception, lane: Lane, redactor: Redactor) -> str:
    if isinstance(error, TimeoutError):
        return f"No complete reply came within {lane.timeout_s:g} s (timeout_s)."
    detail = " ".join(redactor.clean_text(str(error)).split())[:200]
    what = "Cannot connect to" if never_sent(error) else "Lost the connection to"
    return f"{what} {lane.endpoint.base_url}: {detail or type(error).__name__}"


def account(call: Call, lane: Lane, reserved_usd: float) -> Attempt:
    """The record of a call. One that may be billed but has no usage counts at its worst."""
    result, usage = call.result, call.result.usage
    billed = isinstance(result, Reply) or result.maybe_billed or usage is not None
    cost_usd = lane.cost_usd(usage) if usage else None if billed else 0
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
        waited_s=call.waited_s,
        is_retry=call.is_retry,
        rate_limited=isinstance(result, Failure) and result.remedy is Remedy.SLOW_DOWN,
        version=_VERSION,
    )
