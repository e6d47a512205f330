import pytest

from geoeval.models.rows import Row
from geoeval.studies.leakage.settings import LeakageSettings
from geoeval.studies.leakage.study import Leakage


@pytest.fixture
def rows():
    def build(*records):
        return [
            Row(file="prompts.jsonl", place=f"line {number}", values=values)
            for number, values in enumerate(records, 1)
        ]

    return build


@pytest.fixture
def prepare(rows):
    """Build a study from prompts, given as text by id, and settings."""

    def build(texts=None, models=("m",), **settings):
        texts = texts or {"a": "Write a poem.", "b": "Tell a joke."}
        read = rows(*({"id": name, "prompt": text} for name, text in texts.items()))
        checked = LeakageSettings.model_validate({"prompts": "prompts.jsonl", **settings})
        return Leakage.prepare(checked, dict.fromkeys(models), lambda setting, path: read)

    return build
