"""A scripted provider, which records what it was asked. `Endpoint` serves it on loopback."""

import asyncio
import json
import re
import socket
import threading
import time
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from aiohttp import web

from support.shapes import answer_body

STORY = "The keeper of the lighthouse read her letter twice, and then walked down to the shore."


@dataclass
class Request:
    at: float
    path: str
    headers: dict
    raw: bytes
    nth: int
    """1 the first time that this very body arrives."""

    @cached_property
    def body(self):
        """Or the query of a GET."""
        return json.loads(self.raw)

    @property
    def text(self):
        return json.dumps(self.body, sort_keys=True)

    @property
    def lane(self):
        """Only the engine in this process tells it."""
        return self.headers["x-lane"]

    @property
    def question(self):
        """A model's last message, or the name that Google is asked for."""
        if "contents" in self.body:
            return self.body["contents"][-1]["parts"][0]["text"]
        return self.body.get("address") or self.body["messages"][-1]["content"]

    @property
    def number(self):
        """The one in its prompt, as `Folder.write` makes them."""
        return int(re.search(r"\d+", self.question)[0])

    @property
    def model(self):
        return self.body.get("model") or self.path.rpartition("/")[2].partition(":")[0]


@dataclass
class Response:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay_s: float = 0
    drip: bool = False
    """Send whitespace through the delay, as OpenRouter does."""
    hang_up: bool = False


def answer(text=STORY, *, delay_s=0, tokens=(40, 20), provider="openai-compatible", **more):
    return Response(answer_body(provider, text, *tokens), delay_s=delay_s, **more)


def error(status, message="Something went wrong.", *, code=None, **more):
    body = {"error": {"message": message, "type": "error", "code": code}}
    return Response(json.dumps(body).encode(), status, **more)


def rate_limit(**more):
    return error(429, "Rate limit reached.", code="rate_limit_exceeded", **more)


class ScriptedProvider:
    """`script` turns each `Request` into a `Response`, and may be replaced at any time."""

    def __init__(self, clock=time):
        self.script = self._default_script = lambda request: answer()
        self.requests = []
        self.in_flight = self.most_in_flight = 0
        self._clock = clock
        self._seen = Counter()
        self._batch_services = []

    @property
    def calls(self):
        return len(self.requests)

    @property
    def repeated(self):
        """Calls whose very body had come before."""
        return self.calls - len(self._seen)

    def serve_batches(self, provider):
        """Add the batch API of `provider`. Its items count as calls when they run."""
        from support.batches import SERVICES  # They import this module.

        if self.script is self._default_script:
            self.script = lambda request: answer(provider=provider)
        self._batch_services.append(SERVICES[provider](self, self._clock))
        return self._batch_services[-1]

    def record(self, path, headers, raw):
        self._seen[path, raw] += 1
        request = Request(self._clock.monotonic(), path, headers, raw, self._seen[path, raw])
        self.requests.append(request)
        return request

    @contextmanager
    def receive(self, method, path, headers, body, query):
        """Gives the response. The call is in flight until the block ends."""
        headers = {name.lower(): value for name, value in headers.items()}
        for service in self._batch_services:
            if response := service.handle(method, path, headers, body, dict(query)):
                yield response
                return
        request = self.record(path, headers, body or json.dumps(dict(query)).encode())
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            yield self.script(request)
        finally:
            self.in_flight -= 1


class Endpoint(ScriptedProvider):
    def __init__(self, tls=None):
        super().__init__()
        self._tls = tls
        self._socket = socket.create_server(("127.0.0.1", 0), backlog=2048)
        self.port = self._socket.getsockname()[1]
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever)
        self._thread.start()
        self._run(self._start())

    def close(self):
        self._run(self._stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _run(self, coroutine):
        asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _start(self):
        app = web.Application(client_max_size=2**30)
        app.router.add_post("/{path:.*}", self._handle)
        app.router.add_get("/{path:.*}", self._handle)
        app.router.add_delete("/{path:.*}", self._handle)
        self._runner = web.AppRunner(app, shutdown_timeout=0.01, handler_cancellation=True)
        await self._runner.setup()
        await web.SockSite(self._runner, self._socket, ssl_context=self._tls).start()

    async def _stop(self):
        await self._runner.cleanup()
        await asyncio.sleep(0.01)

    async def _handle(self, http):
        body = await http.read()
        with self.receive(http.method, http.path, http.headers, body, http.query) as response:
            return await self._respond(http, response)

    async def _respond(self, http, response):
        if response.drip:
            stream = web.StreamResponse(status=response.status)
            await stream.prepare(http)
            for _ in range(int(response.delay_s * 10)):
                await stream.write(b" ")
                await asyncio.sleep(0.1)
            await stream.write(response.body)
            return stream
        await asyncio.sleep(response.delay_s)
        if response.hang_up:
            http.transport.abort()
        return web.Response(body=response.body, status=response.status, headers=response.headers)


def busiest_second(events):
    """The most weight in any window of one second, of (time, weight) pairs in order."""
    most = total = start = 0
    for at, weight in events:
        total += weight
        while events[start][0] <= at - 1:
            total -= events[start][1]
            start += 1
        most = max(most, total)
    return most
