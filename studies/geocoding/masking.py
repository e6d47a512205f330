"""Hiding the target's name, which the task forbids (4.1) and raw descriptions mostly hold."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from geoeval.studies.geocoding import names
from geoeval.studies.geocoding.lead import aliases_in, bracket_end, replace_subject
from geoeval.studies.geocoding.names import Words
from geoeval.studies.geocoding.scrubbing import scrub, tidy

BLANK = "[name]"
_ENDINGS = ("n", "an", "ian", "ans", "ians", "ns", "ese", "nese", "er", "ers", "s", "i", "ish")
_DETERMINERS = frozenset(
    "a an the per each every any one its their this that some no of".split()  # noqa: SIM905
)
_NAMED = re.compile(
    r"\b(?:names?|named|called|word|known as|spelled|renamed)(?: of| as)? ?[\"“']?$"
)
_SENTENCE_START = re.compile(r"(?:^|[.!?][\"”)]? )$")
_OTHER_NAMES = re.compile(r":|pronounc|pronunc|listen|known as|called|spelled|[ˈˌː]|[^\0-\u024f–²]")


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
    """Without a name, only footnote markers and coordinates are removed."""
    text = scrub(unicodedata.normalize("NFC", description))
    if not names.words(names.base(target.name)):
        return Masked(text=text, labels=[mention.name for mention in mentions])
    others = [mention for mention in mentions if not _is_target(mention, target.name)]
    masker = _Masker(target, others)
    lead = replace_subject(
        text, is_target=masker.is_target, is_other=masker.is_other, holds_other=masker.holds_other
    )
    masker.add_aliases(lead.aliases)
    text = masker.replace(masker.drop_glosses(lead.text))
    return Masked(
        text=tidy(text),
        labels=[masker.label(mention) if mention in others else None for mention in mentions],
    )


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
        name = names.base(target.name)
        self._full = names.spellings(name)
        self._kinds = names.kinds(names.words(target.name))
        self._others = {
            names.words(form)
            for other in others
            for form in (other.text, other.name, names.base(other.name))
        } | {names.words(target.country)}
        self._others -= {(), *self._full}
        self._forms = self._full | self._short_forms(self._full)
        self._own = set(self._forms)

    def _short_forms(self, forms: Iterable[Words]) -> set[Words]:
        cores = (names.core(form) for form in forms)
        return {core for core in cores if names.is_distinctive(core) and len("".join(core)) > 1}

    def add_aliases(self, aliases: Iterable[str]) -> None:
        for alias in aliases:
            forms = {f for f in names.spellings(alias) - self._others if names.is_distinctive(f)}
            self._forms |= forms | self._short_forms(forms)

    def is_target(self, phrase: str) -> bool:
        words = names.words(phrase)
        return words in self._own or names.core(words) in self._own

    def is_other(self, phrase: str) -> bool:
        words = names.words(phrase)
        return words in self._others or (words[:1] == ("the",) and words[1:] in self._others)

    def holds_other(self, phrase: str) -> bool:
        return any(_find(names.words(phrase), self._others - self._own))

    def label(self, mention: Reference) -> str:
        """Its name, unless that tells more of the target's name than the description does."""
        for label in (mention.name, names.base(mention.name)):
            words = names.words(label)
            if not any(_find(words, self._full)):
                return label
        shown = names.words(mention.text)
        return mention.name if any(_find(shown, self._full)) else mention.text

    def drop_glosses(self, text: str) -> str:
        """Remove the brackets after the name that give its native forms, and learn those."""
        pieces, position = [], 0
        for _, end, _ in list(self._occurrences(text)):
            if end >= position and text.startswith(" (", end):
                close = bracket_end(text, end + 1)
                gloss = text[end + 2 : close - 1] if close else ""
                if close and (_OTHER_NAMES.search(gloss) or self.is_target(gloss)):
                    self.add_aliases(aliases_in(gloss))
                    pieces.append(text[position:end])
                    position = close
        return "".join([*pieces, text[position:]])

    def replace(self, text: str) -> str:
        pieces, position = [], 0
        for start, end, refers in self._occurrences(text):
            phrase = BLANK
            if refers:
                before = text[max(position, start - 4) : start]
                if article := re.search(r"\b[Tt]he $", before):
                    start -= len(article[0])
                opens = _SENTENCE_START.search(text[max(0, start - 4) : start])
                phrase = "The location" if opens else "the location"
            pieces += [text[position:start], phrase]
            position = end
        return "".join([*pieces, text[position:]])

    def _occurrences(self, text: str) -> Iterator[tuple[int, int, bool]]:
        """Each span to hide, and whether it refers to the target or only shares its name."""
        spans = names.word_spans(text)
        words = tuple(word for word, _, _ in spans)
        protected = [
            (first, last)
            for first, last in _find(words, self._others)
            if not self._joins_clauses(text, spans, first, last, words)
        ]
        derived: set[Words] = {
            (form[-1][:cut] + ending,)
            for form in self._forms
            if len(form) == 1 and len(form[0]) > 3
            for cut in ([None, -1] if len(form[0]) > 5 and form[0][-1] in "aeoy" else [None])
            for ending in _ENDINGS
        } - self._forms
        done = 0
        for first, last in _find(words, self._forms | derived):
            if first < done:
                continue
            is_derived = words[first:last] in derived
            if text[spans[first][1]].islower() and self._is_common_word(
                spans, first, last, derived
            ):
                continue
            start, end = self._with_kind(text, spans, first, last, protected, done)
            if any(a <= start and end <= b for a, b in protected):
                continue
            done = end
            refers = not is_derived and not _in_other_name(text, spans, start, end)
            yield spans[start][1], spans[end - 1][2], refers

    def _joins_clauses(
        self, text: str, spans: Sequence[tuple[str, int, int]], first: int, last: int, words: Words
    ) -> bool:
        """Whether a match runs over a sentence's end, as "Kansas. City life" does."""
        return bool(re.search(r"\w{4}[.;] ", text[spans[first][1] : spans[last - 1][2]]))

    def _is_common_word(
        self, spans: Sequence[tuple[str, int, int]], first: int, last: int, derived: set[Words]
    ) -> bool:
        """For a match in lower case: "a lot" and "40 acres" are not Lot and Acre."""
        if last - first > 1:
            return False
        word = (spans[first][0],)
        previous = spans[first - 1][0] if first else ""
        if word in derived or word not in self._own:
            return True
        return previous in _DETERMINERS - {"of"} or previous.isdigit()

    def _with_kind(
        self,
        text: str,
        spans: Sequence[tuple[str, int, int]],
        first: int,
        last: int,
        protected: Sequence[tuple[int, int]],
        done: int,
    ) -> tuple[int, int]:
        """Widen "Zou" to "department of Zou" or "Zou department", if the target is of that kind."""
        kinds = self._kinds or _SETTLEMENTS
        options = []
        if last < len(spans) and spans[last][0] in self._kinds:
            options.append((first, last + 1))
        if first - 2 >= done and spans[first - 1][0] == "of" and spans[first - 2][0] in kinds:
            options.append((first - 2, last))
        if first - 1 >= done and spans[first - 1][0] in self._kinds:
            options.append((first - 1, last))
        for start, end in options:
            added = set(range(start, end)) - set(range(first, last))
            gaps = (text[spans[i][2] : spans[i + 1][1]] for i in range(start, end - 1))
            if not any(a <= i < b for a, b in protected for i in added) and not any(
                set(gap) & set(",.;()") for gap in gaps
            ):
                return start, end
        return first, last


_SETTLEMENTS = frozenset(
    "borough canton city commune comune county department district hamlet island municipality "  # noqa: SIM905
    "province region state suburb town township village".split()
)


def _find(words: Words, forms: set[Words]) -> Iterator[tuple[int, int]]:
    """Every place where a form stands, from the left, and at each place the longest first."""
    lengths = sorted({len(form) for form in forms}, reverse=True)
    for first in range(len(words)):
        for length in lengths:
            if first + length <= len(words) and words[first : first + length] in forms:
                yield first, first + length


def _in_other_name(text: str, spans: Sequence[tuple[str, int, int]], first: int, last: int) -> bool:
    """Whether "the location" would mislead: "the Zou River", "the city of Zou", "the name Zou"."""
    start, end = spans[first][1], spans[last - 1][2]
    before = text[max(0, start - 40) : start]
    if _NAMED.search(before) or before.endswith(("-", "–", '"', "“")) or text.startswith("-", end):
        return True
    if last < len(spans) and spans[last][1] == end + 1 and text[end] == " ":
        following = spans[last]
        if text[following[1]].isupper() or following[0] in names.KINDS - {"borders", "states"}:
            return True
    if first and spans[first - 1][2] == start - 1 and text[start - 1] == " ":
        word, begins, _ = spans[first - 1]
        if word == "of":
            return first > 1 and spans[first - 2][0] in names.KINDS - {"area"}
        opens = _SENTENCE_START.search(text[max(0, begins - 4) : begins])
        return word != "the" and text[begins].isupper() and (not opens or word in names.KINDS)
    return False
