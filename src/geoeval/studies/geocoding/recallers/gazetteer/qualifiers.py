"""Names that say where the name before them is, as in "Paris, Texas, USA"."""

from collections.abc import Sequence

from geoeval.studies.geocoding.recallers.gazetteer.candidates import (
    LARGE,
    candidates,
    family_of,
    is_code,
)
from geoeval.studies.geocoding.recallers.gazetteer.doubts import is_ordinary
from geoeval.studies.geocoding.recallers.gazetteer.kinds import KIND_OF_WORD, Family
from geoeval.studies.geocoding.recallers.gazetteer.spans import WELL_KNOWN, Span
from geoeval.studies.geocoding.recallers.gazetteer.table import Mark, listing
from geoeval.studies.geocoding.recallers.gazetteer.tokens import Cue, Token, cue

_MOST = 3


def count_qualifiers(
    words: Sequence[Token], found: Sequence[Span], listed: Sequence[bool], index: int, kind: str
) -> int:
    """How many of the spans after `index` qualify it. `listed` says which follow the one before."""
    name = found[index]
    keys: tuple[str, ...] = ()
    for position in range(index + 1, min(index + 1 + _MOST, len(found))):
        span = found[position]
        word = words[span.first]
        if span.first != found[position - 1].last + 1 or word.gap not in (",", "(", ""):
            break
        # In lower case, "in" and "me" are not Indiana and Maine.
        coded = is_code(span.key) and (
            word.text.isupper() or Mark.WORD not in listing(span.key).marks
        )
        family = Family.REGION if coded else family_of(span.key)
        if family in (None, Family.TOWN):
            break
        goes_on = position + 1 < len(found) and listed[position + 1]
        own = family_of(name.key, kind)
        if not keys and own is family and not coded:
            # "Ohio, Indiana and Kentucky" is a list, though Indiana has an Ohio County.
            others = [found[position + 1]] if goes_on else []
            others += [found[index - 1]] if listed[index] else []
            if any(family_of(other.key) is family for other in others):
                break
        within = candidates(name.key, kind, (*keys, span.key))
        if not within:
            # "Paris, Ohio" is not in the table, and it is not the Paris in France.
            alone = not (keys or goes_on or listed[index]) and word.gap == ","
            is_name = name.cased and (
                not is_ordinary(name) or cue(words, name.first) is Cue.SPATIAL
            )
            is_name &= own in (None, Family.TOWN)
            return 1 if alone and is_name and family in LARGE else len(keys)
        if not word.gap and is_ordinary(name) and within[0].weight < WELL_KNOWN:
            break
        keys += (span.key,)
    return len(keys)


def owner(words: Sequence[Token], found: Sequence[Span], index: int, kind: str) -> tuple[str, ...]:
    """The qualifier that comes first in "the Venezuelan state of Amazonas", if there is one."""
    before, name = found[index - 1], found[index]
    if not index or before.last != name.first - 3 or words[name.first - 2].key not in KIND_OF_WORD:
        return ()
    return (before.key,) if kind and candidates(name.key, kind, (before.key,)) else ()
