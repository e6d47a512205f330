"""Our own two tables: rules of grammar, and corrections to what the sources give."""

import tomllib
from pathlib import Path
from typing import Any


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


GRAMMAR = _read("grammar.toml")
CORRECTIONS = _read("corrections.toml")


def listed(table: dict[str, str], language: str) -> list[str]:
    """The entries for a language, under any key that names it, as "hr bs" does."""
    texts = [text for languages, text in table.items() if language in languages.split()]
    return [" ".join(entry.split()) for text in texts for entry in text.split(",")]


def by_country(table: dict[str, str], language: str, code: str) -> list[str]:
    """Of entries that are written "KEN name", the names of one country."""
    return [entry[4:] for entry in listed(table, language) if entry.startswith(f"{code} ")]
