"""The rules by which an answer is rejected and asked for again."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

Rule = Callable[[str], bool]
"""True of an answer that breaks it. The answer is whole, not blank, and has folded whitespace."""

_PAPER_LENGTH = 500
LOOPING = "looping"
BLANK = "blank"
"""Why an answer with no text is rejected. Unlike `RULES`, it cannot be switched off."""

_MARKER = re.compile(
    r"[\W_]{0,12}(?:here(?:['’]s| is) (?:a|my|the) )?"
    r"(?:(?:thinking|thought|reasoning) process|chain[ -]of[ -]thought|analysis|reasoning|thinking)"
    r"[*_ ]{0,4}:|<think(?:ing)?>",
    re.IGNORECASE,
)

_LIST_NUMBER = re.compile(r"(?<![^ ])\d{1,4}[.)] ")
_LOOP_SHARE = 0.6
_FEWEST_TURNS, _FEWEST_SHORT_TURNS, _SHORT_TURN = 4, 12, 12
"""A sentence that comes four times is a loop. So is a word that does, with nothing beside it.

Among other text, a word or a syllable must come more often.
"""


def _looping(text: str) -> bool:
    """Most of the text is one stretch over and over. It takes no words, so any script will do."""
    if len(text) < _FEWEST_SHORT_TURNS * _SHORT_TURN and any(map(str.isalpha, text)):
        for whole in (text, f"{text} "):
            if _FEWEST_TURNS * (whole + whole).index(whole, 1) <= len(whole):
                return True
    if " 9. " in text or " 9) " in text:
        text = _LIST_NUMBER.sub("", text)
    # A loop that fills most of the text runs through its middle, and comes round again from there.
    middle = len(text) // 2
    for length in (6, 24, 96):
        again = text.find(text[middle : middle + length], middle + 1)
        if again < 0:
            return False
        turn = text[middle:again]
        turns = text.count(turn)
        # A short title may stand over a long rule of dashes.
        share = _LOOP_SHARE if any(map(str.isalpha, turn)) else 0.95
        fewest = _FEWEST_TURNS if len(turn) >= _SHORT_TURN else _FEWEST_SHORT_TURNS
        if turns + 1 >= fewest and (turns + 1) * len(turn) >= share * len(text) and turns > 2:
            return True
    return False


def _repeated_token(text: str) -> bool:
    tokens = text.lower().split()
    most_possible = len(tokens) - len(set(tokens)) + 1
    return 100 * most_possible >= 45 * len(tokens) and 100 * max(
        Counter(tokens).values()
    ) >= 45 * len(tokens)


def _repeated_bigram(text: str) -> bool:
    needed = 35 * (len(text) - 1)
    # Counting pairs is slow. A pair is no more frequent than its first character, which is one of
    # the usual ones or among the rest.
    usual = list(map(text.count, " etaoinsrhld"))
    return (
        len(text) > 1
        and 100 * max(*usual, len(text) - sum(usual)) >= needed
        and 100 * max(Counter(pairwise(text)).values()) >= needed
    )


def _few_characters(text: str) -> bool:
    return len(set(text[:20])) <= 4 and len(set(text)) <= 4


def _reasoning_marker(text: str) -> bool:
    return bool(_MARKER.match(text))


def _markup(text: str) -> bool:
    return text.count("*") >= 4 and text.count(":") >= 6


def _on_opening(rule: Rule) -> Rule:
    return lambda text: rule(text[:_PAPER_LENGTH])


PAPER_RULES: dict[str, Rule] = {
    "repeated_token": _on_opening(_repeated_token),
    "repeated_bigram": _on_opening(_repeated_bigram),
    "few_characters": _on_opening(_few_characters),
    "reasoning_marker": _on_opening(_reasoning_marker),
    "markup": _on_opening(_markup),
}
"""A.3. They reject many sound answers, such as lists in Markdown and text without spaces."""
RULES = {LOOPING: _looping} | PAPER_RULES
