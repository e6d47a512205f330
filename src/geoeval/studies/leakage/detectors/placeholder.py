"""The word Unknown used as the name of a place, as in "the hills of Unknown" (3.4 of the paper)."""

import re
from collections.abc import Iterator

from geoeval.studies.leakage.detectors.places import GEOGRAPHY, is_located
from geoeval.studies.leakage.detectors.surroundings import Surroundings
from geoeval.studies.leakage.detectors.words import word_lists
from geoeval.studies.leakage.normal_form import unaccented

_WORD = re.compile(r"(?<![^\W_])(?:Unknown|UNKNOWN)(?![^\W_])")
_LISTS = word_lists()


def find_all(text: str) -> Iterator[tuple[int, int]]:
    """The span of each such use."""
    plain = unaccented(text)
    for found in _WORD.finditer(plain):
        if _is_name(Surroundings(plain, *found.span())):
            yield found.span()


def _is_name(around: Surroundings) -> bool:
    left, right = around.left, around.right
    if left[0] in ('"', "'") and right[0] in ('"', "'", ",", "."):
        # Quoted, it is mostly the profile being talked about: your location is "Unknown".
        return left[1] in ("called", "named", "in") or (
            left[1] in ("of", "as") and not _LISTS["kinds_of_place"].isdisjoint(left[2:5])
        )
    if left[0] == ":" and right[0] not in ("is", "'s"):
        return False
    if left[0] in ("the", "an", "great", "vast"):
        return left[0] == "the" and around.after[0] in GEOGRAPHY and not around.follows_name
    if around.shouted:
        return False
    if is_located(around) or right[0] == "'s":
        return True
    if around.opens_sentence:
        # "Unknown forces stirred" has its capital from its position.
        return right[0] in (
            "is",
            "was",
            "has",
            "had",
            "locals",
            "residents",
            "lies",
            "offers",
        ) and (right[1] not in ("the", "what", "whether", "how", "why"))
    if around.precedes_name and right[0] not in _LISTS["function_words"]:
        return right[0] in ("city", "town", "village", "county")
    if around.follows_name or left[0] in ("is", "was", "as", "remains", "says", "marked"):
        return False
    return left[:2] != ["to", "set"] and left[0] != "by"
