"""Finding a Redis server, or installing one into the user's cache."""

import fcntl
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

from geoeval.models.errors import ServiceError

_PACKAGE = "redis-server >=8.2.2,<9"
"""From this release on, none has the flaw in Lua scripts that is CVE-2025-49844."""
_COMPLETE = ".complete"


def _prefix() -> Path:
    return user_cache_path("geoeval") / "redis"


def installed_server() -> str | None:
    """The path of a server that is here already."""
    cached = str(_prefix() / "bin" / "redis-server") if (_prefix() / _COMPLETE).exists() else None
    return shutil.which("redis-server") or shutil.which("valkey-server") or cached


def redis_server(notify: Callable[[str], None]) -> str:
    """The path of a server. `notify` is told before anything is downloaded."""
    prefix = _prefix()
    while (server := installed_server()) is None:
        try:
            prefix.mkdir(parents=True, exist_ok=True)
            with prefix.with_suffix(".lock").open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                if installed_server() is None:
                    notify(f"Installing Redis from conda-forge into {prefix} (once, about 30 MB).")
                    install_apart(_PACKAGE, prefix)
                    (prefix / _COMPLETE).touch()
        except OSError as error:
            raise ServiceError(
                f"Cannot install Redis: {error}. Put redis-server or valkey-server on your PATH."
            ) from error
    return server


def install_apart(package: str, prefix: Path) -> None:
    """In a process of its own: the installer starts threads and needs an event loop."""
    command = [sys.executable, "-P", "-m", __name__, package, str(prefix)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if "installed" not in done.stdout.split():
        raise OSError((done.stderr.strip().splitlines() or ["the installer failed"])[-1])


async def _install(package: str, prefix: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"], [package], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, prefix, show_progress=False)
    print("installed", flush=True)


if __name__ == "__main__":
    import asyncio

    asyncio.run(_install(sys.argv[1], Path(sys.argv[2])))
