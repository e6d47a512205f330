"""How a name is used in its sentence, as far as the words beside it tell."""

import re
from collections.abc import Iterator

from geoeval.studies.geocoding.names import KINDS, PARTICLES, Words, modifiers, word_spans

_DETERMINERS = frozenset(
    {"a", "an", "the", "per", "each", "every", "any", "one", "its", "their", "this", "that", "no"}
)
_AS_A_WORD = re.compile(
    r"(?:\b(?:names?,?|named(?: after| for)?|called|word|known as|spelled|renamed)"
    r"(?: of| as)?(?: the)? |[-–\"“‘]|(?<!\w)')\Z",
    re.IGNORECASE,
)
_EXPLAINED = re.compile(r"-|,? (?:literally )?(?:means|meaning|translates|derives)\b")
# A full stop after an initial or "St" ends no sentence.
_SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\b[SMF]t)[.!?][\"”)]? \Z")
_BREAK = re.compile(r"[;:()]|(?<=\w{4})\. ")


class Passage:
    """A text as folded words. `first` and `last` bound a run of them, as in a slice."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._spans = word_spans(text)
        self.words: Words = tuple(word for word, _, _ in self._spans)

    def span(self, first: int, last: int) -> tuple[int, int]:
        """The run's place in the text."""
        return self._spans[first][1], self._spans[last - 1][2]

    def find(self, forms: set[Words]) -> Iterator[tuple[int, int]]:
        """Every run that is one of the forms, from the left, and the longest first."""
        lengths = sorted({len(form) for form in forms}, reverse=True)
        openers = {form[0] for form in forms if form}
        for first in (index for index, word in enumerate(self.words) if word in openers):
            for last in (first + length for length in lengths):
                if (
                    last <= len(self.words)
                    and self.words[first:last] in forms
                    and not _BREAK.search(self._text, *self.span(first, last))
                ):
                    yield first, last

    def is_lower_case(self, first: int, last: int) -> bool:
        return self._text[slice(*self.span(first, last))].islower()

    def is_common_word(self, first: int, last: int) -> bool:
        """For a run in lower case: "a lot" and "one acre" are not Lot and Acre."""
        previous = self._before(first)
        return last - first == 1 and (previous in _DETERMINERS or previous.isdigit())

    def follows_article(self, first: int) -> bool:
        return self._before(first) == "the"

    def opens_sentence(self, first: int) -> bool:
        start = self._spans[first][1]
        return not first or bool(_SENTENCE_END.search(self._text, max(0, start - 4), start))

    def with_kind(
        self, first: int, last: int, kinds: frozenset[str], in_name: frozenset[str]
    ) -> tuple[int, int]:
        """Widen "Zou" to "department of Zou" for one of `kinds`, or to "Zou department"."""
        if self._after(last) in in_name:
            return first, last + 1
        if self._before(first) == "of" and self._before(first - 1) in kinds:
            return first - 2, last
        return (first - 1 if self._before(first) in in_name else first), last

    def refers(self, first: int, last: int, *, short: bool) -> bool:
        """False where "the location" would mislead: "the Zou River", "the name Zou".

        A `short` form is often another thing's name, such as the capital's or a founder's.
        """
        start, end = self.span(first, last)
        if _AS_A_WORD.search(self._text, max(0, start - 30), start):
            return False
        if _EXPLAINED.match(self._text, end):
            return False
        if (after := self._after(last)) and (self._is_capital(last) or after in KINDS):
            return False
        before = self._before(first)
        if before == "of":
            return self._before(first - 1) not in KINDS - {"area"}
        if before in ("", "the", "in"):
            return bool(before) or not re.search(r"\b[A-Z]\. \Z", self._text[:start][-4:])
        if self._is_capital(first - 1):
            named = before in KINDS or modifiers((before,))
            return self.opens_sentence(first - 1) and not named
        return not short and (before not in PARTICLES or before in ("and", "as", "on"))

    def _is_capital(self, index: int) -> bool:
        return self._text[self._spans[index][1]].isupper()

    def _joined(self, index: int) -> bool:
        """Whether only a space parts this word from the one before."""
        if not 0 < index < len(self._spans):
            return False
        return self._text[self._spans[index - 1][2] : self._spans[index][1]] == " "

    def _before(self, first: int) -> str:
        return self.words[first - 1] if self._joined(first) else ""

    def _after(self, last: int) -> str:
        return self.words[last] if self._joined(last) else ""
