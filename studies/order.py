"""A seeded order for a grid, such that a run stopped early is still a fair sample."""

import math
import random
from collections.abc import Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")


def shuffled(items: Sequence[T], seed: int, salt: str) -> list[T]:
    """`salt` keeps two lists of one length from being shuffled alike."""
    return random.Random(f"{seed}:{salt}").sample(items, len(items))


def balanced_pairs(first: Sequence[T], second: Sequence[U], seed: int) -> Iterator[tuple[T, U]]:
    """Every pair once. At any point, the counts of the items of one list differ by 1 at most."""
    rows, columns = shuffled(first, seed, "first"), shuffled(second, seed, "second")
    # Walk the grid's diagonal, and step aside each time that it closes on itself.
    period = math.lcm(len(rows), len(columns))
    for step in range(len(rows) * len(columns)):
        yield rows[step % len(rows)], columns[(step + step // period) % len(columns)]
