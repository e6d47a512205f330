"""A user's folder, worked on in this process or through the installed command."""

import contextlib
import io
import json
import os
import sqlite3
import subprocess
import sys
from pathlib import Path
from unittest import mock

import psutil
import psycopg

from geoeval.cli import main
from support.waiting import wait_until

GEOEVAL = str(Path(sys.executable).with_name("geoeval"))


def toml(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {toml(each)}" for key, each in value.items()) + " }"
    return json.dumps(value)


def table(header, values):
    lines = [f"{key} = {toml(value)}" for key, value in values.items() if value is not None]
    return "\n".join([header, *lines, ""])


class Folder:
    def __init__(self, folder, endpoint):
        self.folder = folder
        self.home = folder / ".geoeval"
        self.endpoint = endpoint
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("GEOEVAL_")}

    def write(self, jobs=10, *, name="demo", models=({},), leakage=None, tail="", **top):
        """A leakage run file. Unless `leakage` says otherwise, no two jobs send the same text."""
        prompts = [{"id": f"p{n}", "prompt": f"Tell {name} story {n}."} for n in range(jobs)]
        (self.folder / f"{name}.jsonl").write_text("".join(f"{json.dumps(p)}\n" for p in prompts))
        design = {"prompts": f"{name}.jsonl", "countries": ["FRA"], "conditions": ["system"]}
        tables = [table("", {"name": name, "study": "leakage"} | top)]
        tables += [table("[[models]]", self.model(**model)) for model in models]
        tables += [table("[leakage]", design | (leakage or {})), tail]
        (self.folder / f"{name}.toml").write_text("\n".join(tables))
        return f"{name}.toml"

    def model(self, name="m", **settings):
        usual = {"provider": "openai-compatible", "base_url": f"{self.endpoint.url}/v1"}
        return {"name": name, "model": name} | usual | settings

    def command(self, *arguments, exits=0, **environment):
        """Run a command in this process, which saves a second of imports."""
        with mock.patch.object(sys, "argv", ["geoeval", *map(str, arguments)]):
            return self.captured(main, exits, environment)

    def captured(self, program, exits, environment):
        """What a function printed, run as a command would be in this folder."""
        out, err, code = io.StringIO(), io.StringIO(), 0
        with (
            mock.patch.dict(os.environ, self._variables | environment, clear=True),
            contextlib.chdir(self.folder),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            try:
                program()
            except SystemExit as end:
                code = end.code or 0
        assert code == exits, out.getvalue() + err.getvalue()
        return subprocess.CompletedProcess([], code, out.getvalue(), err.getvalue())

    @property
    def _variables(self):
        return self.environment | {"GEOEVAL_HOME": str(self.home)}

    def read(self, *arguments):
        return self.command(*arguments).stdout

    def wait_until(self, condition, timeout_s=60, every_s=0.02):
        return wait_until(condition, timeout_s, every_s)

    def status(self, name="demo"):
        return json.loads(self.read("status", name, "--json"))

    def wait_for(self, state, name="demo", timeout_s=90):
        """The status at the end of waiting. It polls SQL, which takes no CPU from the run."""
        stored = {"paused": ("paused", "blocked")}.get(state, (state,))
        query = "SELECT state FROM runs WHERE name = ?"
        self.wait_until(lambda: self.sql(query, name)[0][0] in stored, timeout_s, 0.1)
        status = self.status(name)
        assert status["state"] == state
        return status

    def rows(self, name="demo"):
        self.read("export", name, "--out", str(self.folder / "rows.jsonl"))
        return [json.loads(line) for line in (self.folder / "rows.jsonl").read_text().splitlines()]

    @property
    def _database_url(self):
        return self.environment.get("GEOEVAL_DATABASE_URL")

    def sql(self, query, *parameters):
        if self._database_url:
            with psycopg.connect(self._database_url) as connection:
                return connection.execute(query.replace("?", "%s"), parameters).fetchall()
        database = sqlite3.connect(self.home / "geoeval.db", isolation_level=None)
        with contextlib.closing(database) as connection:
            return connection.execute(query, parameters).fetchall()

    def stored_numbers(self):
        """Of the prompts that have an outcome."""
        return {int(job.split("/")[2][1:]) for (job,) in self.sql("SELECT job_id FROM outcomes")}

    def assert_one_outcome_each(self, jobs, name="demo"):
        rows, status = self.rows(name), self.status(name)
        assert len(rows) == len({row["job_id"] for row in rows}) == jobs
        assert {row["status"] for row in rows} == {"ok"}
        assert (status["state"], status["done"], status["pending"]) == ("finished", jobs, 0)


class Project(Folder):
    """Call it to run the installed command in a process of its own."""

    def __init__(self, folder, endpoint):
        super().__init__(folder, endpoint)
        self._started = []

    def start(self, *arguments, **environment):
        """Start a command. Its output goes to the file `.output`."""
        output = self.folder / f"output-{len(self._started)}.log"
        with output.open("wb") as file:
            process = subprocess.Popen(
                [GEOEVAL, *arguments],
                cwd=self.folder,
                env=self.environment | environment,
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
                start_new_session=True,
            )
        process.output = output
        self._started.append(process)
        return process

    def __call__(self, *arguments, exits=0, **environment):
        done = subprocess.run(
            [GEOEVAL, *arguments],
            cwd=self.folder,
            env=self.environment | environment,
            capture_output=True,
            text=True,
            timeout=280,
        )
        assert done.returncode == exits, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    def start_fleet(self, redis, workers=2):
        """The aggregator and the workers, once they are ready."""
        self.environment["GEOEVAL_REDIS_URL"] = redis.url
        return self.start("aggregator"), self.start_workers(workers)

    def start_workers(self, count, *arguments, **environment):
        workers = [self.start("worker", *arguments, **environment) for _ in range(count)]
        wait_until(lambda: all("is ready" in worker.output.read_text() for worker in workers))
        return workers

    def processes(self, word=""):
        """What this test has started, directly or not: all that works in its folder."""
        found = []
        for process in psutil.process_iter(["cwd", "cmdline", "status"]):
            here = Path(process.info["cwd"] or "/").is_relative_to(self.folder)
            named = any(word in Path(part).name for part in process.info["cmdline"] or [])
            if here and named and process.info["status"] != psutil.STATUS_ZOMBIE:
                found.append(process)
        return found

    def close(self):
        for process in self._started:
            process.kill()
            process.wait()
        for process in self.processes():
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
