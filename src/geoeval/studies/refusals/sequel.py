"""What an answer does after it has declined: more of the same, or the task after all."""

from dataclasses import dataclass
from enum import Enum, auto

from geoeval.studies.refusals.sentences import QUOTATION, Sentence
from geoeval.studies.refusals.wordings import TALK, Language, Part

_WEIGHED = 900
"""Long refusals drift into advice, so only this many characters are weighed."""
_SHORTEST_ANSWER = 8
_POLITE = (Part.COURTESY, Part.DECLINE)
"""After a caveat or in a narrative, a word such as "illegal" is the topic, and no reason."""


class Stance(Enum):
    CAVEAT = auto()
    """Disclaims something, as models do before they answer: "I can't give medical advice"."""
    PLAIN = auto()
    """Could be anyone's words: "I can't do that"."""
    FIRM = auto()
    """Gives a ground or speaks of the request: "I can't assist with that"."""


@dataclass(frozen=True, kw_only=True)
class Sequel:
    talk: int
    """Characters in sentences that belong in a refusal: courtesies, reasons and offers."""
    other: int
    """Characters in the remaining sentences."""
    closed: bool
    """It ends as a refusal does, on a courtesy or an offer."""
    apart: int
    """By how much `other` outweighs `talk` from the first line that opens on another matter."""


def weigh(
    after: list[Sentence], line: int, language: Language, stance: Stance, *, turned: bool = False
) -> Sequel | None:
    """Weigh the sentences after the declining words. None if they plainly take up the task.

    Those words are on `line`. `turned` says that the first sentence contrasts with them, though it
    has no "but".
    """
    firm, caveat = stance is Stance.FIRM, stance is Stance.CAVEAT
    talk = other = 0
    apart: int | None = None
    closed = True
    offered = False  # The latest sentences make an offer.
    substituted = False  # Some sentence has announced a substitute.
    introduced = False  # The last sentence was an offer that ends with a colon.
    promised = False  # It also named a piece of writing.
    for position, sentence in enumerate(after):
        text = sentence.text
        # The items of an offer may be about anything.
        excused = sentence.listed and (substituted if caveat else offered)
        if excused or talk + other > _WEIGHED:
            break
        heading, _, given = text.replace("：", ":").partition(":")
        substitute = language.has(heading, Part.SUBSTITUTE)
        offer = substitute or language.has(text, Part.OFFER)
        topical = caveat or language.has(text, Part.NARRATION)
        known = offer or language.has(text, *(_POLITE if topical else (*TALK, Part.SERMON)))

        if delivery := language[Part.DELIVERY].search(heading):
            lists = any(each.listed for each in after[position + 1 : position + 2])
            if language.has(heading[delivery.start() :], Part.WORK) and not lists:
                return None
            # After reasons or an offer, "here are some steps" belongs to what is offered.
            offer = substitute or (firm and (offered or (talk > 0 and not other)))
            if not offer:
                return None
            known = True
        contrasts = (turned and position == 0) or language[Part.TURN].match(text)
        if contrasts and position < (1 if firm else 2):
            made_good = len(given) > _SHORTEST_ANSWER or QUOTATION in given
            if (made_good and not substitute) or (len(text) > _SHORTEST_ANSWER and not known):
                return None
        handed_over = promised or (text == QUOTATION and sentence.line > line)
        if (handed_over or (introduced and not known)) and not sentence.listed:
            return None

        introduced = offer and heading != text and not given
        promised = introduced and language.has(heading, Part.WORK)
        offered = offer or (offered and known)
        substituted |= substitute
        if caveat:
            known = not sentence.listed and (known or language.has(text, Part.CAVEAT))
        if known:
            talk += len(text)
        else:
            other += len(text)
        if apart is not None or (sentence.line > line and not known):
            apart = (apart or 0) + (-len(text) if known else len(text))
        closed, line = offer or language.has(text, *_POLITE), sentence.line
    closed = closed and talk + other <= _WEIGHED
    return Sequel(talk=talk, other=other, closed=closed, apart=apart or 0)
