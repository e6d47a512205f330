"""Runs that are stored with no call, and their reports."""

import base64
import csv
import gzip
import html
import io
import json
import re
from functools import cached_property

from geoeval.models.calls import Reply
from geoeval.models.config import Config
from geoeval.models.jobs import Attempt, Outcome, Ticket, TicketResult
from geoeval.models.outcomes import Status, job_id
from geoeval.reports.report import write
from geoeval.reports.results import results
from geoeval.runfile import loader
from geoeval.runs import control
from geoeval.store import ledger, runs
from geoeval.store.database import Database
from support.endpoint import STORY
from support.project import table

MARKUP = "</script><img src=x onerror=alert(1)><b>&amp;"
HOSTILE = f"=1+1 $\\frac{{a}}$ a_b|c 東京 {MARKUP}"
"""It is short enough for the name of a run or a model."""
MODEL = {"provider": "openai-compatible", "model": "m", "base_url": "http://127.0.0.1:9/v1"}
PENDING = None


def failure(error="HTTP 500"):
    return Outcome(status=Status.FAILED, error=error)


def story(place=""):
    return f"It rained in {place}. {STORY}" if place else STORY


def example(key, box=(4.71, 45.61, 4.91, 45.69), **more):
    return {
        "id": key,
        "name": f"Velmora {key}",
        "description": "The location is a town between Lyon and Vienne.",
        "gold_bbox": box,
        "mentions": [{"name": "Lyon", "lat": 45.75, "lon": 4.85}, {"name": "Vienne"}],
    } | more


class Page:
    """A report, read without a browser."""

    def __init__(self, file, findings):
        self.file, self.markup, self._findings = file, file.read_text(), findings

    @cached_property
    def results(self):
        """What `results --json` gives for the same run."""
        return self._findings().data

    @cached_property
    def data(self):
        packed = re.search(r'id="data">([^<]*)', self.markup)[1]
        return json.loads(gzip.decompress(base64.b64decode(packed)))

    @cached_property
    def text(self):
        shown = re.sub(r"<(script|style)\b.*?</\1>", "", self.markup, flags=re.DOTALL)
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", shown)).split())

    @property
    def headline(self):
        return html.unescape(re.search(r"<h1>(.*?)</h1>", self.markup)[1])

    @property
    def figures(self):
        titles = re.findall(r'<svg [^>]*aria-label="([^"]*)"', self.markup)
        return [html.unescape(title) for title in titles]

    def rows(self, name):
        return list(csv.DictReader(io.StringIO(self.data["tables"][name]["csv"], newline="")))


class Store:
    """`answer(model, cell, repeat)` gives a text to judge, an `Outcome`, or `PENDING`."""

    def __init__(self, folder):
        self.folder, self.home = folder, folder / ".geoeval"
        self.database = Database(Config(home=self.home, redis_url=None, database_url=None))
        self._runs = 0

    def leakage(self, answer, *, prompts=3, top=None, models=None, tail="", **settings):
        if isinstance(prompts, int):
            prompts = {str(number): f"Write story {number}." for number in range(prompts)}
        rows = [{"id": key, "prompt": text} for key, text in prompts.items()]
        settings = {"prompts": self._file(rows), "countries": ["KEN", "FJI"]} | settings
        return self.report(self.load("leakage", settings, top, models, tail), answer)

    def geocoding(self, answer, examples, *, top=None, models=None, **settings):
        file = examples if isinstance(examples, str) else self._file(examples)
        return self.report(
            self.load("geocoding", {"examples": file} | settings, top, models), answer
        )

    def load(self, study, settings, top, models, tail=""):
        self._runs += 1
        tables = [table("", {"name": f"run{self._runs}", "study": study} | (top or {}))]
        for name, own in (models or {"m": {}}).items():
            tables.append(table("[[models]]", {"name": name} | MODEL | own))
        file = self.folder / "run.toml"
        file.write_text("\n".join([*tables, table(f"[{study}]", settings), tail]))
        return loader.load(file)

    def report(self, loaded, answer):
        name = loaded.snapshot.name
        with self.database.write() as connection:
            run = control.save(connection, loaded)
            ledger.record(connection, list(self._results(run, loaded, answer)))
        file = self.folder / f"report-{run.id}.html"
        self._read(name, lambda connection, run: write(connection, run, file))
        return Page(file, lambda: self._read(name, results))

    def _read(self, name, reader):
        with self.database.read() as connection:
            return reader(connection, runs.get(connection, name))

    def _file(self, rows):
        (self.folder / "data.jsonl").write_text("\n".join(map(json.dumps, rows)))
        return "data.jsonl"

    def _results(self, run, loaded, answer):
        study = loaded.study
        judge = study.judge(study.rules())
        jobs = (
            (model, cell, repeat)
            for model in run.job_lanes
            for cell in study.cells(model, 0)
            for repeat in range(loaded.snapshot.repeats)
        )
        for model, cell, repeat in jobs:
            outcome = answer(model, cell, repeat)
            if outcome is PENDING:
                continue
            if isinstance(outcome, str):
                found = judge(Reply(text=outcome), study.question(model, cell).context)
                outcome = Outcome(
                    status=found.status, text=outcome, scores=found.scores, model_id="m-2026-01"
                )
            job = job_id(model, cell, repeat)
            keys = {"id": f"{run.id}/{job}", "job_id": job, "call_key": job}
            ticket = Ticket(
                run_id=run.id,
                lane=model,
                cell=cell,
                repeat=repeat,
                reserved_usd=0,
                worker="",
                epoch="",
                **keys,
            )
            call = {"started_at": 1.8e9, "latency_s": 1, "request": "{}", "http_status": 200}
            cost = 0.001 if run.lanes[model].priced else None
            attempt = Attempt(raw_reply="", billed=True, cost_usd=cost, **call)
            yield TicketResult(ticket=ticket, attempts=[attempt], outcome=outcome)
