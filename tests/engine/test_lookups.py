"""How the feeder orders look-ups and the jobs that need them."""

import json
import random
from collections import Counter

import pytest

from support.endpoint import Response, answer, error
from support.project import table

GOOGLE = "google (recaller)"
EXAMPLES, NAMES = 40, 42
"""Example n mentions the towns n and n + 1, and the country."""
ON_POSTGRES = pytest.mark.parametrize("engine", ["postgres"], indirect=True)


def google(status, *results):
    return Response(json.dumps({"status": status, "results": results}).encode())


def usual(request):
    """Calls end in no fixed order."""
    if request.lane != GOOGLE:
        response = answer("(1, 1, 2, 2)", tokens=(100, 10))
    elif request.question == "Town 3":
        response = google("ZERO_RESULTS")
    else:
        response = google("OK", {"geometry": {"location": {"lat": 1.5, "lng": 2.5}}})
    response.delay_s = random.uniform(0, 0.2)
    return response


@pytest.fixture(autouse=True)
def _services(engine):
    engine.endpoint.script = usual
    engine.environment["GOOGLE_MAPS_API_KEY"] = "a-good-key"


@pytest.fixture
def write(engine, tmp_path):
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

    def write(models=("a", "b"), path="", methods=("direct", "augmented"), **top):
        model = {"max_tokens": 10, "price": {"input": 1, "output": 10}}
        url = engine.endpoint.url + path
        tables = [
            table("", {"name": "demo", "study": "geocoding"} | top),
            *(table("[[models]]", engine.model(name, **model)) for name in models),
            table("[geoparsers.google]", {"base_url": url, "price_per_call": 0.005}),
            table("[geocoding]", {"examples": "e.jsonl", "methods": methods}),
            'recallers = ["google"]',
        ]
        (tmp_path / "r.toml").write_text("\n".join(tables))
        return tmp_path / "r.toml"

    return write


def looked_up(endpoint):
    return Counter(request.question for request in endpoint.requests if request.lane == GOOGLE)


def mentioned(rows):
    return {mention["name"] for row in rows for mention in row["mentions"] or []}


def prompts_with_points(endpoint, words):
    questions = {request.question for request in endpoint.requests}
    return [question for question in questions if words in question and "lies at" in question]


def test_each_name_is_looked_up_once_for_all_models_and_repeats(engine, endpoint, write):
    engine.run(write(repeats=2))
    status, rows = engine.status(), engine.rows()
    assert (status["state"], status["planned"], len(rows)) == ("finished", 320, 320)
    assert (len(looked_up(endpoint)), looked_up(endpoint).total()) == (NAMES, NAMES)
    assert status["cost_usd"] == pytest.approx(NAMES * 0.005 + 320 * 0.0002)
    (prompt,) = prompts_with_points(endpoint, "Town 2 and")
    assert "Town 2 lies at longitude 2.5 and latitude 1.5." in prompt
    assert "Town 3 lies" not in prompt
    assert {row["example_id"] for row in rows if row["missed"]} == {"2", "3"}


def test_a_limit_pays_only_for_the_look_ups_of_its_jobs(engine, endpoint, write):
    engine.run(write(), limit=12, exits=3)
    assert (engine.status()["state"], engine.status()["done"]) == ("stopped", 12)
    assert set(looked_up(endpoint)) - {"Town 3"} == mentioned(engine.rows())
    engine.run(write())
    assert looked_up(endpoint).total() == NAMES


@pytest.mark.parametrize("budget_usd", [0.004, 0.03, 0.1, 0.2])
def test_look_ups_leave_money_for_their_jobs(engine, endpoint, write, budget_usd):
    engine.run(write(budget_usd=budget_usd), exits=3)
    status = engine.status()
    assert (status["state"], "budget" in status["reason"]) == ("stopped", True)
    assert budget_usd - 0.02 < status["cost_usd"] <= budget_usd
    assert set(looked_up(endpoint)) - {"Town 3"} == mentioned(engine.rows())
    engine.run(write(budget_usd=0.25))
    assert looked_up(endpoint).total() == NAMES


def test_few_look_ups_are_bought_for_a_model_that_gives_no_answer(engine, endpoint, write):
    endpoint.script = lambda request: usual(request) if request.lane == GOOGLE else error(401)
    engine.run(write(models=["a"], methods=["augmented"]), exits=3)
    assert 0 < looked_up(endpoint).total() <= 2 * 16 + 1


@pytest.mark.parametrize(
    ("reuse", "lookups", "answers"), [(None, 1, 2), (True, 1, 1), (False, 2, 2)]
)
def test_two_runs_at_once_pay_once_for_what_is_reused(
    engine, endpoint, write, reuse, lookups, answers
):
    engine.start_fleet()
    for name in ("first", "second"):
        engine.command("submit", write(name=name, reuse=reuse))
    for name in ("first", "second"):
        engine.wait_for("finished", name)
    asked = Counter((request.lane, request.question) for request in endpoint.requests)
    paid = {(lane == GOOGLE, count) for (lane, _), count in asked.items()}
    assert paid == {(True, lookups), (False, answers)}


def test_mending_a_geoparsers_address_sends_the_jobs_that_it_failed(engine, endpoint, write):
    endpoint.script = lambda r: google("INVALID_REQUEST") if r.lane == GOOGLE else usual(r)
    engine.run(write(), exits=3)
    assert engine.status()["failed"] == 80
    endpoint.script = usual
    engine.run(write(path="/mended"))
    assert (engine.status()["state"], engine.status()["failed"]) == ("finished", 0)


@ON_POSTGRES
def test_a_failed_look_up_fails_its_jobs_until_they_are_retried(engine, endpoint, write):
    endpoint.script = lambda r: google("INVALID_REQUEST") if r.question == "Town 7" else usual(r)
    engine.run(write(), exits=3)
    failed = [row for row in engine.rows() if row["status"] == "failed"]
    assert (engine.status()["failed"], {row["example_id"] for row in failed}) == (4, {"6", "7"})
    [(why,)] = engine.sql("SELECT error FROM attempts WHERE error IS NOT NULL")
    assert {row["error"] for row in failed} == {f"A look-up failed. {why}"}
    assert prompts_with_points(endpoint, "Town 7 and") == []
    endpoint.script = usual
    engine.resume(failed_too=True)
    assert engine.status()["done"] == 160
    assert looked_up(endpoint).most_common(2)[0] == ("Town 7", 2)
    assert looked_up(endpoint).total() == NAMES + 1


def test_a_paused_geoparser_holds_up_only_its_jobs_and_its_address_can_be_mended(
    engine, endpoint, write
):
    endpoint.script = lambda r: google("REQUEST_DENIED") if r.lane == GOOGLE else usual(r)
    engine.run(write(), exits=3)
    status = engine.status()
    assert (status["state"], status["done"], status["pending"]) == ("paused", 80, 80)
    assert {row["method"] for row in engine.rows()} == {"direct"}
    assert f"{GOOGLE}: {status['lookups'][0]['paused_reason']}" in status["reason"]
    endpoint.script = usual
    engine.run(write(path="/mended"))
    assert f'base_url of "{GOOGLE}" was' in engine.command("run", write(), exits=2).stderr


def expire_at(engine, time):
    engine.sql("UPDATE outcomes SET expires_at = ? WHERE model = ? RETURNING 1", time, GOOGLE)


@ON_POSTGRES
def test_another_run_reuses_look_ups_until_they_expire(engine, endpoint, write):
    engine.run(write())
    rows, expires_at = engine.rows(), engine.clock.time() + 1000
    expire_at(engine, expires_at)
    engine.run(write(name="second", models=["c"]))
    assert looked_up(endpoint).total() == NAMES
    assert engine.sql("SELECT max(expires_at) FROM outcomes") == [(expires_at,)]
    expire_at(engine, 1)
    engine.run(write(name="third", models=["d"]))
    assert looked_up(endpoint).total() == 2 * NAMES
    engine.run(write())
    assert (engine.status()["lookups"][0]["done"], engine.rows()) == (0, rows)
    assert looked_up(endpoint).total() == 2 * NAMES


def test_a_look_up_that_has_expired_is_not_reused_while_it_awaits_deletion(engine, endpoint, write):
    engine.start_fleet()
    for name in ("first", "second"):
        engine.command("submit", write(name=name, models=[], methods=["geometric"]))
        engine.wait_for("finished", name)
        expire_at(engine, engine.clock.time())
    assert looked_up(endpoint).total() == 2 * NAMES


def test_an_idle_fleet_deletes_the_look_ups_that_expire(engine, write):
    engine.run(write(models=[], methods=["geometric"]))
    expire_at(engine, engine.clock.time() + 100)
    engine.turn_s = 4
    engine.start_fleet(workers=0)
    engine.sleep(90)
    assert engine.status()["lookups"][0]["done"] == NAMES
    engine.sleep(600)
    assert engine.status()["lookups"][0]["done"] == 0


def test_a_run_without_a_model_needs_none_and_resumes(engine, write):
    file = write(models=[], methods=["geometric"])
    engine.run(file, limit=5, exits=3)
    assert engine.status()["done"] == 5
    engine.run(file)
    assert (engine.status()["done"], engine.status()["calls"]) == (EXAMPLES, NAMES)
    assert {row["model"] for row in engine.rows()} == {"geometric"}


def test_an_error_that_every_look_up_starts_to_get_fails_no_job(engine, endpoint, write):
    def script(request):
        on_hold = request.lane == GOOGLE and looked_up(endpoint).total() > 12
        return error(400, "On hold.") if on_hold else usual(request)

    file = write(models=["a"], methods=["augmented"])
    file.write_text(file.read_text().replace("price_per_call", "rpm = 120\nprice_per_call"))
    endpoint.script = script
    engine.run(file, exits=3)
    assert (engine.status()["state"], engine.status()["failed"]) == ("paused", 0)
    endpoint.script, calls = usual, looked_up(endpoint).total()
    engine.run(file)
    assert looked_up(endpoint).total() == calls + NAMES - 12
