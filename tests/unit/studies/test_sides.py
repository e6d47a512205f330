import pytest

from geoeval.models.errors import InputError
from geoeval.studies.base import Side
from geoeval.studies.sides import choose

ARMS = [(model, name) for model in ("block", "qwen:7b") for name in ("none", "block")]


def chosen(part):
    return choose(Side(run="r", part=part, study=None, results=()), ARMS, ("model", "condition"))


@pytest.mark.parametrize(
    ("part", "arms"),
    [
        ("", ARMS),
        ("none", ARMS[::2]),
        ("qwen:7b", ARMS[2:]),
        ("qwen:7b:none", ARMS[2:3]),
        ("block:", ARMS[:2]),
        (":block", ARMS[1::2]),
    ],
)
def test_a_part_is_some_of_an_arms_names(part, arms):
    assert chosen(part) == arms


@pytest.mark.parametrize(
    ("part", "message"),
    [
        ("block", 'Write "r:block:" for the model or "r::block" for the condition.'),
        ("non", 'Did you mean "none". Models: block, qwen:7b. Conditions: none, block.'),
    ],
)
def test_an_unclear_part_is_refused_with_the_choices(part, message):
    with pytest.raises(InputError, match=message):
        chosen(part)
