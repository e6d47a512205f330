"""What users stored with a release opens whole, and is not paid for again."""

import contextlib
import json
import sqlite3
from pathlib import Path

import pytest
from sqlalchemy import MetaData

from geoeval.models.outcomes import Status, Verdict
from geoeval.producer.grid import CallKeys, planned_jobs
from geoeval.runfile.loader import load
from geoeval.runs.changes import conflicts
from geoeval.store import runs, schema
from geoeval.store.addresses import engine_for, url_of
from geoeval.store.database import reading
from geoeval.studies import study_of

FILES = sorted((Path(__file__).parents[1] / "stored").glob("*/*.toml"))


@pytest.fixture(params=FILES, ids=lambda file: f"{file.parent.name}-{file.stem}")
def run_file(request, geoeval, config):
    """PostgreSQL gets the same rows, in the tables that its migrations had made by then."""
    geoeval.home.mkdir()
    with contextlib.closing(sqlite3.connect(geoeval.home / "geoeval.db")) as stored:
        stored.executescript(request.param.with_name("geoeval.sql").read_text())
        if config.database_url:
            geoeval.environment["GEOEVAL_DATABASE_URL"] = config.database_url
            copy_to_postgres(stored, config, revision=request.param.parent.name)
    return request.param


def copy_to_postgres(stored, config, revision):
    stored.row_factory = sqlite3.Row
    engine, tables = engine_for(url_of(config)), MetaData()
    with engine.begin() as connection:
        schema.upgrade(connection, "", revision)
        tables.reflect(connection)
        for table in tables.sorted_tables:
            connection.execute(table.delete())
            if rows := list(map(dict, stored.execute(f"SELECT * FROM {table.name}"))):
                connection.execute(table.insert(), rows)
    engine.dispose()


def test_a_stored_run_exports_what_it_did_and_can_be_analysed(run_file, geoeval):
    lines = run_file.with_suffix(".export.jsonl").read_text().splitlines()
    for then, now in zip(map(json.loads, lines), geoeval.rows(run_file.stem), strict=True):
        assert {column: now[column] for column in then} == then
    results = json.loads(geoeval.read("results", run_file.stem, "--json"))
    assert results["status"]["done"] == len(lines) > 0


def test_its_run_file_continues_it_with_the_same_job_ids_and_call_keys(run_file, geoeval, config):
    with reading(config) as connection:
        run = runs.get(connection, run_file.stem)
        stored = runs.snapshot(connection, run.id)
    query = "SELECT model, cell, status, scores FROM outcomes WHERE run_id = ?"
    looked_up = {
        (lane, tuple(json.loads(cell))): Verdict(status=Status(status), scores=json.loads(scores))
        for lane, cell, status, scores in geoeval.sql(query, run.id)
    }
    fresh = load(run_file).continuing(stored).snapshot
    assert conflicts(fresh, stored) == []
    paid = dict(geoeval.sql("SELECT job_id, call_key FROM outcomes WHERE run_id = ?", run.id))
    for snapshot in (stored, fresh):
        study, keys = study_of(snapshot), {}
        for lane in snapshot.lanes:
            for job in planned_jobs(snapshot, study, lane.name):
                found = [looked_up[n.lane, n.cell] for n in study.dependencies(lane.name, job.cell)]
                question = study.informed(lane.name, job.cell, found)
                keys[job.job_id] = CallKeys(lane.endpoint).of(question, job.repeat)
        assert paid == keys
