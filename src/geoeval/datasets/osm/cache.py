"""What each server has resolved, kept in the user's cache."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager

import msgspec

from geoeval.datasets.downloads import cache_folder
from geoeval.datasets.osm.base import Resolved
from geoeval.models.errors import ServiceError

_TABLE = "CREATE TABLE IF NOT EXISTS resolved (id TEXT PRIMARY KEY, json BLOB NOT NULL)"


class ResolvedCache:
    """A SQLite file for each server. Its methods raise `ServiceError`."""

    def __init__(self, address: str) -> None:
        name = hashlib.sha256(address.encode()).hexdigest()[:16]
        self._path = cache_folder() / "osm" / f"{name}.db"

    def read(self, ids: Iterable[str]) -> dict[str, Resolved]:
        """Those of the ids that it holds, without any made-up box that was stored."""
        decoder = msgspec.json.Decoder(Resolved)
        with self._transaction() as database:
            return {
                key: _checked(decoder.decode(value))
                for key in ids
                for (value,) in database.execute("SELECT json FROM resolved WHERE id = ?", (key,))
            }

    def write(self, batch: Mapping[str, Resolved], *, forget: Iterable[str] = ()) -> None:
        """Whole or not at all."""
        with self._transaction() as database:
            database.executemany("DELETE FROM resolved WHERE id = ?", ((key,) for key in forget))
            database.executemany(
                "INSERT OR REPLACE INTO resolved VALUES (?, ?)",
                ((key, msgspec.json.encode(value)) for key, value in batch.items()),
            )

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path)) as database, database:
                database.execute(_TABLE)
                yield database
        except (OSError, sqlite3.Error, msgspec.DecodeError) as error:
            raise ServiceError(
                f"Cannot use the cache {self._path}: {error}. "
                "If it is damaged, delete it. Otherwise set XDG_CACHE_HOME to another folder."
            ) from error


def _checked(stored: Resolved) -> Resolved:
    return Resolved(element=stored.element and stored.element.checked(), date=stored.date)
