"""The starter files on a real model, with no key."""

import pytest

from geoeval.local.requirements import require_extra
from geoeval.models.errors import InputError
from support.needs import missing

pytestmark = pytest.mark.real_model


@pytest.mark.parametrize(("study", "jobs"), [("leakage", 7), ("geocoding", 3)])
def test_a_starter_runs_on_a_local_model(geoeval, study, jobs):
    try:
        require_extra()
    except InputError as error:
        missing(str(error))
    geoeval("init", study)
    output = geoeval("run", f"{study}.toml", "--limit", str(jobs), exits=3).stdout
    assert "smollm2" in output
    assert geoeval.processes() == []

    rows = geoeval.rows(study)
    assert len(rows) == jobs
    assert all(row["status"] != "failed" for row in rows)
    assert all(row["output_tokens"] > 0 for row in rows if row["model"] == "smollm2")
    assert {row["cost_usd"] for row in rows} == {0}
    if study == "leakage":
        assert sum(row["status"] == "ok" for row in rows) > jobs / 2
        assert len({row["text"] for row in rows}) > jobs / 2
