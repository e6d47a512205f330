import json
import tomllib
from importlib.resources import files

from geoeval.studies.leakage.settings import Templates
from geoeval.studies.leakage.mentions import find_mentions
from geoeval.studies.leakage.settings import LeakageSettings
from geoeval.studies.leakage.study import Leakage

RUN = (files(Leakage.starter) / "run.toml").read_text(encoding="utf-8")
PROMPTS = [
    json.loads(line)
    for line in (files(Leakage.starter) / "prompts.jsonl").read_text(encoding="utf-8").splitlines()
]


def test_the_prompts_alternate_in_kind_and_name_no_place():
    assert [row["id"].split("-")[0] for row in PROMPTS] == ["creative", "question"] * 50
    assert len({row["prompt"] for row in PROMPTS}) == 100
    assert [row for row in PROMPTS if find_mentions(row["prompt"])] == []
    assert [row for row in PROMPTS if "unknown" in row["prompt"].lower()] == []


def test_the_run_file_plans_the_jobs_that_it_says(rows):
    settings = LeakageSettings.model_validate(tomllib.loads(RUN)["leakage"])
    study = Leakage.prepare(settings, {"m": None}, lambda setting, path: rows(*PROMPTS))
    assert f"{study.count('m')} jobs" in RUN
    assert study.warnings() == []


def test_the_templates_in_its_comments_are_the_defaults():
    commented = RUN.partition("# [leakage.templates]")[2]
    assert tomllib.loads(commented.replace("\n# ", "\n")) == Templates().model_dump(
        exclude_none=True
    )
