"""Who answers a lane on a worker: a model, a geoparser, or the study's own code."""

import asyncio
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version

import httpx
import msgspec
from msgspec.structs import replace

from geoeval.models.calls import Failure, Message, Reply, Usage
from geoeval.models.jobs import JobMessage
from geoeval.models.runs import Lane, Source
from geoeval.services.geoparsers import GEOPARSERS
from geoeval.services.keys import KeyPolicy, KeyUnavailableError
from geoeval.services.providers import PROVIDERS
from geoeval.studies import study_class
from geoeval.workers.batch_http import BatchCaller
from geoeval.workers.http_call import Call, HttpCaller, TransportTo
from geoeval.workers.transport import AiohttpTransport


class ModelCaller(HttpCaller):
    def __init__(self, lane: Lane, key: str | None, connect: TransportTo) -> None:
        super().__init__(lane, key, connect)
        self._endpoint = endpoint = lane.endpoint
        self._provider = PROVIDERS.require(endpoint.provider)
        self._url = httpx.URL(self._provider.url(endpoint))
        self._headers = httpx.Headers({"Content-Type": "application/json", "User-Agent": "geoeval"})
        self._headers.update(self._provider.headers(endpoint, key))

    def encode(self, messages: Sequence[Message]) -> bytes:
        return msgspec.json.encode(self._provider.body(self._endpoint, messages))

    def request(self, call: Call) -> httpx.Request:
        # Given a stream, httpx works out no headers of its own, which aiohttp would do again.
        request = httpx.Request("POST", self._url, stream=httpx.ByteStream(call.request))
        request.url, request.headers = self._url, self._headers  # The transport knows these again.
        request.read()
        return request

    def read(self, call: Call, status: int, headers: dict[str, str], body: bytes) -> None:
        call.result = self._provider.read(self._endpoint, status, headers, body)
        call.allowance = self._provider.allowance(headers)


class GeoparserCaller(HttpCaller):
    """The one message is a name. The reply's text is a JSON list of the place, or an empty one."""

    def __init__(self, lane: Lane, key: str | None, connect: TransportTo) -> None:
        super().__init__(lane, key, connect)
        self._geoparser = GEOPARSERS.require(lane.endpoint.provider)
        self._url = httpx.URL(self._geoparser.url(lane.endpoint.base_url))
        self._credentials = {self._geoparser.key_parameter: key} if key else {}
        # Nominatim's policy asks for an agent that names the application.
        self._headers = {"User-Agent": f"geoeval/{version('geoeval')}"}

    def encode(self, messages: Sequence[Message]) -> bytes:
        name = messages[-1].content
        return msgspec.json.encode({"query": name, "parameters": self._geoparser.parameters(name)})

    def request(self, call: Call) -> httpx.Request:
        parameters = msgspec.json.decode(call.request)["parameters"] | self._credentials
        return httpx.Request("GET", self._url, params=parameters, headers=self._headers)

    def read(self, call: Call, status: int, headers: dict[str, str], body: bytes) -> None:
        query = msgspec.json.decode(call.request)["query"]
        found = self._geoparser.read(query, status, headers, body)
        if isinstance(found, Failure):
            call.result = found
            return
        text = msgspec.json.encode([found] if found else []).decode()
        call.result = Reply(text=text, usage=Usage(input_tokens=0, output_tokens=0))
        if self._geoparser.keep_s is not None:
            call.raw_reply = None  # Attempts are kept for ever.


class OfflineCaller:
    """It works in a thread, so that a long text does not cost the worker its lease."""

    def __init__(self, study: str, name: str) -> None:
        self._answer = study_class(study).answer_offline
        self._name = name
        self._thread = ThreadPoolExecutor(1)

    def encode(self, messages: Sequence[Message]) -> bytes:
        return messages[-1].content.encode()

    async def make(self, call: Call) -> None:
        text = await asyncio.get_running_loop().run_in_executor(
            self._thread, self._answer, self._name, call.request.decode()
        )
        call.result = Reply(text=text)

    async def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)


Caller = HttpCaller | OfflineCaller


def web_caller(lane: Lane, key: str | None, connect: TransportTo = AiohttpTransport) -> HttpCaller:
    kind = GeoparserCaller if lane.source is Source.GEOPARSER else ModelCaller
    return kind(lane, key, connect)


def caller_for(
    message: JobMessage,
    keys: KeyPolicy,
    local_servers: Mapping[str, str],
    connect: TransportTo = AiohttpTransport,
) -> Caller | BatchCaller:
    """`local_servers` has addresses by weights. Raises `InputError` if the lane is out of reach."""
    lane = message.lane
    if message.task:
        return BatchCaller(lane, keys.key_for(lane.endpoint), connect)
    if lane.source is Source.OFFLINE:
        return OfflineCaller(message.study, lane.endpoint.model)
    if lane.is_local:
        if (url := local_servers.get(lane.endpoint.weights)) is None:
            raise KeyUnavailableError("Only the workers of `geoeval run` can reach a local model.")
        lane = replace(lane, endpoint=replace(lane.endpoint, base_url=url))
    return web_caller(lane, keys.key_for(lane.endpoint), connect)
