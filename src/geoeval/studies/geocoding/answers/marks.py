"""What an answer says of each of its boxes or points: the answer, a draft, an aside.

Only a bounded stretch beside each one is searched, so that reading takes linear time.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum

from msgspec import Struct
from msgspec.structs import replace

from geoeval.studies.geocoding.answers import cues
from geoeval.studies.geocoding.answers.labelled import LABEL
from geoeval.studies.geocoding.answers.notation import LETTER, BoxCandidate
from geoeval.studies.geocoding.answers.pairs import Pair

REACH = 400
_SENTENCE_END = re.compile(r"[.!?][ \n]|\n")
_SUBJECT = re.compile(r"\b(?:of|for) [^.:\n]{1,60}? (?=is\b)|\A(?: with|, [^.:\n]{1,40}:)")
_MID_SENTENCE = re.compile(r"[)\]] [a-z]")
_ALONE = re.compile(r"[ .)\]}]{0,9}+\n")
_NEW_LINE = re.compile(r"[.!] ?\n[\W_]*+\Z")
_END = re.compile(r"[\s.)\]}]{0,20}+\Z")
_LIST_ITEM = re.compile(r"[^\n]{0,60}\n[^\n.]{1,60}[:|][\W_]*+\Z|[\W_]*+(?:and|while) [^.\n]*+\Z")
_FILLER = re.compile(
    r"\b(?:the|is|are|would|be|about|approximately|roughly|bounding|b?box|boxed|json|text|python"
    r"|for|of|this|location|place|answer|corner|coordinates|value|side|in|decimal|degrees"
    r"|ist|lautet|est|es|lies|at)\b|[是为は]"
)
_BEGUN = re.compile(r"(?<![\w.])-?\d[^()\[\]]{0,160}+\Z|(?<=[(\[:=])[\s(\[-]{0,9}+\Z")
_HALF_LABEL = re.compile(r"\n[ |-]{0,4}+\w{1,4}\Z")
_MALFORMED = re.compile(r"[\s:=is]{0,9}+[(\[{]{1,2}+ ?(?:-?[\d.]++[^,()\[\]\n]{0,9}+, ?){2}")


class Rank(IntEnum):
    """How plainly the text calls something its answer."""

    ASIDE = 0
    """It is given for comparison, or belongs to another place."""
    PLAIN = 1
    LABELLED = 2
    """It follows "Bounding box:" or the like, as the steps of a worked answer may too."""
    ANSWER = 3
    FINAL = 4


_MARKS = [
    (Rank.FINAL, cues.FINAL),
    (Rank.ANSWER, cues.ANSWER),
    (Rank.ANSWER, cues.CONCLUSION),
    (Rank.LABELLED, cues.LABEL),
]


class Standing(Struct, frozen=True, kw_only=True):
    """What the words beside one box or point say of it."""

    rank: Rank = Rank.PLAIN
    firm: bool = False
    """It directly follows its mark, so it is no step on the way to the marked value."""
    draft: bool = False
    corrects: bool = False
    """The text has taken back what it said before."""
    revises: bool = False
    """It is worked out from what came before."""
    doubted: bool = False
    """It seems to be of a wider area or another place, or stands in a note or under a condition."""
    concludes: bool = False
    """Its mark is "so the box is", after which a worked answer may well go on."""
    closes: bool = False
    """It stands alone on the last line, where the prompt asks for the answer."""
    supposed: bool = False
    """It is what the answer would or could be."""
    unclear: bool = False
    """It may be the answer or a larger area's box, and another has as good a claim."""


_PLAIN = Standing()


def standings(
    text: str,
    found: Sequence[BoxCandidate | Pair],
    is_other: Callable[[str], bool] = lambda _: False,
) -> Iterator[Standing]:
    """One for each. `is_other` tells whether a name is known to be another place's."""
    end, carried, before = 0, _PLAIN, _PLAIN
    for span in found:
        lead = text[max(min(end, span.start), span.start - REACH) : span.start]
        lead = _after_trail(lead) if end else lead
        own = _by_lead(lead, is_other) if LETTER.search(lead) else _PLAIN
        if not end and own is _PLAIN and _ALONE.match(text, span.end):
            # It opens the answer, and so follows the prompt's "Output:".
            own = Standing(rank=Rank.LABELLED)
        elif end and cues.CORRECTION.search(text[end : max(end, span.start - REACH)].lower()):
            own = replace(own, corrects=True)
        if before.rank is Rank.ASIDE and own.rank is Rank.PLAIN and _LIST_ITEM.match(lead):
            own = replace(own, rank=Rank.PLAIN if own.revises else Rank.ASIDE)
        if _NEW_LINE.search(lead[-20:]) and _END.match(text, span.end):
            own = replace(own, closes=True)
        own = _by_trail(own, text[span.end : span.end + 80].lower())
        if own.rank is Rank.ASIDE:
            carried = _joined(carried, _by_lead(_earlier(lead), is_other))
        else:
            own, carried = _joined(own, carried), _PLAIN
        yield own
        end, before = span.end, own


def pending(tail: str) -> tuple[Standing, bool]:
    """The standing of what a text was about to give where it was cut, and whether it had begun."""
    tail = _after_trail(tail)[-REACH:]
    begun = _BEGUN.search(tail)
    # Half a label, as in "Answer:\n- Wes", would part the mark from its value.
    coming = _by_lead(tail[: begun.start()] if begun else _HALF_LABEL.sub("\n", tail))
    if coming.rank is Rank.ASIDE:
        coming, begun = _by_lead(_earlier(tail)), None
    # A mere "wait" takes nothing back until other numbers follow.
    corrects = coming.corrects and bool(begun or cues.CORRECTION.search(tail.lower()))
    return replace(coming, corrects=corrects), bool(begun)


def rank_of_malformed(tail: str) -> Rank:
    """The rank of a mark before numbers that make no box or point, as three or five do."""
    lower = tail[:REACH].lower()
    rank, _, end = _mark(lower)
    return rank if _MALFORMED.match(lower, end) else Rank.PLAIN


def _after_trail(gap: str) -> str:
    """Without what it first says of the box or point before it."""
    lower = gap[:REACH].lower()
    trail = cues.MARKED_AFTER.match(lower) or cues.ASIDE_AFTER.match(lower)
    return gap[trail.end() :] if trail else gap


def _joined(own: Standing, carried: Standing) -> Standing:
    """A mark or a correction that an aside came between still holds."""
    if carried is _PLAIN:
        return own
    rank = max(own.rank, carried.rank if carried.rank >= Rank.ANSWER else Rank.PLAIN)
    return replace(own, rank=rank, corrects=own.corrects or carried.corrects)


def _sentence_start(lead: str) -> int:
    """Where the last sentence begins, with any lines that announce it or only label its values."""
    starts = [0, *(match.end() for match in _SENTENCE_END.finditer(lead))]
    end = len(lead)
    while len(starts) > 1:
        before = lead[: starts[-1]].rstrip(" \n")
        if before.endswith((".", "!", "?")):
            break
        if not before.endswith(":") and not _is_bare(lead[starts[-1] : end].lower()):
            break
        end = starts.pop()
    return starts[-1]


def _earlier(lead: str) -> str:
    return lead[: _sentence_start(lead)]


def _is_bare(gap: str) -> bool:
    return not LETTER.search(_FILLER.sub("", LABEL.sub("", gap)))


def _is_set_off(lower: str) -> bool:
    """Whether what follows has a line of its own, or comes after a colon."""
    return _is_bare(lower.rpartition("\n")[2]) or _is_bare(lower.rpartition(":")[2])


def _by_lead(lead: str, is_other: Callable[[str], bool] = lambda name: False) -> Standing:
    """By the text between it and the one before."""
    # The one letter whose lower case is longer.
    lower = lead.replace("İ", "I").lower()
    start = _sentence_start(lead)
    sentence = lower[start:]
    rank, mark_start, mark_end = _mark(lower)
    firm = rank >= Rank.ANSWER and _is_bare(_SUBJECT.sub("", lower[mark_end:]))
    is_marked_here = firm or (rank >= Rank.ANSWER and mark_start >= start)
    if not firm and cues.ONLY_NEAR.search(lower[-20:]):
        rank, is_marked_here = Rank.PLAIN, False
    elif rank is Rank.ANSWER and not is_marked_here and not _is_set_off(lower):
        # Under the heading "Answer", a model may do all its work.
        rank = Rank.LABELLED
    # A mark is no part of a note on the line above, or of one that ends the clause before.
    is_apart = is_marked_here and (
        "\n" in lower[start:mark_start] or bool(not start and _MID_SENTENCE.match(lead))
    )
    owner = "" if is_marked_here else _owner(lead[start:])
    is_wider = bool(owner or cues.WIDER.search(sentence) or cues.OF_A_REGION.search(sentence))
    is_note = not is_apart and bool(cues.NOTE.match(sentence))
    if not is_apart and not cues.CORRECTION.search(sentence):
        is_aside = cues.ASIDE.match(sentence) and not cues.WORKS_OUT.search(sentence)
        is_aside = is_aside or bool(owner and is_other(owner))
        if is_aside or (is_note and is_wider and not is_marked_here):
            return Standing(rank=Rank.ASIDE)
    doubted = is_wider or is_note or bool(not is_apart and cues.CONDITION.match(sentence))
    draft = not (is_marked_here and rank is Rank.FINAL) and bool(cues.DRAFT.search(sentence))
    supposed = bool(cues.SUPPOSING.match(sentence))
    return Standing(
        rank=Rank.PLAIN if draft or (doubted and rank is Rank.LABELLED) else rank,
        firm=firm,
        draft=draft,
        corrects=bool(cues.CORRECTION.search(lower))
        or bool(not doubted and cues.SECOND_THOUGHT.search(lower)),
        revises=not supposed and bool(cues.REVISION.search(sentence)),
        doubted=doubted,
        concludes=bool(cues.CONCLUSION.match(lower, mark_start)) and rank is Rank.ANSWER,
        supposed=supposed,
    )


def _owner(sentence: str) -> str:
    """The name of the place to which the sentence gives its box, if it has one."""
    if sentence == sentence.lower():
        return ""
    for pattern in cues.OWNERS:
        if found := pattern.search(sentence):
            name = found["name"].lower()
            is_cue = cues.LABEL.search(name) or cues.REVISION.search(name) or _is_bare(name)
            if not is_cue and not cues.SECOND_THOUGHT.search(name + ","):
                return found["name"]
    return ""


def _mark(lower: str) -> tuple[Rank, int, int]:
    """The strongest mark in the text that announces a value, and where it last stands."""
    for rank, pattern in _MARKS:
        for mark in reversed(list(pattern.finditer(lower))):
            start, end = mark.span()
            if not mark[0][0].isalpha():
                if "</" not in lower[end:]:
                    return rank, start, end
            elif (
                cues.ANNOUNCES.match(lower, end)
                and not cues.NOT_YET.search(lower, max(0, start - 40), start)
                and (rank is not Rank.LABELLED or _is_bare(lower[end:]))
            ):
                return rank, start, end
    return Rank.PLAIN, 0, 0


def _by_trail(own: Standing, trail: str) -> Standing:
    if mark := cues.MARKED_AFTER.match(trail):
        rank = Rank.FINAL if mark["final"] else Rank.ANSWER
        return replace(own, rank=max(own.rank, rank), firm=True)
    if own.rank < Rank.ANSWER and cues.ASIDE_AFTER.match(trail):
        return replace(own, rank=Rank.ASIDE)
    return own
