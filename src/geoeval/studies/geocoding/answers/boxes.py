"""Which box, if any, a model's answer gives."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from msgspec import Struct

from geoeval.models.box import Box
from geoeval.studies.geocoding.answers.choice import choose, is_superseded
from geoeval.studies.geocoding.answers.cues import FINAL
from geoeval.studies.geocoding.answers.further_cases import NEXT_CASE, own_parts
from geoeval.studies.geocoding.answers.labelled import labelled_boxes
from geoeval.studies.geocoding.answers.languages import sides_in_english
from geoeval.studies.geocoding.answers.marks import Rank, Standing, standings
from geoeval.studies.geocoding.answers.nesting import inner_first
from geoeval.studies.geocoding.answers.notation import BoxCandidate, numbers, plain
from geoeval.studies.geocoding.answers.tuples import contradicts_order, tuple_boxes
from geoeval.studies.geocoding.names import words

_UNLABELLED_CASE = re.compile(
    r"[^\n]{0,9}+\s++(?:The location is [^\n]++\s++Output:|(?:Location|Place|Text):)"
)
_DENIED = re.compile(r"(?:\bnot|n't|instead of|rather than)(?: be)? [(\[]?\Z")
_ALTERNATIVE = re.compile(r"[\W_]{0,12}+(?:or|and)(?: maybe| perhaps| possibly)?[\W_]{0,12}+", re.I)
_QUALIFIED = re.compile(r"[ )\],]{0,4}+(?:if|for|when|to|with)\b")
_BOX_KEY = re.compile(r'"(?:bbox|box|bounding_?box|bounds)" ?:', re.IGNORECASE)


class BoxReading(Struct, frozen=True, kw_only=True):
    """What an answer comes to."""

    box: Box | None
    attempted: bool
    """The answer holds something in the form of a box, usable or not."""
    numbers: Sequence[float] | None = None
    """West, south, east and north as they were given, if they have a single reading."""


def read_answer(text: str, *, cut_off: bool = False, description: str = "") -> BoxReading:
    """Read the box that is marked as the answer, or else the last, in linear time.

    If that box is impossible, ambiguous or cut short there is none: any other was only a draft or
    an aside. `description` tells a repeat of the question from a further question that the model
    made up, and the boxes of the places that it mentions from the answer.
    """
    whole = sides_in_english(plain(text, cut_off=cut_off))
    for part in own_parts(whole, plain(description)):
        found, end = _candidates(part)
        if not found:
            continue
        found, ranked = _ranked(part, found, description)
        index, best = choose(ranked, last=True)
        is_cut = cut_off and end == len(part) and whole.endswith(part)
        if is_superseded(best, part[found[-1].end : end], cut_off=is_cut, last=True):
            return BoxReading(box=None, attempted=not is_cut)
        if best.unclear:
            return BoxReading(box=None, attempted=True)
        given = _numbers(part, found, index, is_marked=best.rank >= Rank.ANSWER)
        return BoxReading(box=possible_box(given) if given else None, attempted=True, numbers=given)
    return BoxReading(box=None, attempted=False)


def _candidates(text: str) -> tuple[list[BoxCandidate], int]:
    """In the order in which they end, and where the model starts on a case of its own."""
    values = numbers(text)
    found = list(tuple_boxes(text, values))
    if len(values) > 4 * len(found):
        taken = {position for c in found for position in range(c.start, c.end)}
        found += labelled_boxes(text, [n for n in values if n.start not in taken])
    found = [c for c in found if not _DENIED.search(text, max(0, c.start - 20), c.start)]
    found.sort(key=lambda c: c.end)
    end = _end_of_answer(text, next((c for c in found if not c.weak), found[0])) if found else 0
    return [c for c in found if c.end <= end], end


def _end_of_answer(text: str, first: BoxCandidate) -> int:
    run_on = NEXT_CASE.search(text, first.end)
    is_case = first.start < 12 and _UNLABELLED_CASE.match(text, first.end)
    if not (run_on or is_case):
        return len(text)
    if FINAL.search(text[first.end :].lower()) and not FINAL.search(text[: first.end].lower()):
        # Whatever headings come between, the first box was a draft.
        return len(text)
    return run_on.start() if run_on and not is_case else first.end


def _ranked(
    text: str, found: list[BoxCandidate], description: str
) -> tuple[list[BoxCandidate], list[Standing]]:
    """Without the weak ones that have no mark, unless there are no others."""
    mentioned = f" {' '.join(words(description))} "

    def is_other(name: str) -> bool:
        # A question by name opens with the place that it asks about.
        return mentioned.find(f" {' '.join(words(name))} ") > 0

    own = inner_first(text, found, standings(text, found, is_other), description)
    ranked = list(zip(found, _outermost(text, found, own), strict=True))
    kept = [(c, each) for c, each in ranked if not c.weak or each.rank >= Rank.ANSWER] or ranked
    return [c for c, _ in kept], [each for _, each in kept]


def _outermost(text: str, found: list[BoxCandidate], ranked: Iterable[Standing]) -> list[Standing]:
    """In JSON, the outermost "bbox" outranks the boxes under other keys or deeper in."""
    own, has_own = list(ranked), False
    depth = counted = end = 0
    for index, candidate in enumerate(found):
        key = _BOX_KEY.search(text, max(end, candidate.start - 60), candidate.start)
        position = key.start() if key else candidate.start
        depth += text.count("{", counted, position) - text.count("}", counted, position)
        counted, end = max(counted, position), candidate.end
        if key and depth == 1:
            has_own = True
        elif has_own and depth > 0 and own[index].rank < Rank.ANSWER:
            own[index] = Standing(rank=Rank.ASIDE)
    return own


def _numbers(
    text: str, found: list[BoxCandidate], index: int, *, is_marked: bool
) -> Sequence[float] | None:
    chosen = found[index]
    for first, second in pairwise(found[max(0, index - 1) : index + 2]):
        joined = _ALTERNATIVE.fullmatch(text, first.end, second.start)
        # In "Answer: A (or B for the whole province)", the two are not equals.
        is_second_best = is_marked and first is chosen and _QUALIFIED.match(text, second.end)
        if joined and first.bbox != second.bbox and not is_second_best:
            return None
    return None if chosen.order_assumed and contradicts_order(text, chosen) else chosen.bbox


def possible_box(given: Sequence[float]) -> Box | None:
    try:
        # Adding 0 turns -0.0 into 0.0.
        box = Box.from_bbox([degrees + 0.0 for degrees in given])
    except ValueError:
        return None
    # Any wider, it is more likely a box with its sides exchanged than one round the world.
    return None if box.crosses_antimeridian and box.width_deg > 180 else box
