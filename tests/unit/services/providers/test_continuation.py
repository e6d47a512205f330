import pytest
from msgspec.structs import replace

from geoeval.models.settings import ModelSettings
from geoeval.services.providers.continuation import as_begun

NONE = {"reasoning_effort": "none", "max_completion_tokens": 200}
NO_BUDGET = {"generationConfig": {"thinkingConfig": {"thinkingBudget": 0}, "maxOutputTokens": 200}}
DISABLED = {"reasoning": {"enabled": False}, "max_tokens": 200}
LUNA, FLASH = ("openai", "gpt-6-luna"), ("gemini", "gemini-3.8-flash")


@pytest.mark.parametrize(
    ("model", "settings", "stored", "kept"),
    [
        (LUNA, {"reasoning": False}, NONE, True),
        (LUNA, {"extra_body": {"reasoning_effort": "none"}}, NONE, True),
        (FLASH, {"reasoning": "none"}, NO_BUDGET, True),
        (("openrouter", "google/gemini-3.8-flash"), {"reasoning": False}, DISABLED, True),
        (LUNA, {"reasoning": False, "temperature": 0}, NONE, False),
        (LUNA, {"reasoning": False, "extra_body": {"temperature": 0}}, NONE, False),
        (LUNA, {"reasoning": False}, NONE | {"temperature": 0.7}, False),
        (LUNA, {"reasoning": False}, NONE | {"seed": 1}, False),
        (LUNA, {"reasoning": False, "max_tokens": 300}, NONE, False),
        (LUNA, {}, NONE, False),
        (FLASH, {"reasoning": "low"}, NO_BUDGET, False),
    ],
)
def test_a_run_keeps_our_defaults_but_hides_no_change_to_its_file(
    endpoint_of, model, settings, stored, kept
):
    fresh = endpoint_of(*model, **settings)
    begun = replace(fresh, parameters=stored, output_cap=200)
    entry = ModelSettings(name="m", provider=model[0], model=model[1], **settings)
    assert fresh != begun
    found = as_begun(entry, fresh, begun, answer_tokens=200, temperature=0)
    assert found == (begun if kept else fresh)
