"""httpx's transport, over aiohttp's connections.

httpx's own pool manages a few dozen calls a second when hundreds are in flight. Its client adds
cookies, redirects and logged URLs, which we do not want, so we use a transport alone.
"""

import base64
import urllib.request
from collections.abc import AsyncIterator
from functools import cache, cached_property

import aiohttp
import httpx
import yarl
from multidict import CIMultiDict

from geoeval.services.keys import host_of, is_loopback

_CHUNK = 16 << 10
"""Small, because each is decompressed whole before the size of a reply is checked."""
_KEEP_IDLE_S = 4
"""Many servers close a connection at 5 s, and a call lost to that race counts as maybe billed."""
_ERRORS: dict[type[aiohttp.ClientError], type[httpx.TransportError]] = {
    aiohttp.ConnectionTimeoutError: httpx.ConnectTimeout,
    aiohttp.ServerTimeoutError: httpx.ReadTimeout,
    aiohttp.ClientProxyConnectionError: httpx.ProxyError,
    aiohttp.ClientHttpProxyError: httpx.ProxyError,
    aiohttp.ClientConnectorError: httpx.ConnectError,
    aiohttp.ClientError: httpx.ReadError,
}
"""The first that fits counts."""


class AiohttpTransport(httpx.AsyncBaseTransport):
    """For requests to the host of `url`, with bodies that are in memory.

    It raises httpx's errors, each with aiohttp's as its cause.
    """

    def __init__(self, url: str) -> None:
        self._ssl = httpx.create_ssl_context(verify=url.startswith("https:"))
        self._proxy = proxy = _proxy(url)
        self._proxy_login: dict[str, str] = {}
        if proxy and proxy.raw_auth:
            credentials = base64.b64encode(b":".join(proxy.raw_auth)).decode()
            self._proxy_login["Proxy-Authorization"] = f"Basic {credentials}"
        self._head: _Head | None = None

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        head = self._head
        # A lane's calls share their address and headers, which are then converted only once.
        if not (head and head.given_url is request.url and head.given == request.headers.raw):
            head = self._head = _Head(request, self._proxy_login)
        timeouts = request.extensions.get("timeout", {})
        try:
            response = await self._session.request(
                request.method,
                head.url,
                headers=head.headers,
                skip_auto_headers=head.skipped,
                data=aiohttp.BytesPayload(request.content) if request.content else None,
                allow_redirects=False,
                timeout=_timeout(timeouts.get("connect"), timeouts.get("read")),
                ssl=self._ssl,
                proxy_headers=self._proxy_login,
            )
        except aiohttp.ClientError as error:
            raise _translated(error) from error
        return httpx.Response(
            response.status, headers=response.raw_headers, stream=_Body(response), request=request
        )

    async def aclose(self) -> None:
        await self._session.close()

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        """Made at its first use, because it needs a running event loop."""
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=_KEEP_IDLE_S),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            proxy=str(self._proxy.url) if self._proxy else None,
        )


class _Head:
    """A request's address and headers, as they were given and as aiohttp takes them."""

    def __init__(self, request: httpx.Request, proxy_login: dict[str, str]) -> None:
        self.given_url, self.given = request.url, request.headers.raw
        self.url = yarl.URL(str(request.url), encoded=True)
        self.headers = CIMultiDict(request.headers.multi_items())
        # Or aiohttp would ask for compression, which costs time and hides a reply's size.
        self.headers.setdefault("Accept-Encoding", "identity")
        self.skipped = None if "Content-Type" in self.headers else ["Content-Type"]
        # aiohttp sends `proxy_headers` only to open a tunnel, and plain HTTP has none.
        if self.url.scheme == "http":
            self.headers.update(proxy_login)


class _Body(httpx.AsyncByteStream):
    def __init__(self, response: aiohttp.ClientResponse) -> None:
        self._response = response

    def __aiter__(self) -> AsyncIterator[bytes]:
        return self

    async def __anext__(self) -> bytes:
        try:
            chunk = await self._response.content.read(_CHUNK)
        except aiohttp.ClientError as error:
            raise _translated(error) from error
        if not chunk:
            raise StopAsyncIteration
        return chunk

    async def aclose(self) -> None:
        self._response.release()


@cache
def _timeout(connect_s: float | None, read_s: float | None) -> aiohttp.ClientTimeout:
    return aiohttp.ClientTimeout(connect=connect_s, sock_connect=connect_s, sock_read=read_s)


def _translated(error: aiohttp.ClientError) -> httpx.TransportError:
    return next(ours for theirs, ours in _ERRORS.items() if isinstance(error, theirs))(str(error))


def _proxy(url: str) -> httpx.Proxy | None:
    host = host_of(url)
    if is_loopback(host) or urllib.request.proxy_bypass(host):
        return None
    address = urllib.request.getproxies().get(url.partition(":")[0])
    if not address:
        return None
    return httpx.Proxy(address if "://" in address else f"http://{address}")
