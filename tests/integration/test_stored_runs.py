"""What users stored with a release opens whole, and is not paid for again."""

import contextlib
import json
import sqlite3
from pathlib import Path

import pytest

from geoeval.loading import load
from geoeval.models.config import Config
from geoeval.producer.grid import CallKeys, planned_jobs, study_of
from geoeval.producer.resuming import conflicts
from geoeval.store import runs
from geoeval.store.database import reading

FILES = sorted((Path(__file__).parents[1] / "stored").glob("*/*.toml"))


@pytest.fixture(params=FILES, ids=lambda file: f"{file.parent.name}-{file.stem}")
def run_file(request, geoeval):
    geoeval.home.mkdir()
    with contextlib.closing(sqlite3.connect(geoeval.home / "geoeval.db")) as connection:
        connection.executescript(request.param.with_name("geoeval.sql").read_text())
    return request.param


def test_a_stored_run_exports_what_it_did_and_can_be_analysed(run_file, geoeval):
    lines = run_file.with_suffix(".export.jsonl").read_text().splitlines()
    for then, now in zip(map(json.loads, lines), geoeval.rows(run_file.stem), strict=True):
        assert {column: now[column] for column in then} == then
    results = json.loads(geoeval("results", run_file.stem, "--json").stdout)
    assert results["status"]["done"] == len(lines) > 0


def test_its_run_file_continues_it_with_the_same_job_ids_and_call_keys(run_file, geoeval):
    with reading(Config(home=geoeval.home, redis_url=None, database_url=None)) as connection:
        run = runs.get(connection, run_file.stem)
        stored = runs.snapshot(connection, run.id)
    fresh = load(run_file).snapshot
    assert conflicts(fresh, stored) == []
    paid = dict(geoeval.sql("SELECT job_id, call_key FROM outcomes WHERE run_id = ?", run.id))
    for snapshot in (stored, fresh):
        study = study_of(snapshot)
        assert paid == {
            job.job_id: CallKeys(lane.endpoint).of(study.question(lane.name, job.cell), job.repeat)
            for lane in snapshot.lanes
            for job in planned_jobs(snapshot, study, lane.name)
        }
