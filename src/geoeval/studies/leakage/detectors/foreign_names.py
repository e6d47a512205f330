"""The table that scripts/build_foreign_names.py writes: names in languages other than English."""

from enum import Enum, auto
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from geoeval.studies.leakage.detectors.term import Term, TermKind

STEM_START = 4
"""Stems are looked up by this many letters, which all of them have."""


class Reach(Enum):
    """In what text a form is a name."""

    ANYWHERE = auto()
    """No other language has it: "Suomessa"."""
    NOT_ENGLISH = auto()
    """In English it would be part of a title, a dish or an invented name: "Italiano"."""
    OWN_LANGUAGES = auto()
    """Only among words of a language that has it as a name, since another has it too: "Island"."""


class ForeignName(Struct, frozen=True, gc=False):
    """What some forms share. Those with no countries are lookalikes."""

    countries: tuple[str, ...]
    languages: frozenset[str]
    kind: TermKind
    reach: Reach

    def term(self, key: str) -> Term:
        return Term(key, self.countries, bool(self.countries), self.kind)


class ForeignNames:
    """All but `unspaced` are found by their `normal_form.key`."""

    def __init__(self) -> None:
        file = msgspec.json.decode(Path(__file__).with_name("foreign_names.json").read_bytes())
        self.words = _by_form(file["words"])
        """Several where languages disagree, with names before adjectives."""
        self.stems: dict[str, list[tuple[str, ForeignName]]] = {}
        """Names that count with any ending, by their first letters."""
        for stem, (name, *_) in _by_form(file["stems"]).items():
            self.stems.setdefault(stem[:STEM_START], []).append((stem, name))
        self.unspaced = {form: names[0] for form, names in _by_form(file["unspaced"]).items()}
        """Names in scripts without spaces, as they are written."""
        self.accented: dict[str, str] = file["accented"]
        """The spellings of forms that are another word without their accents: "Suède"."""
        self.distinct: frozenset[str] = frozenset(file["distinct"])
        """Spellings whose accents make them a name anywhere, though their key is not: "Ísland"."""
        self.everyday: dict[str, str] = file["everyday"]
        """For an English name, the languages in which it is an everyday word."""
        self.markers: dict[str, list[str]] = {}
        """For a very common word, its languages."""
        for language, words in file["markers"].items():
            for word in words.split():
                self.markers.setdefault(word, []).append(language)


class _Row(Struct, array_like=True, gc=False):
    countries: str
    languages: str
    kind: str
    reach: str
    forms: str


@cache
def foreign_names() -> ForeignNames:
    return ForeignNames()


def _by_form(listed: list[list[str]]) -> dict[str, tuple[ForeignName, ...]]:
    rows = msgspec.convert(listed, list[_Row])
    languages = {text: frozenset(text.split()) for text in {row.languages for row in rows}}
    kinds, reaches = dict(TermKind.__members__), dict(Reach.__members__)
    found: dict[str, tuple[ForeignName, ...]] = {}
    for row in sorted(rows, key=lambda row: row.kind == TermKind.DEMONYM.name):
        codes = tuple(row.countries.split())
        name = (ForeignName(codes, languages[row.languages], kinds[row.kind], reaches[row.reach]),)
        for form in row.forms.split(","):
            found[form] = found.get(form, ()) + name
    return found
