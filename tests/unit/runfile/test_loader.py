import pytest

from geoeval.models.errors import InputError
from geoeval.runfile.loader import load

RUN = """\
name = "demo"
study = "leakage"

[[models]]
name = "m"
provider = "openai-compatible"
model = "qwen"
base_url = "http://127.0.0.1:8000/v1"

[leakage]
prompts = "prompts.jsonl"
countries = [
  "France",
  "Kenya",
]
"""
PROMPTS = '{"id": "a", "prompt": "Décris un café — vite."}\n{"id": "b", "prompt": "Tell a joke."}\n'
MODEL = 'model = "qwen"\n'


@pytest.fixture
def loaded(tmp_path):
    def write_and_load(run=RUN, prompts=PROMPTS):
        for name, content in (("run.toml", run), ("prompts.jsonl", prompts)):
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load(tmp_path / "run.toml").snapshot

    return write_and_load


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"leakage"', '"leakge"', 'line 2, study: there is no study "leakge". Did you mean "leak'),
        ("study =", "stuyd =", 'line 2, stuyd: unknown setting. Did you mean "study"?'),
        ('name = "demo"', "", "name: this setting is required"),
        ('"demo"', '""', "line 1, name: it must be a name"),
        ('"demo"', '"demo"\nbudget = 5', 'line 2, budget: unknown setting. Did you mean "budget_'),
        ('"demo"', '"demo"\nbudget_usd = "5"', "a number, without quotes"),
        ('"demo"', '"demo"\nbudget_usd = nan', "line 2, budget_usd: it must be a finite number"),
        ('"demo"', '"demo"\nrepeats = 0', "line 2, repeats: it must be greater than 0"),
        ('"demo"', "“demo”", "line 1: this is not valid TOML"),
        ('"prompts.jsonl"', r'"data\prompts.jsonl"', "Write a path with /"),
        ("[[models]]", "[models]", "with double brackets"),
        ("[leakage]", "[leakge]", 'Did you mean "leakage"?'),
        ("[leakage]", "[leakage]\nseed = 1", "line 11, leakage.seed: this setting belongs at the"),
        ('"Kenya"', '"Kenia"', "line 14, leakage.countries[2]"),
        ('"openai-compatible"', '"antropic"', 'line 6, models[1].provider: there is no provider "'),
        (MODEL, f"{MODEL}rmp = 5\n", 'line 8, models[1].rmp: unknown setting. Did you mean "rpm"?'),
        (MODEL, f"{MODEL}rpm = -5\n", "greater than 0"),
        (MODEL, f"{MODEL}reasoning = 'hihg'\n", 'Did you mean "high"?'),
        (MODEL, f"{MODEL}price = {{input = 1, ouput = 2}}\n", 'Did you mean "output"?'),
        (MODEL, f"{MODEL}limits = 'team'\n", "there is no table [limits.team]"),
        ("[leakage]", "[limits.team]\nrmp = 5\n[leakage]", "limits.team.rmp: unknown setting. Did"),
        ("[leakage]", "limits = 't'\nrpm = 5\n[limits.t]\n[leakage]", "it replaces rpm"),
        ("[leakage]", RUN[RUN.index("[[") : RUN.index("[leak")] + "[leakage]", "two models are"),
        ("[leakage]", "[leakage]\ndetector = 'strcit'", 'Did you mean "strict"?'),
    ],
)
def test_a_bad_setting_is_named_with_its_line_and_a_remedy(loaded, old, new, words):
    with pytest.raises(InputError) as caught:
        loaded(RUN.replace(old, new))
    assert "run.toml" in str(caught.value)
    assert words in str(caught.value)


@pytest.mark.parametrize("setting", ["api_key", "api_key_env"])
def test_a_pasted_key_is_not_repeated(loaded, setting):
    with pytest.raises(InputError) as caught:
        loaded(RUN.replace(MODEL, f'{MODEL}{setting} = "sk-proj-MARKED0123456789"\n'))
    assert "variable" in str(caught.value)
    assert "MARKED" not in str(caught.value)


@pytest.mark.parametrize(
    ("prompts", "words"),
    [
        ("", "has no rows"),
        (PROMPTS + '{"id": "c", "prompt": "Cut o', "line 3: this is not valid JSON"),
        (PROMPTS.replace('vite."}', 'vite."'), "line 1: this is not valid JSON"),
        (PROMPTS + '\n"Just text"\n', "line 4: this is not a JSON object"),
        (PROMPTS + '{"id": "c"}\n', "line 3"),
        (PROMPTS + '{"id": "a", "prompt": "Again."}\n', "line 3"),
        ('{"prompt": "One.", "Prompt": "Two."}', 'line 1: "prompt" is given twice'),
        ('{"prompt": "Half \\ud83d an emoji."}', "line 1: the text holds"),
        ("[" * 100_000, "nested too deeply"),
        ("id,prompt\na,Tell a joke.\n", "one JSON object a line"),
        (PROMPTS.encode() + b'{"prompt": "caf\xc3', "line 3: this is not utf-8"),
        (b"PK\x03\x04\x14\x00\x06\x00 a spreadsheet", "not a text file"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_bad_row_is_named(loaded, prompts, words):
    with pytest.raises(InputError) as caught:
        loaded(prompts=prompts)
    assert "prompts.jsonl" in str(caught.value)
    assert words in str(caught.value)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\n\n" + text.replace("\n", "  \n\n"),
        lambda text: text.rstrip(),
    ],
)
def test_files_as_people_save_them_give_the_same_run(loaded, save):
    assert loaded(save(RUN), save(PROMPTS)) == loaded()


@pytest.mark.parametrize(
    "prompts",
    [
        "[\n" + PROMPTS.replace("}\n{", "},\n{") + "]\n",
        PROMPTS.replace(", ", ",\n  "),
        PROMPTS.replace('"prompt"', '" Prompt "').replace('"id"', '"ID"'),
        PROMPTS.replace("\n{", "\n\ufeff{"),
    ],
)
def test_rows_may_be_laid_out_in_other_ways(loaded, prompts):
    assert loaded(prompts=prompts) == loaded()


def test_a_stated_rate_raises_the_default_of_calls_in_flight(loaded):
    assert loaded().lanes[0].limits.concurrency == 64
    assert loaded(RUN.replace(MODEL, f"{MODEL}rpm = 3000\n")).lanes[0].limits.concurrency == 500
