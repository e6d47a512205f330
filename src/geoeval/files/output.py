"""Writing a file that the user named with --out."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from geoeval.models.errors import InputError


@contextmanager
def replacing(out: Path) -> Iterator[BinaryIO]:
    """An earlier file stays until the new one is whole. Raises `InputError` if it cannot write."""
    partial = out.parent / f".geoeval-{secrets.token_hex(6)}.partial"
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                yield file
            partial.replace(out)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        why = error.strerror or error
        raise InputError(f"Cannot write {out}: {why}. Choose another --out.") from error
