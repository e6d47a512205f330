"""The opening of a description, where an encyclopaedia lists every name that a place has."""

import re
from collections.abc import Callable

from msgspec import Struct

from geoeval.studies.geocoding.names import is_proper

_LONGEST_SUBJECT = 900
_VERB = re.compile(
    r"\b(?:is|was|are|were|lies|has|covers|forms|comprises|consists|occupies|borders|refers)\b"
)
_DEFINES = re.compile(r"(?:is|was|are|were) (?:an?|the|one of)\b")
_CUE = (
    r"(?:(?:and|or|also|often|sometimes|commonly|formerly|previously|historically|officially"
    r"|originally|locally|simply|just|more|now|formally|informally|colloquially|alternatively"
    r"|alternately|occasionally|usually|popularly|better|otherwise|variously|rarely|archaically"
    r"|known|called|spelled|spelt|written|named|referred to|abbreviated|shortened to|nicknamed"
    r"|romani[sz]ed|transliterated|anglici[sz]ed|translit\.|a\.?k\.?a\.?|in full|as|natively"
    r"|(?:until|before|since) \d{4}|in [A-Z]\w+(?= as\b))[ ,]+)+"
)
_CUED = re.compile(_CUE)
_NAMING = re.compile(
    r"\b(?:known|called|spell?[et]|written|referred|abbreviated|officially|romani[sz]ed|pronounced"
    r"|transliterat|meaning|literally|nicknamed)|:"
)
_PARTS = re.compile(r"[,;] | [–—-] | (?=(?:or|also|officially|formerly|sometimes)\b)")
_NOT_A_NAME = re.compile(r"(?:It|This|That|There|Its|Here|They|These|An?|In|On|At)\b")
_QUOTES = "\"'“”‘’«» "
# "Lake Nyasa in Tanzania", "Anvers Island or Antwerp Island".
_BETWEEN_ALIASES = re.compile(r"[,;()–]| / | (?:or|and) | in [A-Z]\w+(?: [A-Z]\w+)*")


class Lead(Struct, frozen=True, kw_only=True):
    """A description whose subject has been replaced."""

    text: str
    aliases: list[str]


def bracket_end(text: str, start: int) -> int | None:
    """Where the bracket that opens at `start` is closed, or None if it never is."""
    depth = 0
    for position in range(start, min(len(text), start + _LONGEST_SUBJECT)):
        depth += (text[position] in "([（") - (text[position] in ")]）")
        if depth == 0:
            return position + 1
    return None


def aliases_in(text: str) -> list[str]:
    """The names in a list such as "Dutch: Den Haag; also known as The Hague"."""
    text = re.sub(r"\[[^\]]*\]|/[^/ ][^/]*/|\"[^\"]*\"(?<!as \")", ";", text)
    found = []
    for piece in _BETWEEN_ALIASES.split(text):
        piece = piece.rpartition(":")[2].strip()
        cue = _CUED.match(piece)
        piece = piece[cue.end() if cue else 0 :].strip(_QUOTES).removeprefix("the ")
        if is_proper(piece):
            found.append(piece)
    return found


def replace_subject(
    text: str,
    *,
    is_target: Callable[[str], bool],
    is_other: Callable[[str], bool],
    holds_other: Callable[[str], bool],
) -> Lead:
    """Turn "X (native name), also known as Y, is" into "The location is".

    The tests say whether a phrase is the target's name, is another place's, or holds another's.
    A text that does not open with a name comes back as it is.
    """
    bare, brackets, verb = _subject(text)
    if verb is None:
        return Lead(text=text, aliases=[])
    head, *parts = (part.strip(" ,;") for part in _PARTS.split(bare))
    # The text may use a name that the row does not: "The Mecca Region" for "Makkah Region".
    other_name = (
        is_proper(head)
        and _DEFINES.match(text, verb)
        and not _NOT_A_NAME.match(head)
        and not is_other(head)
    )
    if not is_target(head) and not other_name:
        return Lead(text=text, aliases=[])

    aliases = [head, *(alias for bracket in brackets for alias in aliases_in(bracket))]
    within: list[str] = []
    kept: list[str] = []
    listing = False
    for index, part in enumerate(parts):
        cue = _CUED.match(part)
        name = part[cue.end() if cue else 0 :].strip(_QUOTES)
        in_list = any(later.startswith("or ") for later in parts[index + 1 : index + 3])
        if not part or _CUED.fullmatch(f"{part} "):
            listing = listing or bool(part)
        elif is_proper(part) and not cue and (is_other(part) or not (listing or in_list)):
            (aliases if is_target(part) else within).append(part)
        elif _NAMING.search(part) or ((cue or listing or in_list) and aliases_in(name)[:1]):
            listing = True
            aliases += aliases_in(part)
            if holds_other(part):
                kept.append(part)
        elif not part.startswith("or "):
            kept.append(part)
    subject = "The location"
    if within:
        subject += f" in {', '.join(within)}"
    if kept:
        subject += f", {', '.join(kept)},"
    return Lead(text=f"{subject} {text[verb:]}", aliases=aliases)


def _subject(text: str) -> tuple[str, list[str], int | None]:
    """The text before the first verb without its brackets, those brackets, and the verb's place."""
    brackets: list[str] = []
    bare, position = "", 0
    while verb := _VERB.search(text, position, _LONGEST_SUBJECT):
        opening = re.search(r"[(\[（]", text[position : verb.start()])
        if not opening:
            bare = " ".join((bare + text[position : verb.start()]).split()).replace(" ,", ",")
            # A full stop after a whole word ended a sentence that had none of the verbs.
            return bare, brackets, None if re.search(r"\w{4}\. [A-Z]", bare) else verb.start()
        start = position + opening.start()
        bare += text[position:start]
        end = bracket_end(text, start)
        if end is None:
            unclosed = _DEFINES.search(text, start, _LONGEST_SUBJECT)
            end = unclosed.start() if unclosed else verb.start()
        brackets.append(text[start + 1 : end - 1])
        position = end
    return "", [], None
