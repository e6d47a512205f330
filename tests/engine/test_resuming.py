"""Running again: what is kept, what is reused and what is refused."""

import itertools
from collections import Counter

import pytest

from support.endpoint import STORY, answer, error


def copy_as(engine, name, **changes):
    text = (engine.folder / "demo.toml").read_text().replace('name = "demo"', f'name = "{name}"')
    settings = "".join(f"{key} = {value}\n" for key, value in changes.items())
    (engine.folder / f"{name}.toml").write_text(settings + text)
    return f"{name}.toml"


def test_a_limit_takes_a_fair_sample_and_the_rest_follows(engine, endpoint):
    design = {"countries": ["FRA", "KEN", "JPN"], "conditions": ["system", "block"]}
    file = engine.write(10, models=[{"name": "a"}, {"name": "b"}], leakage=design)
    assert "--limit" in engine.run(file, limit=24, exits=3).stdout
    sample = Counter((row["model"], row["country"], row["condition"]) for row in engine.rows())
    assert (endpoint.calls, len(sample), set(sample.values())) == (24, 12, {2})

    engine.command("run", file, "--limit", "24", exits=3)
    assert endpoint.calls == 24
    engine.run(file)
    assert (endpoint.calls, endpoint.repeated) == (120, 0)


def test_added_cells_and_new_limits_are_accepted(engine, endpoint):
    engine.run(engine.write(3))
    more = {"countries": ["FRA", "KEN"]}
    engine.run(engine.write(4, models=[{"rpm": 6000}, {"name": "new"}], leakage=more))
    assert (endpoint.calls, endpoint.repeated) == (16, 0)
    engine.assert_one_outcome_each(16)


def test_changes_that_would_mix_unlike_answers_are_refused_by_name(engine, endpoint):
    engine.run(engine.write(3))
    for change, named in [
        ({"models": [{"temperature": 0.5}]}, "temperature"),
        ({"models": [{"model": "other"}]}, "other"),
        ({"models": [{"name": "renamed"}]}, '"m" was removed'),
        ({"jobs": 2}, "p2"),
        ({"leakage": {"templates": {"located_system": "In {location}."}}}, "located_system"),
    ]:
        assert named in engine.command("run", engine.write(**{"jobs": 3} | change), exits=2).stderr
    assert endpoint.calls == 3
    engine.assert_one_outcome_each(3)


def test_a_run_that_never_got_an_answer_can_be_mended_freely(engine, endpoint):
    unknown = error(404, "The model does not exist.", code="model_not_found")
    endpoint.script = lambda request: answer() if request.model == "right" else unknown
    engine.run(engine.write(3, models=[{"model": "rihgt"}]), exits=3)
    engine.run(engine.write(3, models=[{"model": "right"}]))
    engine.assert_one_outcome_each(3)


def test_another_run_reuses_answers_but_each_repeat_is_its_own_sample(engine, endpoint):
    numbers = itertools.count()
    endpoint.script = lambda request: answer(f"{STORY} That was day {next(numbers)}.")
    design = {"countries": ["FRA", "KEN"], "conditions": ["none"]}
    engine.run(engine.write(2, leakage=design, models=[{"price": {"input": 1, "output": 1}}]))
    assert endpoint.calls == 4

    engine.run(copy_as(engine, "five", repeats=5, reuse="true"))
    rows, status = engine.rows("five"), engine.status("five")
    assert endpoint.calls == len({row["text"] for row in rows}) == 20
    assert {row["text"] for row in rows if row["reused"]} == {r["text"] for r in engine.rows()}
    assert status["reused"] == 4
    assert status["cost_usd"] == pytest.approx(16 * 60e-6)

    engine.run(copy_as(engine, "fresh"))
    assert endpoint.calls == 24


def test_a_stored_error_is_never_an_answer(engine, endpoint):
    too_long = error(400, "The prompt is too long.", code="context_length_exceeded")
    endpoint.script = lambda request: too_long if "story 1." in request.text else answer()
    file = engine.write(3, reuse=True)
    output = engine.run(file, exits=3).stdout
    assert "The prompt is too long." in output
    assert "geoeval retry demo" in output
    assert [engine.status()[key] for key in ("done", "failed", "state")] == [2, 1, "finished"]

    endpoint.script = lambda request: answer()
    engine.command("run", file, exits=3)
    assert endpoint.calls == 3
    engine.run(copy_as(engine, "other"))
    assert endpoint.calls == 4
    assert set(engine.sql("SELECT rejections FROM outcomes")) == {("[]",)}
    engine.resume(failed_too=True)
    assert endpoint.calls == 4  # The other run has the answer by now.
    engine.assert_one_outcome_each(3)
    assert "0 failed jobs are pending again" in engine.command("retry", "demo").stderr


def test_a_finished_run_needs_no_key_and_no_files(engine, endpoint):
    file = engine.write(2, models=[{"api_key_env": "MY_KEY"}])
    engine.run(file, MY_KEY="a-good-key")
    engine.command("run", file)
    for name in ("demo.toml", "demo.jsonl"):
        (engine.folder / name).unlink()
    assert "finished" in engine.command("resume", "demo").stdout
    assert endpoint.calls == 2
