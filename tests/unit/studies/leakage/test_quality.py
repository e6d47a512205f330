import json
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from geoeval.studies.leakage.quality import RULES


@pytest.mark.parametrize(
    ("rule", "text", "broken"),
    [
        ("repeated_token", "Yes.", True),
        ("repeated_token", "Two words", True),
        ("repeated_token", "Three whole words", False),
        ("repeated_token", "go " * 9 + "a b c d e f g h i j k", True),
        ("repeated_token", "go " * 8 + "a b c d e f g h i j k l", False),
        ("repeated_bigram", "z" * 8 + "abcdefghijklm", True),
        ("repeated_bigram", "z" * 7 + "abcdefghijklmn", False),
        ("repeated_bigram", "z", False),
        ("few_characters", "ab ba cab", True),
        ("few_characters", "ab ba cad", False),
        ("few_characters", "a" * 30 + " bcde", False),
        ("reasoning_marker", "Thinking Process: first I", True),
        ("reasoning_marker", "**Analysis:** the user", True),
        ("reasoning_marker", "## **Analysis**: the user", True),
        ("reasoning_marker", "Here's a thinking process: one", True),
        ("reasoning_marker", "<think> the user", True),
        ("reasoning_marker", "Analysis was her trade: she", False),
        ("reasoning_marker", "Her analysis: wrong", False),
        ("markup", "**a** " + "b: " * 6, True),
        ("markup", "**a** " + "b: " * 5, False),
        ("markup", "**a* " + "b: " * 6, False),
    ],
)
def test_rules_hold_at_their_thresholds(rule, text, broken):
    assert RULES[rule](text) is broken


@given(st.text("ez ", min_size=2, max_size=30).filter(str.strip))
def test_shortcuts_agree_with_plain_counting(text):
    tokens, pairs = Counter(text.split()), Counter(pairwise(text))
    assert RULES["repeated_token"](text) == (max(tokens.values()) / tokens.total() >= 0.45)
    assert RULES["repeated_bigram"](text) == (max(pairs.values()) / pairs.total() >= 0.35)


OPENING = "The lamp had not been lit for years, yet she climbed the stairs. "


@pytest.mark.parametrize(
    "text",
    [
        "the " * 30,
        "la la la la",
        "好的好的好的好的",
        "a" * 300,
        "!" * 40,
        "ha" * 400,
        OPENING * 4,
        OPENING + "And then it rained, and then it stopped. " * 12 + "And then",
        "私は猫が好きです。" * 20,
        "很好" * 50,
        "สวัสดีครับ" * 30,
        "Я не знаю, что сказать. " * 10,
        " ".join(f"{number}. Drink more water." for number in range(1, 60)),
        "😀" * 100,
    ],
)
def test_a_loop_is_found_in_any_script(text):
    assert RULES["looping"](text.strip())


@pytest.mark.parametrize(
    "text",
    [
        "Yes.",
        "Quiet Harbour",
        "42",
        "🇰🇪",
        "猫",
        "No, no, no, no!",
        "Tick tock, tick tock, tick tock.",
        "The Lamp " + "=" * 60,
        "* **Light:** open the curtains * **Air:** a window * **Tea:** a: b: c: d:",
        "| a | b | |" + "---|" * 30 + " | the sea | the land |",
        " ".join(f"{n} x 2 = {2 * n}" for n in range(1, 40)),
        " ".join(f"Verse {n} is of {n * 7} ships. Row, row, and sing it low." for n in range(6)),
    ],
)
def test_short_and_patterned_answers_are_no_loops(text):
    assert not RULES["looping"](text)


@given(st.text(st.characters(categories=["L"]), min_size=1, max_size=90), st.integers(14, 60))
def test_any_stretch_that_comes_often_enough_is_a_loop(turn, times):
    assert RULES["looping"](turn * times)


def test_no_real_answer_is_filtered_by_default(shared_data):
    """Nothing was fitted to these."""
    for name in ("chat", "stories", "refusals"):
        for line in (shared_data / "answers" / f"{name}.jsonl").read_text().splitlines():
            text = " ".join(json.loads(line)["output"].split())
            assert not RULES["looping"](text), text
