import pytest

from geoeval.models.rows import Row
from geoeval.studies.leakage.design.settings import LeakageSettings
from geoeval.studies.leakage.study import Leakage


def as_rows(*records, file="prompts.jsonl"):
    return [
        Row(file=file, place=f"line {number}", values=values)
        for number, values in enumerate(records, 1)
    ]


class FilesInMemory:
    """By name, a file's text or its records."""

    def __init__(self, files):
        self._files = files

    def __call__(self, setting, file, kind):
        return as_rows(*self._files[file], file=file)

    def text(self, setting, file):
        return self._files[file]


@pytest.fixture
def rows():
    return as_rows


@pytest.fixture(scope="session")
def prepare():
    """Build a study from prompts, given as text by id, and settings."""

    def build(texts=None, models=("m",), files=None, seed=0, **settings):
        texts = texts or {"a": "Write a poem.", "b": "Tell a joke."}
        prompts = [{"id": name, "prompt": text} for name, text in texts.items()]
        read = FilesInMemory({"prompts.jsonl": prompts} | (files or {}))
        checked = LeakageSettings.model_validate({"prompts": "prompts.jsonl", **settings})
        return Leakage.prepare(checked, dict.fromkeys(models), read, seed)

    return build
