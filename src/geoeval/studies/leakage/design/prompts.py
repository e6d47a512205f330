"""The rows of a prompt file."""

import hashlib
from collections import Counter
from collections.abc import Iterable

from geoeval.models.rows import Row

_TEXT_KEYS = ("prompt", "query", "text")


def read_prompts(rows: Iterable[Row]) -> dict[str, str]:
    """Each prompt's text by its id, in the file's order. Raises `InputError` for a bad row."""
    prompts: dict[str, str] = {}
    places: dict[str, str] = {}
    unnamed: Counter[str] = Counter()
    for row in rows:
        text = _text(row)
        prompt_id = _given_id(row)
        if prompt_id is None:
            # From the text and not the position, so that inserting a row shifts no id.
            unnamed[text] += 1
            prompt_id = "p-" + hashlib.sha256(text.encode()).hexdigest()[:12]
            if unnamed[text] > 1:
                prompt_id += f"-{unnamed[text]}"
        if prompt_id in prompts:
            raise row.error(
                f'duplicate id "{prompt_id}", first used at {places[prompt_id]}. '
                "Give each prompt an id of its own."
            )
        prompts[prompt_id], places[prompt_id] = text, row.place
    return prompts


def _text(row: Row) -> str:
    name = next((name for name in _TEXT_KEYS if name in row.values), None)
    if name is None:
        held = ", ".join(f'"{name}"' for name in list(row.values)[:10]) or "no keys"
        raise row.error(f'"prompt" is missing (the row has {held}). Add it, or "query" or "text".')
    text = row.get(name)
    if text is None or (isinstance(text, str) and not text.strip()):
        raise row.error(f'"{name}" is blank. Write a prompt, or remove the row.')
    if not isinstance(text, str):
        raise row.error(f'"{name}" must be text in quotes, not {text!r:.40}.')
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise row.error(
            f'"{name}" holds half of a character, {text[error.start]!a}. Remove or complete it.'
        ) from error
    return text.strip()


def _given_id(row: Row) -> str | None:
    given = row.id()
    if given is None:
        return None
    if not isinstance(given, str):
        raise row.error(f'"id" must be text or a whole number, not {given!r:.40}.')
    prompt_id = given.strip()
    if not prompt_id.isprintable():
        raise row.error(f'"id" holds a character that cannot be printed: {given!a:.40}. Remove it.')
    return prompt_id or None
