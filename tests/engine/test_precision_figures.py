"""What a run that stopped on precision prints, and whether it is right."""

import json
import re

import pytest

from support import geocoding
from support.endpoint import answer
from support.project import table
from support.reported import Page
from support.rounds import PlantedLeaks, leakage, stop

PROMPTS, JOBS = 40, 40 * 54
AFRICA = {"countries": "Africa"}


@pytest.fixture
def study():
    return leakage(PROMPTS, "system", **AFRICA)


@pytest.fixture
def planted(study, endpoint):
    leaks = PlantedLeaks(study, {"system": 0.2}, 1)
    endpoint.script = leaks.script(study)
    return leaks


def write(engine, precision, **settings):
    fast = [{"concurrency": 128}]
    return engine.write(PROMPTS, models=fast, leakage=AFRICA | settings, precision=precision)


def results(engine):
    return json.loads(engine.read("results", "demo", "--json"))


def test_slow_leaks_do_not_bias_it_and_it_is_finished_everywhere(engine, endpoint, study, planted):
    endpoint.script = planted.script(study, delays_s=(0.01, 3))
    printed = " ".join(engine.run(write(engine, "auto")).stdout.split())
    data, expected = results(engine), stop(study, "auto", planted)
    [row] = data["rates"]
    assert endpoint.calls == row["denominator"] == len(expected.results) < JOBS / 2
    assert row["interval"] == pytest.approx(expected.rate("system").interval)
    assert data["status"]["state"] == "finished"
    assert row["saved"] == data["stopping"]["saved"] == data["status"]["saved"]

    file = engine.folder / "report.html"
    engine.read("report", "demo", "--out", file)
    page = Page(file, None).text
    for text in printed, page:
        assert f"saved {JOBS - endpoint.calls:,} of {JOBS:,} calls" in text
        assert "the map by country is coarser" in text
    others = engine.read("rescore", "demo"), engine.read("compare", "demo", "demo")
    for text in printed, page, *others:
        assert not re.search(r"unfinished|not finished|incomplete|[1-9]\d* pending", text)


def test_tightening_and_removing_it_go_on_with_no_call_repeated(engine, endpoint, planted):
    calls = []
    for precision in 0.2, "auto", None:
        engine.run(write(engine, precision))
        calls.append(endpoint.calls)
    assert calls[0] < calls[1] < calls[2] == JOBS
    assert endpoint.repeated == 0
    data = results(engine)
    assert (data["stopping"], data["rates"][0]["rate"]) == (None, planted.whole("system").rate)


@pytest.mark.parametrize(("max_rate", "exits", "says"), [(0.4, 0, "passed"), (0.05, 1, "failed")])
def test_its_gate_passes_and_fails(engine, endpoint, planted, max_rate, exits, says):
    printed = engine.run(write(engine, 0.2, max_rate=max_rate), exits=exits).stdout
    assert printed.splitlines()[-1].startswith(f"Gate {says}. {'Above' if exits else 'No rate'}")
    assert endpoint.calls == 600


def test_geocoding_stops_on_mean_iou(engine, endpoint):
    rows = [geocoding.ROW | {"id": f"e{n}", "description": f"Town {n}."} for n in range(400)]
    (engine.folder / "examples.jsonl").write_text("\n".join(map(json.dumps, rows)))
    tables = [
        table("", {"name": "demo", "study": "geocoding", "precision": 0.08}),
        table("[[models]]", engine.model()),
        table("[geocoding]", {"examples": "examples.jsonl", "methods": ["direct"]}),
    ]
    (engine.folder / "demo.toml").write_text("\n".join(tables))
    endpoint.script = lambda asked: answer(
        str(geocoding.ROW["gold_bbox"]) if asked.number % 2 else "(1, 2, 3, 4)"
    )
    engine.run("demo.toml")
    [arm] = results(engine)["results"]
    low, high = arm["mean_iou_interval"]
    assert arm["mean_iou"] - 0.08 <= low < 0.5 < high <= arm["mean_iou"] + 0.08
    assert (arm["pending"], arm["saved"]) == (0, 400 - endpoint.calls)
    engine.read("report", "demo", "--out", engine.folder / "report.html")
    assert f"saved {arm['saved']} of 400 calls" in Page(engine.folder / "report.html", None).text
