"""The few words around a name, which are all that is read to tell what it means."""

import re
from functools import cached_property

from geoeval.studies.leakage.normal_form import bare

_REACH = 90
_PADDING = [""] * 14
_TOKEN = re.compile(r"[^\W_]+(?:'(?:m|t|re|ve|ll|d)\b)?|'s\b|[^\s*_`]")
_AFTER_ABBREVIATION = re.compile(
    r"\.(?:(?<=\b(?:Mr|Ms|Mx|Dr|St|Mt|Lt)\.)|(?<=\b(?:Mrs|Sgt)\.)|(?<=\b(?:Prof|Capt)\.))"
)
# After a comma, a colon or a small word, the phrase goes on in the next line.
_BREAK = re.compile(r"[\n\f](?<![,:].)(?<!\b(?:in|of|to)\n)(?<!\bthe\n)(?<!\bfrom\n)", re.DOTALL)
_ENDS = frozenset(".!?")
_OPENERS = frozenset(".!?:\"'([#>-;|")


class Surroundings:
    """Tokens are words, "'s" and single marks. Emphasis is dropped, and a break is a ";"."""

    def __init__(self, plain: str, start: int, end: int) -> None:
        self.name = plain[start:end]
        self._plain, self._start, self._end = plain, start, end
        before = _tokens(plain[max(0, start - _REACH) : start])
        self.before = before[::-1] + _PADDING
        """The tokens before the name, nearest first, padded with empty ones."""
        self.after = _tokens(plain[end : end + _REACH]) + _PADDING
        """The tokens after the name, padded with empty ones."""
        self.left = list(map(str.lower, self.before))
        self.right = list(map(str.lower, self.after))

    @cached_property
    def sentence(self) -> set[str]:
        """The other words of the sentence, in lower case, as far as they are within reach."""
        return {*_until_end(self.left), *self.rest}

    @cached_property
    def rest(self) -> list[str]:
        """`right` up to the end of the sentence."""
        return _until_end(self.right)

    @cached_property
    def words(self) -> tuple[list[str], list[str]]:
        """`left` and `right` without marks, and whole in scripts whose vowels are marks."""
        before = bare(self._plain[max(0, self._start - _REACH) : self._start]).split()
        after = bare(self._plain[self._end : self._end + _REACH]).split()
        return before[::-1] + _PADDING, after + _PADDING

    def is_after(self, *texts: str) -> bool:
        """Whether one of these comes right before the name, with no space."""
        return self._plain.endswith(texts, 0, self._start)

    @property
    def opens_sentence(self) -> bool:
        """Whether any word would have a capital here."""
        return _opens(self.before[0])

    @property
    def follows_name(self) -> bool:
        """Whether the word before has a capital that its position does not explain."""
        word = self.before[0]
        joined = self._plain.endswith((f"{word} ", f"{word}-", f"{word}. "), 0, self._start)
        return joined and word.istitle() and len(word) > 1 and not _opens(self.before[1])

    @property
    def precedes_name(self) -> bool:
        """A mark of emphasis between two words may end a heading."""
        word = self.after[0]
        return word.istitle() and len(word) > 1 and self._plain.startswith(word, self._end + 1)

    @property
    def shouted(self) -> bool:
        """Whether the words beside it are in capitals, so that its own say nothing."""
        near = [token for token in (self.before[0], self.after[0]) if token.isalpha()]
        return any(token.isupper() and len(token) > 1 for token in near)

    @property
    def all_lower(self) -> bool:
        """Whether the writer uses no capitals, so that the lack of one says nothing."""
        return self._plain[max(0, self._start - 5 * _REACH) : self._end + _REACH].islower()


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(_AFTER_ABBREVIATION.sub(" ", _BREAK.sub(";", text)))


def _opens(previous: str) -> bool:
    return not previous or previous in _OPENERS


def _until_end(tokens: list[str]) -> list[str]:
    return tokens[: next(at for at, token in enumerate(tokens) if not token or token in _ENDS)]
