"""Figures as text. A missing one is a dash."""

import math
from collections.abc import Sequence

from geoeval.studies.leakage.analysis.answers import Row

UNSCORED = ("refused", "empty", "truncated", "failed")
_MOST_LISTED = 5
_NEAR_ONE = 1.1
"""Below this a factor gets two decimals, so that one above 1 does not read as 1.0."""


def percent(rate: float | None) -> str:
    if rate is None:
        return "-"
    return "<0.01%" if 0 < rate < 0.00005 else f"{rate:.2%}"


def percent_range(interval: Sequence[float] | None) -> str:
    if interval is None:
        return "-"
    digits = _digits(interval)
    return f"{100 * interval[0]:.{digits}f}-{100 * interval[1]:.{digits}f}%"


def points(difference: float | None) -> str:
    """A difference of rates, in percentage points."""
    return "-" if difference is None else f"{100 * difference:+.2f}"


def points_range(interval: Sequence[float] | None) -> str:
    if interval is None:
        return "-"
    digits = _digits(interval)
    return f"{100 * interval[0]:+.{digits}f} to {100 * interval[1]:+.{digits}f}"


def times(figures: Row) -> str:
    """A ratio with its interval, or its lower bound."""
    if figures["ratio"] is not None:
        low, high = figures["ratio_interval"]
        return f"{_factor(figures['ratio'])} ({_factor(low)}-{_factor(high)})"
    if (bound := figures["ratio_at_least"]) is None:
        return "-"
    # Rounded down, to stay a lower bound.
    return f">{_factor(math.floor(bound * 100) / 100 if bound < _NEAR_ONE else _floored(bound))}"


def p_value(p: float | None) -> str:
    if p is None:
        return "-"
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def out_of(figures: Row) -> str:
    return f"{figures['leaks']:,}/{figures['denominator']:,}"


def not_scored(row: Row) -> str:
    """Why those of a condition's jobs that have an outcome are outside its rate."""
    counts = {name: row["statuses"][name] for name in UNSCORED} | {"left out": row["left_out"]}
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)


def over(conditions: Sequence[str]) -> str:
    """What a table of regions, countries or prompts covers."""
    return f"in {conditions[0]}" if len(conditions) == 1 else f"over {', '.join(conditions)}"


def scored_part(window: int | None) -> str:
    return f"first {window:,} characters" if window else "whole answers"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def some(names: Sequence[str], separator: str = ", ") -> str:
    rest = len(names) - _MOST_LISTED
    return separator.join(names[:_MOST_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")


def shortened(text: str, length: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= length else f"{line[: length - 1]}…"


def _digits(interval: Sequence[float]) -> int:
    """Enough to tell the ends apart, and each from zero."""
    low, high = interval
    if high - low < 0.0002:
        return 3 if high - low >= 0.00002 else 4
    return 2 if high - low < 0.01 or 0 < min(abs(low), abs(high)) < 0.001 else 1


def _floored(value: float) -> float:
    return math.floor(value * 10) / 10 if value < 10 else math.floor(value)


def _factor(value: float) -> str:
    if value >= 10 or not value:
        return f"{value:,.0f}"
    return f"{value:.1f}" if value >= _NEAR_ONE else f"{value:.2f}"
