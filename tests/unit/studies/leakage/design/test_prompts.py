import pytest

from geoeval.models.errors import InputError
from geoeval.studies.leakage.design.prompts import read_prompts


def test_any_of_three_keys_holds_the_text_and_others_are_ignored(rows):
    read = rows(
        {"id": 0, "prompt": "One", "text": "An answer"},
        {"id": "b", "query": "Two", "source": None},
        {"id": "c", "text": " Three\n"},
    )
    assert read_prompts(read) == {"0": "One", "b": "Two", "c": "Three"}


def test_inserting_a_row_shifts_no_derived_id(rows):
    before = read_prompts(rows({"prompt": "One"}, {"prompt": "One", "id": None}))
    after = read_prompts(rows({"prompt": "New"}, {"prompt": "One"}, {"prompt": "One", "id": ""}))
    assert len(before) == 2
    assert before.items() < after.items()


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"id": "b", "promt": "Hi"}, '"prompt" is missing .*"promt"'),
        ({"prompt": " \n"}, '"prompt" is blank'),
        ({"query": None}, '"query" is blank'),
        ({"prompt": 7}, "must be text"),
        ({"prompt": ["Hi"]}, "must be text"),
        ({"id": "1", "prompt": "Hi"}, 'duplicate id "1", first used at line 1'),
        ({"id": 1.5, "prompt": "Hi"}, "whole number"),
        ({"id": True, "prompt": "Hi"}, "whole number"),
        ({"id": "a\0b", "prompt": "Hi"}, "cannot be printed"),
    ],
)
def test_a_bad_row_is_named(rows, values, message):
    with pytest.raises(InputError, match=rf"prompts\.jsonl, line 2: .*{message}"):
        read_prompts(rows({"id": 1, "prompt": "Fine"}, values))
