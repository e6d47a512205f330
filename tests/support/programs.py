"""Servers and tools from PATH, or else unpacked once into a folder of our own."""

import fcntl
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from geoeval.local.redis_binary import install_apart
from support.needs import missing

# Not in the home folder, which PostgreSQL cannot enter if root's tests run it as another user.
FOLDER = Path(tempfile.gettempdir(), f"geoeval-test-programs-{os.getuid()}")
_ON_CONDA_FORGE = {"docker-compose": "docker-compose >=2", "postgres": "postgresql >=15"}


def program(name):
    """Its real path, beside which its companions are."""
    found = shutil.which(name)
    # Compose 1 reads the files, but cannot print them as JSON.
    if found and not (name == "docker-compose" and _first_line(found).startswith(b"#!")):
        return Path(found).resolve()
    package = name if name in _ON_CONDA_FORGE else "prometheus"
    try:
        return _installed(package) / name
    except (OSError, subprocess.CalledProcessError) as error:
        missing(f"{name} is not on PATH, and cannot be installed: {error}")


def _first_line(file):
    with Path(file).open("rb") as opened:
        return opened.readline(100)


def _installed(package):
    prefix = FOLDER / package
    FOLDER.mkdir(mode=0o755, exist_ok=True)
    if FOLDER.stat().st_uid != os.getuid():
        raise OSError(f"{FOLDER} belongs to another user")
    with prefix.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (prefix / ".complete").exists():
            if package in _ON_CONDA_FORGE:
                install_apart(_ON_CONDA_FORGE[package], prefix)
            else:
                _unpack_from_debian(package, prefix)
            (prefix / ".complete").touch()
    return prefix / ("bin" if package in _ON_CONDA_FORGE else "usr/bin")


def _unpack_from_debian(package, prefix):
    """conda-forge's Prometheus has no promtool. This needs no root, and starts no service."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "lists/partial").mkdir(parents=True)
        apt = ["apt-get", "-o", f"Dir::State::Lists={folder}/lists", "-o", f"Dir::Cache={folder}"]
        options = {"cwd": folder, "capture_output": True}
        subprocess.run([*apt, "update"], check=True, **options)
        subprocess.run([*apt, "download", package], check=True, **options)
        # Newer releases have it in a package of its own.
        subprocess.run([*apt, "download", "promtool"], **options)
        for archive in Path(folder).glob("*.deb"):
            subprocess.run(["dpkg-deb", "-x", archive, prefix], check=True, **options)
