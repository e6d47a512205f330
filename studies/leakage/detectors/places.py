"""Signs that a name is a place, and that it is another place of the same name."""

from geoeval.studies.leakage.detectors.lexicon import Kind, Term, lexicon
from geoeval.studies.leakage.detectors.surroundings import Surroundings
from geoeval.studies.leakage.detectors.words import word_lists

_LISTS = word_lists()
GEOGRAPHY = _LISTS["geography"] | _LISTS["kinds_of_place"]
NOT_NAMES = GEOGRAPHY | _LISTS["function_words"] | _LISTS["where"] | _LISTS["travel"]
ABOUT_A_PLACE = GEOGRAPHY - _LISTS["scenery"]
_COPULAS = ("is", "was", "remains", "'s", ",")


def is_located(around: Surroundings) -> bool:
    """Whether the words around it are those that go with a place."""
    left, right = around.left, around.right
    if right[0] == "'s" and right[1] not in ("a", "an", "the"):
        landmark = around.after[1].istitle() and around.after[2].istitle() and len(right[2]) > 1
        return landmark or _leads_to(right[1:5], GEOGRAPHY)
    if around.precedes_name and right[1] == "'s" and right[0] not in NOT_NAMES:
        # "in Jordan Peele's film". A capital alone may be the start of the next line.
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
        return left[1] not in _LISTS["not_where"]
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
    return left[0] in _LISTS["where"] or right[0] == "borders" or right[:2] == ["-", "based"]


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
    if term.key == "georgia":
        return False
    start = (
        1 if around.right[0] in ("county", "township", "beach", "parish", "falls", "springs") else 0
    )
    if around.right[start] not in (",", "(", "in"):
        return False
    following = start + 1
    inside = around.right[start] == "in"
    if around.right[following] in ("in", "on"):
        following, inside = following + 1, True
    following += around.right[following] == "the"
    following += around.right[following] in _LISTS["where"] and around.after[following].islower()
    other, length = _named_at(around.after[following : following + 3])
    name = " ".join(around.right[following : following + length])
    if other is None:
        name, owners = around.right[following], set()
    else:
        owners = set(other.countries)
    if name == "georgia":
        owners.add("USA")
    is_country = other is not None and other.strict and other.kind is not Kind.DEMONYM
    holds_towns = name in _LISTS["states"] or (is_country and not term.strict)
    if not holds_towns or not around.after[following][0].isupper() or owners & set(term.countries):
        return False
    if other is None and {"USA", "GBR"} & set(term.countries):
        return "USA" in term.countries and name.endswith("shire")
    rest = around.right[following + length :]
    if rest[0] == "'s":
        return inside or _leads_to(rest[1:4], _LISTS["kinds_of_place"])
    if inside or around.right[start] == "(":
        return True
    after = around.after[following + length :]
    goes_on = rest[0] in ("and", "or") and after[1].istitle()
    goes_on |= rest[0] == "," and rest[1] in ("and", "or") and _named_at(after[2:5])[0] is not None
    goes_on |= rest[0] == "," and _named_at(after[1:4])[0] is not None and rest[1] != "usa"
    listed = around.left[0] == "," and _named_at(around.before[1:2])[0] is not None
    if term.strict and around.left[0] == "in":
        return True
    # "Unlike Paris, Japan is ..." goes on with a clause about the second.
    subject = is_country and rest[0] in ("is", "has", "was", "had", "offers", "remains")
    return not (goes_on or listed or (subject and not around.opens_sentence))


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
            if other is None or not other.countries or other.kind is Kind.DEMONYM:
                continue
            if other.kind is Kind.NAME or (
                tokens[0] == "," and other.key != term.key and other.countries == term.countries
            ):
                return True
    return False
