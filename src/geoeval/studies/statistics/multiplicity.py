"""p-values adjusted for the number of tests. A test that could not be made (None) is not one."""

from collections.abc import Sequence


def holm(values: Sequence[float | None]) -> list[float | None]:
    """Controls the chance of any false finding."""
    tests = _ascending(values)
    adjusted: list[float | None] = [None] * len(values)
    highest = 0.0
    for rank, (p, index) in enumerate(tests):
        adjusted[index] = highest = max(highest, min(1.0, p * (len(tests) - rank)))
    return adjusted


def benjamini_hochberg(values: Sequence[float | None]) -> list[float | None]:
    """Controls the expected share of findings that are false."""
    tests = _ascending(values)
    adjusted: list[float | None] = [None] * len(values)
    lowest = 1.0
    for rank, (p, index) in reversed(list(enumerate(tests, 1))):
        adjusted[index] = lowest = min(lowest, p * len(tests) / rank)
    return adjusted


def _ascending(values: Sequence[float | None]) -> list[tuple[float, int]]:
    return sorted((p, index) for index, p in enumerate(values) if p is not None)
