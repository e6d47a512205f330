import itertools
import json
import re
from pathlib import Path

import pytest

GRAFANA = Path(__file__).parents[3] / "grafana"
DASHBOARD = json.loads((GRAFANA / "dashboards" / "geoeval.json").read_text())
PANELS = DASHBOARD["panels"]
CHARTS = [panel for panel in PANELS if panel["type"] != "row"]
QUERIES = [target for panel in CHARTS for target in panel["targets"]]
VARIABLES = DASHBOARD["templating"]["list"]


def cells(panel):
    x, y, width, height = (panel["gridPos"][key] for key in "xywh")
    return set(itertools.product(range(x, x + width), range(y, y + height)))


def test_everything_reads_the_provisioned_data_source():
    provisioned = (GRAFANA / "provisioning" / "datasources" / "prometheus.yml").read_text()
    [uid] = re.findall(r"^ +uid: (\S+)", provisioned, re.MULTILINE)
    assert {part["datasource"]["uid"] for part in CHARTS + QUERIES + VARIABLES} == {uid}


def test_panel_ids_are_unique():
    assert len({panel["id"] for panel in PANELS}) == len(PANELS)


def test_panels_fit_the_grid_and_do_not_overlap():
    taken = set()
    for panel in PANELS:
        assert {x for x, _ in cells(panel)} <= set(range(24)), panel["title"]
        assert not taken & cells(panel), panel["title"]
        taken |= cells(panel)


@pytest.mark.parametrize(
    ("question", "metric"),
    [
        ("How far is it?", "geoeval_jobs"),
        ("How fast?", "geoeval_outcomes_total"),
        ("What has it cost?", "geoeval_cost_usd_total"),
        ("What is holding it back?", "geoeval_bottleneck"),
    ],
)
def test_the_first_row_answers(question, metric):
    top = min(panel["gridPos"]["y"] for panel in CHARTS)
    first = {panel["title"]: panel for panel in CHARTS if panel["gridPos"]["y"] == top}
    assert metric in first[question]["targets"][0]["expr"]


def test_every_panel_is_described():
    assert [panel["title"] for panel in CHARTS if not panel.get("description")] == []


def test_run_is_the_only_variable_and_is_matched_as_a_pattern():
    [run] = VARIABLES
    assert (run["name"], run["multi"], run["allValue"]) == ("run", True, ".*")
    for query in QUERIES:
        assert "$" not in query["expr"].replace('run=~"$run"', "")
