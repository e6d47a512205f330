"""A name to look up, with what its surroundings say of it."""

from msgspec import Struct

NEVER = 1e15
"""A doubt that no place overcomes."""


class NameInText(Struct, frozen=True, kw_only=True):
    key: str
    kind: str = ""
    """Stated beside the name, as in "the province of León". One within the name is in `key`."""
    qualifiers: tuple[str, ...] = ()
    """Keys of the places that it is said to lie in."""
    within: str = ""
    """The key of the country or region after "in". Unlike a qualifier, it removes no doubt."""
    doubt: float = 0
    """The weight of its being no place at all, against the places' own weights."""
    after_article: bool = False
    among_regions: bool = False
    """It is listed as a region's neighbour, so "Córdoba" is the province and not the city."""
    only_qualifies: bool = False
    """As Ohio in "Paris, Ohio", where the table lacks that Paris."""
    adjective: bool = False
    """As in "the Austrian state": a clue to the others, and no place itself."""
    start: int = 0
    end: int = 0
    """With its qualifiers."""
