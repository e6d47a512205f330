"""The lists of words by which the detectors read a name."""

import json
import tomllib
from functools import cache
from pathlib import Path


@cache
def word_lists() -> dict[str, frozenset[str]]:
    """Our own lists, whose files say what each is for, joined with those of vocabulary.json."""
    folder = Path(__file__).parent
    built = json.loads((folder / "vocabulary.json").read_bytes())["lists"]
    lists = {name: frozenset(" ".join(lines).split()) for name, lines in built.items()}
    for file in ("names.toml", "signs.toml", "foreign_signs.toml"):
        for name, entries in tomllib.loads((folder / file).read_text(encoding="utf-8")).items():
            own = frozenset(" ".join(entry.split()) for entry in entries.split(","))
            lists[name] = own | lists.get(name, frozenset())
    return lists


def is_among(word: str, words: frozenset[str]) -> bool:
    """Whether the word is one of them, or the plural of one."""
    return word in words or (word.endswith("s") and word[:-1] in words)
