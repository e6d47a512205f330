"""What response headers say about when to call again, and how often."""

import math
import re
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

_UNIT_S = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}
_PART = re.compile(r"(\d{1,12}(?:\.\d{1,20})?)(ms|s|m|h|d)")
_DURATION = re.compile(f"(?:{_PART.pattern}){{1,5}}")
_RESETS = (
    "x-ratelimit-reset",
    "x-ratelimit-reset-requests",
    "x-ratelimit-reset-tokens",
    *(
        f"anthropic-ratelimit-{kind}-reset"
        for kind in ("requests", "tokens", "input-tokens", "output-tokens")
    ),
)


def number(value: str | None) -> float | None:
    """A finite number that is not negative, or None."""
    if not value:
        return None
    try:
        result = float(value)
    except ValueError:
        return None
    return result if math.isfinite(result) and result >= 0 else None


def duration_s(value: Any) -> float | None:
    """Seconds from "1.5", "20ms" or "6m0s"."""
    if not isinstance(value, str):
        return None
    if _DURATION.fullmatch(value.strip()):
        return sum(float(amount) * _UNIT_S[unit] for amount, unit in _PART.findall(value))
    return number(value)


def retry_after_s(headers: Mapping[str, str]) -> float | None:
    """The wait that the response asks for."""
    for name in ("retry-after-ms", "x-ms-retry-after-ms"):
        if (wait_ms := number(headers.get(name))) is not None:
            return wait_ms / 1000
    return _wait_s(headers.get("retry-after"), headers)


def reset_s(headers: Mapping[str, str]) -> float | None:
    """The wait until the used-up limits refill, or until the first does if none is named."""
    waits, used_up = [], []
    for name in _RESETS:
        if (wait_s := _wait_s(headers.get(name), headers)) is not None:
            waits.append(wait_s)
            if number(headers.get(name.replace("reset", "remaining"))) == 0:
                used_up.append(wait_s)
    return max(used_up) if used_up else min(waits, default=None)


def _wait_s(value: str | None, headers: Mapping[str, str]) -> float | None:
    if not value:
        return None
    wait_s = duration_s(value)
    if wait_s is None:
        moment = _timestamp(value)
    elif wait_s < 1e9:
        return wait_s
    else:  # A Unix time, in seconds or in milliseconds.
        moment = wait_s if wait_s < 1e12 else wait_s / 1000
    if moment is None:
        return None
    # The server's own clock, where it gives it, keeps the wait right if ours is off.
    return max(0.0, moment - (_timestamp(headers.get("date", "")) or time.time()))


def _timestamp(value: str) -> float | None:
    for read in (datetime.fromisoformat, parsedate_to_datetime):
        try:
            moment = read(value.strip())
            return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
        except (ValueError, OverflowError, IndexError):
            continue
    return None
