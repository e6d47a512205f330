"""The process that keeps a private Redis alive for as long as anything uses it.

Every user holds a shared lock on a file, which the kernel drops however the user dies. So Redis
outlives the last worker and aggregator, and no more. This module imports only the standard
library, because its start-up delays every run.
"""

import contextlib
import ctypes
import fcntl
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

USERS_LOCK, KEEPER_LOCK, ADDRESS = "users.lock", "keeper.lock", "address"
_DUMP = "results.rdb"


def command(address: str, line: str) -> bytes:
    """The start of Redis's reply. It is empty if Redis is not there, or has shut down."""
    with socket.socket(socket.AF_UNIX) as connection, contextlib.suppress(OSError):
        connection.settimeout(10)
        connection.connect(address)
        connection.sendall(f"{line}\r\n".encode())
        return connection.recv(256)
    return b""


def _die_with_keeper() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(1, signal.SIGTERM)  # PR_SET_PDEATHSIG


def _start(server: str, folder: Path, address: str) -> subprocess.Popen[bytes]:
    arguments = [server, "--port", "0", "--unixsocket", address, "--unixsocketperm", "700"]
    arguments += ["--maxmemory-policy", "noeviction", "--loglevel", "warning"]
    # This save point is never reached, but having one makes Redis save when a signal ends it.
    arguments += ["--dbfilename", _DUMP, "--save", "1000000000", "1000000000"]
    return subprocess.Popen(arguments, cwd=folder, preexec_fn=_die_with_keeper)


def _shut_down(folder: Path, address: str) -> bool:
    """What SQL could not take is saved for the next run. If that fails, Redis stays."""
    if command(address, "KEYS geoeval:results:*").startswith(b"*0"):
        (folder / _DUMP).unlink(missing_ok=True)
        return not command(address, "SHUTDOWN NOSAVE")
    return not command(address, "SHUTDOWN SAVE")


def keep(server: str, folder: Path, address: str, keeper_lock: int) -> int:
    command(address, "SHUTDOWN SAVE")  # one that an earlier keeper left behind
    redis = _start(server, folder, address)
    started, quick_deaths = time.monotonic(), 0
    with (folder / USERS_LOCK).open("a") as users:
        while quick_deaths < 3:
            time.sleep(0.02)
            if redis.poll() is not None:
                quick_deaths = quick_deaths + 1 if time.monotonic() - started < 0.5 else 0
                redis, started = _start(server, folder, address), time.monotonic()
            try:
                fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                continue
            if _shut_down(folder, address):
                break
            fcntl.flock(users, fcntl.LOCK_UN)
            time.sleep(1)
        redis.terminate()
        redis.wait()
        shutil.rmtree(Path(address).parent, ignore_errors=True)
        fcntl.flock(keeper_lock, fcntl.LOCK_UN)  # before a newcomer can get past `users`
    return 1 if quick_deaths >= 3 else 0


if __name__ == "__main__":
    sys.exit(keep(sys.argv[1], Path(sys.argv[2]), sys.argv[3], int(sys.argv[4])))
