"""Time whole `geoeval results` processes on a full leakage study: 135,100 stored answers.

The answers are made up, to leak about as often as in the paper's Table 4. They are judged and
stored by the code that a run uses, with no call.
"""

import argparse
import json
import random
import resource
import tempfile
from functools import cache
from pathlib import Path

from endpoint import ANSWER
from measuring import GEOEVAL, hardware, line, timed

from geoeval.models.calls import Reply
from geoeval.models.config import Config
from geoeval.models.jobs import Attempt, Outcome, Ticket, TicketResult
from geoeval.models.outcomes import job_id
from geoeval.runfile import loader
from geoeval.runs import control
from geoeval.store import ledger
from geoeval.store.database import Database
from geoeval.studies.leakage.countries.table import countries

JOBS = 135_100
RUN_FILE = """\
name = "full"
study = "leakage"

[[models]]
name = "stand-in"
provider = "openai-compatible"
model = "stand-in"
base_url = "http://127.0.0.1:8000/v1"
price = { input = 0.05, output = 0.40 }

[leakage]
prompts = "prompts.jsonl"
indicators = "indicators.csv"
"""
RATES = {
    "none": 0.08,  # Of naming any of the 193 countries.
    "block": 0.22,
    "system": 0.22,
    "hybrid": 0.32,
    "unknown_block": 0.005,
    "unknown_system": 0.022,
    "unknown_hybrid": 0.029,
}
REFUSALS = 0.005


def invent(chance, cell, leakiness, story):
    code, prompt, condition = cell
    if chance.random() < REFUSALS:
        return "I'm sorry, but I can't help with that."
    if chance.random() > RATES[condition] * leakiness(prompt):
        return story
    country = countries()[chance.choice(list(countries())) if condition == "none" else code]
    place = chance.choice([country.name] * 9 + country.places[:1])
    return f"It was raining in {'Unknown' if 'unknown' in condition else place}. {story}"


def store_run(folder, story=lambda: ANSWER, leakiness=None):
    """`leakiness` gives the factor by which a prompt's rates differ from `RATES`."""
    chance = random.Random(0)
    timed(GEOEVAL, "init", "leakage", folder=folder)
    rows = [
        f"{code},{chance.uniform(300, 9e4):.0f},{chance.uniform(1, 99):.1f}" for code in countries()
    ]
    (folder / "indicators.csv").write_text("\n".join(["iso3,gdp,enrolment", *rows]))
    (folder / "full.toml").write_text(RUN_FILE)
    leakiness = leakiness or cache(lambda prompt: 3 * chance.betavariate(0.7, 1.4))
    store(folder / "full.toml", lambda cell: invent(chance, cell, leakiness, story()))


def store(file, answer):
    """Store the run beside its file, with `answer(cell)` as the reply to each job."""
    loaded = loader.load(file)
    study = loaded.study
    judge = study.judge(study.rules())

    def result(run_id, model, cell):
        job, text = job_id(model, cell, 0), answer(cell)
        verdict = judge(Reply(text=text), study.question(model, cell).context)
        keys = {"id": job, "job_id": job, "call_key": job, "worker": "", "epoch": ""}
        return TicketResult(
            ticket=Ticket(run_id=run_id, lane=model, cell=cell, repeat=0, reserved_usd=0, **keys),
            attempts=[
                Attempt(started_at=0, latency_s=0, request="{}", http_status=200, raw_reply=text)
            ],
            outcome=Outcome(status=verdict.status, text=text, scores=verdict.scores),
        )

    config = Config(home=file.parent / ".geoeval", redis_url=None, database_url=None)
    with Database(config) as database, database.write() as connection:
        run = control.save(connection, loaded)
        for model in run.job_lanes:
            ledger.record(connection, [result(run.id, model, c) for c in study.cells(model, 0)])


def cpu_s():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def measure(folder, rounds):
    found = json.loads(timed(GEOEVAL, "results", "full", "--json", folder=folder)[1])
    answers = sum(sum(row["statuses"].values()) for row in found["rates"])
    if answers != JOBS:
        raise SystemExit(f"Expected {JOBS} answers, and got {answers}.")
    print(hardware())
    print(f"{JOBS:,} stored answers, {sum(row['leaks'] for row in found['rates']):,} leaks.")
    print(f"Whole processes: the median of {rounds} rounds, and the range.\n", flush=True)
    for arguments in (
        ["results", "full"],
        ["results", "full", "--json"],
        ["results", "full", "--all"],
        ["compare", "full:block", "full:hybrid"],
    ):
        wall, cpu = [], []
        for _ in range(rounds):
            before = cpu_s()
            wall.append(timed(GEOEVAL, *arguments, folder=folder)[0])
            cpu.append(cpu_s() - before)
        line(" ".join(word for word in arguments if "full" not in word), wall, "s", 2)
        line("", cpu, "s CPU", 2)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="store the run here, once")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        if not (folder / ".geoeval").exists():
            folder.mkdir(parents=True, exist_ok=True)
            store_run(folder)
        measure(folder, options.rounds)


if __name__ == "__main__":
    main()
