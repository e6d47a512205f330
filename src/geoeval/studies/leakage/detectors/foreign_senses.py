"""Whether a name means the place where it, or the text around it, is not English.

The rules for English would misread such text: German nouns look like surnames, and Spanish "Usa"
like the USA. These rules know only capitals and a few small words.
"""

from geoeval.studies.leakage.detectors import places, things
from geoeval.studies.leakage.detectors.foreign_names import foreign_names
from geoeval.studies.leakage.detectors.lexicon import lexicon
from geoeval.studies.leakage.detectors.surroundings import Surroundings
from geoeval.studies.leakage.detectors.term import Reading, Term, TermKind
from geoeval.studies.leakage.detectors.words import word_lists

_LISTS = word_lists()
_FIRST_NAMES = _LISTS["first_names"] - _LISTS["not_first_names"] - _LISTS["foreign_where"]
_TITLES = _LISTS["honorifics"] | _LISTS["foreign_titles"]


def read_foreign(
    term: Term, around: Surroundings, languages: frozenset[str], *, translated: bool
) -> Reading:
    """`translated` says that the term is itself foreign, and not an English name in such text."""
    if term.kind is TermKind.DEMONYM and translated:
        surname = around.name.istitle() and _follows_given_name(around) and "de" not in languages
        return Reading.OTHER if surname else Reading.OPEN
    left, right = around.words
    located = left[0] in _LISTS["foreign_where"] or right[0] in _LISTS["foreign_where_after"]
    # "a Roma", "à Milan". In Spanish the word also stands before a person.
    located |= left[0] == "a" and not term.strict and not languages.isdisjoint(("fr", "it"))
    if term.kind is TermKind.ACRONYM:
        meant = around.name.isupper() and term.key not in _LISTS["technical"]
        return Reading.OPEN if meant and things.is_acronym(term, around) else Reading.OTHER
    if around.name.islower() and _has_capitals(around.name):
        casual = around.is_after("#") or (around.all_lower and located)
        plain = term.strict and not term.doubtful and term.key not in _LISTS["common"]
        return Reading.OPEN if casual and plain else Reading.OTHER
    if term.key in _LISTS["demonyms_with_article"] or places.is_namesake(term, around):
        return Reading.OTHER
    if _is_person(term, around, languages):
        return Reading.PERSON
    if term.doubtful or _is_everyday_word(term, around, languages):
        return _read_doubtful(term, around, located)
    return Reading.PLACE if located else Reading.OPEN


def _has_capitals(name: str) -> bool:
    """Unicode gives Georgian letters capitals, but Georgian names have none."""
    return not "\u10a0" <= name[0] <= "\u10ff"


def _follows_given_name(around: Surroundings) -> bool:
    word = around.left[0]
    if word in _TITLES:
        return True
    common = word in foreign_names().markers or word in lexicon().terms
    return around.before[0].istitle() and word in _FIRST_NAMES and not common


def _is_person(term: Term, around: Surroundings, languages: frozenset[str]) -> bool:
    if not term.doubtful and term.strict and term.key not in _LISTS["given"]:
        return False
    if _follows_given_name(around):
        return True
    if not around.precedes_name or around.right[0] in foreign_names().markers:
        return False
    surname = around.right[0] in _LISTS["surnames"]
    return surname or (term.kind is TermKind.PERSON and "de" not in languages)


def _is_everyday_word(term: Term, around: Surroundings, languages: frozenset[str]) -> bool:
    """Mostly, it is one only where its capital may come from its position: "Nada cambió"."""
    if any(term.key in _LISTS.get(f"everyday_in_{language}", ()) for language in languages):
        return True
    everyday = foreign_names().everyday.get(term.key, "").split()
    return not languages.isdisjoint(everyday) and (around.opens_sentence or around.shouted)


def _read_doubtful(term: Term, around: Surroundings, located: bool) -> Reading:
    left, right = around.words
    if located or not _LISTS["foreign_geography"].isdisjoint((*left[:3], *right[:4])):
        return Reading.PLACE
    if _is_listed(around.left, left) or _is_listed(around.right, right):
        return Reading.PLACE
    return Reading.LIKELY_PERSON if term.strict and term.kind is TermKind.PERSON else Reading.OTHER


def _is_listed(tokens: list[str], words: list[str]) -> bool:
    """Whether a comma or an "and" on this side leads to a name that is not in doubt."""
    joined = words[0] in _LISTS["foreign_and"]
    if not joined and tokens[0] not in (",", "|"):
        return False
    others = (*foreign_names().words.get(words[joined], ()), lexicon().terms.get(words[joined]))
    return any(other and other.countries and other.kind is TermKind.NAME for other in others)
