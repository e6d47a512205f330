"""One real call, as `doctor --call` makes it: TLS, proxies and broken connections."""

import asyncio
import gzip
import json

import pytest

from geoeval.runfile.loader import load
from geoeval.workers.callers import web_caller
from geoeval.workers.http_call import Call
from support.endpoint import STORY, Response, answer, error
from support.redis_server import free_port

KEY = "sk-only-for-the-provider"


def test_a_key_goes_only_to_a_server_whose_certificate_is_trusted(geoeval, secure):
    file = geoeval.write(3, models=[{"base_url": f"{secure.url}/v1", "api_key_env": "MY_KEY"}])
    assert "certificate" in geoeval.command("doctor", file, "--call", exits=1, MY_KEY=KEY).stdout
    assert secure.calls == 0

    geoeval.command("doctor", file, "--call", MY_KEY=KEY, SSL_CERT_FILE="authority.pem")
    assert [request.headers["authorization"] for request in secure.requests] == [f"Bearer {KEY}"]


def test_doctor_makes_one_call_a_model_only_when_asked(geoeval, endpoint):
    stale = error(401, f"Incorrect API key provided: {KEY}", code="invalid_api_key")
    endpoint.script = lambda request: answer() if request.model == "a" else stale
    file = geoeval.write(models=[{"name": "a"}, {"name": "b", "api_key_env": "MY_KEY"}])
    assert "MY_KEY is not set" in geoeval.command("doctor", file, exits=1).stdout
    geoeval.command("doctor", file, MY_KEY=KEY)
    assert endpoint.calls == 0
    output = geoeval.command("doctor", file, "--call", "--json", exits=1, MY_KEY=KEY).stdout
    assert [check["verdict"] for check in json.loads(output)[-2:]] == ["ok", "problem"]
    assert (endpoint.calls, "[key]" in output, KEY in output) == (2, True, False)


def call_once(geoeval, **model):
    async def make():
        [lane] = load(geoeval.folder / geoeval.write(1, models=[model])).snapshot.lanes
        caller, call = web_caller(lane, None), Call(request=b"{}")
        await caller.make(call)
        await caller.close()
        return call

    return asyncio.run(make())


@pytest.mark.parametrize(
    ("response", "timeout_s", "reason", "maybe_billed"),
    [
        (answer(delay_s=30, drip=True), 0.5, "within 0.5 s", True),
        (Response(hang_up=True), 60, "Lost the connection", True),
        (Response(b" " * (17 << 20)), 60, "larger than 16 MB", True),
        (Response(status=307, headers={"Location": "/elsewhere"}), 60, "redirects", False),
    ],
    ids=["drip", "hang-up", "huge", "redirect"],
)
def test_a_call_that_breaks_says_why(geoeval, endpoint, response, timeout_s, reason, maybe_billed):
    endpoint.script = lambda request: response
    failure = call_once(geoeval, timeout_s=timeout_s).result
    assert (reason in failure.reason, failure.maybe_billed) == (True, maybe_billed)
    assert {request.path for request in endpoint.requests} <= {"/v1/chat/completions"}


def test_a_call_that_was_never_sent_cannot_be_billed(geoeval):
    call = call_once(geoeval, base_url=f"http://127.0.0.1:{free_port()}/v1")
    assert (call.unreachable, call.result.maybe_billed) == (True, False)
    assert "Cannot connect" in call.result.reason


def test_a_compressed_reply_is_read(geoeval, endpoint):
    packed = Response(gzip.compress(answer().body), headers={"Content-Encoding": "gzip"})
    endpoint.script = lambda request: packed
    assert call_once(geoeval).result.text == STORY


def test_a_reply_is_too_large_by_its_size_when_unpacked(geoeval, endpoint):
    packed = Response(gzip.compress(b" " * (17 << 20)), headers={"Content-Encoding": "gzip"})
    endpoint.script = lambda request: packed
    assert "larger than 16 MB" in call_once(geoeval).result.reason


def use_proxy(monkeypatch, scheme, address):
    monkeypatch.setenv(f"{scheme}_proxy", address)
    monkeypatch.setenv("no_proxy", "")


def test_a_proxy_for_plain_http_gets_its_password_with_the_request(geoeval, endpoint, monkeypatch):
    use_proxy(monkeypatch, "http", endpoint.url.replace("//", "//me:secret@"))
    assert call_once(geoeval, base_url="http://llm.invalid/v1").result.text == STORY
    [headers] = (request.headers for request in endpoint.requests)
    assert (headers["host"], headers["proxy-authorization"]) == (
        "llm.invalid",
        "Basic bWU6c2VjcmV0",
    )


@pytest.mark.parametrize("listens", [False, True], ids=["down", "opens no tunnel"])
def test_a_call_that_a_proxy_stops_cannot_be_billed(geoeval, endpoint, monkeypatch, listens):
    use_proxy(monkeypatch, "https", endpoint.url if listens else f"127.0.0.1:{free_port()}")
    call = call_once(geoeval, base_url="https://llm.invalid/v1")
    assert (call.unreachable, call.result.maybe_billed) == (True, False)
