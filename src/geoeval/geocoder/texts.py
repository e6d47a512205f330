"""The texts to geocode: one from the command line, or a file of them."""

import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from geoeval.files.limits import check_row
from geoeval.files.rows import read_rows
from geoeval.files.text_files import read_text
from geoeval.files.text_rows import text_rows
from geoeval.models.errors import InputError
from geoeval.models.rows import Row
from geoeval.studies.geocoding.data.examples import EXAMPLES, Example, read_texts

_FILE_NAME = re.compile(r"[^\n]*\.(?:txt|[ct]sv|jsonl?|ndjson|geojson|xml|parquet|xlsx?|ods)", re.I)


def file_of(given: str | None, file: Path | None) -> Path | None:
    """The file that the argument or --file names, if either does. Raises `InputError`."""
    if (given is None) == (file is None):
        raise InputError('Give one text, or one file, as in: geoeval geocode "10 km north of Lyon"')
    if given is None:
        return file
    # A file that is merely called "Paris" must not change what the text "Paris" means.
    is_path = ("/" in given or "." in given) and os.path.isfile(given)  # noqa: PTH113 (never raises)
    return Path(given) if is_path or _FILE_NAME.fullmatch(given) else None


def texts_of(given: str | Iterable[str] | os.PathLike[str]) -> list[Example]:
    """Raises `InputError`."""
    if isinstance(given, os.PathLike):
        return read_texts(read_rows(Path(given), EXAMPLES))
    texts = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    rows = []
    for number, text in enumerate(texts, 1):
        if not (isinstance(text, str) and text.strip()):
            which = "The text" if len(texts) == 1 else f"Text {number}"
            what = "is empty" if isinstance(text, str) else "is no string"
            raise InputError(f'{which} {what}. Describe a place, as in "10 km north of Lyon".')
        rows.append(Row(file="The texts", place=f"number {number}", values={"text": text}))
        check_row(rows[-1])
    return read_texts(rows) if rows else []


def standard_input() -> list[str]:
    path = Path("/dev/stdin")
    rows = [] if sys.stdin.isatty() else list(text_rows(path, read_text(path), EXAMPLES))
    if not rows:
        raise InputError("Standard input holds no text. Pipe in one text a line.")
    return [row.values["text"] for row in rows]
