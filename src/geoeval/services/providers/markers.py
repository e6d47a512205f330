"""Reasoning that a model wrote into its answer's text, and the markers that set it apart."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_OPENING_BRACKETS, _CLOSING_BRACKETS = r"<◁◀⟨〈《≪＜‹«⟦〚【〖\[{(", r">▷▶⟩〉》≫＞›»⟧〛】〗\]})"
_TOKEN = re.compile(
    rf"(?P<left>[{_OPENING_BRACKETS}]{{1,3}}+[|｜]?+)"
    rf"(?P<name>[^\n|｜{_OPENING_BRACKETS}{_CLOSING_BRACKETS}]{{1,80}}+)"
    rf"[|｜]?+[{_CLOSING_BRACKETS}]{{1,3}}+"
)
"""A word or two in any brackets. New models bring new markers, so none is listed by name."""
_MAY_HAVE_MARKER = ("think", "thought", "reason", "channel", "final")
_TOPIC = re.compile(r"think(?:ing)?|thoughts?|reason(?:ing)?")
_ATTRIBUTE = re.compile(r""" [\w-]++=["'][^"']*+["']""")
_WORD = re.compile(r"[A-Z]?[a-z]++|[A-Z]++(?![a-z])")
_STARTS, _ENDS = {"begin", "start", "open"}, {"end", "stop", "close"}
_FILLERS = _STARTS | _ENDS | {"of", "chain", "process", "inner", "internal", "my"}
_ANSWER_WORDS = {"final", "answer", "response", "solution"}
_PROSE_BRACKETS = "[({«‹【〖《〈"
"""Stories use these for stage directions and titles, as in "[thinking]"."""

_THOUGHT_CHANNEL = re.compile(r"<\|channel\|?>\s*+(?:thought|thinking|reasoning|analysis)")
_CHANNEL = re.compile(
    rf"(?P<opens>{_THOUGHT_CHANNEL.pattern}(?:\s*+<\|message\|>)?)"
    r"|(?:<\|end\|>\s*+)?(?:<\|start\|>\s*+assistant\s*+)?<\|channel\|>\s*+final"
    r"(?:\s*+<\|constrain\|>\w{0,20}+)?\s*+(?:<\|message\|>)?"
    r"|<channel\|>|assistantfinal"
)
_BARE_CHANNEL = re.compile(r"\s*+analysis(?=[A-Z]|\n)")
"""A server that drops special tokens leaves the channel's name glued to its first word."""
_END_OF_TURN = re.compile(r"<\|(?:return|end)\|>\Z")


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


def split_reasoning(content: str) -> Parts:
    """Text with no marker is left as it is. Takes linear time.

    All that precedes a closing marker with no opening one is reasoning, as is all that follows an
    opening marker that is never closed.
    """
    lowered = content.lower()
    if not (any(word in lowered for word in _MAY_HAVE_MARKER) or _BARE_CHANNEL.match(content)):
        return Parts(content, "")
    markers = _channels(content, lowered) or _bracketed(content)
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


def _channels(content: str, lowered: str) -> list[_Marker]:
    """The formats of gpt-oss and Gemma, in which each part of a reply names its channel."""
    bare = _BARE_CHANNEL.match(content)
    found = [_Marker(*bare.span(), opens=True)] if bare else []
    if "channel" in lowered or "assistantfinal" in lowered:
        found += [
            _Marker(*match.span(), opens=bool(match["opens"]))
            for match in _CHANNEL.finditer(content)
            if not _is_quoted(match)
        ]
    if len(found) > 1 and found[0].opens and not found[0].start:
        return found
    # An answer may open with the word "analysis" on a line of its own.
    if bare and content.startswith("\n", bare.end()):
        return []
    if content.lstrip().startswith("analysis") and found and not (bare or found[0].opens):
        return [_Marker(0, content.index("analysis") + len("analysis"), opens=True), *found]
    return found


def _bracketed(content: str) -> list[_Marker]:
    found = list(_candidates(content))
    markers = [marker for marker, _ in found]
    if len(found) == 2 and all(marker.opens for marker in markers):
        first, second = (content[marker.start : marker.end] for marker in markers)
        if first == second and found[0][1] and not content[: markers[0].start].strip():
            return [markers[0], markers[1]._replace(opens=False)]
    # An opening marker that nothing closes must be no word of the prose.
    while found and found[-1][0].opens and not found[-1][1]:
        found.pop()
    return [marker for marker, _ in found]


def _candidates(content: str) -> Iterator[tuple[_Marker, bool]]:
    """Each marker, and whether it can be nothing else."""
    inside = False
    for token in _TOKEN.finditer(content):
        name = _ATTRIBUTE.sub("", token["name"]).strip()
        words = [word.lower() for word in _WORD.findall(name)]
        ends = "/" in name[:1] + name[-1:] or ":/" in name or not _ENDS.isdisjoint(words)
        if not words or _is_quoted(token):
            continue
        if _names_reasoning(name, words):
            special = token["left"][-1] not in _PROSE_BRACKETS or name.isupper()
            if ends and not (special or inside or "/" in name):
                continue
            inside = not ends
            yield _Marker(*token.span(), opens=inside), special and words != ["reason"]
        elif not ends and _names_answer(words) and (inside or words[:2] == ["begin", "final"]):
            # Some formats close the reasoning only by opening the answer.
            inside = False
            yield _Marker(*token.span(), opens=False), True


def _names_reasoning(name: str, words: list[str]) -> bool:
    """As "mm:think" and "end of thought" do, but not "your reasoning here"."""
    others = [word for word in words if not _TOPIC.fullmatch(word)]
    is_one_token = " " not in name.lstrip("/ ") and not name.startswith(("http", "www."))
    return len(others) < len(words) and (is_one_token or _FILLERS.issuperset(others))


def _names_answer(words: list[str]) -> bool:
    return not _ANSWER_WORDS.isdisjoint(words) and (_ANSWER_WORDS | _FILLERS).issuperset(words)


def _is_quoted(marker: re.Match[str]) -> bool:
    """An answer that talks about a marker puts it in backticks."""
    text, (start, end) = marker.string, marker.span()
    return text.endswith("`", 0, start) and text.startswith("`", end)


def _unwrapped(answer: str) -> str:
    """Without the special tokens around it. Plain tags such as <answer> mark a box, and stay."""
    answer = _END_OF_TURN.sub("", answer)
    first = _TOKEN.match(answer)
    if first and _is_wrapper(first):
        answer = answer[first.end() :]
    for last in _TOKEN.finditer(answer, max(0, len(answer) - 40)):
        if last.end() == len(answer) and _is_wrapper(last):
            answer = answer[: last.start()]
    return answer.strip()


def _is_wrapper(token: re.Match[str]) -> bool:
    words = [word.lower() for word in _WORD.findall(token["name"])]
    return _names_answer(words) and not (_STARTS | _ENDS).isdisjoint(words)
