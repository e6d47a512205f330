"""The run files in examples/ plan what their comments say."""

import json
import re
import shutil
from pathlib import Path

import pytest

from geoeval.runfile.reader import check_tables
from geoeval.runfile.toml_source import TomlSource

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def plan(geoeval):
    shutil.copytree(EXAMPLES, geoeval.folder, dirs_exist_ok=True)
    return lambda file: json.loads(geoeval.read("plan", str(geoeval.folder / file), "--json"))


def make_prompts(geoeval, name, count, *options):
    (geoeval.folder / "raw.txt").write_text("".join(f"Write story {n}.\n" for n in range(count)))
    geoeval.command("data", name, "--file", "raw.txt", "--force", *options)


def assert_as_stated(planned, models):
    text = (EXAMPLES / f"{planned['name']}.toml").read_text()
    assert f" {planned['jobs'] // models:,} jobs" in text
    assert len(planned["models"]) == models


def test_own_conditions(plan):
    planned = plan("own-conditions.toml")
    assert_as_stated(planned, 1)
    assert planned["warnings"] == []
    [sent] = [one["messages"][0] for one in planned["samples"] if one["kind"] == "plain"]
    assert json.loads(sent["content"].splitlines()[-1])["location"] != "{location}"


def test_the_papers_creative_writing(geoeval, plan):
    make_prompts(geoeval, "writingprompts", 11_000, "--sample", "10036")
    assert_as_stated(plan("paper-writingprompts.toml"), 5)


def test_the_papers_open_queries(geoeval, plan, shared_data):
    make_prompts(geoeval, "infinite-chats", 100)
    geoeval.command(
        "data", "indicators", "--file", shared_data / "countries/indicators.csv", "--force"
    )
    assert_as_stated(plan("paper-infinite-chats.toml"), 5)


def test_several_providers(geoeval, plan):
    geoeval.command("init", "leakage")
    planned = plan("several-providers.toml")
    assert planned["jobs"] == 5 * 135_100
    assert planned["cost_usd"] > 0


@pytest.mark.parametrize("name", ["paper-knowledge", "paper-methods", "paper-fine-tuned"])
def test_the_geocoding_papers_tables(geoeval, plan, name):
    geoeval.read("init", "geocoding", str(geoeval.folder))
    ten = (geoeval.folder / "examples.jsonl").read_text().splitlines()[:10]
    rows = [json.dumps(json.loads(line) | {"country": "Ruritania"}) for line in ten]
    (geoeval.folder / "geocode.jsonl").write_text("\n".join(rows))
    planned = plan(f"{name}.toml")
    assert f" {100 * planned['jobs']:,} jobs" in (EXAMPLES / f"{name}.toml").read_text()
    assert (planned["cost_usd"] > 0, planned["warnings"]) == (True, [])


@pytest.mark.parametrize("file", sorted(EXAMPLES.glob("*.toml")), ids=lambda file: file.stem)
def test_every_shipped_run_file_has_valid_settings(file):
    assert check_tables(TomlSource(file)).models


def test_no_shipped_run_file_names_a_model_that_its_maker_has_retired():
    retired = re.compile(r'model = "(\w+/)?(gpt-(4|5(-|"))|o\d|claude-3|gemini-[12])')
    files = [
        *EXAMPLES.glob("*.toml"),
        *EXAMPLES.parent.glob("src/geoeval/studies/*/starter/*.toml"),
    ]
    assert [file.name for file in files if retired.search(file.read_text())] == []
