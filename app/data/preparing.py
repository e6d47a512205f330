"""From a data set's files to its records, or a sample of them."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from geoeval.data.archives import read_parts
from geoeval.data.base import DataSet, Notify, Record
from geoeval.data.cache import fetch
from geoeval.data.download import DownloadError, shown
from geoeval.models.errors import InputError, ServiceError


def gather(
    data_set: DataSet, files: Sequence[Path], urls: Sequence[str], notify: Notify, *, refresh: bool
) -> list[Record]:
    """The records of these files and addresses together, or else of the set's own addresses."""
    if not files and not urls:
        urls = data_set.urls
    addresses = [shown(url) for url in urls]
    parts: list[Any] = []
    for file in files:
        notify(f"Reading {file}")
        parts += read_parts(data_set, file, str(file))
    for url, address in zip(urls, addresses, strict=True):
        try:
            parts += fetch(data_set, url, notify, refresh=refresh)
        except DownloadError as error:
            lines = [
                f"Cannot download {address}: {error}.",
                "Try again, or download the data in a browser from",
                *(f"  {each}" for each in data_set.urls),
                "and pass each file:",
                f"  geoeval data {data_set.name}" + " --file FILE" * len(data_set.urls),
            ]
            raise ServiceError("\n".join(lines)) from error
    return data_set.records(parts, notify)


def draw(records: Sequence[Record], size: int, seed: int) -> list[Record]:
    """A sample with which every larger one of this seed begins.

    Records are ranked by a hash, because the `random` module's draws may change with Python.
    """
    if size > len(records):
        raise InputError(
            f"--sample is {size:,}, but there are only {len(records):,} to draw from. "
            "Lower it, or give more data."
        )
    return sorted(records, key=lambda r: hashlib.sha256(f"{seed}:{r['id']}".encode()).digest())[
        :size
    ]
