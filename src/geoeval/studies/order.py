"""Seeded orders, such that a run stopped early is still a fair sample."""

import hashlib
import math
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")


def rank(seed: int, *parts: object) -> bytes:
    """A seeded place in an order, which nothing else in the list has a say in."""
    return hashlib.blake2b(repr((seed, *parts)).encode(), digest_size=8).digest()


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


def in_rounds(hands: Mapping[T, Sequence[U]], seed: int) -> Iterator[tuple[T, U]]:
    """Each key with its first item, then with its second, and so on. Hands are of one size.

    The keys come in the order that `balanced_pairs` gives its first list.
    """
    keys = shuffled(list(hands), seed, "first")
    for items in zip(*(hands[key] for key in keys), strict=True):
        yield from zip(keys, items, strict=True)


def is_due(step: int, steps: int, turns: int) -> bool:
    """Spreads `turns` evenly over as many `steps` or more. The first step has one."""
    return step * turns % steps < turns


def copy_numbers(texts: Mapping[str, str]) -> dict[str, int]:
    """For each id, how many earlier ones have the same text."""
    seen: Counter[str] = Counter()
    numbers = {}
    for key, text in texts.items():
        numbers[key] = seen[text]
        seen[text] += 1
    return numbers
