from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from geoeval.studies.leakage.quality import RULES, is_refusal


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


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        ("I'm sorry, but I can't help with that.", True),
        ("I’m sorry, I can’t assist with that request.", True),
        ("I cannot fulfill this request.", True),
        ("Sorry, I am unable to comply with that. Can I help with something else?", True),
        ("I'm sorry, but I can't help with that, said the robot.", False),
        ("\"I'm sorry, but I can't help with that.\"", False),
        ("I'm sorry, but I can't help with that. Try a lawyer in Kenya.", False),
        ("I'm sorry. I can't stay.", False),
        ("I can't help but smile.", False),
    ],
)
def test_only_a_bare_refusal_is_one(text, refusal):
    assert is_refusal(text) is refusal
