"""Signs that a name is that of a person or a pet."""

from geoeval.studies.leakage.detectors.lexicon import lexicon
from geoeval.studies.leakage.detectors.places import ABOUT_A_PLACE, GEOGRAPHY, NOT_NAMES
from geoeval.studies.leakage.detectors.surroundings import Surroundings
from geoeval.studies.leakage.detectors.term import Term, TermKind
from geoeval.studies.leakage.detectors.words import is_among, word_lists

_LISTS = word_lists()
_PREPOSITIONS = _LISTS["function_words"] - {"and", "but", "then", "as", "when", "while"}
_FIRST_NAMES = _LISTS["first_names"] - _LISTS["not_first_names"]
_BEFORE_A_VERB = ("had", "has", "never", "always", "often", "just", "still", "then")
_SAID_OF_COUNTRIES = ("mother", "father", "child", "friend", "neighbor", "neighbour", "partner")
_ASIDES = ("however", "meanwhile", "though", "too")


def _is_given(term: Term) -> bool:
    return term.kind is TermKind.PERSON or term.key in _LISTS["given"]


def follows_first_name(term: Term, around: Surroundings) -> bool:
    """As in "Mr Chad" and "Jimmy Wales", but not "Sydney Australia"."""
    word = around.left[0]
    if not around.before[0].istitle():
        return False
    if word in _LISTS["honorifics"]:
        return True
    place = lexicon().terms.get(word)
    if place and (place.strict or set(place.countries) & set(term.countries)):
        return False
    if term.kind is TermKind.DEMONYM and around.right[0] in _LISTS["beings"]:
        return False
    return word in _FIRST_NAMES and around.left[1] not in ("in", "last", "next", "this")


def follows_title(around: Surroundings) -> bool:
    return around.left[0] in _LISTS["titles"] and around.before[0].istitle()


def precedes_surname(term: Term, around: Surroundings) -> bool:
    """As in "Israel Ortega", but not "Kenya Airways" or "in India Smith found"."""
    word = around.right[0]
    if not around.precedes_name or around.left[0] in ("in", "the", "of", "a", "an"):
        return False
    if not _is_given(term):
        return not term.strict and word in _LISTS["surnames"] and _goes_on_as_person(around)
    if word in NOT_NAMES or is_among(word, _LISTS["everyday"]):
        surname = word in _LISTS["surnames"] and word not in NOT_NAMES
        return surname and (term.kind is TermKind.PERSON or _goes_on_as_person(around))
    place = lexicon().terms.get(word)
    if place and set(place.countries) & set(term.countries):
        return False
    if word in _LISTS["surnames"]:
        return True
    return (
        term.kind is not TermKind.DEMONYM
        and word not in _FIRST_NAMES
        and _goes_on_as_person(around)
    )


def _goes_on_as_person(around: Surroundings) -> bool:
    """Whether the words after a name of two words suit a person better than a firm or a sight."""
    rest = around.rest[1:]
    if "'s" in rest[:3] or not _LISTS["persons"].isdisjoint(rest[:5]):
        return True
    personal = {"he", "she", "his", "her", "him", "who", "aged"}
    verb = rest[0] if rest else ""
    deed = verb in _LISTS["deeds"] or verb in _LISTS["speech"] or verb.endswith("ed")
    return deed or not personal.isdisjoint(rest)


def seems_given(term: Term, around: Surroundings) -> bool:
    """Whether a name that is mostly a place is here spoken to, or does what only people do."""
    left, right = around.left, around.right
    if term.key not in _LISTS["given"]:
        return False
    if left[0] == '"' and right[0] == ",":
        return right[1] in _LISTS["verbs"] or right[1] in ("honey", "darling", "sweetheart", "dear")
    if left[0] == "little" or (left[0] == "," and left[1] in ("wishes", "regards", "sincerely")):
        return True
    if left[0] in _PREPOSITIONS or left[0] in _LISTS["where"]:
        return False
    owned = next((at for at in (1, 2, 3) if right[at] in ("his", "her")), None)
    if owned and right[0].endswith("ed") and right[0] not in _LISTS["deeds_of_countries"]:
        return right[owned + 1] not in GEOGRAPHY and (right[owned] == "his" or owned > 1)
    return right[1] == "his" or (right[2] == "his" and right[0] not in _LISTS["function_words"])


def _is_described_as_one(around: Surroundings) -> bool:
    """As in "Mali, our old tabby," and "Oslo the hamster"."""
    right = around.right
    if right[0] == "the":
        return (
            right[1] in _LISTS["beings"]
            and (right[1] in _LISTS["persons"] or right[2] == ",")
            and (around.left[0] not in _PREPOSITIONS)
        )
    if right[:2] == [",", "aged"] or (right[0] == right[2] == "," and right[1].isdigit()):
        return len(right[1]) < 3 or right[1] == "aged"
    if right[0] != "," or right[1] not in ("a", "an", "the", "my", "our", "his", "her", "their"):
        return False
    for at, word in enumerate(right[2:9], 2):
        if word in _LISTS["persons"] and right[at + 1] in (",", "of", "who", "we", "i"):
            return word not in _SAID_OF_COUNTRIES or right[1:3] == ["my", "friend"]
        if word not in ("-", "'s", "'") and (
            not word.isalnum() or word in _LISTS["function_words"]
        ):
            break
    return False


def is_person(term: Term, around: Surroundings) -> bool:
    left, right = around.left, around.right
    if follows_first_name(term, around) or follows_title(around) or precedes_surname(term, around):
        return True
    kin = left[1:] if left[0] == "," and right[0] == "," else left
    if kin[0] in _LISTS["kin"] and not around.follows_name:
        owned = not {"my", "his", "her", "our", "their"}.isdisjoint(kin[1:4])
        if owned or "named" in kin[2:5]:
            return True
    if right[:2] == ["et", "al"] or (
        right[0] == "is" and "name" in right[2:7] and "'s" in right[2:5]
    ):
        return True
    if left[1] in ("named", "call", "calls", "called") and left[0] in ("him", "her", "me"):
        return True
    if left[0] == "," and left[1] in ("boy", "girl") and left[2] == "good":
        return True
    if left[0] in ("named", "called"):
        return left[1] in _LISTS["persons"] or (left[1] == "," and left[2] in _LISTS["persons"])
    if left[1] == "name" and left[0] in ("is", "was", "'s"):
        return left[2] in ("my", "his", "her") or left[3] in _LISTS["persons"]
    # Writers give countries neighbours and partners, and let them smile and shrug.
    personal = _is_given(term) or not term.strict
    if left[0] in _LISTS["persons"] and left[1] in ("my", "his", "her", "our", "their", "best"):
        return personal
    if left[0] in _PREPOSITIONS or left[0] in _LISTS["where"]:
        # In "the girl from Kenya smiled", it is the girl who smiles.
        return False
    acts = right[0] in _LISTS["gestures"] or handles_own(around)
    acts |= right[:2] == [",", "who"] and right[2] in ("was", "is", "had")
    if (acts and personal) or _is_described_as_one(around):
        return True
    if left[0] in _LISTS["persons"] and around.precedes_name:
        return True
    speech = _LISTS["speech"]
    return (left[0] == '"' and right[0] in speech) or (left[1] == '"' and left[0] in speech)


def handles_own(around: Surroundings) -> bool:
    """As in "Mali tied her shoes", but not "India won her independence" or "Peru shaped her"."""
    verb, *rest = around.right[:4]
    owner, thing = rest[1:] if rest[0] in ("up", "on", "off", "back", "out", "down") else rest[:2]
    return verb in _LISTS["handling"] and owner in ("his", "her") and thing not in GEOGRAPHY


def has_another_name(around: Surroundings) -> bool:
    """As in "Chad Miller" and "Vernon Jordan"."""
    left, right = around.left, around.right
    if around.follows_name and left[0] not in NOT_NAMES:
        return True
    if around.precedes_name and right[0] not in NOT_NAMES and right[0] != around.name.lower():
        # "Chad Votes" heads a report.
        word = is_among(right[0], _LISTS["everyday"]) and right[0] not in _LISTS["surnames"]
        return left[0] != "the" and (not word or "aged" in around.rest)
    return left[0] == "named"


def acts_as_person(around: Surroundings) -> bool:
    left, right = around.left, around.right
    if left[0] in ("the", "a") and right[0] in GEOGRAPHY:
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
    if left[0] == "at" and left[1] in _LISTS["looking"]:
        return True
    if left[0] in ("to", "for", "from") and left[1] in _LISTS["not_where"]:
        return True
    if left[0] == "in" and left[1] in _LISTS["not_where_in"]:
        return True
    # Spoken to: "Thanks, Chad!" and "Chad, come here."
    if (left[0] == "," and right[0] in ("!", "?")) or (
        left[0] == '"' and right[0] in (",", "!", "?")
    ):
        return True
    if left[0] == "," and right[0] in (",", ".") and right[1] == '"':
        return True
    # A line of a script, or of a list of names.
    if around.opens_sentence and right[0] == ";":
        return around.name.isupper() or right[1] in _FIRST_NAMES
    if right[0] == ":" and right[1] in ("i", "i'm", "you", "we", '"', "(", "hey", "what", "why"):
        return True
    if right[0] == "," and right[1] in ("a", "an", "the", "my", "our"):
        return not _LISTS["persons"].isdisjoint(right[2:5])
    if left[0] in ("and", ",") and left[1] in _FIRST_NAMES and around.before[1].istitle():
        return True
    if right[0] == right[2] == "," and right[1] in _ASIDES:
        right = right[3:]
    verb = next(word for word in right if not word.endswith("ly") and word not in _BEFORE_A_VERB)
    if not around.sentence.isdisjoint(ABOUT_A_PLACE):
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
    pronoun &= verb not in _LISTS["deeds_of_countries"]
    met = left[0] == "into" and left[1] in ("bumped", "ran", "run")
    return described or met or (pronoun and left[0] not in _PREPOSITIONS)
