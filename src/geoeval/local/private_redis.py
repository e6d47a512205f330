"""Using the private Redis of a home folder. Runs that overlap share it, and so share limits."""

import fcntl
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import IO, Self
from urllib.parse import quote

from geoeval.files.private import make_private_folder, open_private
from geoeval.local import keeper
from geoeval.local.children import last_line
from geoeval.models.errors import ServiceError

_START_S = 20
_LONGEST_SOCKET_FOLDER = 60
"""A socket's whole path must fit in about 100 bytes."""


def _try_lock(file: IO[str], kind: int) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


class PrivateRedis:
    """A context. Children that inherit `hold` keep Redis alive too."""

    def __init__(self, home: Path, server: str) -> None:
        self._folder = home / "redis"
        self._log = home / "logs" / "redis.log"
        self._server = server
        self._keeper: subprocess.Popen[bytes] | None = None
        self._address = ""

    @property
    def url(self) -> str:
        return f"unix://{quote(self._address)}"

    @property
    def hold(self) -> int:
        return self._users.fileno()

    @property
    def is_new(self) -> bool:
        """Whether this process started it."""
        return self._keeper is not None

    def __enter__(self) -> Self:
        make_private_folder(self._folder)
        self._users = open_private(self._folder / keeper.USERS_LOCK, "a")
        try:
            fcntl.flock(self._users, fcntl.LOCK_SH)
            self.revive()
            self._wait_until_up()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        """If nothing else uses Redis, wait for it to end."""
        self._users.close()
        deadline = time.monotonic() + 3
        while self._is_kept() and time.monotonic() < deadline:
            with open_private(self._folder / keeper.USERS_LOCK, "a") as users:
                if not _try_lock(users, fcntl.LOCK_EX) and _try_lock(users, fcntl.LOCK_SH):
                    return
            time.sleep(0.01)
        if self._keeper and not self._is_kept():
            self._keeper.wait()

    def revive(self) -> None:
        """Start a keeper unless one is alive."""
        with open_private(self._folder / keeper.ADDRESS, "a+") as note:
            fcntl.flock(note, fcntl.LOCK_EX)
            note.seek(0)
            self._address = note.read()
            with open_private(self._folder / keeper.KEEPER_LOCK, "a") as lock:
                if not _try_lock(lock, fcntl.LOCK_EX):
                    return
                if not _is_ours(self._address):
                    self._address = _new_address()
                    note.truncate(0)
                    note.write(self._address)
                self._start_keeper(lock.fileno())

    def _start_keeper(self, lock: int) -> None:
        if self._keeper:
            self._keeper.poll()
        arguments = [self._server, str(self._folder), self._address, str(lock)]
        with open_private(self._log, "ab") as log:
            self._keeper = subprocess.Popen(
                [sys.executable, "-P", "-m", keeper.__name__, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[lock],
                start_new_session=True,
                umask=0o077,  # For the files that Redis saves.
            )

    def _wait_until_up(self) -> None:
        deadline = time.monotonic() + _START_S
        while not keeper.command(self._address, "PING").startswith(b"+PONG"):
            if time.monotonic() > deadline or not self._is_kept():
                raise ServiceError(
                    f"{self._server} did not start: {last_line(self._log)} See {self._log}."
                )
            time.sleep(0.01)

    def _is_kept(self) -> bool:
        # Under the lock that `revive` takes, so that this look is not mistaken for a keeper.
        with open_private(self._folder / keeper.ADDRESS, "a") as note:
            fcntl.flock(note, fcntl.LOCK_EX)
            with open_private(self._folder / keeper.KEEPER_LOCK, "a") as lock:
                return not _try_lock(lock, fcntl.LOCK_EX)


def _is_ours(address: str) -> bool:
    """Whether the socket's folder is one that we made, and that no other user can have remade."""
    folder = Path(address).parent
    return (
        folder.name.startswith("geoeval-")
        and folder.is_dir()
        and not folder.is_symlink()
        and folder.stat().st_uid == os.getuid()
    )


def _new_address() -> str:
    usual = tempfile.gettempdir()
    plain = usual.isascii() and quote(usual) == usual and len(usual) <= _LONGEST_SOCKET_FOLDER
    return str(Path(tempfile.mkdtemp(prefix="geoeval-", dir=usual if plain else "/tmp"), "redis"))
