"""The numbers in an answer, however they are written.

Every pattern here and in the readers that use it is possessive or bounded, so that reading takes
linear time.
"""

import re

from msgspec import Struct

from geoeval.studies.geocoding.answers.languages import in_english

_CHARACTERS = str.maketrans(
    dict.fromkeys("‐‑‒–—―−﹘﹣－˗➖", "-")
    | dict.fromkeys("*`$\u200b\u200e\u200f\u2060\ufeff\r", "")
    | dict.fromkeys("\t\u00a0\u2002\u2003\u2007\u2009\u202f\u3000&~", " ")
    | dict(zip("（）［］，、；：．º˚′’″“”≈", '()[],,;:.°°\'\'"""=', strict=True))
    | dict(zip("【】｛｝＝｜「」＋", '[]{}=|""+', strict=True))
    | {"。": ". "}
)
_TILDE = re.compile(r"(?<=[\d°度NSEW]) ?[〜～] ?|(?<=[\d°度NSEW])~(?=-?\d)")
_LATEX = [
    (re.compile(r"\^ ?(?:\{ ?\\circ ?\}|\\circ)|\\(?:text)?degree"), "°"),
    (re.compile(r"\\approx\b"), "="),
    (re.compile(r"\\(?:left|right)(?![a-z])|\\[,;:! ]|\\q?quad|\\(?:begin|end)\{\w++\}"), " "),
    (re.compile(r"\\(?:text\w{0,3}|math\w{2,3}|operatorname)\{([^{}]{0,200}+)\}"), r"\1"),
    (re.compile(r"\\(min|max)(?![a-z])"), r"\1"),
    (re.compile(r"\{([-,])\}"), r"\1"),
    (re.compile(r"_\{(\w{1,9})\}"), r"_\1"),
    (re.compile(r"\\\\"), "\n"),
    (re.compile(r"\\(?=[\W_])"), ""),
]
_MINUTES = re.compile(r" deg(?:rees?)?,? ([\d.]{1,9}+) min(?:utes?)?\b")
_SECONDS = re.compile(r"',?(?: and)? ([\d.]{1,9}+) sec(?:onds?)?\b")
_EMPHASIS = re.compile(r"(?=_)(?:(?<![^\W_])_{1,3}+|_{1,3}+(?![^\W_]))")
_SPACES = re.compile(r"  ++")
_SPACED_MINUS = re.compile(r"([(\[{,;:=] ?)- (?=\d)")
# Decimals, minutes or a hemisphere may have been about to follow.
_LAST_NUMBER = re.compile(
    r"(?:\d{1,3}+,|\d[\d.]{0,30}+)"
    r"(?: ?(?:[°度]|deg[a-z]*|Grad|grados|град\w*+)[\d.'\"分 ]{0,20}+(?:[a-zöа-я][\w. ]{0,24})?)?"
    r"(?: ?(?:[swd]|[Ss][ouü]\w*+|[Ww]e\w*+|de|[Oo]\w*+|[Gg](?:ra?)?|[юз][\w. ]{0,9}+)?)?\Z"
)
_NUMBER = re.compile(
    r"""
    (?=[-+.\d])(?<![\w.])
    (?P<sign>(?<!\d[°'"])(?<!-)[-+])?
    (?P<degrees>(?:\d++(?:\.\d++)?+|\.\d++)(?:[eE][-+]\d++|e\d++)?+)
    (?:
        (?P<mark>[ ]?°|[ ]deg(?:rees?)?\b)
        (?:[ ]?(?P<minutes>\d{1,2}(?:\.\d++)?+)[ ]?'(?!')
            (?:[ ]?(?P<seconds>\d{1,2}(?:\.\d++)?+)[ ]?(?:"|''|(?=[NSEW]\b)))?
        )?
    )?
    (?:
        [ ]?(?P<side>[NSEWO]\b|(?i:north|south|east|west)\b(?(mark)|(?![ ]-?\d)))
        (?![ ]?[:=])
        (?:[ ](?:longitude|latitude)(?=[,)\]]))?
    )?
    """,
    re.VERBOSE,
)
LETTER = re.compile(r"[^\W\d_]")
"""Where there is none, there is no label to look for."""
_NOT_DEGREES = re.compile(
    r"[^\W_]|\.\d|…| ?(?:%|(?:km|kilomet|mi\b|miles?\b|m\b|met(?:er|re)|sq\b|square))"
)


class Number(Struct, frozen=True, kw_only=True):
    """One number, and where it stands in the plain text."""

    start: int
    end: int
    degrees: float
    """Negative in the south and west. NaN if it contradicts itself, as -5° N does."""
    axis: str
    """"lon" or "lat" if a hemisphere says so, else empty."""
    whole: bool
    """Written as bare digits, as years and counts are too."""


def plain(text: str, *, cut_off: bool = False) -> str:
    """Without Markdown and LaTeX, with one kind of dash, space and quote, and with English axes.

    A number that the output cap may have cut short is marked, so that it is not read.
    """
    text = _TILDE.sub(" to ", text).translate(_CHARACTERS)
    if "\\" in text or "{" in text:
        for pattern, replacement in _LATEX:
            text = pattern.sub(replacement, text)
    text = _SPACED_MINUS.sub(r"\1-", _SPACES.sub(" ", _EMPHASIS.sub("", text)))
    text = _SECONDS.sub("'\\1\"", _MINUTES.sub(r"°\1'", text))
    last = _LAST_NUMBER.search(text, max(0, len(text) - 60)) if cut_off else None
    if last and not re.fullmatch(r"\d+\.\d+\.", last[0]):
        text = text[: last.start()] + "0…"
    return _SPACES.sub(" ", in_english(text))


def numbers(text: str) -> list[Number]:
    """Those of a plain text that could be degrees: not "40 km", "3rd" or "1.2.3"."""
    found = []
    for match in _NUMBER.finditer(text):
        if _NOT_DEGREES.match(text, match.end()):
            continue
        start, end = match.span()
        if match.lastgroup == "degrees":
            degrees, axis = float(match[0]), ""
        else:
            degrees, axis = _angle(match)
        found.append(
            Number(start=start, end=end, degrees=degrees, axis=axis, whole=match[0].isdigit())
        )
    return found


def _angle(match: re.Match[str]) -> tuple[float, str]:
    minutes, seconds = float(match["minutes"] or 0), float(match["seconds"] or 0)
    degrees = float(match["degrees"]) + minutes / 60 + seconds / 3600
    side = (match["side"] or " ")[0].upper()
    # Where the language does not show, "O" may be east or west.
    if max(minutes, seconds) >= 60 or side == "O" or (match["sign"], side) in _CONTRADICTIONS:
        degrees = float("nan")
    return -degrees if match["sign"] == "-" or side in "SW" else degrees, _AXES[side]


_AXES = {"N": "lat", "S": "lat", "E": "lon", "W": "lon", "O": "lon", " ": ""}
_CONTRADICTIONS = {("-", "N"), ("-", "E"), ("+", "S"), ("+", "W")}


class BoxCandidate(Struct, frozen=True, kw_only=True):
    """A stretch of text that sets out to be a box."""

    start: int
    end: int
    bbox: tuple[float, ...] | None
    """West, south, east, north, not yet checked. None if it has no single reading."""
    order_assumed: bool = False
    """Nothing beside its numbers says which is which."""
    weak: bool = False
    """It may well not be meant as the answer, so any other candidate outranks it."""
