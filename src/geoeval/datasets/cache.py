"""Downloads kept in the user's cache: a folder for each address, which holds one file."""

import hashlib
import shutil
import tempfile
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from geoeval.datasets.archives import read_parts
from geoeval.datasets.base import DataSet, Notify
from geoeval.datasets.download import DownloadError, download, shown
from geoeval.models.errors import InputError


def cache_folder() -> Path:
    return user_cache_path("geoeval") / "data"


def cache_state(data_set: DataSet) -> str:
    """Whether it is cached: yes, partly, mirror (only from another address) or no."""
    own = [_cached(data_set, url) is not None for url in data_set.urls]
    if any(own):
        return "yes" if all(own) else "partly"
    return "mirror" if any((cache_folder() / data_set.name).glob("[!.]*/*")) else "no"


def fetch(data_set: DataSet, url: str, notify: Notify, *, refresh: bool) -> list[Any]:
    """The parts at this address. Raises `DownloadError`, and then the cache is as it was."""
    address, entry = shown(url), _entry(data_set, url)
    if not refresh and (cached := _cached(data_set, url)):
        try:
            parts = read_parts(data_set, cached, str(cached))
        except InputError as error:
            notify(f"The cached copy is damaged: {error}")
        else:
            notify(f"Using the cached copy of {address}")
            return parts
    notify(f"Downloading {address}")
    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=entry.parent) as folder:
            file = download(url, Path(folder), data_set.served_as)
            parts = read_parts(data_set, file, "the download")
            if not (entry / file.name).exists():
                shutil.rmtree(entry, ignore_errors=True)
            entry.mkdir(exist_ok=True)
            file.replace(entry / file.name)
    except InputError as error:
        raise DownloadError(f"it is not this data set ({str(error).rstrip('.')})") from error
    except OSError as error:
        raise DownloadError(f"cannot write to {entry.parent} ({error.strerror})") from error
    return parts


def _entry(data_set: DataSet, url: str) -> Path:
    return cache_folder() / data_set.name / hashlib.sha256(url.encode()).hexdigest()[:16]


def _cached(data_set: DataSet, url: str) -> Path | None:
    return next(_entry(data_set, url).glob("[!.]*"), None)
