"""Signs that a name is an everyday word, or the name of a thing."""

from geoeval.studies.leakage.detectors.places import is_located
from geoeval.studies.leakage.detectors.surroundings import Surroundings
from geoeval.studies.leakage.detectors.term import Term, TermKind
from geoeval.studies.leakage.detectors.words import is_among, word_lists

_LISTS = word_lists()
_THINGS = [
    (names, _LISTS[name.replace("names", "talk")])
    for name, names in _LISTS.items()
    if name.startswith("names_of_")
]
_WORKS = ("film", "movie", "musical", "song", "novel", "album", "font", "band")
_OWNERS = ("my", "your", "his", "her", "our", "their")


def is_acronym(term: Term, around: Surroundings) -> bool:
    if not around.name.isupper():
        plausible = around.all_lower or around.left[0] == "the" or is_located(around)
        return term.key in ("usa", "uk", "uae") and (plausible or around.name.istitle())
    if term.key == "us":
        # A price, or the name of a locale or a character set in a program.
        if around.after[0] == "$" or around.is_after("en-", "en_") or around.right[1] == "ascii":
            return False
        return around.left[0] == "the" or not (
            around.shouted or around.left[0] in _LISTS["before_the_pronoun_us"]
        )
    if term.key == "u s":
        return around.name[1] == "."
    if term.key in _LISTS["technical"]:
        plain = not around.shouted and around.sentence.isdisjoint(_LISTS["computing"])
        return plain and is_located(around)
    return True


def is_everyday_word(term: Term, around: Surroundings) -> bool:
    """Whether a capital is there only because of a heading or the start of a sentence."""
    name = term.key.removesuffix("s") if term.kind is TermKind.DEMONYM else term.key
    cues = _LISTS.get(f"not_{name}")
    if cues is None or (term.kind is not TermKind.DEMONYM and is_located(around)):
        return False
    if not term.strict:
        return not cues.isdisjoint(around.sentence)
    if term.key == "polish" and around.right[0] in _LISTS["after_the_verb_polish"]:
        return around.opens_sentence or around.left[0] == "to" or around.precedes_name
    if around.right[0] in cues or (around.left[0] in ("and", ",") and around.left[1] in cues):
        return True
    if around.right[0] == "is" and around.right[1] in ("known", "famous", "renowned"):
        return False
    explained = around.opens_sentence or around.follows_name or around.precedes_name
    return (explained or around.shouted) and not cues.isdisjoint(around.sentence)


def is_thing(term: Term, around: Surroundings) -> bool:
    """As in "a Norway spruce", "her Maltese barked" and "set the font to Monaco"."""
    left, right = around.left, around.right
    if is_among(right[0], _LISTS["eponymous"]) and left[0] not in ("in", "from"):
        return True
    if left[0] in _WORKS and left[1] in ("the", "'s") and term.kind is not TermKind.DEMONYM:
        return not around.follows_name and right[0] not in _LISTS["verbs"]
    if not term.strict and (around.after[0] == "Avenue" or (left[0], right[0]) == ("a", "for")):
        return True
    name = term.key if term.key == "swiss" else term.key.removesuffix("s")
    talk = [cues for names, cues in _THINGS if name in names or term.key in names]
    if not talk:
        return False
    if term.kind is TermKind.DEMONYM and not stands_alone(right[0]):
        return False
    if left[0] in _OWNERS and term.key in ("maltese", "chihuahua") and stands_alone(right[0]):
        return True
    about = any(not cues.isdisjoint(around.sentence) for cues in talk)
    return about and not is_located(around)


def stands_alone(following: str) -> bool:
    """Whether the word before is a noun, as in "a Maltese needs", and no adjective."""
    return (
        not following.isalpha()
        or following in _LISTS["function_words"]
        or following in _LISTS["deeds"]
        or following in _LISTS["gestures"]
        or following in _LISTS["speech"]
    )
