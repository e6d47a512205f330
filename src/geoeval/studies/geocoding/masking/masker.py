"""Hiding the target's name, which the task forbids (4.1) and raw descriptions mostly hold."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher

from msgspec import Struct

from geoeval.studies.geocoding import names
from geoeval.studies.geocoding.masking.clutter import scrub, tidy, without_pronunciations
from geoeval.studies.geocoding.masking.grammar import Passage
from geoeval.studies.geocoding.masking.lead import (
    aliases_in,
    bracket_end,
    gives_names,
    replace_subject,
)
from geoeval.studies.geocoding.masking.subject import defined_name
from geoeval.studies.geocoding.names import Words

BLANK = "[name]"
_ENDINGS = ("n", "an", "ian", "ans", "ians", "ns", "ese", "nese", "er", "ers", "s", "i", "ish")
_DEFINITION = re.compile(r"The location [^.]{0,60}?\b(?:is|was) (.*?)(?: in | of | on |[,.]|$)")


class Target(Struct, frozen=True, kw_only=True):
    """The described place. Either field may be empty."""

    name: str
    country: str = ""


class Reference(Struct, frozen=True, kw_only=True):
    """A mention, as masking needs it."""

    name: str
    text: str
    """Its wording in the description."""
    elsewhere: bool = False
    """It is known to lie outside the target, so under the same name it is a namesake."""


class Masked(Struct, frozen=True, kw_only=True):
    """What a prompt may hold."""

    text: str
    labels: list[str | None]
    """What to call each mention, or None if it is the target itself."""


def mask(description: str, target: Target, mentions: Sequence[Reference] = ()) -> Masked:
    """A target without a name takes the one that the description opens by defining.

    If there is none, only footnote markers and coordinates are removed.
    """
    text = scrub(unicodedata.normalize("NFC", description))
    if not target.name:
        target = Target(name=_own_name(text, target, mentions), country=target.country)
    if not names.words(names.base(target.name)):
        return Masked(text=text, labels=[mention.name for mention in mentions])
    others = [mention for mention in mentions if not _is_target(mention, target.name)]
    masker = _Masker(target, others)
    lead = replace_subject(without_pronunciations(text), masker)
    masker.add_aliases(lead.aliases)
    text = masker.replace(masker.drop_glosses(lead.text))
    return Masked(
        text=tidy(text),
        labels=[masker.label(mention) if mention in others else None for mention in mentions],
    )


def _own_name(text: str, target: Target, mentions: Sequence[Reference]) -> str:
    name = defined_name(without_pronunciations(text), _Masker(target, mentions))
    elsewhere = {names.words(form) for m in mentions if m.elsewhere for form in (m.name, m.text)}
    return "" if names.words(name) in elsewhere else name


def _is_target(mention: Reference, name: str) -> bool:
    if names.words(mention.name) == names.words(name):
        return True
    ours, theirs = names.words(names.base(name)), names.words(names.base(mention.name))
    same = ours == theirs or (
        names.core(ours) == names.core(theirs) and names.kinds(ours) == names.kinds(theirs)
    )
    # "Kansas City, Kansas" is not "Kansas City, Missouri", however the boxes lie.
    qualified_apart = ", " in name and ", " in mention.name
    worded_apart = names.kinds(names.words(mention.text)) - names.kinds(ours)
    return same and not (mention.elsewhere or qualified_apart or worded_apart)


class _Masker:
    """The target's names, and the other places' names that must survive them."""

    def __init__(self, target: Target, others: Sequence[Reference]) -> None:
        self._name = names.words(names.base(target.name))
        self._full = names.spellings(names.base(target.name))
        self._kinds = names.kinds(names.words(target.name))
        self._others = {
            names.words(form)
            for other in others
            for form in (other.text, other.name, names.base(other.name))
        } | {names.words(target.country)}
        self._others -= {(), *self._full}
        self._short = self._short_forms([*self._full, names.unqualified(self._name)]) - self._full
        self._own = self._full | self._short
        self._forms = set(self._own)

    def _short_forms(self, forms: Iterable[Words]) -> set[Words]:
        cores = (names.core(form) for form in forms)
        return {core for core in cores if names.is_distinctive(core)}

    def add_aliases(self, aliases: Iterable[str]) -> None:
        for alias in aliases:
            forms = {f for f in names.spellings(alias) - self._others if names.is_distinctive(f)}
            short = self._short_forms(forms) - self._others - forms - self._forms
            self._short |= short
            self._forms |= forms | short

    def is_target(self, phrase: str) -> bool:
        words = names.words(phrase)
        words = words[1:] if words[:1] == ("the",) else words
        if words in self._own:
            return True
        return names.core(words) in self._own and words not in self._others

    def likeness(self, phrase: str) -> float:
        """From 0 to 1. "North Sydney" and "Sydney Airport" are not at all like "Sydney"."""
        words = names.words(phrase)
        if names.modifiers(words) != names.modifiers(self._name):
            return 0
        if names.kinds(words) and not self._kinds:
            return 0
        theirs = " ".join(words).removeprefix("the ")
        return SequenceMatcher(None, " ".join(self._name), theirs).ratio()

    def is_other(self, phrase: str) -> bool:
        words = names.words(phrase)
        return words in self._others or (words[:1] == ("the",) and words[1:] in self._others)

    def holds_other(self, phrase: str) -> bool:
        return any(Passage(phrase).find(self._others))

    def label(self, mention: Reference) -> str:
        """Its name, unless that tells more of the target's name than the description does."""
        for label in (mention.name, names.base(mention.name), mention.text):
            if not any(Passage(label).find(self._full)):
                return label
        return mention.name

    def drop_glosses(self, text: str) -> str:
        """Remove the brackets after the name that give its other forms, and learn those."""
        pieces, position = [], 0
        for _, end, _ in list(self._occurrences(text)):
            close = text.startswith(" (", end) and bracket_end(text, end + 1)
            if not close or end < position:
                continue
            gloss = text[end + 2 : close - 1]
            if gives_names(gloss) or names.words(gloss) in self._forms:
                self.add_aliases(aliases_in(gloss))
                pieces.append(text[position:end])
                position = close
        return "".join([*pieces, text[position:]])

    def replace(self, text: str) -> str:
        pieces, position = [], 0
        for start, end, phrase in self._occurrences(text):
            pieces += [text[position:start], phrase]
            position = end
        return "".join([*pieces, text[position:]])

    def _occurrences(self, text: str) -> Iterator[tuple[int, int, str]]:
        """Each span to hide, and what to put there."""
        passage = Passage(text)
        words = passage.words
        # For each word, the spans of the other places' names that it is part of.
        covers: dict[int, list[tuple[int, int]]] = {}
        for first, last in passage.find(self._others):
            for index in range(first, last):
                covers.setdefault(index, []).append((first, last))
        derived = self._derived_forms()
        definition = _DEFINITION.match(text)
        kinds = self._kinds or names.kinds(names.words(definition[1] if definition else ""))
        done = 0
        for first, last in passage.find(self._forms | derived):
            form = words[first:last]
            if first < done or (
                passage.is_lower_case(first, last)
                and (form not in self._own or passage.is_common_word(first, last))
            ):
                continue
            around = [span for span in covers.get(first, []) if span[1] >= last]
            start, end = passage.with_kind(first, last, kinds, self._kinds)
            if start < done or any(i in covers for i in (*range(start, first), *range(last, end))):
                start, end = first, last
            # Where a mention is no more than the short form, the kind tells which place is meant.
            if around and ((start, end) == (first, last) or around != [(first, last)]):
                continue
            short = form in self._short and (start, end) == (first, last)
            if form in derived or not passage.refers(start, end, short=short):
                yield *passage.span(start, end), BLANK
            else:
                start -= start > done and passage.follows_article(start)
                phrase = "The location" if passage.opens_sentence(start) else "the location"
                yield *passage.span(start, end), phrase
            done = end

    def _derived_forms(self) -> set[Words]:
        """Words such as "Bavarian" and "Javanese", which give the name away as well."""
        stems = {form[0] for form in self._forms if len(form) == 1 and len(form[0]) > 3}
        stems |= {stem[:-1] for stem in stems if len(stem) > 5 and stem[-1] in "aeoy"}
        derived: set[Words] = {(stem + ending,) for stem in stems for ending in _ENDINGS}
        return derived - self._forms
