"""Who answers a lane on a worker: a model, a geoparser, or the study's own code."""

import asyncio
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from typing import Protocol

import httpx
import msgspec

from geoeval.models.calls import Endpoint, Failure, Message, Reply, Usage
from geoeval.models.runs import Lane, Source
from geoeval.services.geoparsers import GEOPARSERS
from geoeval.services.providers import PROVIDERS
from geoeval.studies import study_class
from geoeval.workers.http_call import Call, HttpCaller


class Caller(Protocol):
    def prepare(self, messages: Sequence[Message]) -> Call: ...
    async def make(self, call: Call) -> None: ...
    async def close(self) -> None: ...


def web_caller(lane: Lane, key: str | None) -> Caller:
    kind = GeoparserCaller if lane.source is Source.GEOPARSER else ModelCaller
    return kind(lane.endpoint, key, lane.timeout_s)


class ModelCaller(HttpCaller):
    def __init__(self, endpoint: Endpoint, key: str | None, timeout_s: float) -> None:
        super().__init__(endpoint.base_url, key, timeout_s)
        self._endpoint = endpoint
        self._provider = PROVIDERS.require(endpoint.provider)
        self._url = httpx.URL(self._provider.url(endpoint))
        self._headers = httpx.Headers({"Content-Type": "application/json", "User-Agent": "geoeval"})
        self._headers.update(self._provider.headers(endpoint, key))

    def prepare(self, messages: Sequence[Message]) -> Call:
        body = self._provider.body(self._endpoint, messages)
        return Call(request=msgspec.json.encode(body), started_at=time.time())

    def request(self, call: Call) -> httpx.Request:
        # Given a stream, httpx works out no headers of its own, which aiohttp would do again.
        body = httpx.ByteStream(call.request)
        request = httpx.Request("POST", self._url, headers=self._headers, stream=body)
        request.read()
        return request

    def read(self, call: Call, status: int, headers: dict[str, str], body: bytes) -> None:
        call.result = self._provider.read(self._endpoint, status, headers, body)
        call.allowance = self._provider.allowance(headers)


class GeoparserCaller(HttpCaller):
    """The one message is a name. The reply's text is a JSON list of the place, or an empty one."""

    def __init__(self, endpoint: Endpoint, key: str | None, timeout_s: float) -> None:
        super().__init__(endpoint.base_url, key, timeout_s)
        self._geoparser = GEOPARSERS.require(endpoint.provider)
        self._url = httpx.URL(self._geoparser.url(endpoint.base_url))
        self._credentials = {self._geoparser.key_parameter: key} if key else {}
        # Nominatim's policy asks for an agent that names the application.
        self._headers = {"User-Agent": f"geoeval/{version('geoeval')}"}

    def prepare(self, messages: Sequence[Message]) -> Call:
        query = messages[-1].content
        request = {"query": query, "parameters": self._geoparser.parameters(query)}
        return Call(request=msgspec.json.encode(request), started_at=time.time())

    def request(self, call: Call) -> httpx.Request:
        parameters = msgspec.json.decode(call.request)["parameters"] | self._credentials
        return httpx.Request("GET", self._url, params=parameters, headers=self._headers)

    def read(self, call: Call, status: int, headers: dict[str, str], body: bytes) -> None:
        query = msgspec.json.decode(call.request)["query"]
        found = self._geoparser.read(query, status, headers, body)
        if isinstance(found, Failure):
            call.result = found
        else:
            text = msgspec.json.encode([found] if found else []).decode()
            call.result = Reply(text=text, usage=Usage(input_tokens=0, output_tokens=0))
        if self._geoparser.keep_s is not None and not isinstance(found, Failure):
            call.raw_reply = None  # Attempts are kept for ever.


class OfflineCaller:
    """It works in a thread, so that a long text does not cost the worker its lease."""

    def __init__(self, study: str, name: str) -> None:
        self._answer = study_class(study).answer_offline
        self._name = name
        self._thread = ThreadPoolExecutor(1)

    def prepare(self, messages: Sequence[Message]) -> Call:
        return Call(request=messages[-1].content.encode(), started_at=time.time())

    async def make(self, call: Call) -> None:
        text = await asyncio.get_running_loop().run_in_executor(
            self._thread, self._answer, self._name, call.request.decode()
        )
        call.result = Reply(text=text)

    async def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
