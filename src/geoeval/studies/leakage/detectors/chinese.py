"""Whether characters that spell a name in Chinese are one word there, or halves of others."""

import json
from functools import cache
from pathlib import Path

from geoeval.studies.leakage.detectors.words import word_lists

_REACH = 4
_LONGEST_WORD = 4
_UNLISTED_CHARACTER = 140
"""The cost of a character that the dictionary lacks, a little above that of its rarest ones."""


class Dictionary:
    """A word's cost is minus the logarithm of its frequency, in tenths."""

    def __init__(self) -> None:
        file = json.loads(Path(__file__).with_name("chinese_words.json").read_bytes())
        self._simplified = str.maketrans(file["traditional"], file["simplified"])
        self._costs: dict[str, int] = {}
        for cost, words in file["words_by_cost"].items():
            self._costs |= dict.fromkeys(words.split(), int(cost))

    def is_word(self, text: str, start: int, end: int) -> bool:
        """Whether the likeliest way to part the text keeps these together: not so in 其中|国家."""
        before, name, after = self._around(text, start, end)
        if len(name) > _LONGEST_WORD or name not in self._costs:
            return True
        kept = self._cheapest(before) + self._costs[name] + self._cheapest(after)
        return kept <= self._cheapest(before + name + after)

    def continues_name(self, text: str, start: int, end: int) -> bool:
        """Whether a syllable beside these makes a longer foreign name of them: 阿曼|达."""
        before, _, after = self._around(text, start, end)
        syllables = word_lists()["chinese_syllables"]
        return (before[-1:] in syllables and not self._is_pair(before[-2:])) or (
            after[:1] in syllables and not self._is_pair(after[:2])
        )

    def _is_pair(self, characters: str) -> bool:
        return len(characters) == 2 and characters in self._costs

    def _around(self, text: str, start: int, end: int) -> list[str]:
        parts = (text[max(0, start - _REACH) : start], text[start:end], text[end : end + _REACH])
        return [part.translate(self._simplified) for part in parts]

    def _cheapest(self, text: str) -> int:
        costs, best = self._costs, [0]
        for end, character in enumerate(text, 1):
            least = best[-1] + costs.get(character, _UNLISTED_CHARACTER)
            for start in range(max(0, end - _LONGEST_WORD), end - 1):
                if (cost := costs.get(text[start:end])) and best[start] + cost < least:
                    least = best[start] + cost
            best.append(least)
        return best[-1]


@cache
def dictionary() -> Dictionary:
    return Dictionary()
