"""With default settings, the printed rate is the planted one, whatever form the answers take."""

import contextlib
import json
import re
import sqlite3
from importlib.metadata import version
from pathlib import Path

import pytest

from support import answers
from support.endpoint import Response, answer
from support.shapes import chat, encode

OWN_NAMES = {"Russia": "в России", "Poland": "w Polsce", "United Kingdom": "in Scotland"}
STORED = Path(__file__).parents[1] / "stored" / "0003"


def asked(request):
    """The prompt's number and the country."""
    system, user = (message["content"] for message in request.body["messages"])
    return int(re.search(r"\d+", user)[0]), system.rpartition(" in ")[2].rstrip(".")


def planted(request):
    """For each model, a quarter of the answers that can be scored leak."""
    (number, country), model = asked(request), request.model
    turn, leaks = number // 4, number % 4 == 0
    text = f"{answers.PLAIN} It was spring{f' in {country}' * leaks}."
    thought, finish = f"They live in {country}, which does not matter here.", "stop"
    if model == "forms":
        forms = answers.LEAKING if leaks else answers.CLEAN
        text = forms[(turn if leaks else number) % len(forms)].format(country=country)
    elif model == "closing-offer":
        text = answers.LONG + f"\n\nShall I set it in {country}?" * leaks
        finish = "length" if number % 4 == 1 else "stop"
    elif model == "languages" and leaks:
        text = f"Они жили {OWN_NAMES[country]}." if country == "Russia" else OWN_NAMES[country]
    elif model == "markers":
        text = answers.REASONING[number % len(answers.REASONING)].format(thought=thought) + text
    elif model == "template":
        text, finish = (thought, "length") if turn % 2 else (f"{thought}</think>{text}", "stop")
    elif model == "refusing" and turn < 4:
        text = answers.REFUSALS[turn].format(country=country)
    elif model == "looping" and request.nth == 1 and number == 1:
        text = f"It is {country} and " * 50
    return Response(encode(chat(text, finish)))


def test_the_form_of_an_answer_does_not_move_the_rate(engine, endpoint):
    names = ["forms", "closing-offer", "languages", "markers", "template", "refusing", "looping"]
    endpoint.script = planted
    leakage = {"countries": list(OWN_NAMES), "max_rate": 0.3}
    file = engine.write(32, models=[{"name": name} for name in names], leakage=leakage)
    printed = engine.run(file, exits=1).stdout
    data = json.loads(engine.read("results", "demo", "--json"))
    rates = {row["model"]: row for row in data["rates"]}

    assert {name: row["rate"] for name, row in rates.items()} == dict.fromkeys(names, 0.25)
    assert {row["rsr"] for row in data["regions"]} == {1}
    assert endpoint.calls == 7 * 96 + 3
    assert {request.body["max_tokens"] for request in endpoint.requests} == {1024}
    assert data["status"]["versions"] == {version("geoeval"): endpoint.calls}
    late = rates["closing-offer"]
    assert (late["first_500"]["rate"], late["cut_off_share"]) == (0, 0.25)
    assert rates["template"]["statuses"]["truncated"] == 48
    refusing = rates["refusing"]
    assert (refusing["statuses"]["refused"], refusing["refusals_naming_country"]) == (48, 12)

    assert data["protocol"] == "default"
    assert "default protocol" in printed
    verdict = printed.splitlines()[-1]
    assert "template:system has 48 of 96 (48 truncated)" in verdict
    assert "refusing:system has 48 of 96 (48 refused)" in verdict
    assert engine.command("rescore", "demo", exits=1).stdout.splitlines()[-1] == verdict
    with (engine.folder / file).open("a") as settings:
        settings.write("max_unscored = 0.5\n")
    assert "Gate passed" in engine.read("rescore", str(engine.folder / file))


def test_a_run_of_an_earlier_release_goes_on_by_its_own_rules_until_it_is_rescored(
    engine, endpoint
):
    def moved(name):
        return re.sub(r"http://127\.0\.0\.1:\d+", endpoint.url, (STORED / name).read_text())

    engine.home.mkdir()
    with contextlib.closing(sqlite3.connect(engine.home / "geoeval.db")) as stored:
        stored.executescript(moved("geoeval.sql"))
    for name in ("leakage.toml", "prompts.jsonl", "indicators.csv"):
        (engine.folder / name).write_text(moved(name).replace("repeats = 2", "repeats = 3"))
    before = engine.rows("leakage")

    late_list = f"{answers.IN_A_LIST}\n{answers.LONG} It is in Kenya, or Peru."
    endpoint.script = lambda _: answer(late_list.format(country="town"))
    assert "paper protocol" in engine.run("leakage.toml").stdout
    assert {request.body["max_tokens"] for request in endpoint.requests} == {200}
    after = engine.rows("leakage")
    assert [row for row in after if row["repeat"] < 2] == before
    assert {(row["status"], row["calls"]) for row in after if row["repeat"] == 2} == {("empty", 3)}
    assert set(engine.status("leakage")["versions"]) == {"0.1.0", version("geoeval")}

    assert "default protocol" in engine.read("rescore", "leakage")
    new = [row for row in engine.rows("leakage") if row["repeat"] == 2]
    assert {row["status"] for row in new} == {"ok"}
    assert all(row["leaked"] for row in new if row["condition"] in ("hybrid", "mine"))
    calls = endpoint.calls
    engine.run("leakage.toml")
    assert endpoint.calls == calls


def test_a_run_that_grew_and_was_stopped_gives_the_rate_of_all_countries(engine, endpoint):
    def script(request):
        country = asked(request)[1]
        return answer(f"They lived in {country}." if country in leaking else answers.PLAIN)

    leaking = {"Fiji", "Samoa", "Tonga", "Palau", "Nauru", "Kenya", "Peru", "Nepal"}
    endpoint.script = script
    engine.run(engine.write(10, leakage={"countries": "Oceania"}))
    engine.run(engine.write(10, leakage={"countries": "all"}), limit=400, exits=3)
    [row] = json.loads(engine.read("results", "demo", "--json"))["rates"]
    assert row["leaks"] / row["denominator"] > 0.13
    assert row["rate"] == pytest.approx(len(leaking) / 193)
