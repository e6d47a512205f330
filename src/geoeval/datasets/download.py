"""Downloading one file, whole or not at all."""

import re
from email.message import Message
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

import httpx

from geoeval.models.errors import InputError, ServiceError

STALL_S = 30.0
LARGEST_DOWNLOAD = 2 << 30

_FORMAT = re.compile(
    r"\.(?:(?:jsonl?|ndjson|[ct]sv|txt|wp_source|xml)(?:\.gz)?|parquet|zip|tar|tgz|xlsx?|ods)\Z"
)
_BY_TYPE = {"text/csv": ".csv", "text/tab-separated-values": ".tsv", "application/json": ".json"}
_LINE_BY_LINE = (".csv", ".tsv", ".txt", ".wp_source")


class DownloadError(ServiceError):
    """A file could not be fetched. The message is the reason alone."""


def shown(url: str) -> str:
    """The address without its password. Raises `InputError` if it is no web address."""
    try:
        parsed = httpx.URL(url)
        if parsed.scheme in ("http", "https") and parsed.host and (parsed.port or 0) < 1 << 16:
            return str(parsed.copy_with(userinfo=b""))
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise InputError(
        "--url must be a web address that starts with http:// or https://. "
        "For a file on this machine, use --file."
    )


def download(url: str, folder: Path, fallback_suffix: str) -> Path:
    """Save the file in `folder`, under a name that tells its format. Raises `DownloadError`."""
    try:
        with httpx.stream("GET", url, follow_redirects=True, timeout=STALL_S) as reply:
            if reply.status_code != httpx.codes.OK:
                raise DownloadError(f"the server said {reply.status_code} {reply.reason_phrase}")
            path = folder / _name(url, reply, fallback_suffix)
            _save(reply, path)
            return path
    except httpx.TimeoutException as error:
        raise DownloadError(f"the server sent nothing for {STALL_S:g} s") from error
    except httpx.ConnectError as error:
        raise DownloadError(f"cannot connect ({error})") from error
    except (httpx.RemoteProtocolError, httpx.ReadError, httpx.DecodingError) as error:
        raise DownloadError(f"it was cut off ({error})") from error
    except (httpx.HTTPError, httpx.InvalidURL, ImportError, ValueError) as error:
        # The last two are how httpx refuses the proxy that the environment names.
        raise DownloadError(str(error).rstrip(".")) from error


def _name(url: str, reply: httpx.Response, fallback_suffix: str) -> str:
    """The stem is kept, because a table of years has no other name for its indicator."""
    offer = Message()
    offer["content-disposition"] = reply.headers.get("content-disposition", "")
    offered = (httpx.URL(url).path, offer.get_filename(""), reply.url.path)
    names = [re.sub(r"[^\w.-]", "_", PurePosixPath(unquote(n)).name.lower())[-60:] for n in offered]
    name = next(filter(_FORMAT.search, names), None)
    if name is None:
        name = (names[0].strip(".") or "download") + _BY_TYPE.get(_type(reply), fallback_suffix)
    return name


def _type(reply: httpx.Response) -> str:
    return str(reply.headers.get("content-type", "")).split(";")[0].strip().lower()


def _save(reply: httpx.Response, path: Path) -> None:
    first = last = b""
    with path.open("wb") as file:
        for chunk in reply.iter_bytes():
            file.write(chunk)
            first, last = first or chunk, chunk or last
            if file.tell() > LARGEST_DOWNLOAD:
                raise DownloadError(f"it is larger than {LARGEST_DOWNLOAD >> 30} GB")
    # Other formats show by themselves whether they are whole, and are what they claim to be.
    if path.suffix not in _LINE_BY_LINE or first.startswith((b"PK\x03\x04", b"\x1f\x8b", b"PAR1")):
        return
    if _type(reply) == "text/html":
        raise DownloadError("the server sent a web page in place of the data")
    measured = "content-length" in reply.headers or "transfer-encoding" in reply.headers
    if not measured and not last.rstrip(b"\0").endswith(b"\n"):
        raise DownloadError("it seems cut off: it ends within a line, and no length was stated")
