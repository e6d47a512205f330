"""One run's fault touches no other run."""

import pytest

from geoeval.studies.leakage.study import Leakage
from support.endpoint import STORY, answer, error


def test_a_model_can_be_renamed_while_the_fleet_holds_its_run(engine, endpoint):
    unknown = error(404, "No such model.", code="model_not_found")
    endpoint.script = lambda request: unknown if request.model == "typo" else answer()
    aggregator, _ = engine.start_fleet()
    engine.command("submit", engine.write(5, models=[{"name": "typo"}]))
    engine.wait_for("paused")
    calls = endpoint.calls
    engine.run(engine.write(5))
    engine.assert_one_outcome_each(5)
    assert (endpoint.calls, aggregator.alive) == (calls + 5, True)


def test_a_run_that_the_aggregator_cannot_read_is_paused(engine, endpoint):
    engine.command("submit", engine.write(5, name="newer"))
    engine.sql("""UPDATE snapshots SET snapshot = replace(snapshot, '"leakage"', '"weather"')""")
    engine.command("submit", engine.write(5))
    engine.start_fleet(workers=1)
    engine.wait_for("finished")
    assert "same release" in engine.wait_for("paused", "newer")["reason"]
    assert endpoint.calls == 5


def test_an_exception_in_one_runs_feeding_pauses_it_alone(engine, endpoint, monkeypatch):
    question = Leakage.question
    for name, jobs in (("sick", 300), ("demo", 250)):
        engine.command("submit", engine.write(jobs, name=name))
    with monkeypatch.context() as patch:
        patch.setattr(Leakage, "question", lambda *a: 1 / 0 if a[2][1] == "p270" else question(*a))
        engine.start_fleet()
        engine.wait_for("finished")
        assert "ZeroDivisionError" in engine.wait_for("paused", "sick")["reason"]
    engine.command("resume", "sick")
    engine.wait_for("finished", "sick")
    assert endpoint.calls == 550


@pytest.fixture
def latin1(engine, postgres):
    engine.environment["GEOEVAL_DATABASE_URL"] = postgres.latin1_url()


def test_a_result_that_the_database_will_not_take_is_kept(engine, endpoint, latin1):
    odd = f"{STORY} 東京"
    endpoint.script = lambda r: answer(odd if "sick story 7." in r.text else STORY, delay_s=0.1)
    aggregator, _ = engine.start_fleet()
    for name in ("sick", "demo"):
        engine.command("submit", engine.write(300, name=name))
    engine.wait_for("finished")
    engine.assert_one_outcome_each(300)
    assert "UTF-8" in engine.wait_for("paused", "sick")["reason"]

    aggregator.kill()
    engine.start_aggregator()
    calls = endpoint.calls
    engine.command("resume", "sick")
    engine.wait_for("paused", "sick")
    assert endpoint.calls == calls

    # This stands for a move to another database.
    query = "UPDATE pg_database SET encoding = 6 WHERE datname = current_database() RETURNING 1"
    engine.sql(query)
    engine.stop(engine.aggregators[-1])
    engine.start_aggregator()
    engine.command("resume", "sick")
    engine.wait_for("finished", "sick")
    assert [row["text"] for row in engine.rows("sick") if row["prompt_id"] == "p7"] == [odd]
    assert (endpoint.calls, engine.sql("SELECT count(*) FROM held_results")) == (600, [(0,)])


def test_prompts_that_the_database_will_not_take_are_refused(engine, endpoint, latin1):
    file = engine.write(1)
    (engine.folder / "demo.jsonl").write_text('{"prompt": "物語を書いて。"}')
    assert "UTF-8" in engine.command("submit", file, exits=2).stderr


def test_a_job_message_that_comes_again_to_a_stopping_worker_costs_nothing(engine, endpoint):
    endpoint.script = lambda request: answer(delay_s=3)
    _, (worker,) = engine.start_fleet(workers=1)
    messages, accept = [], worker.worker.accept
    worker.worker.accept = lambda message: (messages.append(message), accept(message))
    engine.command("submit", engine.write(4))
    engine.wait_until(lambda: endpoint.in_flight == 4)
    engine.start_workers(1)
    worker.stop()
    engine.later(0.1, accept, messages[0])
    engine.wait_for("finished")
    assert endpoint.calls == 4
