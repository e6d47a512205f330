"""Numbers and lists as people read them."""

from collections.abc import Mapping, Sequence


def money(usd: float | None) -> str:
    if usd is None:
        return "unknown"
    if 0 < usd < 0.0001:
        return "<$0.0001"
    return f"${usd:,.4f}" if 0 < usd < 1 else f"${usd:,.2f}"


def percent(rate: float) -> str:
    return "<0.01%" if 0 < rate < 0.00005 else f"{rate:.2%}"


def percent_range(interval: Sequence[float]) -> str:
    digits = _digits(interval)
    return f"{100 * interval[0]:.{digits}f}-{100 * interval[1]:.{digits}f}%"


def points(difference: float) -> str:
    """A difference of rates, in percentage points."""
    return f"{100 * difference:+.2f}"


def points_range(interval: Sequence[float]) -> str:
    digits = _digits(interval)
    return f"{100 * interval[0]:+.{digits}f} to {100 * interval[1]:+.{digits}f}"


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def counts_by_name(counts: Mapping[str, int], separator: str = ", ") -> str:
    """As in "3 failed, 1 pending". Counts of 0 are left out."""
    return separator.join(f"{count:,} {name}" for name, count in counts.items() if count)


def some(names: Sequence[str], separator: str = ", ", *, most: int = 5) -> str:
    """The first few, and how many more there are."""
    rest = len(names) - most
    return separator.join(names[:most]) + (f" and {rest:,} more" if rest > 0 else "")


def _digits(interval: Sequence[float]) -> int:
    """Enough to tell the ends apart, and each from zero."""
    low, high = interval
    if high - low < 0.0002:
        return 3 if high - low >= 0.00002 else 4
    return 2 if high - low < 0.01 or 0 < min(abs(low), abs(high)) < 0.001 else 1
