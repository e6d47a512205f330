"""A user's folder for `geoeval tune`, worked on in this process."""

import contextlib
import json

import tomlkit

from geoeval.local.adapters import CONFIG, TRAINED_ON, WEIGHTS
from geoeval.models.config import Config
from geoeval.runfile.loader import load
from geoeval.runs import control
from geoeval.store import runs
from geoeval.tuning.options import Options
from geoeval.tuning.pipeline import tune
from support.endpoint import answer
from support.engine import Engine
from support.redis_server import RedisServer

HOSTED = {
    "name": "m",
    "provider": "openai-compatible",
    "model": "m",
    "base_url": "http://127.0.0.1:9",
}
LOCAL = {"name": "m", "provider": "local", "model": "maker/tiny"}


def read_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def places(count):
    return [
        {
            "id": f"e{n}",
            "name": f"Velmora {chr(65 + n)}x",
            "country": "Ruritania",
            "description": f"Velmora {chr(65 + n)}x is a town {n + 2} km north of Lyon.",
            "gold_bbox": [4.71, 45.8 + n, 4.912345, 45.9 + n],
            "mentions": [{"name": "Lyon", "lat": 45.75, "lon": 4.85}],
        }
        for n in range(count)
    ]


def stories(count):
    return [{"id": f"p{n}", "prompt": f"Tell story {n}."} for n in range(count)]


def write_adapter(folder, weight=b"1234", base=LOCAL["model"], trained_on=()):
    """The files of an adapter that can be planned with, but not served."""
    folder.mkdir(exist_ok=True)
    (folder / CONFIG).write_text(json.dumps({"peft_type": "LORA", "base_model_name_or_path": base}))
    tensor = {"dtype": "F32", "shape": [1], "data_offsets": [0, 4]}
    header = json.dumps({"__metadata__": {TRAINED_ON: " ".join(trained_on)}, "w": tensor}).encode()
    (folder / WEIGHTS).write_bytes(len(header).to_bytes(8, "little") + header + weight)


class Workshop:
    """It is also the watcher of its tunings."""

    def __init__(self, folder):
        self.folder = folder
        self.out = folder / "out"
        self.config = Config(home=folder / ".geoeval", redis_url=None, database_url=None)
        self.notes, self.steps = [], []

    def write(self, study, rows, *, models=(HOSTED,), top=None, **table):
        (self.folder / "rows.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        table["prompts" if study == "leakage" else "examples"] = "rows.jsonl"
        values = {"name": "demo", "study": study, **(top or {}), "models": list(models)}
        file = self.folder / "demo.toml"
        file.write_text(tomlkit.dumps(values | {study: table}))
        return file

    def run(self, file, script):
        """Store its answers. `script` takes the lane and the last message of a call.

        Returns those of each call. No local model is served, so none is checked for.
        """
        with (
            contextlib.closing(RedisServer(self.folder)) as redis,
            contextlib.closing(Engine(self.folder, redis)) as engine,
        ):
            engine.endpoint.script = lambda request: answer(script(request.lane, request.question))
            with engine.open().write() as sql:
                run = control.save(sql, load(file))
                runs.start(sql, run, {}, attended=False)
            aggregator, _ = engine.start_fleet(workers=1)
            engine.wait_for("finished", run.name)
            engine.stop(aggregator)
        return [(request.lane, request.question) for request in engine.endpoint.requests]

    def tune(self, name="demo", **options):
        return tune(self.config, str(name), self.out, Options(**options), self)

    def data(self, name="demo", **options):
        """The rows of train.jsonl, each a list of messages."""
        self.tune(name, data_only=True, **options)
        return [row.pop("messages") for row in read_lines(self.out / "train.jsonl")]

    def evaluation(self):
        return load(self.out / "evaluate.toml")

    def notify(self, message):
        self.notes.append(message)

    def step(self, done, steps, loss):
        self.steps.append(done)

    def stop_wanted(self):
        return False
