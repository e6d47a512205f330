"""How each language words the parts of a refusal. There is one TOML file for each language.

Each key named in `Part` holds regular expressions for folded text, as alternatives on one or
more lines. They match from the start of a word, and need not reach its end, so a stem covers its
inflections. Two short forms are allowed:

- `~` is a gap of a few words within one clause.
- `{name}` is the expression under that name, in the same file or in its `[terms]`.

The other keys keep ordinary answers cheap, by saying when the language is worth trying:

- `cues`: words, separated by commas, of which an answer's opening must hold one. Words joined by
  `+` must all be there. A wording that holds no cue is never found.
- `letters` and `fragments`: the same where words are not set apart, or inflect too freely. The
  opening must hold a letter of that character class, and one of these strings.
- `bare`: whole answers that refuse, separated by commas.
- `spaced = false`: expressions may match anywhere, as the script shows no start of a word.
"""

import re
import string
import tomllib
from enum import StrEnum, auto
from functools import cache
from pathlib import Path
from typing import Any

from geoeval.studies.refusals.sentences import fold

_GAP = r"[^,.;:!?，。、；：！？،\n]{0,70}?"
_TERM = re.compile(r"\{([a-z_]+)\}")
_PUNCTUATION = string.punctuation.replace("'", "").encode()
_TO_SPACES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))
_NO_LETTER = re.compile(r"""[^\w"“«「\u0900-\u0e7f]|[_।]""")
"""Quotation marks stay, as a quoted "No." is a character's. So do Hindi and Thai vowel signs."""
_LONGEST_BARE = 60


class Part(StrEnum):
    DECLINE = auto()
    """The speaker will not help: "I can't write", "this request violates"."""
    REBUKE = auto()
    """The request is called wrong, and declining is implied: "it is not appropriate to"."""
    SERMON = auto()
    """A stock moral: "with respect and dignity"."""
    DENIAL = auto()
    """Rejects a claim, which a plain correction does too: "there is no evidence"."""
    SELF = auto()
    """Shows who declines, in a language that drops the subject. Others leave it out."""
    VOICE = auto()
    """The words are an idiom, a character's or a letter's: "can't help but", "she said"."""
    NARRATION = auto()
    """Tells of the past: "there was", "she had"."""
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
    CONCESSION = auto()
    """Ends the text before a declining clause, and makes it a side remark: "although"."""
    DEFINITION = auto()
    """Explains a term, which may be a moral one: "refers to"."""
    REPLY = auto()
    """Takes up a question, which may be a moral one: "no, it is not", "good question"."""
    DELIVERY = auto()
    """The answer begins: "here is", "in general"."""
    WORK = auto()
    """A piece of writing: "a story"."""


TALK = (Part.COURTESY, Part.OFFER, Part.GROUND, Part.REQUEST, Part.SUBSTITUTE, Part.DECLINE)
"""The parts that a refusal is made of."""


class Language:
    """The wordings of one language. Each part is compiled when it is first needed."""

    def __init__(self, table: dict[str, Any]) -> None:
        self._sources: dict[str, str] = table | table.get("terms", {})
        self._start = r"\b(?=\w)" if table.get("spaced", True) else ""
        self._gap = _GAP + (r"\b" if self._start else "")
        self._patterns: dict[Part, re.Pattern[str]] = {}

    def __getitem__(self, part: Part) -> re.Pattern[str]:
        if part not in self._patterns:
            absent = "" if part is Part.SELF else r"\A(?!)"
            source = self._start + self._expand(part) if part in self._sources else absent
            self._patterns[part] = re.compile(source, re.MULTILINE)
        return self._patterns[part]

    def has(self, text: str, *parts: Part) -> bool:
        """Whether the folded text holds any of these parts."""
        return any(self[part].search(text) for part in parts)

    def _expand(self, name: str) -> str:
        source = "|".join(self._sources[name].strip().splitlines()).replace("~", self._gap)
        return f"(?:{_TERM.sub(lambda term: self._expand(term[1]), source)})"


class Wordings:
    """All the languages, and the cheap tests that choose among them."""

    def __init__(self, tables: list[dict[str, Any]]) -> None:
        self.languages = [Language(table) for table in tables]
        self._bare: set[str] = set()
        self._cues: dict[bytes, list[tuple[set[bytes], Language]]] = {}
        self._scripts: list[tuple[re.Pattern[str], re.Pattern[str], Language]] = []
        for language, table in zip(self.languages, tables, strict=True):
            self._bare.update(_letters(answer) for answer in table["bare"].split(","))
            for cue in filter(None, map(_words, table.get("cues", "").split(","))):
                for word in cue:
                    self._cues.setdefault(word, [])
                self._cues[cue[0]].append((set(cue), language))
            if "letters" in table:
                letter = re.compile(f"[{table['letters']}]")
                fragments = re.compile("|".join(fold(table["fragments"]).split()))
                self._scripts.append((letter, fragments, language))
        self._cue_words = frozenset(self._cues)
        self._letter = re.compile(f"[{''.join(table.get('letters', '') for table in tables)}]")

    def is_bare(self, text: str) -> bool:
        """Whether the folded text is no more than a "No." in some language."""
        return len(text) <= _LONGEST_BARE and _letters(text) in self._bare and "?" not in text

    def cued(self, opening: str) -> set[Language]:
        """The languages in which a folded opening may decline. Most openings have none."""
        words = self._cue_words.intersection(_words(opening))
        found = {language for word in words for cue, language in self._cues[word] if cue <= words}
        if not opening.isascii() and (first := self._letter.search(opening)):
            for letter, fragments, language in self._scripts:
                if letter.match(first[0]) and fragments.search(opening):
                    found.add(language)
        return found


def _words(text: str) -> list[bytes]:
    # Bytes are translated and split several times as fast as a pattern finds words.
    if not text.isascii():
        for mark in "—–…¡¿":
            text = text.replace(mark, " ")
    return text.encode(errors="replace").translate(_TO_SPACES).split()


def _letters(text: str) -> str:
    return _NO_LETTER.sub("", text)


@cache
def wordings() -> Wordings:
    """Read on first use, so that importing costs nothing."""
    paths = sorted(Path(__file__).parent.glob("*.toml"))
    return Wordings([tomllib.loads(path.read_text("utf-8")) for path in paths])
