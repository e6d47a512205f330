"""Column names, as all readers of data files see them."""

import ast
import json
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from geoeval.files.limits import LONGEST_ROW

LIST_COLUMNS = ("gold_bbox", "bbox", "predicted_bbox", "pred_bbox", "box", "mentions")

_SUBJECTS = (
    r"prompt|query|text|description|(gold_)?bbox|example_id|entity|economy"
    r"|country(_?name|_?code)?|iso(_?code|_?a?[23])?|alpha[-_]?[23]"
)
_KNOWN = re.compile(rf"id|name|code|year|{_SUBJECTS}")
_MAIN = re.compile(rf"west|lat|latitude|prediction|pred(icted)?_bbox|answer|{_SUBJECTS}")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))


def column_name(heading: str) -> str:
    """In lower case, with `_` for spaces."""
    return "_".join(unicodedata.normalize("NFC", heading).translate(_INVISIBLE).lower().split())


def known_columns(headings: Iterable[str]) -> int:
    """How many of these a study reads. They tell a header from a title or a row."""
    return _matching(_KNOWN, headings)


def has_main_column(headings: Iterable[str]) -> bool:
    """Whether one is what a study's file is about, and not just an id, a name or a year."""
    return _matching(_MAIN, headings) > 0


def listed(cell: str) -> Any:
    """A list as JSON or pandas writes it. What is neither is left for the study to judge."""
    if len(cell) > LONGEST_ROW:
        return cell
    for parse in (json.loads, ast.literal_eval):
        try:
            value = parse(cell)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        if isinstance(value, list | tuple):
            # Too many numbers may be four with decimal commas.
            split_numbers = len(value) > 4 and all(type(each) is int for each in value)
            return cell if split_numbers else list(value)
    return cell


def _matching(pattern: re.Pattern[str], headings: Iterable[str]) -> int:
    names = {column_name(heading) for heading in headings if len(heading) < 100}
    return sum(bool(pattern.fullmatch(name)) for name in names)
