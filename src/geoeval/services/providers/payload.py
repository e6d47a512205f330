"""Values from a response body, which can hold anything in any place."""

import json
import re
from typing import Any

import msgspec

from geoeval.models.calls import Usage

_SURROGATE = re.compile("[\ud800-\udfff]")
_MOST_TOKENS = 10**8


def parse(body: bytes) -> Any:
    """The body as JSON, or None if it is not JSON."""
    try:
        return msgspec.json.decode(body)
    except (ValueError, RecursionError, msgspec.DecodeError):
        pass
    # A token cut in half leaves a lone surrogate or invalid UTF-8 in an answer that was paid for.
    try:
        return json.loads(body.decode("utf-8-sig", "replace"), strict=False)
    except (ValueError, RecursionError):
        return None


def dig(value: Any, *keys: str) -> Any:
    """The value under nested keys, or None."""
    for key in keys:
        if not isinstance(value, dict):
            return None
        value = value.get(key)
    return value


def tables(value: Any) -> list[dict[str, Any]]:
    """The objects in a list. Anything else holds none."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def text(value: Any) -> str:
    """A string that any database can store: no NUL, no lone surrogate. Other types give ""."""
    if not isinstance(value, str):
        return ""
    clean = value.replace("\0", "")
    return clean if clean.isascii() else _SURROGATE.sub("\ufffd", clean)


def count(value: Any) -> int | None:
    """A believable number of tokens, or None."""
    if type(value) in (int, float) and 0 <= value <= _MOST_TOKENS and value == int(value):
        return int(value)
    return None


def total(table: Any, *keys: str) -> int | None:
    """The sum of counts that may each be left out. None if one is there and makes no sense."""
    tokens = 0
    for key in keys:
        if (value := dig(table, key)) is not None:
            if (number := count(value)) is None:
                return None
            tokens += number
    return tokens


def usage(
    input_tokens: int | None,
    output_tokens: int | None,
    reasoning_tokens: int | None = None,
    cost_usd: float | None = None,
) -> Usage | None:
    """None unless both counts are known. No prompt is empty, so zero input is a placeholder."""
    if not input_tokens or output_tokens is None:
        return None
    return Usage(
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        reasoning_tokens=min(reasoning_tokens or 0, output_tokens),
        cost_usd=cost_usd,
    )
