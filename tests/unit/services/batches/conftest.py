import contextlib
from urllib.parse import parse_qsl, urlsplit

import pytest

from geoeval.models.batches import Obstacle
from geoeval.models.calls import Message
from geoeval.models.settings import ModelSettings
from geoeval.services.batches import BATCH_APIS
from geoeval.services.batches.base import BatchError, Response
from geoeval.services.batches.problems import batch_error
from geoeval.services.providers import PROVIDERS
from support.endpoint import ScriptedProvider
from support.virtual_time import VirtualClock


class Account:
    """A batch API joined to its scripted service, in virtual time. Its methods need no await."""

    def __init__(self, name, clock, **settings):
        self.name, self.clock = name, clock
        self.server = ScriptedProvider(clock)
        self.service = self.server.serve_batches(name)
        self.service.key, self.service.takes_s = "the-key", None
        self.provider = PROVIDERS[name]
        root = "http://127.0.0.1:9" + {"gemini": "", "azure": "/openai/v1"}.get(name, "/v1")
        settings = {"model": "scripted-model", "base_url": root} | settings
        model = ModelSettings(name="m", provider=name, **settings)
        self.endpoint = self.provider.endpoint(model, answer_tokens=200, temperature=0)
        self.sent = []
        self.edit = lambda url, body: body
        """Changes the body of a reply on its way."""
        self._api = BATCH_APIS[name](self.provider, self.endpoint, "the-key", self._send)

    def __getattr__(self, method):
        run, function = self.clock.loop.run_until_complete, getattr(self._api, method)
        return lambda *arguments: run(function(*arguments))

    def ids(self, items=4, token="t1"):
        return [f"{token}-{number}" for number in range(items)]

    def bodies(self, items=4, token="t1"):
        return {
            item: self.provider.body(self.endpoint, [Message(role="user", content=f"Prompt {n}")])
            for n, item in enumerate(self.ids(items, token))
        }

    def submit(self, items=4, token="t1"):
        """Gives the service's batch."""
        created = self.create(self.prepare(token, self.bodies(items, token)))
        assert created.id == self.service.batches[-1].id
        assert not created.phase.has_ended
        return self.service.batches[-1]

    def collect(self, batch):
        return self.results(batch.id, list(batch.items))

    def read(self, reply):
        return self.provider.read(self.endpoint, reply.status, {}, reply.body)

    def problem(self, method, *arguments):
        with pytest.raises(BatchError) as caught:
            getattr(self, method)(*arguments)
        return caught.value.problem

    async def _send(self, method, url, headers, body=b"", *, first_bytes=None):
        self.sent.append((method, url, body, first_bytes))
        parts = urlsplit(url)
        assert parts.netloc == "127.0.0.1:9"
        with self.server.receive(method, parts.path, headers, body, parse_qsl(parts.query)) as got:
            if got.hang_up:
                raise batch_error(Obstacle.UNSURE, "The server hung up.")
            content = self.edit(url, got.body)[:first_bytes]
            return Response(status=got.status, headers=got.headers, body=content)


@pytest.fixture
def account_at():
    clock = VirtualClock()
    with contextlib.closing(clock.loop):
        yield lambda name, **settings: Account(name, clock, **settings)


@pytest.fixture(params=BATCH_APIS)
def account(request, account_at):
    return account_at(request.param)
