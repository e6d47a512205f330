"""The places, each with a point, that a model lists when it acts as recaller."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress

from geoeval.models.box import Point
from geoeval.models.places import Place
from geoeval.studies.geocoding.answers import cues
from geoeval.studies.geocoding.answers.further_cases import NEXT_CASE, own_parts
from geoeval.studies.geocoding.answers.marks import Rank, Standing, standings
from geoeval.studies.geocoding.answers.notation import plain
from geoeval.studies.geocoding.answers.pairs import are_alternatives, hemispheres_last, pairs
from geoeval.studies.geocoding.names import word_spans, words

_LOOK_BACK, _MOST_WORDS = 300, 10
_AMPERSAND = re.compile(r"(?<=[a-z]) & (?=[A-Z])")
_NEW_DESCRIPTION = re.compile(r"^ ?The location is an? ", re.MULTILINE)
_NAME_KEY = re.compile(
    r'"(?i:name|place|location|city|mention|toponym|(?:place|location)_?name)"'
    r' ?: ?("[^"\n]{1,200}+")'
)
# A full stop after "St", "Ste" or an initial ends no sentence.
_SENTENCE_END = re.compile(
    r"(?:(?<!\b[A-Z])(?<!\b[SMF]t)(?<!\bSte)|(?<=[\d°'\"] [A-Z])|(?<=tude [A-Z]))[.!?] |; |\n"
)
_NEW_SUBJECT = re.compile(r"(?:,|\b(?:and|but|while)) [A-Z]")
_UNKNOWN = re.compile(r"[:-] [a-z]")
_TOKEN = re.compile(r"[^\W_]++")
_FILLER = frozenset(
    """
    a about and approx approximate approximately are around at center centre coordinate coordinates
    coords has have is its lat latitude lie lies lng located lon long longitude of point position
    roughly sits situated the with
    """.split()  # noqa: SIM905
)
_BEFORE_NAME = re.compile(
    r"(?:[\W_]|\d{1,3}+[.)|] |\d{1,3}+ \||(?:and|while|whereas) )*+"
    r"(?:(?:[Tt]he )?(?:[a-z-]++ ){0,3}?"
    r"(?:[Cc]oordinates|[Ll]atitude|[Ll]ongitude|point|cent(?:re|er)) (?:of|for) )?"
)
_AFTER_NAME = re.compile(r" (?:has|have|is|are|lies?|sits) |, (?:a|an|the|which) | - | ?\|")
_OPENER = re.compile(
    r"\A(?:(?:wait|sorry|actually|so|also|finally|therefore|thus|however|(?:for|by) \w++)"
    r"(?:, |\Z))++",
    re.IGNORECASE,
)
_NO_NAME = re.compile(
    r"(?:(?:the|this|that|my) )?"
    r"(?:(?:described|estimated|target|unknown|final|best|likely) ){0,2}"
    r"(?:location|place|city|point|coordinates|name|output|answer|result|estimate|guess|target"
    r"|correction|list)s?(?: itself| described| \d+)?"
    r"|(?:it|its|they|this|that|these|here|there|sure|i|note|or|the location)\b.*",
    re.IGNORECASE,
)


def read_places(text: str, *, cut_off: bool = False, description: str = "") -> list[Place]:
    """One for each name, in order, in linear time.

    A name's first point counts, unless a later one corrects it or is marked as the answer. Left out
    are points that are impossible or ambiguous, the described place itself, and the places of
    asides and of made-up cases. `description` is the text that the model was asked about.
    """
    text = hemispheres_last(plain(_AMPERSAND.sub(" and ", text), cut_off=cut_off))
    wordings = _Wordings(description)
    for part in own_parts(text, plain(description)):
        places: dict[tuple[str, ...], Place] = {}
        settled: set[tuple[str, ...]] = set()
        has_list = False
        for name, point, standing in _entries(part):
            if standing.rank >= Rank.ANSWER or standing.corrects:
                settled.clear()
            folded = words(name) if name else ()
            if not point or not folded or folded in settled or _is_no_name(name):
                continue
            wording, is_aside = wordings.find(folded), standing.rank is Rank.ASIDE
            has_list |= not is_aside
            if has_list and is_aside and (folded in places or (description and not wording)):
                continue
            if wording or not name.islower():
                places[folded] = Place(name=name, point=point, text=wording)
                settled.add(folded)
        if places:
            return list(places.values())
    return []


def _is_no_name(name: str) -> bool:
    marks = (cues.FINAL, cues.ANSWER, cues.CORRECTION, cues.DRAFT, cues.ASIDE)
    return bool(_NO_NAME.fullmatch(name)) or any(mark.fullmatch(name.lower()) for mark in marks)


class _Wordings:
    """Finds names in the description, whatever their case, accents and dashes."""

    def __init__(self, description: str) -> None:
        self._description = description
        spans = word_spans(description)
        self._spans: dict[tuple[str, ...], tuple[int, int]] = {}
        for first, (_, start, _) in enumerate(spans):
            folded: tuple[str, ...] = ()
            for word, _, end in spans[first : first + _MOST_WORDS]:
                folded += (word,)
                self._spans.setdefault(folded, (start, end))

    def find(self, name: tuple[str, ...]) -> str:
        start, end = self._spans.get(name[1:] if name[0] == "the" else name, (0, 0))
        start, end = self._spans.get(name, (start, end))
        return self._description[start:end]


def _entries(text: str) -> Iterator[tuple[str, Point | None, Standing]]:
    found = list(pairs(text))
    if not found:
        return
    run_ons = [pattern.search(text, found[0].end) for pattern in (NEXT_CASE, _NEW_DESCRIPTION)]
    limit = min((match.start() for match in run_ons if match), default=len(text))
    found = [pair for pair in found if pair.end <= limit]
    keys = list(_NAME_KEY.finditer(text, 0, limit))
    for index, (pair, standing) in enumerate(zip(found, standings(text, found), strict=True)):
        following = found[index + 1] if index + 1 < len(found) else None
        if not pair.point or (following and are_alternatives(text, pair, following)):
            yield "", None, standing
            continue
        start = found[index - 1].end if index else 0
        if keys:
            end = following.start if following else limit
            names_first = keys[0].start() < found[0].end
            name = _keyed(keys, *((start, pair.end) if names_first else (end, pair.start)))
        else:
            name = _name(text[max(start, pair.start - _LOOK_BACK) : pair.start], is_first=not index)
        yield name, pair.point, standing


def _keyed(keys: Sequence[re.Match[str]], far: int, near: int) -> str:
    """The name in a JSON object: the one between the two positions that is closest to `near`."""
    index = bisect_left(keys, near, key=lambda key: key.start()) - (far < near)
    if 0 <= index < len(keys) and min(far, near) <= keys[index].start() < max(far, near):
        with suppress(ValueError):
            # Half of a character, or a null, could not be stored.
            return re.sub(r"[\0\ud800-\udfff]", "", json.loads(keys[index][1])).strip()
    return ""


def _name(lead: str, *, is_first: bool) -> str:
    """From the text before a point: its sentence, or the heading above its values."""
    tokens = list(_TOKEN.finditer(lead))
    while tokens and tokens[-1][0].lower() in _FILLER and not _ends_name(lead, tokens[-1]):
        tokens.pop()
    if not tokens:
        return ""
    end = tokens[-1].end()
    *earlier, sentence = _SENTENCE_END.split(lead[:end])
    if _SENTENCE_END.search(lead, end):
        # A heading stands alone. What trails the point before, as in "(1, 2) - Paris", is none.
        alone = "|" not in sentence and not _UNKNOWN.search(sentence)
        if not alone or not (earlier or is_first):
            return ""
    # The closing bracket of "Córdoba (Spain)", and the last dot of "Washington, D.C.".
    closing = lead[end : end + 1]
    if (closing == ")" and "(" in sentence) or (closing == "." and "." in sentence[-2:]):
        sentence += closing
    for part in sentence.split(":"):
        opening = _BEFORE_NAME.match(part)
        name, *rest = _AFTER_NAME.split(part[opening.end() if opening else 0 :], maxsplit=1)
        # In "Lyon is unknown, but Paris lies at", the point is not Lyon's.
        if "[name]" in part.lower() or (rest and "|" not in part and _NEW_SUBJECT.search(rest[0])):
            return ""
        name = _OPENER.sub("", name.strip(" \"',"))
        if name and len(name.split()) <= _MOST_WORDS and not _is_no_name(name):
            return name if name.isprintable() else ""
    return ""


def _ends_name(lead: str, token: re.Match[str]) -> bool:
    """As "Point" does in "West Point lies at"."""
    before = lead[max(0, token.start() - 2) : token.start()]
    return token[0] in ("Point", "Centre", "Center") and before[:1].isalpha() and before[1:] == " "
