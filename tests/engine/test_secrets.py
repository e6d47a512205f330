"""A marked key is sent to the provider, and is found nowhere else."""

import logging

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
