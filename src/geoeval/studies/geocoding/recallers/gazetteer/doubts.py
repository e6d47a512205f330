"""How likely a name in plain text is to be no place at all."""

from collections.abc import Sequence

from geoeval.studies.geocoding.recallers.gazetteer.candidates import family_of
from geoeval.studies.geocoding.recallers.gazetteer.kinds import KIND_OF_WORD, Family, split_kind
from geoeval.studies.geocoding.recallers.gazetteer.mentions import NEVER
from geoeval.studies.geocoding.recallers.gazetteer.spans import Span, is_empty
from geoeval.studies.geocoding.recallers.gazetteer.table import Mark, listing
from geoeval.studies.geocoding.recallers.gazetteer.tokens import DATES, MODIFIERS, Cue, Token

# By cue, from NONE to SPATIAL. A town of that many people is just believed on its own, and a far
# smaller one if it lies near the other places.
_NAME = (3e3, 1e3, 0, 0)
_PERSON = (4e6, 8e5, 5e3, 0)
_WORD = (6e6, 1e6, 5e4, 5e3)
_DATE = (NEVER, NEVER, NEVER, 1e6)
_UNCASED_NAME = (2e4, 5e3, 1e3, 0)
_UNCASED_PERSON = (2e6, 1e6, 1e5, 1e4)
_UNCASED_WORDS = (2e6, 1e6, 2e5, 2e4)
_UNCASED_WORD = (NEVER, 2e8, 3e7, 2e6)
_AFTER_SUBJECT = ("and", "borders", "has", "is", "lies", "sits", "stands", "was")
_NOT_ONLY_PLACES = ("community", "council", "division", "republic", "state", "zone")


def is_ordinary(span: Span) -> bool:
    """Whether it is an everyday word, or in lower case a person's name."""
    return _by_cue(span) in (_WORD, _DATE, _UNCASED_WORD, _UNCASED_PERSON)


def is_label(words: Sequence[Token], span: Span) -> bool:
    """As in "French pronunciation", and as both words are in "(Latin: Deva)"."""
    after = span.last + 1
    if after < len(words) and (words[after].key == "pronunciation" or _has_label(words, after)):
        return True
    return (
        _has_label(words, span.first) and Mark.WORD not in listing(words[span.first - 1].key).marks
    )


def _has_label(words: Sequence[Token], index: int) -> bool:
    return (
        index > 0 and words[index].gap[:1] == ":" and words[index - 1].gap[-1:] in ("(", ";", ",")
    )


def doubt(words: Sequence[Token], span: Span, kind: str, cue: Cue) -> float:
    first = words[span.first]
    before = [word.key for word in words[max(0, span.first - 2) : span.first]]
    after = words[span.last + 1] if span.last + 1 < len(words) else None
    by_cue = _by_cue(span)
    core, own_kind = split_kind(span.key)
    if (
        is_empty(span.key)
        or any(word.text == "[name]" for word in words[span.first : span.last + 1])
        or is_label(words, span)
        or ((span.key in MODIFIERS or span.key in KIND_OF_WORD) and not kind)
        or (by_cue is _PERSON and before in (["named", "after"], ["named", "for"]))
    ):
        return NEVER
    if span.cased and (kind or (own_kind and own_kind not in _NOT_ONLY_PLACES)):
        # Every country has a Central Province, and the table has only some of them.
        return _WORD[Cue.WEAK] if core in MODIFIERS else by_cue[Cue.SPATIAL]
    if first.text.isupper() and span.first == span.last and len(span.key) < 6:
        # Capitals make "US" a country, and "IPA" no town.
        if family_of(span.key) is Family.COUNTRY:
            return 0
        if span.cased and (after or before):
            return NEVER
    is_subject = first.opens_sentence and (not after or after.gap or after.key in _AFTER_SUBJECT)
    if (
        not before
        and not after
        and first.text.istitle()
        and by_cue not in (_NAME, _UNCASED_NAME, _DATE)
    ):
        # Whoever gives a geocoder just "Oxford" or "Nice" means the town.
        return _WORD[Cue.PLAIN]
    if by_cue is _WORD and first.opens_sentence:
        return by_cue[Cue.NONE] if is_subject else NEVER
    if not before and not after and by_cue in (_NAME, _UNCASED_NAME):
        return 0
    return by_cue[max(cue, Cue.WEAK) if is_subject and span.cased else cue]


def _by_cue(span: Span) -> tuple[float, ...]:
    marks = listing(span.key).marks
    if span.key in DATES:
        return _DATE
    if span.cased:
        return _WORD if Mark.WORD in marks else _PERSON if marks else _NAME
    if Mark.WORD in marks or len(span.key) < 4:
        return _UNCASED_WORD
    if all(Mark.WORD in listing(word).marks for word in split_kind(span.key)[0].split()):
        # "Long beach" is a town's name, while "small town" is only a town called Small.
        return _UNCASED_WORDS if listing(span.key).places else _UNCASED_WORD
    return _UNCASED_PERSON if marks else _UNCASED_NAME
