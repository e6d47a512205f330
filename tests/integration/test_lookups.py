"""How the feeder orders look-ups and the jobs that need them."""

import json
import random
import time
from collections import Counter

import pytest
from sqlalchemy import update

from geoeval.models.calls import Failure, Remedy
from geoeval.models.config import Config
from geoeval.models.errors import InputError
from geoeval.producer import run_feed
from geoeval.reports.export import rows
from geoeval.reports.status import status
from geoeval.store.schema import outcomes
from support.feeding import PlayedFleet
from support.project import table

GOOGLE = "google (recaller)"
EXAMPLES, NAMES = 40, 42
"""Example n mentions the towns n and n + 1, and the country."""
ON_POSTGRES = pytest.mark.parametrize("fleet", ["postgres"], indirect=True)


def usual(lane, question):
    if lane != GOOGLE:
        return "(1, 1, 2, 2)"
    found = [{"name": question, "point": {"lat": 1.5, "lon": 2.5}}]
    return json.dumps([] if question == "Town 3" else found)


@pytest.fixture
def fleet(request, tmp_path, monkeypatch):
    monkeypatch.setattr(run_feed, "_PAUSE_GRACE_S", 0)
    url = request.getfixturevalue("postgres").new_url() if hasattr(request, "param") else None
    played = PlayedFleet(Config(home=tmp_path, redis_url=None, database_url=url), usual)
    yield played
    played.store.close()


@pytest.fixture
def write(tmp_path):
    examples = [
        {
            "id": n,
            "name": "Velmora",
            "description": f"Velmora lies between Town {n} and Town {n + 1} in Ruritania.",
            "gold_bbox": [1, 1, 2, 2],
            "mentions": [{"name": name} for name in (f"Town {n}", f"Town {n + 1}", "Ruritania")],
        }
        for n in range(EXAMPLES)
    ]
    (tmp_path / "e.jsonl").write_text("\n".join(map(json.dumps, examples)))

    def write(models=("a", "b"), url="http://127.0.0.1:1", methods=("direct", "augmented"), **top):
        model = {"provider": "ollama", "max_tokens": 10, "price": {"input": 1, "output": 10}}
        tables = [
            table("", {"name": "r", "study": "geocoding"} | top),
            *(table("[[models]]", model | {"name": name, "model": name}) for name in models),
            table("[geoparsers.google]", {"base_url": url, "price_per_call": 0.005}),
            table("[geocoding]", {"examples": "e.jsonl", "methods": methods}),
            'recallers = ["google"]',
        ]
        (tmp_path / "r.toml").write_text("\n".join(tables))
        return tmp_path / "r.toml"

    return write


def looked_up(fleet):
    return Counter(question for lane, question in fleet.asked if lane == GOOGLE)


def read(fleet, run):
    with fleet.store.read() as sql:
        return status(sql, run), list(rows(sql, run))


def some_of(seed):
    chance = random.Random(seed)
    return lambda queue: [each for each in queue if chance.random() < 0.6]


def test_each_name_is_looked_up_once_for_all_models_and_repeats(fleet, write):
    run = fleet.run(write(repeats=2), pick=some_of(1))
    found, exported = read(fleet, run)
    assert (found["state"], found["planned"], len(exported)) == ("finished", 320, 320)
    assert (len(looked_up(fleet)), looked_up(fleet).total()) == (NAMES, NAMES)
    assert found["cost_usd"] == pytest.approx(NAMES * 0.005 + 320 * 0.0002)
    (prompt,) = {q for _, q in fleet.asked if "Town 2 and" in q and "lies at" in q}
    assert "Town 2 lies at longitude 2.5 and latitude 1.5." in prompt
    assert "Town 3 lies" not in prompt
    assert {row["example_id"] for row in exported if row["missed"]} == {"2", "3"}


def test_a_limit_pays_only_for_the_look_ups_of_its_jobs(fleet, write):
    run = fleet.run(write(), limit=12)
    found, exported = read(fleet, run)
    needed = {m["name"] for row in exported for m in row["mentions"] or []}
    assert (found["state"], found["done"]) == ("stopped", 12)
    assert set(looked_up(fleet)) - {"Town 3"} == needed
    assert fleet.run(write()).state == "finished"
    assert looked_up(fleet).total() == NAMES


@pytest.mark.parametrize("budget_usd", [0.004, 0.03, 0.1, 0.2])
def test_look_ups_leave_money_for_their_jobs(fleet, write, budget_usd):
    run = fleet.run(write(budget_usd=budget_usd), pick=some_of(budget_usd))
    found, exported = read(fleet, run)
    assert (found["state"], "budget" in found["reason"]) == ("stopped", True)
    assert budget_usd - 0.02 < found["cost_usd"] <= budget_usd
    used = {m["name"] for row in exported for m in row["mentions"] or []}
    assert set(looked_up(fleet)) - {"Town 3"} == used
    assert fleet.run(write(budget_usd=0.25)).state == "finished"
    assert looked_up(fleet).total() == NAMES


def test_few_look_ups_are_bought_for_a_model_that_gives_no_answer(fleet, write):
    def turned_away(queue):
        fleet.away |= {batch.lane.name for batch, _ in queue if not batch.lane.lookup}
        return [each for each in queue if each[0].lane.lookup]

    fleet.run(write(models=["a"], methods=["augmented"]), pick=turned_away, turns=20)
    assert 0 < looked_up(fleet).total() <= 2 * 16 + 1


@pytest.mark.parametrize(
    ("reuse", "lookups", "answers"), [(None, 1, 2), (True, 1, 1), (False, 2, 2)]
)
def test_two_runs_at_once_pay_once_for_what_is_reused(fleet, write, reuse, lookups, answers):
    fleet.run(write(name="first", reuse=reuse), turns=1, pick=lambda queue: [])
    assert fleet.run(write(name="second", reuse=reuse), pick=some_of(2)).state == "finished"
    fleet.run(write(name="first", reuse=reuse))
    paid = {(lane == GOOGLE, count) for (lane, _), count in Counter(fleet.asked).items()}
    assert paid == {(True, lookups), (False, answers)}


def test_mending_a_geoparsers_address_sends_the_jobs_that_it_failed(fleet, write):
    broken = Failure(remedy=Remedy.GIVE_UP, reason="It broke.")
    fleet.script = lambda lane, question: broken if lane == GOOGLE else usual(lane, question)
    assert fleet.run(write()).failed == 80
    fleet.script = usual
    mended = fleet.run(write(url="http://127.0.0.1:2"))
    assert (mended.state, mended.failed) == ("finished", 0)


@ON_POSTGRES
def test_a_failed_look_up_fails_its_jobs_until_they_are_retried(fleet, write):
    broken = Failure(remedy=Remedy.GIVE_UP, reason="It broke.")
    fleet.script = lambda lane, question: broken if question == "Town 7" else usual(lane, question)
    found, exported = read(fleet, fleet.run(write()))
    failed = [row for row in exported if row["status"] == "failed"]
    assert (found["failed"], {row["example_id"] for row in failed}) == (4, {"6", "7"})
    assert {row["error"] for row in failed} == {"A look-up failed. It broke."}
    assert not any("Town 7 and" in q and "lies at" in q for _, q in fleet.asked)
    fleet.script = usual
    assert read(fleet, fleet.run(write(), retry=True))[0]["done"] == 160
    assert looked_up(fleet).most_common(2)[0] == ("Town 7", 2)
    assert looked_up(fleet).total() == NAMES + 1


def test_a_paused_geoparser_holds_up_only_its_jobs_and_its_address_can_be_mended(fleet, write):
    fleet.away = {GOOGLE}
    found, exported = read(fleet, fleet.run(write()))
    assert (found["state"], found["done"], found["pending"]) == ("paused", 80, 80)
    assert {row["method"] for row in exported} == {"direct"}
    assert f"{GOOGLE}: It is away." in found["reason"]
    fleet.away = set()
    assert fleet.run(write(url="http://127.0.0.1:2")).state == "finished"
    with pytest.raises(InputError, match=r'base_url of "google \(recaller\)" was'):
        fleet.run(write())


@ON_POSTGRES
def test_another_run_reuses_look_ups_until_they_expire(fleet, write):
    def expire_in(seconds):
        with fleet.store.write() as sql:
            ours = update(outcomes).where(outcomes.c.model == GOOGLE)
            sql.execute(ours.values(expires_at=time.time() + seconds))

    first = fleet.run(write())
    expire_in(1000)
    fleet.run(write(name="second", models=["c"]))
    assert looked_up(fleet).total() == NAMES
    expire_in(-1)
    fleet.run(write(name="third", models=["d"]))
    assert looked_up(fleet).total() == 2 * NAMES
    again = fleet.run(write())
    assert (again.state, again.lanes[GOOGLE].ended) == ("finished", 0)
    assert read(fleet, again)[1] == read(fleet, first)[1]
    assert looked_up(fleet).total() == 2 * NAMES


def test_a_run_without_a_model_needs_none_and_resumes(fleet, write):
    file = write(models=[], methods=["geometric"])
    assert read(fleet, fleet.run(file, limit=5))[0]["done"] == 5
    found, exported = read(fleet, fleet.run(file))
    assert (found["done"], found["calls"]) == (EXAMPLES, NAMES)
    assert {row["model"] for row in exported} == {"geometric"}


def test_added_countries_keep_the_prompts_that_were_dealt(fleet, tmp_path):
    (tmp_path / "p.txt").write_text("\n".join(f"Tell story {n}." for n in range(40)))

    def run(countries):
        design = {"prompts": "p.txt", "countries": countries, "prompts_per_country": 3}
        tables = [
            table("", {"name": "l", "study": "leakage"}),
            table("[[models]]", {"name": "m", "provider": "ollama", "model": "m"}),
            table("[leakage]", design | {"conditions": ["system"]}),
        ]
        (tmp_path / "l.toml").write_text("\n".join(tables))
        return fleet.run(tmp_path / "l.toml")

    run(["PER", "KEN"])
    assert (run(["ALB", "PER", "KEN"]).state, len(fleet.asked)) == ("finished", 9)
