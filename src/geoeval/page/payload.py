"""The data that a page's scripts read, and how much of it fits."""

import base64
import gzip
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

import msgspec

from geoeval.models.outcomes import Result, Status
from geoeval.page.content import Texts
from geoeval.page.text import without_secrets

_Item = TypeVar("_Item")
_LEVEL = 4
_FETCHED = 500
_DIRECTION_CHANGES = re.compile(rb"\xe2\x80[\xaa-\xae]|\xe2\x81[\xa6-\xa9]")


def packed(data: Any) -> str:
    """Compressed JSON in base64, in which no text can end the element that holds it."""
    encoded = _DIRECTION_CHANGES.sub("\ufffd".encode(), msgspec.json.encode(data))
    return base64.b64encode(gzip.compress(encoded, _LEVEL, mtime=0)).decode()


def fitting(items: Iterable[_Item], room_bytes: int) -> list[_Item]:
    """The first items, as many as take about this much room when they are packed."""
    packer, size, kept = zlib.compressobj(_LEVEL), 0, []
    for item in items:
        size += len(packer.compress(msgspec.json.encode(item)))
        if size * 4 / 3 > room_bytes:
            break
        kept.append(item)
    return kept


def fetched(results: Sequence[Result], texts: Texts) -> Iterator[str]:
    """Each result's text, read only when it is nearly wanted."""
    for start in range(0, len(results), _FETCHED):
        some = results[start : start + _FETCHED]
        for result, text in zip(some, texts(some), strict=True):
            yield without_secrets(text) if result.status is Status.FAILED else text
