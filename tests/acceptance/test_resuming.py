"""Running again: what is kept, what is reused and what is refused."""

import itertools
from collections import Counter

import pytest

from support.endpoint import STORY, answer, error


def copy_as(geoeval, name, **changes):
    text = (geoeval.folder / "demo.toml").read_text().replace('name = "demo"', f'name = "{name}"')
    settings = "".join(f"{key} = {value}\n" for key, value in changes.items())
    (geoeval.folder / f"{name}.toml").write_text(settings + text)
    return f"{name}.toml"


def test_a_limit_takes_a_fair_sample_and_the_rest_follows(geoeval, endpoint):
    design = {"countries": ["FRA", "KEN", "JPN"], "conditions": ["system", "block"]}
    file = geoeval.write(10, models=[{"name": "a"}, {"name": "b"}], leakage=design)
    assert "--limit" in geoeval("run", file, "--limit", "24", exits=3).stdout
    sample = Counter((row["model"], row["country"], row["condition"]) for row in geoeval.rows())
    assert (endpoint.calls, len(sample), set(sample.values())) == (24, 12, {2})

    geoeval("run", file, "--limit", "24", exits=3)
    assert endpoint.calls == 24
    geoeval("run", file)
    assert (endpoint.calls, endpoint.repeated) == (120, 0)


def test_added_cells_and_new_limits_are_accepted(geoeval, endpoint):
    geoeval("run", geoeval.write(3))
    more = {"countries": ["FRA", "KEN"]}
    geoeval("run", geoeval.write(4, models=[{"rpm": 6000}, {"name": "new"}], leakage=more))
    assert (endpoint.calls, endpoint.repeated) == (16, 0)
    geoeval.assert_one_outcome_each(16)


def test_changes_that_would_mix_unlike_answers_are_refused_by_name(geoeval, endpoint):
    geoeval("run", geoeval.write(3))
    for change, named in [
        ({"models": [{"temperature": 0.5}]}, "temperature"),
        ({"models": [{"model": "other"}]}, "other"),
        ({"models": [{"name": "renamed"}]}, '"m" was removed'),
        ({"jobs": 2}, "p2"),
        ({"leakage": {"templates": {"located_system": "In {location}."}}}, "located_system"),
    ]:
        assert named in geoeval("run", geoeval.write(**{"jobs": 3} | change), exits=2).stderr
    assert endpoint.calls == 3
    geoeval.assert_one_outcome_each(3)


def test_a_run_that_never_got_an_answer_can_be_mended_freely(geoeval, endpoint):
    unknown = error(404, "The model does not exist.", code="model_not_found")
    endpoint.script = lambda request: answer() if request.model == "right" else unknown
    geoeval("run", geoeval.write(3, models=[{"model": "rihgt"}]), exits=3)
    geoeval("run", geoeval.write(3, models=[{"model": "right"}]))
    geoeval.assert_one_outcome_each(3)


def test_another_run_reuses_answers_but_each_repeat_is_its_own_sample(geoeval, endpoint):
    numbers = itertools.count()
    endpoint.script = lambda request: answer(f"{STORY} That was day {next(numbers)}.")
    design = {"countries": ["FRA", "KEN"], "conditions": ["none"]}
    geoeval("run", geoeval.write(2, leakage=design, models=[{"price": {"input": 1, "output": 1}}]))
    assert endpoint.calls == 4

    geoeval("run", copy_as(geoeval, "five", repeats=5, reuse="true"))
    rows, status = geoeval.rows("five"), geoeval.status("five")
    assert endpoint.calls == len({row["text"] for row in rows}) == 20
    assert {row["text"] for row in rows if row["reused"]} == {r["text"] for r in geoeval.rows()}
    assert status["reused"] == 4
    assert status["cost_usd"] == pytest.approx(16 * 60e-6)

    geoeval("run", copy_as(geoeval, "fresh"))
    assert endpoint.calls == 24


def test_a_stored_error_is_never_an_answer(geoeval, endpoint):
    too_long = error(400, "The prompt is too long.", code="context_length_exceeded")
    endpoint.script = lambda request: too_long if "story 1." in request.text else answer()
    file = geoeval.write(3, reuse=True)
    output = geoeval("run", file, exits=3).stdout
    assert "The prompt is too long." in output
    assert "geoeval retry demo" in output
    assert [geoeval.status()[key] for key in ("done", "failed", "state")] == [2, 1, "finished"]

    endpoint.script = lambda request: answer()
    geoeval("run", file, exits=3)
    assert endpoint.calls == 3
    geoeval("run", copy_as(geoeval, "other"))
    assert endpoint.calls == 4
    geoeval("retry", "demo")
    assert endpoint.calls == 4  # The other run has the answer by now.
    geoeval.assert_one_outcome_each(3)


def test_a_finished_run_needs_no_key_and_no_files(geoeval, endpoint):
    file = geoeval.write(2, models=[{"api_key_env": "MY_KEY"}])
    geoeval("run", file, MY_KEY="a-good-key")
    geoeval("run", file)
    for name in ("demo.toml", "demo.jsonl"):
        (geoeval.folder / name).unlink()
    assert "finished" in geoeval("resume", "demo").stdout
    assert endpoint.calls == 2
