"""Plain text, with one prompt a line."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from geoeval.files.columns import column_name
from geoeval.files.limits import check_lines
from geoeval.models.rows import Row

_HEADINGS = ("prompt", "prompts", "query", "queries", "text", "description")
_HEADING_WITHIN = 4
_LINE = re.compile(r"\S[^\n]*")


def text_rows(path: Path, text: str) -> Iterator[Row]:
    """Each line that is not blank, as the column `prompt`, but for a heading and its title."""
    check_lines(path, text)
    lines = _lines(text)
    opening = list(islice(lines, _HEADING_WITHIN + 1))
    headings = [at for at, (_, line) in enumerate(opening) if column_name(line) in _HEADINGS]
    # With nothing below it, such a word is more likely a prompt than a heading under a title.
    if headings and (headings[0] == 0 or headings[0] < len(opening) - 1):
        del opening[: headings[0] + 1]
    for number, line in chain(opening, lines):
        yield Row(file=str(path), place=f"line {number}", values={"prompt": line})


def _lines(text: str) -> Iterator[tuple[int, str]]:
    number, counted = 1, 0
    for found in _LINE.finditer(text):
        number, counted = number + text.count("\n", counted, found.start()), found.end()
        yield number, found[0].rstrip()
