"""A marked key is sent to the provider, and is found nowhere else."""

import logging

from geoeval.models.calls import Failure, Remedy
from geoeval.services.providers import PROVIDERS
from support.endpoint import Response
from support.marked_key import KEY, assert_no_trace, echo, write


def test_an_echoed_key_reaches_no_log_no_metric_and_no_store(engine, endpoint, caplog):
    caplog.set_level(logging.DEBUG, "geoeval")
    endpoint.script = echo
    engine.redis.client.config_set("appendonly", "yes")  # It then keeps every write.
    done = engine.run(write(engine), exits=3, MY_KEY=f" {KEY}\n")
    assert {request.headers["authorization"] for request in endpoint.requests} == {f"Bearer {KEY}"}
    assert "[key]" in caplog.text
    shown = (done.stdout, done.stderr, caplog.text, str(engine.metrics()))
    dumps = [file.read_bytes() for file in engine.redis.folder.rglob("*") if file.is_file()]
    assert_no_trace(engine, *(text.encode() for text in shown), *dumps)


def test_a_fleets_worker_sends_a_key_to_no_host_that_it_was_not_allowed(engine, endpoint):
    engine.start_fleet(workers=1, MY_KEY=KEY)
    engine.command("submit", write(engine, base_url="https://llm.invalid/v1"))
    assert "--allow-host MY_KEY=llm.invalid" in engine.wait_for("paused")["reason"]
    assert endpoint.calls == 0


def test_a_key_is_taken_out_of_a_broken_connections_error(engine, endpoint):
    endpoint.script = lambda request: Response(KEY.encode(), hang_up=True)
    output = engine.run(write(engine, max_attempts=1), exits=3, MY_KEY=KEY).stdout
    assert ("[key]" in output, KEY in output) == (True, False)


def test_a_providers_plugin_never_sees_the_key_in_an_errors_headers(engine, endpoint, monkeypatch):
    def quote_a_header(self, endpoint, status, headers, body):
        return Failure(remedy=Remedy.PAUSE, reason=headers["x-echo"])

    monkeypatch.setattr(type(PROVIDERS["openai-compatible"]), "read", quote_a_header)
    endpoint.script = lambda request: Response(status=400, headers={"x-echo": KEY})
    output = engine.run(write(engine), exits=3, MY_KEY=KEY).stdout
    assert ("[key]" in output, KEY in output) == (True, False)
