"""Batches that fail, expire or are turned down, in whole or in part."""

from collections import Counter

import pytest

from support.batch_runs import (
    BATCH_CALL_USD,
    EACH_PROVIDER,
    assert_sent_once,
    batch_model,
    batch_run,
    sizes,
    steps,
)
from support.endpoint import Response, answer, error
from support.shapes import chat, encode

THINKING = Response(encode(chat("", "length", tokens=(40, 20))))


def statuses(engine):
    return Counter(row["status"] for row in engine.rows())


def on_creation(service, action):
    """`action` gets each new batch."""
    service.after = lambda step: step == "create" and action(service.batches[-1]) and None


@EACH_PROVIDER
def test_failed_items_get_the_statuses_and_retries_of_ordinary_calls(engine, endpoint, provider):
    file, service = batch_run(engine, provider, 100, model={"max_attempts": 3})

    def respond(request):
        kind = request.number % 5
        if kind == 0:
            return error(400, "The prompt is too long for the context window.")
        if kind == 1 or (kind == 2 and request.nth == 1):
            return error(500)
        return answer(*[""] * (kind == 3 and request.nth == 1), provider=provider)

    endpoint.script = respond
    engine.run(file, exits=3)

    assert statuses(engine) == {"ok": 60, "failed": 40}
    calls = Counter(request.number % 5 for request in endpoint.requests)
    assert calls == {0: 20, 1: 60, 2: 40, 3: 40, 4: 20}
    assert sizes(service) == [100, 60, 20]
    assert engine.status()["cost_usd"] == pytest.approx(80 * BATCH_CALL_USD)


def test_a_cut_off_item_is_truncated(engine, endpoint):
    file, _ = batch_run(engine)
    endpoint.script = lambda request: THINKING if request.number < 3 else answer()
    engine.run(file)
    assert (statuses(engine), endpoint.calls) == ({"ok": 17, "truncated": 3}, 20)


@EACH_PROVIDER
def test_an_expired_batch_keeps_its_answers_and_the_rest_is_sent_again(engine, endpoint, provider):
    file, service = batch_run(engine, provider)
    service.takes_s = 5
    engine.later(3, lambda: service.batches[0].expire(done=8))
    engine.run(file)

    engine.assert_one_outcome_each(20)
    status = engine.status()
    assert (
        status["cost_usd"] + status["possibly_spent_usd"] > endpoint.calls * BATCH_CALL_USD - 1e-9
    )
    if provider not in ("gemini", "openrouter"):
        assert (sizes(service), endpoint.repeated, status["possibly_spent_usd"]) == ([20, 12], 0, 0)


@EACH_PROVIDER
def test_a_full_queue_makes_the_batches_smaller(engine, endpoint, provider):
    file, service = batch_run(engine, provider, 120)
    service.queue_limit, service.takes_s = 25, 3
    engine.run(file)
    assert_sent_once(engine, service, 120)
    assert steps(service)["create"] < 30


@pytest.mark.parametrize("provider", ["openai", "gemini"])
def test_a_queue_that_others_fill_is_waited_for(engine, provider):
    file, service = batch_run(engine, provider, 120)
    service.queue_limit, service.takes_s, engine.turn_s = 200, 10, 0.5
    engine.later(30, service.add_stranger(200).finish)
    assert "is waiting to send its next batch" in engine.run(file).stderr
    assert_sent_once(engine, service, 120)


def test_the_item_that_a_failed_batch_blames_fails_alone(engine):
    file, service = batch_run(engine)
    service.takes_s = 5
    engine.later(3, lambda: service.batches[0].fail("The prompt is not valid.", item=4))
    engine.run(file, exits=3)
    assert statuses(engine) == {"ok": 19, "failed": 1}


def test_an_item_that_fails_every_batch_is_found_by_halving(engine, endpoint):
    file, service = batch_run(engine, "openrouter", 40)

    def validate(batch):
        if any(b"story 7." in body for body in batch.items.values()):
            batch.fail("An input is not valid.", code="invalid_request")

    on_creation(service, validate)
    engine.run(file, exits=3)
    assert (statuses(engine), endpoint.calls) == ({"ok": 39, "failed": 1}, 39)


@pytest.mark.parametrize(
    "fault",
    [
        lambda batch: batch.fail(),
        lambda batch: batch.fail("Nothing is right about it.", code="invalid_request"),
        lambda batch: batch.expire(),
    ],
    ids=["server", "invalid", "expired"],
)
def test_batches_that_keep_failing_pause_the_model(engine, fault):
    file, service = batch_run(engine)
    on_creation(service, fault)
    engine.run(file, exits=3)
    status = engine.status()
    assert (status["state"], status["pending"], len(service.batches)) == ("paused", 20, 5)
    assert service.files == {}


@EACH_PROVIDER
def test_a_wrong_key_pauses_the_model_and_the_run_can_be_mended(engine, provider):
    file, service = batch_run(engine, provider)
    assert "BATCH_KEY" in engine.run(file, exits=3, BATCH_KEY="another-key-altogether").stdout
    engine.run(engine.write(20, models=[batch_model(engine, provider, model="other")]))
    assert_sent_once(engine, service, 20)


def test_a_provider_that_cannot_be_reached_pauses_the_model(engine, endpoint):
    file, _ = batch_run(engine)
    endpoint.unreachable = True
    assert "Cannot connect" in engine.run(file, exits=3).stdout
    assert engine.status()["pending"] == 20


@pytest.mark.parametrize(
    ("response", "words"),
    [
        (THINKING, "max_tokens"),
        (Response(b'{"all": "is well"}'), "cannot be read"),
        (answer(""), "quality filter"),
        (error(400, "This account is on hold."), "on hold"),
        (error(429, "You exceeded your current quota.", code="insufficient_quota"), "quota"),
    ],
    ids=["thinking", "unreadable", "blank", "on hold", "no money"],
)
def test_a_fault_that_repeats_costs_one_small_batch(engine, endpoint, response, words):
    file, _ = batch_run(engine, jobs=600)
    endpoint.script = lambda request: response
    assert words in engine.run(file, exits=3).stdout
    assert (endpoint.calls, engine.status()["state"]) == (150, "paused")


def test_replies_that_could_not_be_scored_are_kept(engine, endpoint, monkeypatch):
    file, service = batch_run(engine, jobs=10)
    with monkeypatch.context() as patch:
        patch.setattr("geoeval.workers.scorer.Outcome.of", lambda *_, **__: 1 / 0)
        engine.run(file, exits=3)
    engine.run(file)
    assert_sent_once(engine, service, 10)


def test_a_batch_that_the_provider_has_lost_is_given_up_only_by_a_user(engine):
    file, service = batch_run(engine)
    service.takes_s = None
    service.before = lambda step: error(404) if step in ("poll", "cancel") else None
    engine.start_fleet()
    engine.command("submit", file)
    assert "geoeval cancel" in engine.wait_for("paused")["reason"]
    assert sizes(service) == [20]

    engine.command("cancel", "demo")
    engine.wait_until(lambda: not engine.status()["batches"], every_s=1)
    status = engine.status()
    assert status["pending"] == 20
    assert status["possibly_spent_usd"] >= 20 * BATCH_CALL_USD


def test_files_that_cannot_be_deleted_do_not_hold_the_run(engine):
    file, service = batch_run(engine)
    service.before = lambda step: error(403) if step == "delete" else None
    engine.run(file)
    engine.assert_one_outcome_each(20)
