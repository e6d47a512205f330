"""Child processes that end with their parent."""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from geoeval.files.private import open_private
from geoeval.models.errors import ServiceError

_QUICK_DEATH_S = 60
"""Long enough for an aggregator that first waits out the lease of the one that failed before it."""
_MOST_FAILURES, _MOST_KILLS = 3, 6
"""It takes four kills to find one job that kills its worker."""
_LARGEST_LOG = 5 << 20


def last_line(log: Path) -> str:
    lines = log.read_bytes()[-2000:].decode(errors="replace").strip().splitlines()
    return lines[-1].strip().rstrip(".") + "." if lines else "It wrote nothing."


def when_parent_dies(action: Callable[[], object]) -> None:
    """For a `Child`: its standard input is a pipe that closes however the parent ends."""

    def watch() -> None:
        while os.read(0, 1024):
            pass
        action()

    threading.Thread(target=watch, name="parent", daemon=True).start()


class Child:
    """It has a session of its own, so Ctrl-C reaches the parent alone, which stops it in order."""

    def __init__(
        self,
        name: str,
        command: Sequence[str],
        *,
        log: Path,
        environment: Mapping[str, str],
        inherit: Sequence[int] = (),
    ) -> None:
        self.name = name
        self.log = log
        self._command = command
        self._environment = {**os.environ, **environment}
        self._inherit = inherit
        self._quick_deaths = 0
        try:
            if log.exists() and log.stat().st_size > _LARGEST_LOG:
                log.replace(log.with_suffix(".old.log"))
            self._start()
        except OSError as error:
            raise ServiceError(f"The {name} cannot be started: {error}.") from error

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def revive(self) -> None:
        """Start it again if it has died. Raises `ServiceError` if it keeps dying."""
        if self.alive:
            return
        quick = time.monotonic() - self._started_at < _QUICK_DEATH_S
        self._quick_deaths = self._quick_deaths + 1 if quick else 1
        code = self._process.returncode
        if code > 0 and self._quick_deaths >= _MOST_FAILURES:
            raise self.failure("keeps failing")
        if self._quick_deaths >= _MOST_KILLS:
            how = signal.strsignal(-code) if code else "asked to stop"
            raise ServiceError(
                f"The {self.name} was killed {self._quick_deaths} times in a row ({how}), as "
                "happens when a machine runs out of memory. Its calls are paid for each time, so "
                "the run has stopped. Free some memory or lower concurrency, and run it again."
            )
        self.kill()
        self._start()

    def failure(self, what: str) -> ServiceError:
        return ServiceError(f"The {self.name} {what}: {last_line(self.log)} See {self.log}.")

    def terminate(self) -> None:
        self._process.terminate()

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        if self._process.stdin:
            self._process.stdin.close()

    def _start(self) -> None:
        with open_private(self.log, "ab") as log:
            self._process = subprocess.Popen(
                self._command,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                env=self._environment,
                pass_fds=self._inherit,
                start_new_session=True,
            )
        self._started_at = time.monotonic()


def stop_all(children: Sequence[Child], wait_s: float, hurry: Callable[[], bool]) -> None:
    """SIGTERM, and SIGKILL after `wait_s`. Once `hurry` is true they get a second and no more."""
    deadline, hurried = time.monotonic() + wait_s, False
    for child in children:
        child.terminate()
    while any(child.alive for child in children) and time.monotonic() < deadline:
        time.sleep(0.01)
        if not hurried and hurry():
            deadline, hurried = min(deadline, time.monotonic() + 1), True
            for child in children:
                child.terminate()
    for child in children:
        child.kill()
