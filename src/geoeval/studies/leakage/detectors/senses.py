"""Whether a name in English text means the place, as far as the words around it tell."""

from geoeval.studies.leakage.detectors import people, places, things
from geoeval.studies.leakage.detectors.surroundings import Surroundings
from geoeval.studies.leakage.detectors.term import Reading, Term, TermKind
from geoeval.studies.leakage.detectors.words import word_lists

_LISTS = word_lists()


def read(term: Term, around: Surroundings) -> Reading:
    if term.kind is TermKind.ACRONYM:
        return Reading.OPEN if things.is_acronym(term, around) else Reading.OTHER
    if around.name.rpartition(" ")[2].islower() and not _may_be_lower(term, around):
        return Reading.OTHER
    if things.is_everyday_word(term, around) or things.is_thing(term, around):
        return Reading.OTHER
    if term.kind is TermKind.DEMONYM:
        return _read_demonym(term, around)
    if places.is_namesake(term, around):
        return Reading.OTHER
    if (
        term.kind is TermKind.RARE
        and around.precedes_name
        and around.right[0] not in places.NOT_NAMES
    ):
        return Reading.OTHER
    if people.is_person(term, around):
        return Reading.PERSON
    if places.is_located(around) or (term.doubtful and around.name.islower()):
        return Reading.PLACE
    if term.kind is TermKind.NAME:
        return Reading.LIKELY_PERSON if people.seems_given(term, around) else Reading.OPEN
    if places.is_listed_with_places(term, around):
        return Reading.PLACE
    if term.kind is TermKind.WORD:
        return Reading.OPEN if places.is_proper_noun(around) else Reading.OTHER
    if term.kind is TermKind.RARE:
        return Reading.OPEN if around.right[0] in ("lies", "straddles") else Reading.OTHER
    if people.has_another_name(around):
        return Reading.PERSON
    return Reading.LIKELY_PERSON if people.acts_as_person(around) else Reading.OPEN


def _may_be_lower(term: Term, around: Surroundings) -> bool:
    """A name that can be read as words needs its capitals, unless the writer uses none."""
    if term.strict:
        if around.is_after("#") and term.kind is TermKind.NAME:
            return term.key != "turkey"
        if term.key in ("united kingdom", "united states"):
            return around.left[0] in ("the", "", ":", "in")
        if not term.doubtful and term.key not in _LISTS["common"]:
            return True
        if term.kind is TermKind.DEMONYM:
            about_people = term.key.endswith("s") or around.right[0] in _LISTS["persons"]
            return around.all_lower and about_people and term.key not in ("poles", "kiwis")
        origin = around.left[0] == "from" and around.left[1] not in ("made", "away")
        return around.all_lower and (origin or places.is_located(around))
    if term.kind in (TermKind.WORD, TermKind.RARE) or around.name[0].isupper():
        # "Long an exile" is not the province of Long An.
        return False
    words = term.key.split()
    if term.key in _LISTS["also_words"] or all(word in _LISTS["everyday"] for word in words):
        return term.key in _LISTS["well_known"] and around.all_lower and places.is_located(around)
    distinct = term.key in _LISTS["well_known"] or len(words) > 1
    return places.is_located(around) or (around.all_lower and distinct and not term.doubtful)


def _read_demonym(term: Term, around: Surroundings) -> Reading:
    left, right = around.left, around.right
    if people.follows_first_name(term, around) or people.precedes_surname(term, around):
        return Reading.OTHER
    if term.key in _LISTS["demonyms_with_article"]:
        # "a Finn" and "the young Dane" are demonyms, but Finn and Dane alone are people.
        articled = left[0] in ("a", "fellow") or (left[0] == "the" and term.key != "pole")
        articled |= (
            left[1] == "a" and around.before[0].islower() and left[0] not in _LISTS["beings"]
        )
        named = around.precedes_name and term.key != "kiwi"
        if not (articled or (term.key == "kiwi" and not around.opens_sentence)) or named:
            return Reading.OTHER
    if left[0] == "named" and not right[0].isalpha():
        return Reading.OTHER
    if people.follows_title(around) and (
        term.key in _LISTS["given"] or things.stands_alone(right[0]) or right[0].endswith("ed")
    ):
        return Reading.OTHER
    if around.opens_sentence and people.handles_own(around):
        return Reading.OTHER
    return Reading.OPEN
