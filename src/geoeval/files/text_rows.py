"""Plain text, with one text a line."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

from geoeval.models.rows import FileKind, Row


def text_rows(path: Path, text: str, kind: FileKind) -> Iterator[Row]:
    """Each line that is not blank. Only the first can be a heading, such as "Prompts"."""
    is_first = True
    for number, line in enumerate(map(str.strip, io.StringIO(text)), 1):
        if not line:
            continue
        if not (is_first and kind.known([re.sub("ies$", "y", line.lower()).removesuffix("s")])):
            yield Row(file=str(path), place=f"line {number}", values={"text": line})
        is_first = False
