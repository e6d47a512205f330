"""Reading a data set's files out of a folder, a zip, a tar or a gzip file."""

import gzip
import lzma
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePath
from typing import Any

from geoeval.datasets.base import DataSet
from geoeval.files.limits import LARGEST_FILE
from geoeval.files.rows import GZIP, WORKBOOKS, ZIP
from geoeval.files.text_files import read_bytes
from geoeval.models.errors import InputError

_BROKEN = (
    EOFError,
    OSError,
    RuntimeError,  # A password, or a compression that Python lacks.
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)

_Members = dict[PurePath, Callable[[], Any]]


def read_parts(data_set: DataSet, path: Path, label: str) -> list[Any]:
    """What `data_set.read` makes of each file in `path`. Errors call it `label`."""
    if path.is_dir():
        inside = path.rglob("*") if data_set.nested else path.iterdir()
        files = [file for file in inside if file.is_file()]
        chosen = map(Path, _chosen(data_set, files))
        return _some([data_set.read(file) for file in chosen if not data_set.is_stray(file)], label)
    start = read_bytes(path, 4) if path.is_file() else b""
    packed = start.startswith((ZIP, GZIP)) or path.suffix.lower() == ".tar"
    if not packed or path.suffix.lower() in WORKBOOKS:
        return [_read(data_set, path, label)]
    parts = []
    try:
        with tempfile.TemporaryDirectory() as folder, _members(path, start) as members:
            for name in _chosen(data_set, list(members)):
                # Only the last part of its name, so that no member lands outside the folder.
                copy = Path(folder, name.name)
                with members[name]() as member:
                    copy.write_bytes(member.read(LARGEST_FILE + 1))
                if not data_set.is_stray(copy):
                    parts.append(_read(data_set, copy, f"{name} in {label}"))
                copy.unlink()
    except _BROKEN as error:
        raise InputError(f"Cannot unpack {label}: {error}. Download it again.") from error
    return _some(parts, label)


def _read(data_set: DataSet, path: Path, label: str) -> Any:
    try:
        return data_set.read(path)
    except InputError as error:
        raise InputError(str(error).replace(str(path), label)) from error


def _chosen(data_set: DataSet, names: Sequence[PurePath]) -> list[PurePath]:
    return data_set.members(sorted(name for name in names if not name.name.startswith(".")))


def _some(parts: list[Any], label: str) -> list[Any]:
    if not parts:
        raise InputError(f"{label} holds no data file. Check that it is the right one.")
    return parts


@contextmanager
def _members(path: Path, start: bytes) -> Iterator[_Members]:
    """Each file's name, and how to open it."""
    if start == ZIP:
        with zipfile.ZipFile(path) as zipped:
            entries = [entry for entry in zipped.infolist() if not entry.is_dir()]
            yield {PurePath(entry.filename): partial(zipped.open, entry) for entry in entries}
    elif path.suffix.lower() == ".tar" or tarfile.is_tarfile(path):
        with tarfile.open(path) as tar:
            files = [entry for entry in tar if entry.isfile()]
            yield {PurePath(entry.name): partial(tar.extractfile, entry) for entry in files}
    else:
        yield {PurePath(path.name.removesuffix(".gz")): partial(gzip.open, path)}
