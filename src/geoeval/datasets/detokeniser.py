"""Undoing Penn Treebank tokenisation, as in: She said , `` I ca n't . ''

Ordinary text comes through as it is, but for runs of spaces.
"""

import re
from collections.abc import Iterator

_JOINS_LEFT = re.compile(r"[.,;:!?…]+|[)\]}%”’]|n['’]t|['’](?:s|re|ve|ll|d|m)", re.IGNORECASE)
_JOINS_RIGHT = frozenset("([{$#“‘`")
_DOUBLE = ("``", "''")
_ENTITIES = {"amp": "&", "lt": "<", "gt": ">", "quot": "''", "nbsp": " "}
_ENTITY = re.compile(rf"& ({'|'.join(_ENTITIES)}) ;")
_SPLIT_WORD = re.compile(
    r"(?<=\w) ’ (?=(?:s|t|d|m|re|ve|ll|clock|all|am)\b)|(?<=\bo) ’ (?=\w)"
    r"|\b(?:(?:gon|wan) na|got ta|(?:gim|lem) me)\b|(?<!\S)'t (?:is|was)\b"
    r"|\bhttps? : (?=//)|< \w+(?: \w+){0,4} >|(?<=\w) \( s \)",
    re.IGNORECASE,
)


def detokenise(text: str) -> str:
    text = _ENTITY.sub(lambda found: _ENTITIES[found[1]], text)
    lines = re.split(r"\n|< ?newline ?>", text)
    return "\n".join(_line(_SPLIT_WORD.sub(_rejoined, line)) for line in lines).strip()


def _rejoined(found: re.Match[str]) -> str:
    return f"<{found[0][2:-2]}>" if found[0][0] == "<" else found[0].replace(" ", "")


def _line(line: str) -> str:
    pieces: list[str] = []
    joined = True
    for token, joins_left, joins_right in _spaced(line.split()):
        pieces.append(token if joined or joins_left else f" {token}")
        joined = joins_right
    return "".join(pieces)


def _spaced(tokens: list[str]) -> Iterator[tuple[str, bool, bool]]:
    """Each token, and whether it joins the one on its left and the one on its right."""
    doubles = [token for token in reversed(tokens) if token in _DOUBLE]
    in_double = in_single = False
    for before, token in zip([":", *tokens], tokens, strict=False):
        if token in _DOUBLE:
            doubles.pop()
            # The tokeniser goes by the space before a quote, so a stray space misleads it.
            closed_next = doubles[-1:] == ["''"]
            if token == "``":
                in_double = closed_next or not in_double
            else:
                in_double = closed_next and not in_double
            yield '"', not in_double, in_double
        elif token == "'":
            in_single = not in_single and before in (":", ",", "(", "``")
            yield token, not in_single, in_single
        elif _JOINS_LEFT.fullmatch(token):
            yield token, True, False
        else:
            in_single |= token[0] in "'`"
            yield "'" if token == "`" else token, False, token in _JOINS_RIGHT
