"""Rows of a user's data file."""

from typing import Any

from msgspec import Struct

from geoeval.models.errors import InputError


class Row(Struct, frozen=True, kw_only=True):
    """One record, and where it stands."""

    file: str
    place: str
    """As in "line 7"."""
    values: dict[str, Any]
    """Top-level keys are in lower case, with `_` for spaces."""

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.file}, {self.place}: {problem}")
