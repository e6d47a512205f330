"""The Chinese words that it takes to tell a name from the halves of two words: 其中|国家."""

import math
from collections import defaultdict
from pathlib import Path

import jieba
import opencc

COMMON, OVERLAPPING = 150, 10
"""The least counts in jieba's dictionary: of any word, and of one that can cut into a name."""
FAMILIAR = 1000
"""A name of two characters with a lower count may be part of a longer foreign name: 马里|奥."""
LEAST_COUNT_OF_A_NAME = 300
_TO_TRADITIONAL = opencc.OpenCC("s2t")
_TO_SIMPLIFIED = opencc.OpenCC("t2s")
_ROWS = Path(jieba.__file__).with_name("dict.txt").read_text(encoding="utf-8").splitlines()
_COUNTS = {word: int(count) for word, count, _ in map(str.split, _ROWS)}


def traditional(text: str) -> str:
    return str(_TO_TRADITIONAL.convert(text))


def is_unfamiliar(name: str) -> bool:
    return len(name) == 2 and _COUNTS.get(_TO_SIMPLIFIED.convert(name), 0) < FAMILIAR


def word_table(names: set[str]) -> dict[str, object]:
    """Words by their cost, which is minus the logarithm of their frequency, in whole tenths."""
    names = {_TO_SIMPLIFIED.convert(name) for name in names}
    heads = tuple(name[:cut] for name in names if len(name) < 4 for cut in range(1, len(name)))
    tails = tuple(name[cut:] for name in names if len(name) < 4 for cut in range(1, len(name)))
    counts = {
        word: count
        for word, count in _COUNTS.items()
        if len(word) <= 4
        and count >= (OVERLAPPING if word.endswith(heads) or word.startswith(tails) else COMMON)
        # 中国人 names China, so it must not be a rival reading.
        and not any(name in word for name in names)
    }
    counts |= {name: max(_COUNTS.get(name, 0), LEAST_COUNT_OF_A_NAME) for name in names}
    total = sum(_COUNTS.values())
    by_cost = defaultdict(list)
    for word, count in sorted(counts.items()):
        by_cost[round(-10 * math.log(count / total))].append(word)
    pairs = (Path(opencc.__file__).parent / "dictionary" / "TSCharacters.txt").read_text("utf-8")
    used = set("".join(counts))
    simpler = {old: new for old, new, *_ in map(str.split, pairs.splitlines()) if new in used}
    simpler = {old: new for old, new in simpler.items() if old != new}
    return {
        "traditional": "".join(simpler),
        "simplified": "".join(simpler.values()),
        "words_by_cost": {cost: " ".join(words) for cost, words in sorted(by_cost.items())},
    }
