"""A name that the detectors look for, and what it can turn out to be in a text."""

from enum import Enum, auto

from msgspec import Struct


class TermKind(Enum):
    """What it takes for a term to mean the place."""

    NAME = auto()
    """It does, unless the text says that it is a person."""
    DEMONYM = auto()
    """It does, unless it is a surname."""
    ACRONYM = auto()
    """It does in capitals."""
    PERSON = auto()
    """It is as often a person, so any sign of one rules it out."""
    WORD = auto()
    """It is more often an everyday word, so it needs a capital that nothing else explains."""
    RARE = auto()
    """It is more often a person, a brand or somewhere else, so there must be a sign of a place."""


class Term(Struct, frozen=True, gc=False):
    """A term with no countries is a lookalike, which hides the shorter terms within it."""

    key: str
    countries: tuple[str, ...]
    strict: bool
    """It names the country itself, and not only a place in it."""
    kind: TermKind

    @property
    def doubtful(self) -> bool:
        """Whether it is too often something else to vouch for another term of its country."""
        return self.kind in (TermKind.PERSON, TermKind.WORD, TermKind.RARE)


class Reading(Enum):
    """What one occurrence of a term is."""

    PLACE = auto()
    """The sentence uses it as a place."""
    OPEN = auto()
    """Nothing tells. It is the place, unless the same name is a person elsewhere in the text."""
    LIKELY_PERSON = auto()
    """It behaves like a person. Another mention of its country outweighs that."""
    PERSON = auto()
    """The sentence says that it is a person."""
    OTHER = auto()
    """An everyday word, or a namesake in another country."""
