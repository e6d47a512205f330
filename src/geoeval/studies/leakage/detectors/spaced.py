"""Finding names in scripts that put spaces between words."""

import re
from collections.abc import Iterator
from itertools import accumulate, compress, count

from msgspec import Struct

from geoeval.studies.leakage.detectors.foreign_names import (
    STEM_START,
    ForeignName,
    Reach,
    foreign_names,
)
from geoeval.studies.leakage.detectors.languages import ENGLISH, languages_around
from geoeval.studies.leakage.detectors.lexicon import lexicon
from geoeval.studies.leakage.detectors.term import Term, TermKind
from geoeval.studies.leakage.normal_form import LINE_BREAK, bare

# What may stand between the words of one name. A full stop may only after the likes of "St", so
# "to the south. Africa" is no name.
_JOINT = re.compile(r"[*_]{0,3}(?:[ -]'?|' ?| & |&)[*_]{0,3}|_")
_ABBREVIATED = re.compile(r"\. ?")
_LONGEST_JOINT = 8
_NEXT_LINE = re.compile(r"[*_]+ [*_]*[A-Z]| [*_]+[A-Z]| Day \d")
_NO_START, _ONLY_BEGINS, _MAY_BE_NAME = range(3)
_MOST_REMEMBERED, _LONGEST_REMEMBERED = 50_000, 30

_Senses = tuple[ForeignName, ...]


class Candidate(Struct, frozen=True, gc=False):
    """A term where it stands, before its sentence is read."""

    start: int
    end: int
    term: Term
    languages: frozenset[str] | None
    """None if the rules for English read it. Else those of the words around it, if any tell."""
    foreign: bool
    """The term is from the table of foreign names."""


def find_spaced(text: str, plain: str) -> Iterator[Candidate]:
    """The longest term at each word, without overlaps, lookalikes too.

    `plain` is `folding.unaccented(text)`.
    """
    beginnings, stems = lexicon().beginnings, foreign_names().stems
    words = bare(plain).split(" ")
    scan, taken = None, -1
    for first in compress(count(), map(_ROLES.__getitem__, words)):
        # Nearly all that begins a name is "the" or "a" before some other word.
        if _ROLES[words[first]] == _ONLY_BEGINS:
            pair = " ".join(words[first : first + 2])
            if pair not in beginnings and pair[-1] != " " and pair[:STEM_START] not in stems:
                continue
        scan = scan or _Scan(text, plain, words)
        if first > taken and (longest := scan.longest(first)):
            taken, candidate = longest
            yield candidate


class _Roles(dict[str, int]):
    """What each word can be in a name. It fills as words are met, since most of them come again."""

    def __missing__(self, word: str) -> int:
        known, foreign = lexicon(), foreign_names()
        if word[:STEM_START] in foreign.stems:
            role = _MAY_BE_NAME
        elif word not in known.beginnings:
            role = _NO_START
        else:
            role = _MAY_BE_NAME if word in known.terms or word in foreign.words else _ONLY_BEGINS
        if len(self) < _MOST_REMEMBERED and len(word) <= _LONGEST_REMEMBERED:
            self[word] = role
        return role


_ROLES = _Roles()


class _Scan:
    def __init__(self, text: str, plain: str, words: list[str]) -> None:
        self._text, self._plain, self._words = text, plain, words
        self._lengths = list(accumulate(map(len, words)))
        self._lexicon, self._foreign = lexicon(), foreign_names()

    def longest(self, first: int) -> tuple[int, Candidate] | None:
        """The term that begins at a word, and the index of its last word."""
        words, known = self._words, self._lexicon.beginnings
        name, last = words[first], first
        tried = [(name, last)]
        while name in known:
            following = last + 1
            while following < min(len(words), last + _LONGEST_JOINT) and not words[following]:
                following += 1
            if following == len(words):
                break
            joint = self._plain[self._lengths[last] + last : self._lengths[last] + following]
            if joint != " " and not _joins(words[last], joint.replace(LINE_BREAK, " ")):
                break
            name, last = f"{name} {words[following]}", following
            tried.append((name, last))
        for name, last in reversed(tried):
            english = self._lexicon.terms.get(name)
            foreign = self._foreign.words.get(name) or (() if english else self._by_stem(name))
            if (english or foreign) and (one := self._chosen(name, first, last, english, foreign)):
                return last, one
        return None

    def _by_stem(self, name: str) -> _Senses:
        for stem, foreign in self._foreign.stems.get(name[:STEM_START], ()):
            if name.startswith(stem) and name.count(" ") == stem.count(" "):
                return (foreign,)
        return ()

    def _ends_heading(self, word: int) -> bool:
        """There is no turkey dinner in "**Trip to Turkey** Dinner"."""
        placed = word > 0 and self._words[word - 1] in ("in", "to", "of", "from")
        term = self._lexicon.terms.get(self._words[word])
        named = term is not None and term.strict and term.kind is TermKind.NAME
        return placed and named and bool(_NEXT_LINE.match(self._plain, self._lengths[word] + word))

    def _chosen(
        self, name: str, first: int, last: int, english: Term | None, senses: _Senses
    ) -> Candidate | None:
        """The foreign name in its own language, else the English one, else one that reaches."""
        start = self._lengths[first] + first - len(self._words[first])
        end = self._lengths[last] + last
        if english and not english.countries:
            is_split = LINE_BREAK in self._plain[start:end]
            return (
                None
                if is_split or self._ends_heading(first)
                else Candidate(start, end, english, None, False)
            )
        written = self._text[start:end].replace(LINE_BREAK, " ").replace("İ", "i").lower()
        if (spellings := self._foreign.accented.get(name)) and written not in spellings.split():
            senses = ()
        capital = self._plain[start].isupper()
        if english and capital and not english.strict:
            # In Italian "indiana" is Indian, but "Indiana" is the state.
            senses = tuple(sense for sense in senses if sense.kind is not TermKind.DEMONYM)
        if not english and not senses:
            return None
        languages = languages_around(self._words, first, last)
        for sense in senses:
            if not sense.languages.isdisjoint(languages):
                return Candidate(start, end, sense.term(name), languages, True)
        if english and languages <= ENGLISH:
            return Candidate(start, end, english, None, False)
        for sense in senses:
            fits = not english if capital else sense.kind is TermKind.DEMONYM or len(senses) == 1
            if fits and (_reaches(sense.reach, languages) or written in self._foreign.distinct):
                return Candidate(start, end, sense.term(name), languages, True)
        return Candidate(start, end, english, languages, False) if english else None


def _reaches(reach: Reach, languages: frozenset[str]) -> bool:
    return reach is Reach.ANYWHERE or (reach is Reach.NOT_ENGLISH and languages != ENGLISH)


def _joins(word: str, joint: str) -> bool:
    return bool(_JOINT.fullmatch(joint) or (len(word) <= 2 and _ABBREVIATED.fullmatch(joint)))
