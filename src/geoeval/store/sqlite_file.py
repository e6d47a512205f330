"""The file of a SQLite database: making it, and reading one that may not be written."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from geoeval.files.private import make_private_folder, open_private
from geoeval.models.errors import InputError, StoreUnavailableError


class NoDatabaseError(InputError):
    """Nothing has been run here yet."""


@contextlib.contextmanager
def usable_file(file: Path, *, create: bool, only_reads: bool) -> Iterator[Path]:
    """The file to open. Raises `InputError`.

    Reading takes writing too: SQLite keeps an index beside the file, and an older format is
    migrated. So where that is not allowed, a reader gets a temporary copy.
    """
    _make_room(file, create)
    needed = [file.parent, file, _beside(file, "-wal"), _beside(file, "-shm")]
    barred = [path for path in needed if not os.access(path, os.W_OK) and path.exists()]
    if not barred:
        yield file
        return
    if not only_reads:
        raise _cannot_write(barred[0])
    with contextlib.ExitStack() as exits:
        try:
            copy = Path(exits.enter_context(tempfile.TemporaryDirectory(prefix="geoeval-")), "db")
            _copy(file, copy)
        except OSError as error:
            raise StoreUnavailableError(
                f"The database {file} is read-only, so a copy of it is read, which cannot be "
                f"made: {error.strerror}. It takes the right to read it, and room in TMPDIR."
            ) from error
        yield copy


def _make_room(file: Path, create: bool) -> None:
    try:
        if create:
            make_private_folder(file.parent)
            # SQLite gives its other files the permissions of this one. One that is there is not
            # opened, because closing it would drop the locks that this process has on it.
            with contextlib.suppress(FileExistsError):
                open_private(file, "x").close()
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


def _cannot_write(path: Path) -> InputError:
    return InputError(
        f"{path} is read-only, and this command must write to it. Make it writable, or set "
        "GEOEVAL_HOME to a folder that you can write to."
    )


def _copy(file: Path, copy: Path) -> None:
    """With the log, in which a live or a killed run has its last transactions."""
    copied_at = None
    # If a live run has moved its log into the file meanwhile, the two copies do not fit.
    while copied_at != (changed_at := file.stat().st_mtime_ns):
        copied_at = changed_at
        shutil.copyfile(file, copy)
        _beside(copy, "-wal").unlink(missing_ok=True)
        with contextlib.suppress(FileNotFoundError):
            shutil.copyfile(_beside(file, "-wal"), _beside(copy, "-wal"))


def _beside(file: Path, ending: str) -> Path:
    return file.with_name(file.name + ending)
