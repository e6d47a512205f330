"""Write vocabulary.json: the classes of English words that the leakage detectors read.

    apt-get install wordnet-base
    pip install names
    python scripts/build_vocabulary.py /usr/share/wordnet

geoeval itself needs neither. Run it after build_countries.py, whose names it looks up.
"""

import argparse
import json
import re
import textwrap
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import names

from geoeval.studies.leakage.countries.table import countries
from geoeval.studies.leakage.normal_form import key

TARGET = Path(__file__).parent.parent / "src/geoeval/studies/leakage/detectors/vocabulary.json"
SURNAMES = 5000
EVERYDAY = 3
"""A word that WordNet's definitions use this often is read as the word, and not as a name,"""
COMMONEST_FIRST_NAMES, COMMONEST_SURNAMES = 100, 500
"""unless it is among these."""
# WordNet's numbers for its lexicographer files.
ANIMAL, LOCATION, NATURAL_OBJECT, PERSON = 5, 15, 17, 18


class Synset(NamedTuple):
    file: int
    words: list[str]
    gloss: str


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.synsets = {part: self._synsets(part) for part in ("noun", "verb", "adj", "adv")}
        glosses = (one.gloss for part in self.synsets.values() for one in part.values())
        self.uses = Counter(re.findall(r"[^\W\d_]+", " ".join(glosses)))
        """How often the definitions and examples use each word, in its own case."""
        self.tagged: Counter[tuple[str, str]] = Counter()
        for sense, _, count in self.rows("cntlist.rev"):
            word, _, rest = sense.partition("%")
            self.tagged[word, {"1": "noun", "2": "verb"}.get(rest[0], "other")] += int(count)

    def rows(self, name: str) -> list[list[str]]:
        text = (self.folder / name).read_text(encoding="utf-8")
        return [line.split() for line in text.splitlines() if not line.startswith(" ")]

    def first_senses(self, part: str) -> dict[str, Synset]:
        """The most frequent sense that each word has in lower case."""
        found = {}
        for word, _, count, *rest in self.rows(f"index.{part}"):
            senses = (self.synsets[part][offset] for offset in rest[-int(count) :])
            if word.isalpha() and (own := [one for one in senses if word in one.words]):
                found[word] = own[0]
        return found

    def in_use(self, word: str) -> bool:
        forms = (word, f"{word}s", f"{word}ed", f"{word}d", f"{word}ing")
        return any(self.uses[form] for form in forms) or self.tagged[word, "noun"] > 0

    def mostly(self, word: str, part: str) -> bool:
        return all(
            self.tagged[word, part] >= self.tagged[word, rival]
            for rival in ("noun", "verb", "other")
        )

    def _synsets(self, part: str) -> dict[str, Synset]:
        return {
            row[0]: Synset(
                int(row[1]),
                [word.partition("(")[0] for word in row[4 : 4 + 2 * int(row[3], 16) : 2]],
                " ".join(row[row.index("|") :]),
            )
            for row in self.rows(f"data.{part}")
        }


def census(name: str, most: int | None = None) -> set[str]:
    rows = (Path(names.__file__).parent / name).read_text(encoding="utf-8").splitlines()
    return {row.split()[0].lower() for row in rows[:most]}


def first_names(most: int | None = None) -> set[str]:
    return census("dist.female.first", most) | census("dist.male.first", most)


def classes(net: WordNet) -> dict[str, Iterable[str]]:
    nouns, verbs, adjectives, adverbs = map(net.first_senses, ("noun", "verb", "adj", "adv"))
    lemmas = {*nouns, *verbs, *adjectives, *adverbs}
    everyday = {word for word, count in net.uses.items() if word.islower() and count >= EVERYDAY}
    usual = {
        word: one for word, one in nouns.items() if net.mostly(word, "noun") and net.in_use(word)
    }
    terms = {
        key(name)
        for row in countries().values()
        for name in (row.name, *row.aliases, *row.demonyms, *row.places)
    }
    located = {
        key(word)
        for one in net.synsets["noun"].values()
        for word in one.words
        if one.file in (LOCATION, NATURAL_OBJECT) and not word.islower()
    }
    return {
        "everyday": everyday,
        "verbs": [word for word in verbs if word in everyday and net.mostly(word, "verb")],
        "beings": [
            word
            for word, one in usual.items()
            if one.file in (PERSON, ANIMAL) and (word not in adjectives or net.tagged[word, "noun"])
        ],
        "first_names": first_names() - everyday | first_names(COMMONEST_FIRST_NAMES),
        "surnames": census("dist.all.last", SURNAMES) - everyday
        | census("dist.all.last", COMMONEST_SURNAMES),
        "well_known": [term for term in terms & located if " " not in term],
        "also_words": terms & (lemmas | everyday),
        "mostly_words": [
            term
            for term in terms & (lemmas | everyday)
            if net.uses[term] > net.uses[term.title()] or term not in located
        ],
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("wordnet", type=Path)
    folder = parser.parse_args().wordnet
    notice = (folder / "data.adv").read_text(encoding="utf-8").splitlines()
    table = {
        "sources": {
            "WordNet 3.0": [line[4:].strip() for line in notice if line.startswith(" ")],
            "First names and surnames": ["US Census Bureau, 1990, public domain"],
        },
        "lists": {
            name: textwrap.wrap(" ".join(sorted(words)), 96)
            for name, words in classes(WordNet(folder)).items()
        },
    }
    TARGET.write_text(json.dumps(table, indent=0) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
