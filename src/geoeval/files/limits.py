"""How much a data file may hold. docs/reference/data-files.md states the same figures."""

import re
from typing import Any

from geoeval.models.errors import InputError
from geoeval.models.rows import Row

LARGEST_FILE = 256 << 20
"""In bytes, as stored. For Parquet also unpacked."""
LARGEST_WORKBOOK = 100 << 20
"""In bytes, unpacked. Its XML is far slower to read than text."""
LONGEST_ROW = 5_000_000
"""In characters."""
DEEPEST_NESTING = 100
MOST_ROWS = 1_000_000
MOST_COLUMNS = 16_384
MOST_CELLS = 30_000_000

TOO_LONG = (
    f"the row is longer than the limit of {LONGEST_ROW:,} characters. Shorten it, or check that "
    "the file has kept its line ends and quotes."
)
TOO_DEEP = f"this is nested too deeply, past the limit of {DEEPEST_NESTING} levels. Flatten it."
TOO_WIDE = (
    f"the row has more than the limit of {MOST_COLUMNS:,} columns. Keep those that are needed."
)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def check_count(file: object, *, rows: int = 0, cells: int = 0) -> None:
    for count, limit, what in ((rows, MOST_ROWS, "rows"), (cells, MOST_CELLS, "cells")):
        if count > limit:
            raise InputError(f"{file} has more than the limit of {limit:,} {what}. Split it.")


def check_lines(file: object, text: str) -> None:
    """For formats whose rows are lines: it refuses a long one before any time goes into it."""
    at = 0
    while len(text) - at > LONGEST_ROW:
        end = text.rfind("\n", at, at + LONGEST_ROW + 1)
        if end < 0:
            line = text.count("\n", 0, at) + 1
            raise InputError(f"{file}, line {line}: {TOO_LONG}")
        at = end + 1


def check_row(row: Row) -> None:
    """Refuse one that is past a limit, or that holds what no database can store."""
    if len(row.values) > MOST_COLUMNS:
        raise row.error(TOO_WIDE)
    # Level by level: data may be nested more deeply than Python's calls.
    length, level = 0, ["".join(row.values), *row.values.values()]
    for _ in range(DEEPEST_NESTING):
        below: list[Any] = []
        for value in level:
            if isinstance(value, str):
                length += len(value)
                if not value.isprintable() and _UNSTORABLE.search(value):
                    raise row.error("the text holds a NUL or half of a character. Remove it.")
            elif isinstance(value, dict):
                below += [*value, *value.values()]
            elif isinstance(value, list):
                below += value
        length += len(below)
        if length > LONGEST_ROW:
            raise row.error(TOO_LONG)
        if not (level := below):
            return
    raise row.error(TOO_DEEP)
