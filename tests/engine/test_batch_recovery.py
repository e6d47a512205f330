"""Whatever is lost at whichever step, no item is submitted twice and none is lost."""

import random
from itertools import product

import pytest

from support.batch_runs import PROVIDERS, assert_sent_once, batch_run, sizes, steps
from support.endpoint import Response, error


def lose_reply(_):
    return Response(hang_up=True)


def garble_reply(_):
    return Response(b"<html>Bad gateway</html>", 502)


def kill_worker(engine):
    if engine.workers[-1].alive:
        engine.workers[-1].kill()
    engine.start_workers(1)
    return Response(delay_s=1, hang_up=True)


def kill_aggregator(engine):
    engine.aggregators[-1].kill()
    engine.start_aggregator()


def wipe_redis(engine):
    engine.redis.client.flushall()


def lose_everything(engine):
    kill_aggregator(engine)
    wipe_redis(engine)
    return kill_worker(engine)


FAULTS = [lose_reply, garble_reply, kill_worker, kill_aggregator, wipe_redis, lose_everything]


def start(engine, file):
    engine.turn_s = 0.5
    engine.start_fleet(1)
    engine.command("submit", file)


@pytest.mark.parametrize(
    ("provider", "fault"),
    [*product(PROVIDERS, [lose_reply, lose_everything]), *product(["openai"], FAULTS[1:-1])],
)
def test_a_fault_before_and_after_every_step(engine, provider, fault):
    file, service = batch_run(engine, provider)
    service.takes_s = 3
    service.add_stranger(20).finish()
    struck = set()

    def once(moment):
        def hook(step):
            if (moment, step) in struck:
                return None
            struck.add((moment, step))
            return fault(engine)

        return hook

    service.before, service.after = once("before"), once("after")
    start(engine, file)
    engine.wait_for("finished", timeout_s=600)

    assert_sent_once(engine, service, 20)
    assert {("before", "create"), ("after", "create"), ("before", "poll")} <= struck
    if provider in ("openai", "azure"):
        assert {("after", step) for step in ("upload", "results", "delete")} <= struck


@pytest.mark.parametrize("provider", ["azure", "anthropic"])
def test_seeded_faults_at_random_moments(engine, provider, monkeypatch):
    monkeypatch.setattr("geoeval.producer.batch_room._MOST_JOBS", 10)
    file, service = batch_run(engine, provider, 60)
    service.takes_s, dice = 4, random.Random(provider)
    service.after = lambda step: dice.choice(FAULTS)(engine) if dice.random() < 0.15 else None
    start(engine, file)
    for _ in range(10):
        engine.sleep(dice.uniform(0, 8))
        dice.choice(FAULTS)(engine)
    engine.wait_for("finished", timeout_s=900)
    assert_sent_once(engine, service, 60)


def test_answers_that_redis_loses_on_their_way_are_collected_again(engine):
    file, service = batch_run(engine, jobs=140)
    start(engine, file)
    engine.wait_until(lambda: steps(service)["results"], every_s=0.001)
    engine.aggregators[-1].freeze()
    engine.sleep(1)
    wipe_redis(engine)
    engine.aggregators[-1].thaw()
    engine.wait_for("finished")
    assert_sent_once(engine, service, 140)
    assert steps(service)["results"] > 1


def test_a_batch_that_is_listed_late_is_not_sent_again(engine):
    file, service = batch_run(engine)
    empty = Response(b'{"data": [], "has_more": false}')
    hidden_until = engine.clock.monotonic() + 15
    service.after = lambda step: lose_reply(engine) if step == "create" else None
    service.before = lambda step: (
        empty if step == "list" and engine.clock.monotonic() < hidden_until else None
    )
    engine.run(file)
    assert_sent_once(engine, service, 20)


def test_nothing_is_sent_again_while_the_list_cannot_be_read(engine):
    file, service = batch_run(engine)
    service.after = lambda step: lose_reply(engine) if step == "create" else None
    service.before = lambda step: error(500) if step == "list" else None
    engine.run(file, exits=3)
    assert [batch["state"] for batch in engine.status()["batches"]] == ["unconfirmed"]
    service.before = lambda step: None
    engine.run(file)
    assert_sent_once(engine, service, 20)


def test_a_strangers_batch_of_the_same_size_is_neither_taken_nor_cancelled(engine):
    file, service = batch_run(engine, "anthropic")
    stranger = service.add_stranger(20)
    service.before = lambda step: (
        lose_reply(engine) if step == "create" and steps(service)["create"] == 1 else None
    )
    start(engine, file)
    engine.sleep(60)
    engine.command("cancel", "demo")
    engine.sleep(30)
    assert (sizes(service), steps(service)["cancel"]) == ([], 0)
    stranger.finish()
    engine.command("submit", file)
    engine.wait_for("finished")
    assert_sent_once(engine, service, 20)


def test_a_worker_that_froze_during_the_upload_creates_nothing_when_it_wakes(engine):
    file, service = batch_run(engine)

    def freeze(step):
        if step == "upload" and len(engine.workers) == 1:
            engine.workers[0].freeze()
            engine.start_workers(1)

    service.after = freeze
    start(engine, file)
    engine.wait_for("finished")
    engine.workers[0].thaw()
    engine.sleep(10)
    assert_sent_once(engine, service, 20)


def test_a_creation_that_outlasts_the_search_is_cancelled_and_counted(engine):
    file, service = batch_run(engine)
    service.takes_s = None
    empty = Response(b'{"data": [], "has_more": false}')
    service.before = lambda step: empty if step == "list" else None

    def freeze(step):
        if step == "create" and len(engine.workers) == 1:
            engine.workers[0].freeze()
            engine.start_workers(1)

    service.after = freeze
    start(engine, file)
    engine.wait_until(lambda: len(service.batches) == 2)
    engine.workers[0].thaw()
    engine.wait_until(lambda: service.batches[0].phase == "cancelled")
    service.batches[1].finish()
    assert engine.wait_for("finished")["possibly_spent_usd"] > 0


def test_a_message_that_arrives_twice_creates_one_batch(engine):
    file, service = batch_run(engine)
    engine.deliveries = 2
    engine.run(file)
    assert_sent_once(engine, service, 20)
