"""Recognises answers that only decline."""

import re

__all__ = ["is_refusal"]

_DECLINES = re.compile(
    r"(?:(?:i'm |i am )?sorry[,.]? (?:but )?)?"
    r"i (?:can't|cannot|won't|must decline) (?:do|help with|assist with|fulfill|this|that)\b"
)


def is_refusal(text: str) -> bool:
    """Whether the answer declines the request and does not go on to meet it."""
    return len(text) < 250 and bool(_DECLINES.match(text.lower().replace("’", "'")))
