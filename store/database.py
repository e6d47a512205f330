"""Opening the database, and its transactions."""

import hashlib
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar

from sqlalchemy import URL, Connection, create_engine, event, inspect, make_url, select, text
from sqlalchemy.exc import ArgumentError, DatabaseError, IntegrityError

from geoeval.models.config import Config, without_secrets
from geoeval.models.errors import InputError, StoreUnavailableError
from geoeval.store.schema import REVISION, database_info, upgrade

T = TypeVar("T")

BUSY_WAIT_S = 2
"""How long one statement waits for another writer."""


def chunks(items: Sequence[T]) -> Iterator[Sequence[T]]:
    """Pieces that fit an `IN (...)` in every SQLite."""
    for start in range(0, len(items), 900):
        yield items[start : start + 900]


class Database:
    """A database at the current schema.

    Every method, here and in the modules that use it, raises `StoreUnavailableError` if the
    database is locked, full or out of reach. The transaction is then rolled back.
    """

    def __init__(self, config: Config, *, create: bool = True) -> None:
        url = _url(config)
        self._sqlite = url.get_backend_name() == "sqlite"
        self.label = str(url.database) if self._sqlite else without_secrets(str(url))
        if self._sqlite:
            _make_room(Path(self.label), create)
        try:
            self._engine = create_engine(url, hide_parameters=True)
        except (ArgumentError, ImportError) as error:
            raise InputError(
                f"GEOEVAL_DATABASE_URL needs a driver that is not installed ({error}). "
                "Install it, or use sqlite:///PATH."
            ) from error
        if self._sqlite:
            event.listen(self._engine, "connect", _configure_sqlite)
        try:
            identity = self._open()
        except BaseException:
            self.close()
            raise
        # A copied SQLite file has its original's id, so its path tells the two apart.
        place = self.label if self._sqlite else ""
        self.id = hashlib.sha256(f"{identity}{place}".encode()).hexdigest()[:12]
        """Keeps two databases that share a Redis from taking each other's reports."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A consistent view, which holds up no writer."""
        with self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that is on disk when the block ends."""
        with self._transaction("BEGIN IMMEDIATE") as connection:
            yield connection

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                if self._sqlite:
                    connection.exec_driver_sql(begin)
                yield connection
        except IntegrityError:
            raise
        except DatabaseError as error:
            cause = str(error.orig).strip().splitlines()[0]
            raise StoreUnavailableError(
                f"The database {self.label} cannot be used: {cause}."
            ) from error

    def _open(self) -> str:
        # Two processes that create one SQLite file can fail at once, without the usual wait.
        deadline = time.monotonic() + BUSY_WAIT_S
        while True:
            try:
                with self.read() as connection:
                    current = _revision(connection) == REVISION
                if not current:
                    with self.write() as connection:
                        upgrade(connection, self.label)
                with self.read() as connection:
                    return str(connection.scalar(select(database_info.c.id)))
            except StoreUnavailableError as error:
                if "locked" not in str(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)


@contextmanager
def reading(config: Config) -> Iterator[Connection]:
    """One look at a database that must exist."""
    with Database(config, create=False) as database, database.read() as connection:
        yield connection


class NoDatabaseError(InputError):
    """Nothing has been run here yet."""


def _url(config: Config) -> URL:
    if config.database_url is None:
        return URL.create("sqlite", database=str(config.home / "geoeval.db"))
    try:
        url = make_url(config.database_url)
    except (ArgumentError, ValueError) as error:
        raise InputError(
            "GEOEVAL_DATABASE_URL is not a database address. Write it as sqlite:///PATH."
        ) from error
    if url.get_backend_name() != "sqlite":
        return url
    if url.database in (None, "", ":memory:"):
        raise InputError(
            "GEOEVAL_DATABASE_URL names no file, and several processes must share the database. "
            "Write it as sqlite:///PATH."
        )
    return url.set(database=str(Path(url.database).resolve()))


def _make_room(file: Path, create: bool) -> None:
    try:
        if create:
            file.parent.mkdir(parents=True, exist_ok=True)
        elif not file.exists():
            raise NoDatabaseError(
                f"There are no runs in {file.parent}. Go to the folder where you ran geoeval, "
                "or set GEOEVAL_HOME."
            )
    except OSError as error:
        raise InputError(
            f"Cannot use the folder {file.parent}: {error.strerror}. "
            "Set GEOEVAL_HOME to a folder that you can write to."
        ) from error


def _configure_sqlite(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # We say BEGIN ourselves.
    connection.execute(f"PRAGMA busy_timeout = {BUSY_WAIT_S * 1000}")
    connection.execute("PRAGMA journal_mode = WAL")
    # A reservation that a power cut undid would let the budget be passed.
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA cache_size = -32000")
    connection.execute("PRAGMA wal_autocheckpoint = 8000")


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision
