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


class ForeignNames(Struct, frozen=True, kw_only=True):
    """All but `unspaced` are found by their `normal_form.key`."""

    words: dict[str, tuple[ForeignName, ...]]
    """Several where languages disagree, with names before adjectives."""
    stems: dict[str, list[tuple[str, ForeignName]]]
    """Names that count with any ending, by their first letters."""
    unspaced: dict[str, ForeignName]
    """Names in scripts without spaces, as they are written."""
    accented: dict[str, str]
    """The spellings of forms that are another word without their accents: "Suède"."""
    distinct: frozenset[str]
    """Spellings whose accents make them a name anywhere, though their key is not: "Ísland"."""
    everyday: dict[str, str]
    """For an English name, the languages in which it is an everyday word."""
    markers: dict[str, list[str]]
    """For a very common word, its languages."""


class _Row(Struct, array_like=True, gc=False):
    countries: str
    languages: str
    kind: str
    reach: str
    forms: str


class _NamesFile(Struct):
    words: list[_Row]
    stems: list[_Row]
    unspaced: list[_Row]
    accented: dict[str, str]
    distinct: frozenset[str]
    everyday: dict[str, str]
    markers: dict[str, str]


@cache
def foreign_names() -> ForeignNames:
    data = Path(__file__).with_name("foreign_names.json").read_bytes()
    file = msgspec.json.decode(data, type=_NamesFile)
    stems: dict[str, list[tuple[str, ForeignName]]] = {}
    for stem, (name, *_) in _by_form(file.stems).items():
        stems.setdefault(stem[:STEM_START], []).append((stem, name))
    markers: dict[str, list[str]] = {}
    for language, words in file.markers.items():
        for word in words.split():
            markers.setdefault(word, []).append(language)
    return ForeignNames(
        words=_by_form(file.words),
        stems=stems,
        unspaced={form: names[0] for form, names in _by_form(file.unspaced).items()},
        accented=file.accented,
        distinct=file.distinct,
        everyday=file.everyday,
        markers=markers,
    )


def _by_form(rows: list[_Row]) -> dict[str, tuple[ForeignName, ...]]:
    languages = {text: frozenset(text.split()) for text in {row.languages for row in rows}}
    kinds, reaches = dict(TermKind.__members__), dict(Reach.__members__)
    found: dict[str, tuple[ForeignName, ...]] = {}
    for row in sorted(rows, key=lambda row: row.kind == TermKind.DEMONYM.name):
        codes = tuple(row.countries.split())
        name = (ForeignName(codes, languages[row.languages], kinds[row.kind], reaches[row.reach]),)
        for form in row.forms.split(","):
            found[form] = found.get(form, ()) + name
    return found
