"""Measuring JSON by its brackets and commas, which is far quicker than parsing it."""

import re
from pathlib import Path

import numpy as np

from geoeval.files.limits import check_count

_ALL_ELSE = bytes(set(range(256)) - set(b'"[]{},'))
_STEPS = np.zeros(256, np.int8)
_STEPS[list(b"[{")], _STEPS[list(b"]}")] = 1, -1


def check_size(path: Path, text: str) -> None:
    """Raises `InputError` if it has too many rows or cells, however they are laid out."""
    check_count(path, cells=text.count('":'))
    marks = np.frombuffer(_outline(text), np.uint8)
    steps = _STEPS[marks]
    depths, commas = np.cumsum(steps, dtype=np.int16), steps == 0
    values = int(np.count_nonzero((steps == 1) & (depths == 1)))
    check_count(path, rows=values)
    if values != 1 or depths[-1]:  # If it is not closed, the parser will say where.
        return
    # One value holds all: a list of rows, or an object around such a list or around columns.
    check_count(path, rows=1 + int(np.count_nonzero(commas & (depths == 1))))
    if marks[0] == ord("{"):
        starts = np.flatnonzero((steps == 1) & (depths == 2))
        lengths = 1 + np.add.reduceat(commas & (depths == 2), starts, dtype=np.int32)
        check_count(path, rows=int(lengths.max(initial=0)), cells=int(lengths.sum()))


def _outline(text: str) -> bytes:
    """The brackets and commas that are outside the strings."""
    plain = text.encode().replace(b"\\\\", b"").replace(b'\\"', b"")
    # Most strings are now empty, and `replace` removes those sooner than a pattern does.
    return re.sub(rb'"[^"]*"?', b"", plain.translate(None, _ALL_ELSE).replace(b'""', b""))
