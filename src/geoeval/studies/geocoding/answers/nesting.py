"""Tells the box of a larger area from that of the place within it, by words and by geometry."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from geoeval.studies.geocoding.answers import cues
from geoeval.studies.geocoding.answers.marks import Rank, Standing
from geoeval.studies.geocoding.answers.notation import BoxCandidate
from geoeval.studies.geocoding.names import words

_REACH = 120
_SAME_SENTENCE = re.compile(r"[ )\]},]{0,6}+(?:and|while|whereas) ")
_NOUN = re.compile(r"\bthe (\w+) (?:is|spans|covers)\b")
_SURROUNDINGS = re.compile(r" (?:in|of|on|at|near|within) ")


def inner_first(
    text: str, found: Sequence[BoxCandidate], standings: Iterable[Standing], description: str
) -> list[Standing]:
    """A box that is said to be a larger area's gives way, with its mark, to one that it holds.

    If it holds none, but contests a marked answer, it is `unclear`.
    """
    ranked = list(standings)
    # "The province" is no larger area where the place is one.
    kind = set(words(_SURROUNDINGS.split(description, maxsplit=1)[0]))
    previous = None
    for index, own in enumerate(ranked):
        if own.rank is Rank.ASIDE:
            continue
        if not (own.firm or own.revises) and _is_of_larger_area(text, found, index, kind):
            is_marked = own.rank >= Rank.ANSWER
            following = index + 1 < len(found) and ranked[index + 1].rank > Rank.ASIDE
            rival = (index + 1 if following else None) if is_marked else previous
            if rival is not None and _holds(found[index].bbox, found[rival].bbox):
                ranked[rival] = replace(ranked[rival], rank=max(own.rank, ranked[rival].rank))
                ranked[index] = Standing(rank=Rank.ASIDE)
                continue
            ranked[index] = replace(own, unclear=rival is not None and (is_marked or own.corrects))
        # After an unmarked step of a worked answer, "the region" may well be the place.
        goes_on = _SAME_SENTENCE.match(text, found[index].end)
        previous = index if own.rank >= Rank.ANSWER or goes_on else None
    return ranked


def _is_of_larger_area(
    text: str, found: Sequence[BoxCandidate], index: int, kind: set[str]
) -> bool:
    start, end = found[index].start, found[index].end
    lead = text[max(found[index - 1].end if index else 0, start - _REACH) : start].lower()
    if cues.CORRECTION.search(lead):
        return False
    if area := cues.AREA_BEFORE.search(lead):
        return area["kind"] not in kind
    is_own = not kind.isdisjoint(_NOUN.findall(lead))
    return not is_own and bool(cues.AREA_AFTER.match(text[end : end + _REACH].lower()))


def _holds(outer: Sequence[float] | None, inner: Sequence[float] | None) -> bool:
    if not outer or not inner:
        return False
    return all(outer[low] <= inner[low] <= inner[low + 2] <= outer[low + 2] for low in (0, 1))
