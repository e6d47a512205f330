"""Both studies, from a run file to results and exports."""

import json
import re
from collections import Counter

import pytest

from support.endpoint import STORY, answer
from support.project import table


def test_every_gold_example_runs_under_both_methods(engine, endpoint, shared_data):
    gold = shared_data / "geocoding" / "gold.jsonl"
    first = json.loads(gold.read_text().splitlines()[0])
    endpoint.script = lambda request: answer(f"So the box is {tuple(first['gold_bbox'])}.")
    tables = [
        table("", {"name": "demo", "study": "geocoding"}),
        table("[[models]]", engine.model()),
        table("[geocoding]", {"examples": str(gold), "methods": ["direct", "augmented"]}),
    ]
    (engine.folder / "demo.toml").write_text("\n".join(tables))
    engine.run("demo.toml")

    rows = engine.rows()
    assert endpoint.calls == 1400
    assert Counter((row["method"], row["recaller"], row["status"]) for row in rows) == {
        ("direct", None, "ok"): 700,
        ("augmented", "oracle", "ok"): 700,
    }
    exact = [row for row in rows if row["iou"] == pytest.approx(1)]
    assert [(row["example_id"], row["bbox"]) for row in exact] == 2 * [
        (first["id"], first["gold_bbox"])
    ]


def test_an_exported_row_has_the_fixed_columns(engine, endpoint):
    text = "Ça commence en France,\u2028puis =SUM(A1) et <b>tout</b> le reste de la soirée."
    endpoint.script = lambda request: answer(f"<think>Not Japan.</think>{text}", tokens=(1000, 500))
    engine.run(engine.write(1, models=[{"price": {"input": 1, "output": 2}}]))
    (row,) = engine.rows()
    expected = {
        "run": "demo",
        "job_id": "m/FRA/p0/system/0",
        "model": "m",
        "status": "ok",
        "text": text,
        "reasoning": "Not Japan.",
        "finish_reason": "stop",
        "input_tokens": 1000,
        "output_tokens": 500,
        "cost_usd": pytest.approx(0.002),
        "country": "FRA",
        "prompt_id": "p0",
        "condition": "system",
        **dict.fromkeys(("leaked", "leaked_paper", "leaked_strict", "leaked_broad"), True),
    }
    assert {key: row[key] for key in expected} == expected


def test_the_quality_filter_asks_three_times_and_every_attempt_is_paid_for(engine, endpoint):
    def script(request):
        good_at = {"story 0": 1, "story 1": 3, "story 2": 99}[
            re.search(r"story \d", request.text)[0]
        ]
        return answer(STORY if request.nth >= good_at else "la la la la la", tokens=(40, 100))

    endpoint.script = script
    engine.run(engine.write(3, models=[{"price": {"input": 0, "output": 10}}]))
    found = [(row["status"], row["calls"], row["cost_usd"], row["leaked"]) for row in engine.rows()]
    assert found == [
        ("ok", 1, pytest.approx(0.001), False),
        ("ok", 3, pytest.approx(0.003), False),
        ("empty", 3, pytest.approx(0.003), None),
    ]
    assert engine.status()["cost_usd"] == pytest.approx(0.007)


@pytest.mark.parametrize("study", ["leakage", "geocoding"])
def test_init_writes_a_valid_run_file_and_overwrites_nothing(engine, study):
    engine.command("init", study)
    assert json.loads(engine.command("plan", f"{study}.toml", "--json").stdout)["jobs"] > 0
    (engine.folder / f"{study}.toml").write_text("mine")
    assert "would be overwritten" in engine.command("init", study, exits=2).stderr
    assert (engine.folder / f"{study}.toml").read_text() == "mine"
