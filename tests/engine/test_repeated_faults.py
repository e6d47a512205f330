"""A fault that repeats stops the spending, and one that passes or is rare does not."""

import pytest

from geoeval.services.providers.chat import OpenAICompatible
from geoeval.studies.leakage.judge import LeakageJudge
from support.endpoint import STORY, Response, answer, error
from support.shapes import chat, encode

ON_BOTH = pytest.mark.parametrize("engine", ["sqlite", "postgres"], indirect=True)
THINKING = encode(chat("", "length", tokens=(20, 1024), reasoning="Let me think."))
UNREADABLE = Response(b"<html>All is well.</html>")
ON_HOLD = error(400, "Das Konto ruht.")
FAST = {"rpm": 600_000}


def counts(engine):
    return [engine.status()[key] for key in ("done", "failed", "pending")]


@pytest.mark.parametrize("jobs", [3, 20])
@pytest.mark.parametrize("response", [UNREADABLE, answer(delay_s=5)], ids=["unreadable", "late"])
def test_a_fleet_counts_paid_attempts_across_pauses_and_restarts(engine, endpoint, jobs, response):
    endpoint.script, engine.turn_s = lambda request: response, 1
    aggregator, _ = engine.start_fleet()
    engine.command("submit", engine.write(jobs, models=[{"timeout_s": 1}]))
    for _ in range(6):
        engine.sleep(25)
        aggregator.kill()
        aggregator = engine.start_aggregator()
    calls = endpoint.calls
    engine.sleep(100)
    assert jobs <= endpoint.calls == calls <= 6 * jobs
    assert engine.status()["state"] in ("paused", "finished")


@ON_BOTH
def test_a_job_keeps_its_paid_attempts_until_it_is_retried(engine, endpoint):
    endpoint.script = lambda request: UNREADABLE
    engine.turn_s = 1
    engine.run(engine.write(1, models=[{"max_attempts": 3}]), exits=3)
    assert (endpoint.calls, counts(engine)) == (3, [0, 1, 0])
    engine.resume(failed_too=True, exits=3)
    assert endpoint.calls == 6


@ON_BOTH
@pytest.mark.parametrize("broken", [(LeakageJudge, "__call__"), (OpenAICompatible, "output")])
def test_a_fault_in_reading_or_scoring_stops_soon_and_loses_no_answer(
    engine, endpoint, monkeypatch, broken
):
    file = engine.write(100, models=[FAST | {"price": {"input": 1, "output": 1}}])
    with monkeypatch.context() as patch:
        patch.setattr(*broken, lambda *_: 1 / 0)
        assert "ZeroDivisionError" in engine.run(file, exits=3).stdout
    paid = endpoint.calls
    assert 12 < paid < 45

    assert f"{paid} stored replies" in engine.run(file).stderr
    engine.assert_one_outcome_each(100)
    status = engine.status()
    assert (endpoint.calls, status["reused"], status["output_tokens"]) == (100, 0, 2000)
    assert (status["cost_usd"], status["possibly_spent_usd"]) == (pytest.approx(0.006), 0)
    assert "0 scores changed" in engine.command("rescore", "demo").stderr


def test_one_answer_that_cannot_be_scored_fails_alone_until_a_rescore(
    engine, endpoint, monkeypatch
):
    judge = LeakageJudge.__call__
    endpoint.script = lambda r: answer("Vive la France!" if r.number == 7 else STORY)
    with monkeypatch.context() as patch:
        patch.setattr(
            LeakageJudge, "__call__", lambda *a: judge(*a) if STORY in a[1].text else [][0]
        )
        for _ in range(2):
            engine.run(engine.write(30), exits=3)
        assert [row["text"] for row in engine.rows() if row["error"]] == ["Vive la France!"]
    engine.command("rescore", "demo")
    assert (endpoint.calls, counts(engine)) == (30, [30, 0, 0])
    assert [row["prompt_id"] for row in engine.rows() if row["leaked"]] == ["p7"]


@ON_BOTH
@pytest.mark.parametrize("delay_s", [0, 20])
def test_a_model_that_only_thinks_stops_and_goes_on_with_a_higher_cap(engine, endpoint, delay_s):
    def script(request):
        return (
            answer() if request.body["max_tokens"] > 1024 else Response(THINKING, delay_s=delay_s)
        )

    endpoint.script, engine.turn_s = script, 0.1 + delay_s / 20
    said = engine.run(engine.write(400, models=[FAST]), exits=3).stdout
    assert "Raise max_tokens" in " ".join(said.split())
    wasted = endpoint.calls
    assert wasted <= 200

    engine.run(engine.write(400, models=[FAST | {"max_tokens": 4000}]))
    engine.assert_one_outcome_each(400)
    assert endpoint.calls == engine.status()["calls"] == wasted + 400
    assert "0 scores changed" in engine.command("rescore", "demo").stderr


@pytest.mark.parametrize("jobs", [60, 600])
def test_it_also_stops_in_a_small_run_and_among_blocked_prompts(engine, endpoint, jobs):
    blocked = error(400, code="content_filter")
    endpoint.script = lambda r: Response(THINKING) if r.number % 25 else blocked
    done = engine.run(engine.write(jobs), exits=3)
    assert "Raise max_tokens" in " ".join((done.stdout + done.stderr).split())
    assert endpoint.calls <= 200
    endpoint.script = lambda request: answer()
    engine.run(engine.write(jobs, models=[{"max_tokens": 4000}]))


def test_a_model_whose_answers_are_all_blank_stops(engine, endpoint):
    endpoint.script = lambda request: answer("")
    assert "quality filter" in engine.run(engine.write(400), exits=3).stdout
    assert endpoint.calls <= 200


def test_a_model_that_mostly_thinks_too_long_is_still_measured(engine, endpoint):
    endpoint.script = lambda r: Response(THINKING) if r.number % 5 else answer(delay_s=1)
    engine.run(engine.write(500))
    assert (endpoint.calls, engine.status()["statuses"]["truncated"]) == (500, 400)


def test_a_paid_fault_that_begins_in_mid_run_stops_it(engine, endpoint):
    endpoint.script = lambda r: answer(delay_s=0.5) if endpoint.calls <= 100 else UNREADABLE
    assert "cannot be read" in engine.run(engine.write(1000), exits=3).stdout
    assert endpoint.calls <= 100 + 200
    assert counts(engine) == [100, 0, 900]


def test_a_short_spell_of_dropped_connections_is_ridden_out(engine, endpoint):
    begins = engine.clock.monotonic() + 1
    hang_up, usual = Response(hang_up=True), answer(delay_s=0.3)
    endpoint.script = lambda r: hang_up if begins < r.at < begins + 8 else usual
    engine.run(engine.write(400))
    engine.assert_one_outcome_each(400)
    assert 12 < endpoint.repeated < 250


@pytest.mark.parametrize(("jobs", "delay_s"), [(80, 0), (400, 2)])
def test_an_error_that_every_job_starts_to_get_pauses_and_fails_none(
    engine, endpoint, jobs, delay_s
):
    endpoint.script = lambda r: (
        answer(delay_s=delay_s * (r.number % 5)) if endpoint.calls <= 50 else ON_HOLD
    )
    file = engine.write(jobs)
    for _ in range(2):
        assert "Das Konto ruht." in " ".join(engine.run(file, exits=3).stdout.split())
        assert (engine.status()["state"], counts(engine)) == ("paused", [50, 0, jobs - 50])
    endpoint.script, calls = lambda request: answer(), endpoint.calls
    engine.run(file)
    assert endpoint.calls == calls + jobs - 50


def test_an_error_that_every_job_gets_from_the_start_pauses_and_fails_none(engine, endpoint):
    endpoint.script = lambda request: ON_HOLD
    engine.run(engine.write(300), exits=3)
    assert (engine.status()["state"], counts(engine)) == ("paused", [0, 0, 300])
    assert endpoint.calls < 100


def test_a_fleet_goes_on_by_itself_once_such_an_error_is_over(engine, endpoint):
    endpoint.script, engine.turn_s = lambda r: answer() if endpoint.calls <= 20 else ON_HOLD, 3
    engine.start_fleet(workers=1)
    engine.command("submit", engine.write(100))
    engine.wait_for("paused")
    endpoint.script, calls = lambda request: answer(), endpoint.calls
    engine.sleep(590)
    assert endpoint.calls == calls
    engine.wait_for("finished")
    engine.assert_one_outcome_each(100)


def test_prompts_that_get_an_error_of_their_own_fail_also_when_retried(engine, endpoint):
    endpoint.script = lambda r: ON_HOLD if r.number % 5 == 0 else answer(delay_s=0.1)
    engine.run(engine.write(300, models=[{"concurrency": 8}]), exits=3)
    assert (endpoint.calls, counts(engine)) == (300, [240, 60, 0])
    engine.resume(failed_too=True, exits=3)
    assert (endpoint.calls, counts(engine)) == (360, [240, 60, 0])


def test_errors_of_half_the_prompts_pause_nothing(engine, endpoint):
    endpoint.script = lambda r: ON_HOLD if r.number % 2 else answer(delay_s=1 + r.number % 7)
    engine.run(engine.write(400), exits=3)
    assert counts(engine) == [200, 200, 0]
    assert sum(request.number % 2 == 0 for request in endpoint.requests) == 200


def test_retry_lets_the_last_jobs_fail_by_an_error_of_their_own(engine, endpoint):
    endpoint.script = lambda r: ON_HOLD if r.number >= 20 else answer()
    engine.run(engine.write(20))
    assert "retry" in engine.run(engine.write(35), exits=3).stdout
    assert counts(engine) == [20, 0, 15]
    engine.resume(failed_too=True, exits=3)
    assert (endpoint.calls, counts(engine)) == (20 + 3 * 15, [20, 15, 0])


def test_a_lane_that_kills_every_worker_stops(engine, endpoint):
    def replace_worker():
        if endpoint.in_flight:
            engine.workers[-1].kill()
            engine.start_workers(1)
        engine.later(3, replace_worker)

    endpoint.script = lambda request: answer(delay_s=10)
    engine.start_fleet(workers=1)
    engine.command("submit", engine.write(400))
    replace_worker()
    assert "workers die" in engine.wait_for("paused")["reason"]
    assert endpoint.calls <= 64 + 20


@pytest.mark.parametrize(
    "usage", [{"prompt_tokens": 99_000_000}, {"completion_tokens": 5_000_000}, {"cost": 9_000}]
)
def test_one_absurd_usage_figure_counts_as_an_unknown_cost(engine, endpoint, usage):
    absurd = Response(encode(chat(STORY, usage=usage)))
    endpoint.script = lambda request: absurd if endpoint.calls == 3 else answer()
    model = {"provider": "openrouter", "price": {"input": 1, "output": 1}, "tpm": 1_000_000}
    engine.run(engine.write(60, budget_usd=1, models=[model]), OPENROUTER_API_KEY="a-good-key")
    status = engine.status()
    assert (endpoint.calls, status["input_tokens"]) == (60, 59 * 40)
    assert 0 < status["possibly_spent_usd"] < 0.01
