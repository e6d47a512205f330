"""Reasoning that a model wrote into its answer's text, and the markers that set it apart.

New models bring new markers, so the rule is general: a name with "think", "thought" or "reason" in
it, in any brackets. Answers hold such things too, as in "[REASON]" or `List<Thought>`. So a marker
counts only if it has a partner, or stands where no prose would put it.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN_BRACKETS, _PROSE_BRACKETS = "<◁◀◄⟨⟪≪＜⟦〚⦃⦅", r"\[({«‹【〖《〈「『〔"
_LEFT, _RIGHT = _TOKEN_BRACKETS + _PROSE_BRACKETS, r">▷▶►⟩⟫≫＞⟧〛⦄⦆\])}»›】〗》〉」』〕"
_TOKEN = re.compile(
    rf"(?P<left>[{_LEFT}]{{1,3}}+)[|｜]?+(?P<name>[^\n{_LEFT}{_RIGHT}]{{1,80}}+)[{_RIGHT}]{{1,3}}+"
)
_TOPIC = re.compile("think|thought|reason")
_ATTRIBUTE = re.compile(r""" [\w-]++=["'][^"']*+["']""")
_EDGE = re.compile(
    r"^(?P<ends>/|(?:end|stop|close)(?:[\W_]?of)?)|^(?:begin|start|open)(?:[\W_]?of)?"
)
_LAST_EDGE = re.compile(r"[\W_](?:(?P<ends>end|stop|close)|begin|start|open)$")
_PLAIN_NAME = re.compile("think(?:ing)?|thoughts?|reasoning")
_CODE = re.compile(r"```.*?```|`[^`\n]{1,200}+`", re.DOTALL)

_THOUGHT = "(?:think(?:ing)?|thoughts?|reasoning|analysis)"
_TURN = r"(?:<\|end\|>\s*+)?(?:<\|(?:start|begin)\|>\s*+assistant\s*+)?"
_FINAL_CHANNEL = (
    rf"{_TURN}<\|channel\|>\s*+final(?:\s*+<\|constrain\|>\w{{0,20}}+)?\s*+(?:<\|message\|>)?"
    r"|<channel\|>|assistantfinal"
)
_FRAMES = [
    (re.compile(rf"\s*+(?:{opening})"), re.compile(closing))
    for opening, closing in {
        rf"{_TURN}<\|channel\|?>\s*+{_THOUGHT}(?:\s*+<\|message\|>)?": _FINAL_CHANNEL,
        # A server that drops special tokens leaves the channel's name glued to its first word.
        r"analysis(?=[A-Za-z])|analysis(?=(?s:.*?)assistantfinal)": _FINAL_CHANNEL,
        rf"<[^<>\s]{{1,20}}>{_THOUGHT}(?:<\|\w+\|>|\n)": (
            rf"<[^<>\s]{{1,20}}>{_THOUGHT}<\|\w+\|>|<unused\d+>"
        ),
        rf"```{_THOUGHT}\n": r"\n```(?!\w)",
        rf"""<details[^<>]{{0,40}}["']{_THOUGHT}["'][^<>]{{0,80}}>""": "</details>",
        rf"\|{_THOUGHT}\|(?=(?s:.*?)\|/{_THOUGHT}\|)": rf"\|/{_THOUGHT}\|",
    }.items()
]
"""Formats that name the reasoning beside a marker, and not in it. Each starts a reply."""
_ANSWER_BEGINS = re.compile(
    rf"{_FINAL_CHANNEL}|<\|end\|>\s*+<\|begin\|>assistant<\|content\|>|\[BEGIN FINAL RESPONSE\]"
)
_WRAPPER = r"[<\[]\|?(?i:(?:{edge})[ _](?:of_|final )?(?:answer|response|solution))\|?[>\]]"
_ANSWER_START = re.compile(_WRAPPER.format(edge="begin|start"))
_ANSWER_END = re.compile(rf"(?:{_WRAPPER.format(edge='end')}|<\|(?:return|end)\|>)\Z")
_HINTS = ("think", "thought", "reason", "analysis", "channel", "assistantfinal", "[begin final")


class Parts(NamedTuple):
    """A reply's text, taken apart."""

    answer: str
    reasoning: str
    marked: bool = False
    """It has a marker."""
    unopened: bool = False
    """Its first marker closes reasoning, so the chat template must have opened it."""
    unclosed: bool = False
    """It ends inside its reasoning."""


class _Marker(NamedTuple):
    start: int
    end: int
    opens: bool
    """Reasoning follows it. After any other marker, the answer does."""


class _Tag(NamedTuple):
    """A name in brackets that may be a marker."""

    start: int
    end: int
    name: str
    """In lower case, without the words and marks that make it an opening or a closing one."""
    closes: bool
    special: bool
    """It is written as a model's special tokens are, and not as prose would be."""


def split_reasoning(content: str) -> Parts:
    """Text with no marker is left as it is. Takes linear time.

    All that precedes a closing marker with no opening one is reasoning, as is all that follows an
    opening marker that is never closed.
    """
    lowered = content.lower()
    markers = any(hint in lowered for hint in _HINTS) and (_framed(content) or _tagged(content))
    if not markers:
        return Parts(content, "")
    answer: list[str] = []
    thoughts: list[str] = []
    start, inside = 0, False
    for marker in markers:
        (thoughts if inside else answer).append(content[start : marker.start])
        if not (marker.opens or inside):
            thoughts += answer
            answer = []
        start, inside = marker.end, marker.opens
    (thoughts if inside else answer).append(content[start:])
    return Parts(
        answer=_unwrapped("".join(answer).strip()),
        reasoning="\n".join(filter(None, map(str.strip, thoughts))),
        marked=True,
        unopened=not markers[0].opens and bool(content[: markers[0].start].strip()),
        unclosed=inside,
    )


def _framed(content: str) -> list[_Marker]:
    for opening, closing in _FRAMES:
        if opened := opening.match(content):
            closed = closing.search(content, opened.end())
            ends = [_Marker(*closed.span(), opens=False)] if closed else []
            return [_Marker(*opened.span(), opens=True), *ends]
    return []


def _tagged(content: str) -> list[_Marker]:
    tags = sorted(_tags(content))
    last_closing = {tag.name: tag.start for tag in tags if tag.closes}
    first_word = len(content) - len(content.lstrip())
    code = [edge for found in _CODE.finditer(content) for edge in found.span()]
    markers: list[_Marker] = []
    opened: _Tag | None = None
    for tag in tags:
        if opened:
            # Some models write the same marker at both ends.
            again = tag.name == opened.name and tag.special and not last_closing
            partner = tag.special or (tag.name == opened.name and not opened.special)
            if again or (tag.closes and partner):
                markers.append(_Marker(tag.start, tag.end, opens=False))
                opened = None
        elif bisect_right(code, tag.start) % 2:
            continue  # The answer shows or discusses a marker.
        elif tag.closes:
            if tag.special and tag.name != "reason":
                markers.append(_Marker(tag.start, tag.end, opens=False))
        elif _opens(tag, content, tag.start == first_word, last_closing, bool(markers)):
            markers.append(_Marker(tag.start, tag.end, opens=True))
            opened = tag
    return markers


def _opens(tag: _Tag, content: str, first: bool, last_closing: dict[str, int], more: bool) -> bool:
    """`first` says that it starts the reply, and `more` that there was reasoning before it."""
    if last_closing.get(tag.name, -1) > tag.start:
        return first or tag.name != "reason"
    if first:
        return tag.special and tag.name != "reason"
    starts_line = content.endswith("\n", 0, tag.start)
    return tag.special and bool(_PLAIN_NAME.fullmatch(tag.name)) and (more or starts_line)


def _tags(content: str) -> Iterator[_Tag]:
    for found in _ANSWER_BEGINS.finditer(content):
        yield _Tag(*found.span(), name="", closes=True, special=True)
    for token in _TOKEN.finditer(content):
        written = _ATTRIBUTE.sub("", token["name"]).strip("|｜ ")
        name = written.lower().replace("▁", "_")
        if not _TOPIC.search(name) or "/" in name[1:] or name.count(" ") > 2:
            continue
        edges = [edge for pattern in (_EDGE, _LAST_EDGE) if (edge := pattern.search(name))]
        name = _LAST_EDGE.sub("", _EDGE.sub("", name)).strip("_-: ")
        special = token["left"][0] in _TOKEN_BRACKETS and " " not in name
        if token["left"][0] == "[" and _PLAIN_NAME.fullmatch(name):
            special = (
                written.startswith("/") or written == "THINK" or (written.isupper() and bool(edges))
            )
        yield _Tag(*token.span(), name, any(edge["ends"] for edge in edges), special)


def _unwrapped(answer: str) -> str:
    """Without the special tokens around it. Plain tags such as <answer> mark a box, and stay."""
    start = _ANSWER_START.match(answer)
    end = _ANSWER_END.search(answer, max(0, len(answer) - 40))
    return answer[start.end() if start else 0 : end.start() if end else None].strip()
