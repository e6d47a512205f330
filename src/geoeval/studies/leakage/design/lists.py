"""Naming many things in one line of a message."""

from collections.abc import Sequence

_MOST_LISTED = 5


def some(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")
