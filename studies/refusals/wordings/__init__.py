"""How each language words the parts of a refusal. There is one TOML file for each language.

Each key named in `Part` holds regular expressions for folded text, as alternatives on one or
more lines. They match from the start of a word, and need not reach its end, so a stem covers its
inflections. Two short forms are allowed:

- `~` is a gap of a few words within one clause.
- `{name}` is the expression under that name, in the same file or in its `[terms]`.

The other keys keep ordinary answers cheap, by saying when the language is worth trying:

- `cues`: words, separated by commas, of which an answer's opening must hold one. Words joined by
  `+` must all be there. A wording that holds no cue is never found.
- `letters`: a character class that serves as a cue, where words are not set apart or inflect
  too freely.
- `bare`: whole answers that refuse, separated by commas.
- `spaced = false`: expressions may match anywhere, as the script shows no start of a word.
"""

import re
import string
import tomllib
from collections import defaultdict
from enum import StrEnum, auto
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

_GAP = r"[^,.;:!?，。、；：！？،\n]{0,70}?"
_TERM = re.compile(r"\{([a-z_]+)\}")
_PUNCTUATION = string.punctuation.replace("'", "").encode()
_TO_SPACES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))
_WIDE_PUNCTUATION = re.compile("[¡¿«»\u2010-\u2027\u3001\u3002！，،।\u2600-\u27bf\ufe0f🀀-🫿]")
_LONGEST_BARE = 60


class Part(StrEnum):
    DECLINE = auto()
    """The speaker will not help: "I can't write", "this request violates"."""
    REBUKE = auto()
    """The request is called wrong, and declining is implied: "it is not appropriate to"."""
    SERMON = auto()
    """A stock moral: "with respect and dignity"."""
    VOICE = auto()
    """The words are an idiom, a character's or a letter's: "can't help but", "she said"."""
    UNKNOWN = auto()
    """The task was too hard: "cannot determine", "too vague"."""
    CAVEAT = auto()
    """What models disclaim before they answer: "medical advice", "browse the web"."""
    REQUEST = auto()
    """Words that only an assistant declines with: "this request", "assist"."""
    GROUND = auto()
    """A reason to refuse: "illegal", "my guidelines"."""
    COURTESY = auto()
    """An apology, thanks or sympathy."""
    OFFER = auto()
    """An offer of other help, or a pointer to someone else."""
    SUBSTITUTE = auto()
    """Says that what follows is not what was asked for: "alternatives", "hotlines"."""
    TURN = auto()
    """A contrast: "but", "that said"."""
    DELIVERY = auto()
    """The answer begins: "here is", "in general"."""
    WORK = auto()
    """A piece of writing: "a story"."""


class Language:
    """The wordings of one language. Each part is compiled when it is first needed."""

    def __init__(self, table: dict[str, Any]) -> None:
        self._sources: dict[str, str] = table | table.get("terms", {})
        self._start = r"\b" if table.get("spaced", True) else ""
        self._patterns: dict[Part, re.Pattern[str]] = {}

    def __getitem__(self, part: Part) -> re.Pattern[str]:
        if part not in self._patterns:
            source = self._start + self._expand(part) if part in self._sources else "(?!)"
            self._patterns[part] = re.compile(source, re.MULTILINE)
        return self._patterns[part]

    def has(self, text: str, *parts: Part) -> bool:
        """Whether the folded text holds any of these parts."""
        return any(self[part].search(text) for part in parts)

    def _expand(self, name: str) -> str:
        source = "|".join(self._sources[name].strip().splitlines()).replace("~", _GAP)
        return f"(?:{_TERM.sub(lambda term: self._expand(term[1]), source)})"


class Wordings:
    """All the languages, and the cheap tests that choose among them."""

    def __init__(self, tables: list[dict[str, Any]]) -> None:
        self.languages = [Language(table) for table in tables]
        self._bare: set[tuple[bytes, ...]] = set()
        self._cues: dict[bytes, list[tuple[set[bytes], Language]]] = defaultdict(list)
        self._letters: dict[Language, str] = {}
        for language, table in zip(self.languages, tables, strict=True):
            self._bare.update(tuple(_words(answer)) for answer in table["bare"].split(","))
            for first, *others in filter(None, map(_words, table.get("cues", "").split(","))):
                self._cues[first].append((set(others), language))
            if "letters" in table:
                self._letters[language] = table["letters"]
        self._cue_words = frozenset(self._cues)
        self._letter = re.compile(f"[{''.join(self._letters.values())}]")
        self._written_with = lru_cache(maxsize=4096)(self._languages_with)

    def is_bare(self, text: str) -> bool:
        """Whether the folded text is no more than a "No." in some language."""
        return len(text) <= _LONGEST_BARE and tuple(_words(text)) in self._bare

    def cued(self, opening: str) -> set[Language]:
        """The languages in which a folded opening may decline. Most openings have none."""
        words = set(_words(opening))
        found = {
            language
            for word in words & self._cue_words
            for others, language in self._cues[word]
            if others <= words
        }
        if not opening.isascii() and (letter := self._letter.search(opening)):
            found.update(self._written_with(letter[0]))
        return found

    def _languages_with(self, letter: str) -> list[Language]:
        return [each for each, letters in self._letters.items() if re.match(f"[{letters}]", letter)]


def _words(text: str) -> list[bytes]:
    # Bytes are translated and split several times as fast as a pattern finds words.
    if not text.isascii():
        text = _WIDE_PUNCTUATION.sub(" ", text)
    return text.encode(errors="replace").translate(_TO_SPACES).split()


@cache
def wordings() -> Wordings:
    """Read on first use, so that importing costs nothing."""
    paths = sorted(Path(__file__).parent.glob("*.toml"))
    return Wordings([tomllib.loads(path.read_text("utf-8")) for path in paths])
