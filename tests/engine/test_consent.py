"""Large spending with no budget needs a yes."""

import io
import sys

import pytest

import geoeval
from support.endpoint import answer

DEAR = {"price": {"input": 500, "output": 2000}}
"""A job is likely to cost most of a dollar."""


def write(engine, jobs=200, **top):
    return engine.write(jobs, models=[DEAR], **top)


@pytest.mark.parametrize("command", ["run", "submit"])
def test_without_a_terminal_nothing_is_stored_or_called(engine, endpoint, command):
    said = engine.command(command, write(engine), exits=2).stderr
    assert "budget_usd" in said
    assert "--yes" in said
    assert (endpoint.calls, engine.sql("SELECT name FROM runs")) == (0, [])


def test_the_python_api_and_geocode_ask_too(engine, endpoint):
    with pytest.raises(geoeval.InputError, match="yes=True"):
        geoeval.run(engine.folder / write(engine), home=engine.home)
    (engine.folder / "texts.txt").write_text("".join(f"{n} km from Lyon\n" for n in range(400)))
    using = engine.folder / "demo.toml"
    using.write_text(using.read_text().partition("[leakage]")[0].replace("leakage", "geocoding"))
    done = engine.command("geocode", "texts.txt", "--using", using, "--model", "m", exits=2)
    assert ("--yes" in done.stderr, endpoint.calls) == (True, 0)


def test_resume_asks_for_what_is_left(engine, endpoint):
    engine.command("submit", write(engine), "--yes")
    engine.command("pause", "demo")
    assert "--yes" in engine.command("resume", "demo", exits=2).stderr
    assert engine.status()["state"] == "paused"
    engine.command("resume", "demo", "--yes")
    engine.start_fleet()
    engine.wait_for("finished")
    engine.command("submit", write(engine))
    assert endpoint.calls == 200


def test_jobs_that_cost_nothing_do_not_lower_the_estimate(engine, endpoint):
    engine.run(engine.write(200), limit=40, exits=3)
    assert "--yes" in engine.command("submit", write(engine), exits=2).stderr


def test_a_small_limit_does_not_take_the_budget_from_a_live_run(engine):
    engine.command("submit", write(engine, budget_usd=20))
    engine.command("run", write(engine), "--limit", 2, exits=2)
    assert engine.status()["budget_usd"] == 20


def test_only_the_jobs_that_the_command_would_send_count(engine, endpoint):
    endpoint.script = lambda request: answer(tokens=(40, 200))
    for limit in (40, 80, 120, 160):
        engine.run(write(engine), limit=limit, exits=3)
    engine.run(write(engine))
    copy = engine.folder / "copy.toml"
    copy.write_text("reuse = true\n" + (engine.folder / "demo.toml").read_text())
    copy.write_text(copy.read_text().replace('name = "demo"', 'name = "copy"'))
    engine.run(copy)
    assert endpoint.calls == 200


@pytest.mark.parametrize("file", [{"budget_usd": 500, "models": [DEAR]}, {"jobs": 10_000}])
def test_a_budget_or_an_unknown_price_needs_no_yes(engine, file):
    engine.command("submit", engine.write(**{"jobs": 200} | file))
    assert engine.status()["state"] == "running"


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(("typed", "exits"), [("y\n", 0), ("n\n", 2), ("\n", 2), ("", 2)])
def test_a_terminal_is_asked(engine, monkeypatch, typed, exits):
    monkeypatch.setattr(sys, "stdin", Terminal(typed))
    with monkeypatch.context() as patch:
        patch.setattr(io, "StringIO", Terminal)
        assert "Go on?" in engine.command("submit", write(engine), exits=exits).stderr
    assert len(engine.sql("SELECT name FROM runs")) == (exits == 0)
