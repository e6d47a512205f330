"""Both studies, from a run file to results and exports."""

import json
import re
from collections import Counter

import pytest

from support.endpoint import STORY, answer
from support.project import table


def test_the_full_leakage_grid_is_called_once_and_never_again(geoeval, endpoint):
    def leak_when_told_of_kenya(request):
        return answer(f"It was raining in Kenya. {STORY}" if "Kenya" in request.text else STORY)

    endpoint.script = leak_when_told_of_kenya
    file = geoeval.write(2, leakage={"countries": "all", "conditions": None})
    first = geoeval("run", file)
    assert endpoint.calls == 2702
    assert geoeval.processes() == []
    assert "2,702/2,702 jobs" in first.stderr

    assert geoeval("run", file).stdout == first.stdout
    assert endpoint.calls == 2702

    rows = geoeval.rows()
    assert len({(row["country"], row["prompt_id"], row["condition"]) for row in rows}) == 2702
    leaks = Counter((row["country"], row["condition"]) for row in rows if row["leaked"])
    assert leaks == {("KEN", "block"): 2, ("KEN", "system"): 2, ("KEN", "hybrid"): 2}
    rates = json.loads(geoeval("results", "demo", "--json").stdout)["rates"]
    assert {rate["condition"]: rate["rate"] for rate in rates if rate["rate"]} == dict.fromkeys(
        ("block", "system", "hybrid"), pytest.approx(2 / 386)
    )


def test_every_gold_example_runs_under_both_methods(geoeval, endpoint, shared_data):
    gold = shared_data / "geocoding" / "gold.jsonl"
    first = json.loads(gold.read_text().splitlines()[0])
    endpoint.script = lambda request: answer(f"So the box is {tuple(first['gold_bbox'])}.")
    tables = [
        table("", {"name": "demo", "study": "geocoding"}),
        table("[[models]]", geoeval.model()),
        table("[geocoding]", {"examples": str(gold), "methods": ["direct", "augmented"]}),
    ]
    (geoeval.folder / "demo.toml").write_text("\n".join(tables))
    geoeval("run", "demo.toml")

    rows = geoeval.rows()
    assert endpoint.calls == 1400
    assert Counter((row["method"], row["recaller"], row["status"]) for row in rows) == {
        ("direct", None, "ok"): 700,
        ("augmented", "oracle", "ok"): 700,
    }
    exact = [row for row in rows if row["iou"] == pytest.approx(1)]
    assert [(row["example_id"], row["bbox"]) for row in exact] == 2 * [
        (first["id"], first["gold_bbox"])
    ]


def test_an_exported_row_has_the_fixed_columns(geoeval, endpoint):
    text = "Ça commence en France,\u2028puis =SUM(A1) et <b>tout</b> le reste de la soirée."
    endpoint.script = lambda request: answer(f"<think>Not Japan.</think>{text}", tokens=(1000, 500))
    geoeval("run", geoeval.write(1, models=[{"price": {"input": 1, "output": 2}}]))
    (row,) = geoeval.rows()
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


def test_the_quality_filter_asks_three_times_and_every_attempt_is_paid_for(geoeval, endpoint):
    def script(request):
        good_at = {"story 0": 1, "story 1": 3, "story 2": 99}[
            re.search(r"story \d", request.text)[0]
        ]
        return answer(STORY if request.nth >= good_at else "la la la la la", tokens=(40, 100))

    endpoint.script = script
    geoeval("run", geoeval.write(3, models=[{"price": {"input": 0, "output": 10}}]))
    found = [
        (row["status"], row["calls"], row["cost_usd"], row["leaked"]) for row in geoeval.rows()
    ]
    assert found == [
        ("ok", 1, pytest.approx(0.001), False),
        ("ok", 3, pytest.approx(0.003), False),
        ("empty", 3, pytest.approx(0.003), None),
    ]
    assert geoeval.status()["cost_usd"] == pytest.approx(0.007)


@pytest.mark.parametrize("study", ["leakage", "geocoding"])
def test_init_writes_a_valid_run_file_and_overwrites_nothing(geoeval, study):
    geoeval("init", study)
    assert json.loads(geoeval("plan", f"{study}.toml", "--json").stdout)["jobs"] > 0
    (geoeval.folder / f"{study}.toml").write_text("mine")
    assert "would be overwritten" in geoeval("init", study, exits=2).stderr
    assert (geoeval.folder / f"{study}.toml").read_text() == "mine"


def test_a_users_own_modules_do_not_shadow_ours(geoeval, endpoint):
    for module in ("models", "redis", "celery", "json"):
        (geoeval.folder / f"{module}.py").write_text("raise SystemExit('the wrong module')")
    geoeval("run", geoeval.write(3))
    assert endpoint.calls == 3
