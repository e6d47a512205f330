"""Where an answer ends, and the cases that a small model makes up for itself begin."""

import re
from collections.abc import Iterator

_INPUT = re.compile(r"(?:^[ #>-]{0,9}+|(?<=[).\]] ))Input(?: \d{1,3})? ?:", re.I | re.MULTILINE)
NEXT_CASE = re.compile(
    r"^[ #>]{0,9}+(?:(?:example|question|q|user|human|description)(?: \d{1,3})? ?:"
    r"|(?:here(?: is|'s| are) )?(?:another|some more|more) (?:solved )?(?:example|case))",
    re.IGNORECASE | re.MULTILINE,
)
_WORD = re.compile(r"\w++")


def own_parts(text: str, asked: str) -> Iterator[str]:
    """What precedes the first "Input:", and then each case that repeats the real question."""
    first, *cases = _INPUT.split(text)
    yield first
    known = set(_WORD.findall(asked.casefold())) if cases else set()
    for case in cases:
        question = re.split(r"\. |\n|Output:", case.lstrip()[:400], maxsplit=1)[0]
        words = _WORD.findall(question.casefold())
        # The 400 characters may end within a word.
        if words and known.issuperset(words[:40]):
            yield case
    # Worked answers may sum the input up under that heading, which is not the form of a case.
    if cases and "Output:" not in cases[0] and not cases[0].lstrip().startswith("The location"):
        yield cases[0]
