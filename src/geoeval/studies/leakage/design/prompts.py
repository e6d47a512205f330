"""The rows of a prompt file."""

import hashlib
from collections.abc import Sequence

from geoeval.models.rows import FileKind, Row, row_ids

_TEXT_KEYS = ("prompt", "query", "text")
PROMPTS = FileKind(main="|".join(_TEXT_KEYS), others="id|description")


def read_prompts(rows: Sequence[Row]) -> dict[str, str]:
    """Each prompt's text by its id, in the file's order. Raises `InputError` for a bad row."""
    texts = []
    for row in rows:
        texts.append(row.text(column := prompt_column(row)))
        if not texts[-1]:
            raise row.error(f'"{column}" is blank. Write a prompt, or remove the row.')
        if not (key := row.id()).isprintable():
            raise row.error(
                f'"id" holds a character that cannot be printed: {key!a:.40}. Remove it.'
            )
    return dict(zip(row_ids(rows, texts, _derived_id), texts, strict=True))


def prompt_column(row: Row) -> str:
    """Raises `InputError` if the row has none."""
    column = next((name for name in _TEXT_KEYS if name in row.values), None)
    if column is None:
        held = ", ".join(f'"{name}"' for name in list(row.values)[:10]) or "no keys"
        raise row.error(f'"prompt" is missing (the row has {held}). Add it, or "query" or "text".')
    return column


def _derived_id(text: str) -> str:
    return "p-" + hashlib.sha256(text.encode()).hexdigest()[:12]
