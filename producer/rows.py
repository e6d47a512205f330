"""Reading a data file into rows."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from geoeval.models.errors import InputError
from geoeval.models.rows import Row
from geoeval.producer.text_files import read_text

_BETWEEN_ROWS = re.compile(r"[\s,]*")
_UNSTORABLE = re.compile(r"\\u(?:0000|[dD][89a-fA-F])")
_SHAPE = 'Write one JSON object a line, as in {"id": "a1", ...}.'


def read_rows(path: Path) -> list[Row]:
    """JSON Lines, or a JSON list of objects. There is at least one row."""
    rows = [
        _row(path, line, value, source) for line, value, source in _values(path, read_text(path))
    ]
    if not rows:
        raise InputError(f"{path} has no rows. {_SHAPE}")
    return rows


def _values(path: Path, text: str) -> Iterator[tuple[int, Any, str]]:
    """Each value with its first line and its source. A value may run over several lines."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, strict=False)
    text = text.rstrip()
    at, line, counted = 0, 1, 0
    if (opening := re.match(r"\s*\[(?=\s*[{\]])", text)) and text.endswith("]"):
        at, text = opening.end(), text[:-1]
    while (gap := _BETWEEN_ROWS.match(text, at)) and (start := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, at = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            where = f"column {error.colno}" if error.lineno == line else "the row is not closed"
            raise InputError(
                f"{path}, line {line}: this is not valid JSON ({error.msg}; {where}). {_SHAPE}"
            ) from error
        except RecursionError:
            raise InputError(f"{path}, line {line}: this is nested too deeply. {_SHAPE}") from None
        except ValueError as error:
            raise InputError(f"{path}, line {line}: {error}") from error
        yield line, value, text[start:at]


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        if key in values:
            raise ValueError(f'"{key}" is given twice. Keep one.')
        values[key] = value
    return values


def _row(path: Path, line: int, value: Any, source: str) -> Row:
    row = Row(file=str(path), place=f"line {line}", values={})
    if not isinstance(value, dict):
        raise row.error(f"this is not a JSON object. {_SHAPE}")
    if _UNSTORABLE.search(source) and _holds_broken_text(value):
        raise row.error("the text holds a NUL or half of an emoji, written as \\u.... Remove it.")
    keys = ["_".join(key.lower().split()) for key in value]
    try:
        row.values.update(_without_repeats(list(zip(keys, value.values(), strict=True))))
    except ValueError as error:
        raise row.error(str(error)) from error
    return row


def _holds_broken_text(value: Any) -> bool:
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return any(map(_holds_broken_text, value))
    return isinstance(value, str) and bool(re.search("[\0\ud800-\udfff]", value))
