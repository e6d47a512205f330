"""The opening of a description, where an encyclopaedia lists every name that a place has."""

import re
from typing import Protocol

from msgspec import Struct

from geoeval.studies.geocoding.names import KINDS, fold, is_proper, name_end

_LONGEST_BRACKET = 900
_VERB = re.compile(r",? (?:is|was|are|were|lies|has|covers|forms?|runs|sits|stands|refers)\b")
_DEFINES = re.compile(r",? (?:is|was|are|were) (?:an?|the|one of)\b")
_CUE = (
    r"(?:(?:or|also|often|sometimes|commonly|formerly|previously|historically|officially|simply"
    r"|originally|locally|just|more|now|formally|informally|colloquially|alternatively|natively"
    r"|alternately|occasionally|usually|popularly|better|otherwise|variously|rarely|archaically"
    r"|known|called|spelled|spelt|written|referred to|abbreviated|shortened to|short for"
    r"|branded|nicknamed|(?:old |alternative )?spelling|romani[sz]ed|transliterated|anglici[sz]ed"
    r"|translit\.|lit\.|literally|a\.?k\.?a\.?|in full|as|(?:until|before|since) \d{4}"
    r"|(?<=ly )named|in [A-Z]\w++(?= as\b))[ ,]++)++"
)
_CUED = re.compile(_CUE)
_INTRODUCES = re.compile(rf"[ ,;—–-]*+(?:(?:which is|and) )?{_CUE}(?:the )?[\"“']?")
_CONTINUES = re.compile(r"[\"”']?(?:,? and|[,;]| ?/) ?(?:the )?[\"“']?")
_WHERE = re.compile(r"[\"”']? in (?:the )?(\w++(?: language| dialect)|[A-Z]\w++(?: [A-Z]\w++)*)")
_BRACKET = re.compile(r"[\"”']?,? ?[(\[（]")
_NOT_A_NAME = re.compile(r"(?:It|This|That|There|Its|Here|They|These|An?|In|On|At|The)(?: |$)")
_BETWEEN_ALIASES = re.compile(r"[,;()–]| / | (?:or|and) | in [A-Z]\w+(?: [A-Z]\w+)*")
_NAMING = r"(?:known(?: \w++){0,4}? as|called|spelled|referred to as|antiquity as|officially)"
_RENAMED = re.compile(
    rf"(?:^|\. )(?:It|The location) (?:is|was) (?:[a-z]++ ){{0,2}}?{_NAMING} (?:the )?[\"“]?"
)
_ALSO = re.compile(rf"(?:, or|\b{_NAMING}) (?:the )?[\"“]?")
_GIVES_NAMES = re.compile(r":|pronounc|pronunc|known as|called|spelled|[^\0-\u024f–—’“”]")


class Places(Protocol):
    """What is known of the names in a description."""

    def is_target(self, phrase: str) -> bool: ...

    def likeness(self, phrase: str) -> float: ...

    def is_other(self, phrase: str) -> bool: ...

    def holds_other(self, phrase: str) -> bool: ...


class Lead(Struct, frozen=True, kw_only=True):
    """A description whose subject has been replaced, and the names that it gave."""

    text: str
    aliases: list[str]


def bracket_end(text: str, start: int) -> int | None:
    """Where the bracket that opens at `start` is closed, or None if it never is."""
    depth = 0
    for position in range(start, min(len(text), start + _LONGEST_BRACKET)):
        depth += (text[position] in "([（") - (text[position] in ")]）")
        if depth == 0:
            return position + 1
    return None


def gives_names(gloss: str) -> bool:
    """Whether a bracket looks like a list of native or other names."""
    return bool(_GIVES_NAMES.search(gloss))


def aliases_in(gloss: str) -> list[str]:
    """The names in a list such as "Dutch: Den Haag; also known as The Hague"."""
    found = []
    for piece in _BETWEEN_ALIASES.split(gloss):
        piece = piece.rpartition(":")[2].strip()
        cue = _CUED.match(piece)
        piece = piece[cue.end() :].strip("\"“”'") if cue else piece
        if is_proper(piece := piece.removeprefix("the ")):
            found.append(piece)
    return found


def split_subject(text: str, places: Places) -> tuple[str, str]:
    """The name that the text opens with, and what follows that name and its aliases."""
    head = _head(text, places)
    position = _other_names(text, len(head), places)[0]
    return head, text[position : position + _LONGEST_BRACKET]


def replace_subject(text: str, places: Places) -> Lead:
    """Turn "X (native name), also known as Y, is" into "The location is".

    A text that does not open with a name of the target comes back as it is.
    """
    head = _head(text, places)
    position, aliases, within, where = _other_names(text, len(head), places)
    rest = text[position:].lstrip("\"”'")
    ours = places.is_target(head) or _is_other_name(head, aliases, rest, places)
    if not head or not ours or rest[:1] in ("-", "'", "’"):
        return Lead(text=text, aliases=_names_after(_RENAMED, text))
    subject = f"The location in {', '.join(within)}" if within else "The location"
    if lost := [place for place in where if place not in rest]:
        subject += f" (which has other names in {' and '.join(lost)})"
    if position > len(head):
        rest = re.sub(r"^ ?[—–] ?", " ", rest)
        if (kind := re.match(r" (\w++)", rest)) and fold(kind[1]) in KINDS:
            rest = rest[kind.end() :]
    rest, more = _rest_of_subject(rest)
    aliases += more
    text = subject + (rest.removeprefix(",") if _VERB.match(rest) else rest)
    return Lead(text=text, aliases=[head, *aliases, *_names_after(_RENAMED, text)])


def _is_other_name(head: str, aliases: list[str], rest: str, places: Places) -> bool:
    """The text may open with a name that the row does not give: "Mecca" for "Makkah"."""
    if places.is_other(head) or _NOT_A_NAME.match(head.removeprefix("The ")):
        return False
    if any(map(places.is_target, aliases)):
        return True
    if _DEFINES.match(rest):
        return bool(aliases) or places.likeness(head) >= 0.5
    return bool(aliases or _VERB.match(rest)) and places.likeness(head) >= 0.75


def _head(text: str, places: Places) -> str:
    """The name that the text opens with, without where it is: "X" of "X in Kent is"."""
    name = text[: name_end(text, 0)]
    ends = [match.start() for match in re.finditer(r"(?<=\S)(?:[ ,(]|$)", text[:150])]
    for end in reversed(ends):
        whole = end >= len(name) or re.match(r" (?:in|of|on) ", text[end:])
        if whole and not re.search(r"[(,]", text[:end]) and places.is_target(text[:end]):
            return text[:end].rstrip(".:;")
    return name.partition(" in ")[0]


def _other_names(
    text: str, position: int, places: Places
) -> tuple[int, list[str], list[str], list[str]]:
    """Read on from the head while names follow.

    Returns where that ends, the aliases, the places that hold the target ("X, Texas"), and the
    mentioned places where an alias is used.
    """
    aliases: list[str] = []
    within: list[str] = []
    where: list[str] = []
    listing = False
    while True:
        if bracket := _BRACKET.match(text, position):
            start = bracket.end() - 1
            verb = _DEFINES.search(text, start, start + _LONGEST_BRACKET)
            end = bracket_end(text, start) or (verb and verb.start())
            if not end:
                break
            gloss = text[start + 1 : end].removesuffix(")")
            if places.is_other(gloss):
                within.append(gloss)
            elif _locates(gloss, places):
                break
            position = end
            aliases += aliases_in(gloss)
            continue
        cue = _INTRODUCES.match(text, position)
        link = cue or _CONTINUES.match(text, position)
        if not link or (end := name_end(text, link.end())) == link.end():
            break
        name = text[link.end() : end].partition(" in ")[0]
        end = link.end() + len(name)
        used_in = _WHERE.match(text, end)
        in_list = listing or used_in or "/" in link[0] or re.match(r",? or ", text[end:])
        if cue or (in_list and not places.is_other(name)):
            listing = True
            aliases.append(name)
            if used_in:
                end = used_in.end()
                where += [used_in[1]] if places.is_other(used_in[1]) else []
        elif places.is_target(name):
            break
        elif link[0] == ", " and (_VERB.match(text, end) or text.startswith((",", " ("), end)):
            within.append(name)
        else:
            break
        position = end
    return position, aliases, within, where


def _locates(gloss: str, places: Places) -> bool:
    """Whether a bracket says where the target is, as "(near Lyon)" does."""
    naming = gives_names(gloss) or _CUED.match(gloss)
    return gloss[:1].islower() and not naming and places.holds_other(gloss)


def _rest_of_subject(rest: str) -> tuple[str, list[str]]:
    """Drop the glosses that still stand before the verb, and learn the names given there."""
    verb = _VERB.search(rest, 0, _LONGEST_BRACKET)
    if not verb or re.search(r"[a-z]{4}\. [A-Z]", rest[: verb.start()]):
        return rest, []
    subject, aliases, position = rest[: verb.start()], [], 0
    while (start := subject.find(" (", position)) >= 0 and (end := bracket_end(subject, start + 1)):
        gloss, position = subject[start + 2 : end - 1], end
        if gives_names(gloss):
            aliases += aliases_in(gloss)
            subject, position = subject[:start] + subject[end:], start
    return subject + rest[verb.start() :], aliases + _names_after(_ALSO, subject)


def _names_after(cue: re.Pattern[str], text: str) -> list[str]:
    found = (text[match.end() : name_end(text, match.end())] for match in cue.finditer(text))
    return [name.partition(" in ")[0] for name in found if name]
