"""Whether a name means the place, as far as the words around it tell."""

from enum import Enum, auto

from geoeval.studies.leakage.lexicon import Kind, Term, lexicon, word_lists
from geoeval.studies.leakage.surroundings import Surroundings

_LISTS = word_lists()
_GEOGRAPHY = _LISTS["geography"] | _LISTS["kinds_of_place"]
_NOT_NAMES = _GEOGRAPHY | _LISTS["function_words"] | _LISTS["where"] | _LISTS["travel"]
_PREPOSITIONS = _LISTS["function_words"] - {"and", "but", "then", "as", "when", "while"}
_ABOUT_A_PLACE = _GEOGRAPHY - _LISTS["scenery"]
_BEFORE_A_VERB = ("had", "has", "never", "always", "often", "just", "still", "then")
_ASIDES = ("however", "meanwhile", "though", "too")
_COPULAS = ("is", "was", "remains", "'s", ",")


class Reading(Enum):
    """What one occurrence of a term is."""

    PLACE = auto()
    """The sentence uses it as a place."""
    OPEN = auto()
    """Nothing tells. It is the place, unless the same name is a person elsewhere in the text."""
    LIKELY_PERSON = auto()
    """It behaves like a person. Another mention of its country outweighs that."""
    PERSON = auto()
    """The sentence says that it is a person."""
    OTHER = auto()
    """An everyday word, or a namesake in another country."""


def read(term: Term, around: Surroundings) -> Reading:
    if term.kind is Kind.ACRONYM:
        return Reading.OPEN if _is_acronym(term, around) else Reading.OTHER
    needs_capital = not term.strict or term.doubtful or term.key in _LISTS["common"]
    if needs_capital and around.name.islower():
        typed_so = term.strict and around.all_lower and is_located(around)
        return Reading.PLACE if typed_so else Reading.OTHER
    if not term.strict and around.name.rpartition(" ")[2].islower():
        # "Long an exile" is not the province of Long An.
        return Reading.OTHER
    if _is_everyday_word(term, around):
        return Reading.OTHER
    if term.kind is Kind.DEMONYM:
        return _read_demonym(term, around)
    if _is_namesake(term, around):
        return Reading.OTHER
    if _is_person(around):
        return Reading.PERSON
    if is_located(around):
        return Reading.PLACE
    if term.kind is Kind.NAME:
        return Reading.OPEN
    if _is_listed_with_places(term, around):
        return Reading.PLACE
    if term.kind is Kind.WORD:
        return Reading.OTHER
    if _has_another_name(around):
        return Reading.PERSON
    return Reading.LIKELY_PERSON if _acts_as_person(around) else Reading.OPEN


def is_located(around: Surroundings) -> bool:
    """Whether the words around it are those that go with a place."""
    left, right = around.left, around.right
    if right[0] == "'s" and right[1] not in ("a", "an", "the"):
        landmark = around.after[1].istitle() and around.after[2].istitle() and len(right[2]) > 1
        return landmark or _leads_to(right[1:5], _GEOGRAPHY)
    if around.precedes_name and right[1] == "'s" and right[0] not in _NOT_NAMES:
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
    if left[0] == "in":
        return left[1] not in _LISTS["not_where"]
    if left[0] in ("to", "from", "for"):
        origin = left[0] == "from" and left[1] in _LISTS["persons"]
        return origin or not _LISTS["travel"].isdisjoint(left[1:3])
    if left[0] == "of":
        return left[1] in _GEOGRAPHY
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


def _is_acronym(term: Term, around: Surroundings) -> bool:
    if not around.name.isupper():
        return term.key in ("usa", "uk", "uae")
    if term.key == "us":
        if around.after[0] == "$":
            return False
        return around.left[0] == "the" or not (
            around.shouted or around.left[0] in _LISTS["before_the_pronoun_us"]
        )
    if term.key == "u s":
        return around.name[1] == "."
    if term.key in _LISTS["technical"]:
        return around.sentence.isdisjoint(_LISTS["computing"]) and is_located(around)
    return True


def _is_everyday_word(term: Term, around: Surroundings) -> bool:
    """Whether a capital is there only because of a heading or the start of a sentence."""
    cues = _LISTS.get(
        f"not_{term.key.removesuffix('s') if term.kind is Kind.DEMONYM else term.key}"
    )
    if cues is None:
        return False
    if not term.strict:
        return not cues.isdisjoint(around.sentence)
    if term.kind is not Kind.DEMONYM and is_located(around):
        return False
    if term.key == "polish" and around.right[0] in _LISTS["after_the_verb_polish"]:
        return around.opens_sentence or around.left[0] == "to" or around.precedes_name
    if around.right[0] in cues:
        return True
    if around.right[0] == "is" and around.right[1] in ("known", "famous", "renowned"):
        return False
    explained = around.opens_sentence or around.follows_name or around.precedes_name
    return (explained or around.shouted) and not cues.isdisjoint(around.sentence)


def _read_demonym(term: Term, around: Surroundings) -> Reading:
    left, right = around.left, around.right
    if left[0] in _LISTS["honorifics"] or left[0] in _LISTS["first_names"]:
        return Reading.OTHER
    if term.key in _LISTS["demonyms_with_article"]:
        # "a Finn" and "the young Dane" are demonyms, but Finn and Dane alone are people.
        articled = left[0] in ("a", "fellow") or (left[0] == "the" and term.key != "pole")
        named = around.precedes_name and term.key != "kiwi"
        if not (articled or (term.key == "kiwi" and not around.opens_sentence)) or named:
            return Reading.OTHER
    if left[0] == "named" and not right[0].isalpha():
        return Reading.OTHER
    if around.opens_sentence and _handles_own(around):
        return Reading.OTHER
    return Reading.OPEN


def _is_namesake(term: Term, around: Surroundings) -> bool:
    """As in "Paris, Texas" and "Lebanon, Ohio"."""
    right = around.right
    if right[0] != "," or not around.after[1].istitle() or term.key == "georgia":
        return False
    for length in (2, 1):
        if " ".join(right[1 : 1 + length]) in _LISTS["states"]:
            in_list = around.left[0] == "," or right[1 + length] in ("and", "or")
            in_list |= right[1 + length] == "," and right[2 + length] in ("and", "or")
            own = {"USA", "CAN"}.intersection(term.countries)
            return not own and (not in_list or around.left[0] == "in")
    return False


def _is_person(around: Surroundings) -> bool:
    left, right = around.left, around.right
    if left[0] in _LISTS["honorifics"] or left[0] in _LISTS["first_names"]:
        return around.before[0][0].isupper()
    if left[0] in _LISTS["titles"] and around.before[0].istitle():
        return True
    if left[0] in ("named", "called"):
        return left[1] in _LISTS["persons"] or (left[1] == "," and left[2] in _LISTS["persons"])
    if left[1] == "name" and left[0] in ("is", "was", "'s"):
        return left[2] in ("my", "his", "her") or left[3] in _LISTS["persons"]
    if left[0] in _LISTS["persons"] and left[1] in ("my", "his", "her", "our", "their", "best"):
        return True
    if right[0] in _LISTS["surnames"] and around.precedes_name and left[0] != "in":
        return True
    if left[0] in _PREPOSITIONS or left[0] in _LISTS["where"]:
        # In "the girl from Kenya smiled", it is the girl who smiles.
        return False
    if right[0] in _LISTS["gestures"] or _handles_own(around):
        return True
    if right[:2] == [",", "my"] and right[2] in _LISTS["persons"] and right[3] == ",":
        return True
    if left[0] in _LISTS["persons"] and around.precedes_name:
        return True
    speech = _LISTS["speech"]
    return (left[0] == '"' and right[0] in speech) or (left[1] == '"' and left[0] in speech)


def _handles_own(around: Surroundings) -> bool:
    """As in "Mali tied her shoes", but not "India won her independence" or "Peru shaped her"."""
    verb, owner, thing = around.right[:3]
    return verb in _LISTS["handling"] and owner in ("his", "her") and thing not in _GEOGRAPHY


def _is_listed_with_places(term: Term, around: Surroundings) -> bool:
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


def _has_another_name(around: Surroundings) -> bool:
    """As in "Chad Miller" and "Vernon Jordan"."""
    left, right = around.left, around.right
    if around.follows_name and left[0] not in _NOT_NAMES:
        return True
    if around.precedes_name and right[0] not in _NOT_NAMES and right[0] != around.name.lower():
        return left[0] != "the"
    return left[0] == "named"


def _acts_as_person(around: Surroundings) -> bool:
    left, right = around.left, around.right
    if left[0] in ("the", "a") and right[0] in _GEOGRAPHY:
        return False
    if right[0] in ("who", "from") or right[:2] == [",", "who"]:
        # In "a poet of Jordan who", it is the poet.
        return left[0] not in ("of", "to") and (right[0] != "from" or left[0] not in _PREPOSITIONS)
    if left[0] == "a" and not right[0].isalpha():
        return True
    previous = left[1] if left[0] == "," else left[0]
    if previous in _LISTS["persons"] or previous in _LISTS["greetings"]:
        return True
    if left[0] in _LISTS["before_a_person"] or left[0] in _LISTS["speech"]:
        return True
    if left[0] in ("to", "for", "from", "in") and left[1] in _LISTS["not_where"]:
        return True
    # Spoken to: "Thanks, Chad!" and "Chad, come here."
    if (left[0] == "," and right[0] in ("!", "?")) or (
        left[0] == '"' and right[0] in (",", "!", "?")
    ):
        return True
    if left[0] == "," and right[0] in (",", ".") and right[1] == '"':
        return True
    # A line of a script.
    if right[0] == ":" and right[1] in ("i", "i'm", "you", "we", '"', "(", "hey", "what", "why"):
        return True
    if right[0] == "," and right[1] in ("a", "an", "the", "my", "our"):
        return not _LISTS["persons"].isdisjoint(right[2:5])
    if left[0] in ("and", ",") and left[1] in _LISTS["first_names"]:
        return True
    if right[0] == right[2] == "," and right[1] in _ASIDES:
        right = right[3:]
    verb = next(word for word in right if not word.endswith("ly") and word not in _BEFORE_A_VERB)
    if not around.sentence.isdisjoint(_ABOUT_A_PLACE):
        return verb in _LISTS["deeds"] or (right[0] == "'s" and right[1] in _LISTS["persons"])
    if left[0] not in ("of", "from", "to", "about", "on"):
        if (
            verb in _LISTS["deeds"]
            or verb in _LISTS["speech"]
            or right[0] in ("was", "had", "will")
        ):
            return True
        if verb.endswith("ed") and verb not in _LISTS["deeds_of_countries"]:
            return True
    if right[0] == "'s" or (right[0] == "and" and (right[1] == "i" or around.after[1].istitle())):
        return True
    described = right[0] in ("is", ",") and (
        "who" in around.rest or not _LISTS["persons"].isdisjoint(around.rest[:7])
    )
    pronoun = not {"he", "she", "his", "her", "him"}.isdisjoint(around.rest)
    return described or (pronoun and left[0] not in _PREPOSITIONS)
