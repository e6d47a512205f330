"""The `strict` and `broad` detectors: whole names, longest first, each read in its sentence."""

import re
from collections.abc import Iterator
from itertools import accumulate, compress, count

from msgspec import Struct

from geoeval.studies.leakage.detectors.lexicon import Term, lexicon
from geoeval.studies.leakage.detectors.senses import Reading, read
from geoeval.studies.leakage.detectors.surroundings import Surroundings
from geoeval.studies.leakage.detectors.words import word_lists
from geoeval.studies.leakage.folding import bare, unaccented

# What may stand between the words of one name. A full stop may only after the likes of "St", so
# "to the south. Africa" is no name.
_JOINT = re.compile(r"[*_]{0,3}(?:[ -]'?|' ?| & |&)[*_]{0,3}|_")
_ABBREVIATED = re.compile(r"\. ?")
_LONGEST_JOINT = 8


class Mention(Struct, frozen=True, kw_only=True):
    """A place that the text names. `broad` counts all of them."""

    start: int
    end: int
    text: str
    countries: tuple[str, ...]
    """Several where the name is shared, as "Korea" is."""
    strict: bool
    """It names the country itself, and not only a city or region of it."""


def find_mentions(text: str, country: str | None = None) -> list[Mention]:
    """The mentions of one country, or of all, in order. Takes linear time.

    `text` is as `folding.opening` leaves it.
    """
    plain = unaccented(text)
    candidates = [candidate for candidate in _candidates(plain) if candidate[2].countries]
    # Most answers end here. Georgia's countries are not known until its sentence is read.
    if not any(
        country is None or country in term.countries or term.key == "georgia"
        for _, _, term in candidates
    ):
        return []
    found = [
        (start, end, term, read(term, Surroundings(plain, start, end)))
        for start, end, term in candidates
    ]
    people = {term.key for _, _, term, reading in found if reading is Reading.PERSON}
    suspects = {term.key for _, _, term, reading in found if reading is Reading.LIKELY_PERSON}
    # "Amman" elsewhere in the text makes a doubtful "Jordan" the country.
    certain = [
        term
        for _, _, term, reading in found
        if reading is Reading.PLACE or (reading is Reading.OPEN and not term.doubtful)
    ]
    vouched = {code for term in certain for code in term.countries}
    stated = {term.countries[0] for term in certain if len(term.countries) == 1}
    regions = {code for term in certain if not term.strict for code in term.countries}
    mentions = []
    for start, end, term, reading in found:
        if reading in (Reading.OTHER, Reading.PERSON):
            continue
        if reading is not Reading.PLACE:
            if term.key in people:
                continue
            if term.key in suspects and vouched.isdisjoint(term.countries):
                continue
        codes, strict = term.countries, term.strict
        if len(codes) > 1 and not strict and (meant := stated.intersection(codes)):
            codes = tuple(code for code in codes if code in meant)
        if term.key == "georgia" and _is_the_state(Surroundings(plain, start, end), regions):
            codes, strict = ("USA",), False
        if country is None or country in codes:
            mentions.append(
                Mention(start=start, end=end, text=text[start:end], countries=codes, strict=strict)
            )
    return mentions


def _is_the_state(around: Surroundings, regions: set[str]) -> bool:
    """Whether Georgia is the state. `regions` has the countries whose places the text names."""
    lists = word_lists()
    if around.right[0] == "," and around.right[1] in ("usa", "us", "u"):
        return True
    if "GEO" in regions or around.sentence & lists["georgia_the_country"]:
        return False
    return "USA" in regions or bool(around.sentence & lists["georgia_the_state"])


def _candidates(plain: str) -> Iterator[tuple[int, int, Term]]:
    """The longest term at each word, without overlaps."""
    index = lexicon()
    words = bare(plain).split(" ")
    firsts = list(compress(count(), map(index.beginnings.__contains__, words)))
    if not firsts:
        return
    lengths = list(accumulate(map(len, words)))
    taken = -1
    for first in firsts:
        if first <= taken:
            continue
        name, last, longest = words[first], first, None
        while name in index.beginnings:
            if name in index.terms:
                longest = last, index.terms[name]
            following = last + 1
            while following < min(len(words), last + _LONGEST_JOINT) and not words[following]:
                following += 1
            if following == len(words):
                break
            joint = plain[lengths[last] + last : lengths[last] + following]
            if joint != " " and not _joins(words[last], joint):
                break
            name, last = f"{name} {words[following]}", following
        if longest:
            taken, term = longest
            yield lengths[first] + first - len(words[first]), lengths[taken] + taken, term


def _joins(word: str, joint: str) -> bool:
    return bool(_JOINT.fullmatch(joint) or (len(word) <= 2 and _ABBREVIATED.fullmatch(joint)))
