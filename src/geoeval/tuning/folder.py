"""The folder that `geoeval tune` writes. It replaces only what it wrote and nobody has changed."""

import contextlib
import fcntl
import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from geoeval.files.output import replacing
from geoeval.local import adapters
from geoeval.models.errors import InputError
from geoeval.tuning.options import Settings

RECORD, CHECKPOINTS, TRAIN = "tuning.json", "checkpoints", "train.jsonl"
_ADAPTER = (adapters.WEIGHTS, adapters.CONFIG)
_AGAIN = "Name another folder with --out, or start again in this one with --force."


class FolderManifest(Struct, frozen=True, kw_only=True):
    """`tuning.json`."""

    run: str
    study: str
    data: dict[str, Any]
    """How the set was chosen, its size, and the SHA-256 of train.jsonl."""
    files: dict[str, str] = {}
    """The SHA-256 of each file that `tune` wrote."""
    settings: Settings | None = None
    """Set once training has begun."""
    base_digest: str | None = None
    adapter: str | None = None
    """Its digest, once training has ended."""
    training: dict[str, Any] = {}


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Folder:
    """Every method raises `InputError`. Make its changes inside `locked`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.checkpoints = path / CHECKPOINTS
        self.record: FolderManifest | None = None

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """A folder that is made for this, and stays empty, is removed again."""
        try:
            is_new = not self.path.exists()
            self.path.mkdir(parents=True, exist_ok=True)
            handle = os.open(self.path, os.O_RDONLY)
        except OSError as error:
            why = "It is a file" if self.path.is_file() else error.strerror
            raise InputError(
                f"Cannot write to {self.path}: {why}. Choose another --out."
            ) from error
        try:
            try:
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                is_new = False
                raise InputError(
                    f"Another `geoeval tune` is working in {self.path}. Wait for it to end, or "
                    "choose another --out."
                ) from None
            except OSError:
                pass  # Some network file systems have no locks.
            self.record = self._read_record()
            yield
        finally:
            if is_new:
                with contextlib.suppress(OSError):
                    self.path.rmdir()
            os.close(handle)

    @property
    def has_adapter(self) -> bool:
        trained = self.record is not None and self.record.adapter is not None
        return trained and all((self.path / name).exists() for name in _ADAPTER)

    def last_checkpoint(self) -> tuple[int, Path] | None:
        """With its step. The Trainer writes its state last, so one that has it is whole."""
        found = []
        for state in self.checkpoints.glob("checkpoint-*/trainer_state.json"):
            with contextlib.suppress(OSError, ValueError, LookupError):
                found.append((int(json.loads(state.read_bytes())["global_step"]), state.parent))
        return max(found, default=None)

    def check(self, wanted: FolderManifest, files: Mapping[str, bytes], *, force: bool) -> None:
        """Refuse what would lose or mix anything. It writes nothing."""
        if wanted.settings and self.path.resolve() == Path(wanted.settings.base):
            raise InputError(
                f"{self.path} is the base model's own folder, and an adapter in it would change "
                "that model's answers. Choose another --out."
            )
        stored = self.record
        foreign = [name for name in files if not self.is_replaceable(name, files[name])]
        if stored is None or stored.settings is None:
            foreign += [CHECKPOINTS] if self.checkpoints.exists() else []
        if stored is None or stored.adapter is None:
            foreign += [name for name in _ADAPTER if (self.path / name).exists()]
        elif self.has_adapter and adapters.digest(self.path) != stored.adapter:
            foreign.append("the adapter")
        if foreign:
            raise InputError(
                f"{self.path} holds {', '.join(foreign)}, which `geoeval tune` did not write, or "
                "which was changed since. It would be replaced: move it away, or choose another "
                "--out."
            )
        if stored is None or force:
            return
        changes = _changes(stored.data, wanted.data)
        held = "another training set"
        if self.has_adapter or self.last_checkpoint():
            held = f"{'an adapter' if self.has_adapter else 'a checkpoint'} of another training"
            if stored.settings and wanted.settings:
                changes += _changes(asdict(stored.settings), asdict(wanted.settings))
            if wanted.base_digest not in (None, stored.base_digest) and not changes:
                changes.append("the base model's files have changed")
        if changes:
            listed = "".join(f"  - {change}\n" for change in changes)
            raise InputError(f"{self.path} holds {held}:\n{listed}{_AGAIN}")

    def clear(self) -> None:
        """Remove what an earlier `tune` wrote, after `check`. Files that were edited stay."""
        if self.record is None:
            return
        with self._writing():
            if self.record.settings:
                self._drop_checkpoints()
                for name in _ADAPTER:
                    (self.path / name).unlink(missing_ok=True)
            for name in self.record.files:
                if self._is_ours(name):
                    (self.path / name).unlink()
            (self.path / RECORD).unlink()
        self.record = None

    def write(self, record: FolderManifest, files: Mapping[str, bytes]) -> None:
        """A crash before the record is written leaves files that the same command accepts."""
        for name, content in files.items():
            with replacing(self.path / name) as file:
                file.write(content)
        known = self.record.files if self.record else {}
        self.record = replace(record, files=known | {n: sha256(c) for n, c in files.items()})
        with replacing(self.path / RECORD) as file:
            file.write(msgspec.json.format(msgspec.json.encode(self.record)) + b"\n")

    def take_adapter(self, record: FolderManifest, trained: Path) -> None:
        """Move it in. It is recorded first, or a crash would leave it looking like the user's."""
        self.write(replace(record, adapter=adapters.digest(trained)), {})
        with self._writing():
            for name in _ADAPTER:
                (trained / name).replace(self.path / name)
        self._drop_checkpoints()

    def is_replaceable(self, name: str, content: bytes) -> bool:
        """Whether writing this would lose nothing of the user's."""
        absent = not os.path.lexists(self.path / name)
        return absent or self._is_ours(name) or self._digest(name) == sha256(content)

    def _drop_checkpoints(self) -> None:
        shutil.rmtree(self.checkpoints, ignore_errors=True)

    def _is_ours(self, name: str) -> bool:
        known = self.record.files.get(name) if self.record and "/" not in name else None
        return known is not None and self._digest(name) == known

    def _digest(self, name: str) -> str | None:
        try:
            with (self.path / name).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        except OSError:
            return None

    def _read_record(self) -> FolderManifest | None:
        file = self.path / RECORD
        try:
            return msgspec.json.decode(file.read_bytes(), type=FolderManifest)
        except FileNotFoundError:
            return None
        except (OSError, msgspec.DecodeError, UnicodeError) as error:
            raise InputError(
                f"{file} is not one that `geoeval tune` wrote ({error}). Move it away, or choose "
                "another --out."
            ) from error

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"Cannot write to {self.path}: {error.strerror}.") from error


def _changes(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    def shown(value: Any) -> str:
        return "not set" if value is None else json.dumps(value, ensure_ascii=False)

    changed = [key for key in after if before.get(key) != after[key]]
    stated = [
        f"{key} was {shown(before.get(key))}, and is now {shown(after[key])}"
        for key in changed
        if not key.endswith("sha256")
    ]
    return stated or ["the rows differ, as the run's data, templates or answers do"] * bool(changed)
