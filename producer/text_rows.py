"""Plain text, with one prompt a line."""

from collections.abc import Iterator
from pathlib import Path

from geoeval.models.rows import Row
from geoeval.producer.columns import column_name

_HEADINGS = ("prompt", "prompts", "query", "queries", "text")


def text_rows(path: Path, text: str) -> Iterator[Row]:
    """Each line that is not blank, as the column `prompt`."""
    first = True
    for number, line in enumerate(text.split("\n"), 1):
        if line := line.strip():
            if not (first and column_name(line) in _HEADINGS):
                yield Row(file=str(path), place=f"line {number}", values={"prompt": line})
            first = False
