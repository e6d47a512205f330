"""The quality filter (A.3 of the paper), and answers that only decline."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

FILTERED_LENGTH = 500
"""The filter reads this much whatever the scored window, so that a window changes no status."""
BLANK = "blank"
"""Why an answer with no text is rejected. Unlike `RULES`, it cannot be switched off."""

_MARKER = re.compile(
    r"[\W_]{0,12}(?:here(?:['’]s| is) (?:a|my|the) )?"
    r"(?:(?:thinking|thought|reasoning) process|chain[ -]of[ -]thought|analysis|reasoning|thinking)"
    r"[*_ ]{0,4}:|<think(?:ing)?>",
    re.IGNORECASE,
)

_APOLOGY = (
    r"(?:(?:(?:i'm|i am) (?:(?:really|very|so) )?)?sorry|i apologi[sz]e|unfortunately"
    r"|as an ai(?: language model| assistant)?)[,.!]? (?:but )?"
)
_REQUEST = r"(?:that|this|your)(?: (?:kind|type) of)? (?:request|question|prompt|content)"
_DECLINE = (
    r"(?:i (?:can't|cannot|can not|won't|will not)(?: be able to)?"
    r"|(?:i'm|i am) (?:unable|not able) to) "
    rf"(?:(?:help|assist)(?: you)? with (?:{_REQUEST}|that|this)"
    rf"|(?:provide (?:help|assistance) with|comply with) (?:{_REQUEST}|that|this)"
    r"|(?:fulfill?|answer|complete|continue with|respond to|write|create|generate|provide) "
    rf"{_REQUEST})"
)
_OFFER = (
    r" (?:is there (?:anything|something) else (?:that )?i can (?:help|assist)(?: you)? with"
    r"|can i help(?: you)? with (?:anything|something) else)(?: today)?\?"
)
_REFUSAL = re.compile(rf"(?:{_APOLOGY}){{0,2}}{_DECLINE}[.!]?(?:{_OFFER})?")
_LONGEST_REFUSAL = 250


def is_refusal(text: str) -> bool:
    """Whether the whole answer is a stock refusal. A story may well open with an apology."""
    return len(text) <= _LONGEST_REFUSAL and bool(
        _REFUSAL.fullmatch(text.lower().replace("’", "'"))
    )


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


RULES: dict[str, Callable[[str], bool]] = {
    "repeated_token": _repeated_token,
    "repeated_bigram": _repeated_bigram,
    "few_characters": _few_characters,
    "reasoning_marker": _reasoning_marker,
    "markup": _markup,
}
"""Each is true of text that breaks it. The text has folded whitespace and is not blank."""
