"""Signs that a name is a place, and that it is another place of the same name."""

from geoeval.studies.leakage.detectors.lexicon import lexicon
from geoeval.studies.leakage.detectors.surroundings import Surroundings
from geoeval.studies.leakage.detectors.term import Term, TermKind
from geoeval.studies.leakage.detectors.words import word_lists

_LISTS = word_lists()
GEOGRAPHY = _LISTS["geography"] | _LISTS["kinds_of_place"]
NOT_NAMES = GEOGRAPHY | _LISTS["function_words"] | _LISTS["where"] | _LISTS["travel"]
ABOUT_A_PLACE = GEOGRAPHY - _LISTS["scenery"]
_TOWNS = ("county", "township", "beach", "parish", "falls", "springs")
_COPULAS = ("is", "was", "remains", "'s", ",")


def is_located(around: Surroundings) -> bool:
    """Whether the words around it are those that go with a place."""
    left, right = around.left, around.right
    if right[0] == "'s" and right[1] not in ("a", "an", "the"):
        landmark = around.after[1].istitle() and around.after[2].istitle() and len(right[2]) > 1
        return landmark or _leads_to(right[1:5], GEOGRAPHY)
    if around.precedes_name and right[1] == "'s" and right[0] not in NOT_NAMES:
        # "in Jordan Peele's film".
        return False
    if right[0] in _COPULAS and right[1] in ("a", "an", "the", "one", "my", "our"):
        described = [word for word in right[2:8] if word not in ("of", "the", ",", "-")]
        if _leads_to(described, _LISTS["kinds_of_place"]):
            return True
    if right[0] in ("is", "was") and (
        right[1] in _LISTS["climates"] or right[1:3] == ["home", "to"]
    ):
        return True
    if around.after[0] in ("State", "Province", "Region", "Prefecture", "Governorate"):
        return True
    if left[0] == "in":
        return left[1] not in _LISTS["not_where_in"]
    if left[1] == "back" and left[2] in _LISTS["looking"]:
        return False
    if left[0] in ("to", "from", "for", "through", "around"):
        origin = left[0] == "from" and left[1] in _LISTS["persons"]
        return origin or left[1:3] == ["it", "made"] or not _LISTS["travel"].isdisjoint(left[1:3])
    if left[0] == "at":
        return left[1] in _LISTS["arrivals"]
    if left[0] == "of":
        return left[1] in GEOGRAPHY
    if left[0] in ("called", "named"):
        return _leads_to([word for word in left[1:4] if word != "is"], _LISTS["kinds_of_place"])
    if left[0] == ":":
        return left[1] in ("location", "setting", "destination", "country", "city")
    if left[0] == "with":
        return left[1] in ("border", "borders", "trade", "treaty", "relations")
    compound = right[0] == "-" and right[1] in ("based", "specific")
    return left[0] in _LISTS["where"] or right[0] == "borders" or compound


def _leads_to(words: list[str], nouns: frozenset[str]) -> bool:
    """Whether one of `nouns` comes before the phrase ends."""
    for word in words:
        if word in nouns:
            return True
        if not word.isalpha() or word in _LISTS["function_words"] or word in _LISTS["persons"]:
            break
    return False


def is_proper_noun(around: Surroundings) -> bool:
    """Whether a word such as Split has a capital that only a name explains, and stands as one."""
    if around.opens_sentence and around.right[0] in ("is", "was", "has", "lies", "sits"):
        return not around.sentence.isdisjoint(ABOUT_A_PLACE)
    if around.opens_sentence or around.follows_name or around.precedes_name or around.shouted:
        return False
    left = around.left
    if left[0] in ("a", "an", "the", "my", "your", "his", "her", "our", "their", "its"):
        return around.right[0] in GEOGRAPHY
    return left[0] in ("to", "of", "from", "at", "for", "through", "into", "past", "around") or (
        left[0] in ("leave", "leaves", "left", "leaving", "visit", "reach", "over", "toward")
    )


def is_namesake(term: Term, around: Surroundings) -> bool:
    """As in "Paris, Texas", "Lebanon, Ohio" and "Tripoli, in northern Lebanon"."""
    cues = _LISTS.get(f"other_{term.key.replace(' ', '_')}")
    if cues and not cues.isdisjoint(around.sentence):
        return True
    right, after = around.right, around.after
    at = int(right[0] in _TOWNS)
    if term.key == "georgia" or right[at] not in (",", "(", "in"):
        return False
    inside = right[at] != "," or right[at + 1] in ("in", "on")
    at += 1 + (right[at + 1] in ("in", "on"))
    at += right[at] == "the"
    at += right[at] in _LISTS["where"] and after[at].islower()
    other, length = _named_at(after[at : at + 3])
    if other is None or not _holds_a_namesake(other, term) or (inside and term.strict):
        return False
    rest, after = right[at + length :], after[at + length :]
    if inside or rest[0] == "'s":
        return inside or _leads_to(rest[1:4], _LISTS["kinds_of_place"])
    # The two may also be items of a list, or the second the subject: "Unlike Paris, Japan is".
    skipped = (rest[0] == ",") + ("and" in rest[:2] or "or" in rest[:2])
    following = _named_at(after[skipped : skipped + 3])[0] if skipped else None
    goes_on = following is not None and following.key not in ("usa", "us")
    listed = around.left[0] == "," and _named_at(around.before[1:2])[0] is not None
    subject = other.strict and rest[0] in ("is", "has", "was", "had", "offers", "remains")
    return not (goes_on or listed or (subject and not around.opens_sentence))


def _holds_a_namesake(other: Term, term: Term) -> bool:
    """Cities have namesakes everywhere. Towns named for countries are mostly in the US."""
    owners = {"USA", *other.countries} if other.key == "georgia" else set(other.countries)
    if not owners.isdisjoint(term.countries):
        return False
    if term.strict:
        return other.key in _LISTS["states"] and owners == {"USA"}
    return other.key in _LISTS["states"] or (other.strict and other.kind is not TermKind.DEMONYM)


def _named_at(tokens: list[str]) -> tuple[Term | None, int]:
    """The longest place with which the tokens begin, and how many it takes."""
    for length in range(len(tokens), 0, -1):
        term = lexicon().terms.get(" ".join(tokens[:length]).lower())
        if term and term.countries and tokens[0][0].isupper():
            return term, length
    return None, 1


def is_listed_with_places(term: Term, around: Surroundings) -> bool:
    """As in "Chad and Niger" and "Nice, France"."""
    terms = lexicon().terms
    for tokens, step in ((around.after, 1), (around.before, -1)):
        skipped = 2 if {tokens[0], tokens[1]} in ({",", "and"}, {",", "or"}) else 1
        if tokens[0] not in (",", "and", "or") or not tokens[skipped].istitle():
            continue
        for length in (1, 2):
            other = terms.get(" ".join(tokens[skipped : skipped + length][::step]).lower())
            if other is None or not other.countries or other.kind is TermKind.DEMONYM:
                continue
            if other.kind is TermKind.NAME or (
                tokens[0] == "," and other.key != term.key and other.countries == term.countries
            ):
                return True
    return False
