"""Writing a file that the user named with --out."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from geoeval.models.errors import InputError

if TYPE_CHECKING:
    from sqlalchemy import Connection


def spare_database(connection: "Connection", out: Path) -> None:
    """Raises `InputError` if `out` is the SQLite database, or a file that SQLite keeps by it."""
    url = connection.engine.url
    if url.get_backend_name() != "sqlite":
        return
    for ending in ("", "-wal", "-shm", "-journal"):
        # Not by name, which links and a file system that ignores case would get round.
        with suppress(OSError, ValueError):
            if out.samefile(f"{url.database}{ending}"):
                raise InputError(
                    f"Cannot write {out}: it is the database that holds your runs. "
                    "Choose another --out."
                )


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
