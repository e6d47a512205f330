"""Downloads, kept in the user's cache: a folder for each address, which holds one file."""

import hashlib
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any

import httpx
import pooch
import requests

from geoeval.datasets.archives import read_parts
from geoeval.datasets.base import DataSet, Notify
from geoeval.models.errors import InputError, ServiceError

_STALL_S = 30
_FORMAT = re.compile(
    r"\.(?:(?:jsonl?|ndjson|[ct]sv|txt|wp_source|xml)(?:\.gz)?|parquet|zip|tar|tgz|xlsx?|ods)\Z"
)


def cache_folder() -> Path:
    return Path(pooch.os_cache("geoeval"), "data")


def cache_state(data_set: DataSet) -> str:
    """Whether it is cached: yes, partly, mirror (only from another address) or no."""
    own = [_cached(data_set, url).exists() for url in data_set.urls]
    if any(own):
        return "yes" if all(own) else "partly"
    return "mirror" if any((cache_folder() / data_set.name).glob("*/*")) else "no"


def shown(url: str, option: str = "--url") -> str:
    """The address without its password. Raises `InputError` if it is no web address."""
    try:
        parsed = httpx.URL(url)
        if parsed.scheme in ("http", "https") and parsed.host and (parsed.port or 0) < 1 << 16:
            return str(parsed.copy_with(userinfo=b""))
    except (httpx.InvalidURL, UnicodeError):
        pass
    hint = " For a file on this machine, use --file." * (option == "--url")
    raise InputError(f"{option} must be a web address that starts with http:// or https://.{hint}")


def fetch(
    data_set: DataSet, url: str, by_hand: Sequence[str], notify: Notify, *, refresh: bool
) -> list[Any]:
    """The parts at this address. What is not the data is not kept.

    Raises `ServiceError`, which tells users to download `by_hand` themselves.
    """
    file = _cached(data_set, url)
    is_kept = file.exists() and not refresh
    notify(f"{'Using the cached copy of' if is_kept else 'Downloading'} {shown(url)}")
    # Its own notes would show a password.
    pooch.get_logger().setLevel("ERROR")
    download = pooch.HTTPDownloader(
        chunk_size=1 << 20, timeout=_STALL_S, hooks={"response": _check}
    )
    # A refresh that fails leaves the cache as it was.
    with tempfile.TemporaryDirectory() as aside:
        fetched = Path(aside, file.name) if refresh and file.exists() else file
        try:
            pooch.retrieve(url, None, fetched.name, fetched.parent, downloader=download)
            parts = read_parts(data_set, fetched, "the download")
            shutil.move(fetched, file)
            return parts
        except InputError as error:
            fetched.unlink()
            why = f"it is not this data set ({str(error).rstrip('.')})"
        except requests.exceptions.ChunkedEncodingError:
            why = "it was cut off"
        except (OSError, ValueError) as error:
            why = _first_cause(error)
    listed = "".join(f"  {each}\n" for each in by_hand)
    raise ServiceError(
        f"Cannot download {shown(url)}: {why}.\n"
        f"Try again, or download the data in a browser from\n{listed}and pass each file:\n"
        f"  geoeval data {data_set.name}{' --file FILE' * len(by_hand)}"
    )


def _cached(data_set: DataSet, url: str) -> Path:
    """The stem is kept, because a table of years has no other name for its indicator."""
    name = re.sub(r"[^\w.-]", "_", PurePosixPath(httpx.URL(url).path).name.lower())[-60:]
    if not _FORMAT.search(name):
        name = (name.strip(".") or "download") + data_set.served_as
    return cache_folder() / data_set.name / hashlib.sha256(url.encode()).hexdigest()[:16] / name


def _check(reply: requests.Response, **_: object) -> None:
    if reply.is_redirect:
        return
    if reply.status_code != httpx.codes.OK:
        raise OSError(f"the server said {reply.status_code} {reply.reason}")
    # Any text would pass for a prompt.
    if reply.headers.get("content-type", "").lower().startswith("text/html"):
        raise OSError("the server sent a web page in place of the data")


def _first_cause(error: BaseException) -> str:
    return _first_cause(error.__context__) if error.__context__ else str(error).rstrip(".")
