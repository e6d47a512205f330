"""Values from a batch API's replies, whose large parts are left as bytes."""

import json
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, TypeVar

from msgspec import Raw
from msgspec.json import Decoder

from geoeval.services.providers.payload import count, parse, text

Document = dict[str, Any]

_T = TypeVar("_T")
_OBJECT = Decoder(dict[str, Raw])
_ARRAY = Decoder(list[Raw])


def table(source: bytes | Raw | None, *unread: str) -> Document | None:
    """None unless it is a JSON object. The values of `unread` stay as `Raw`, or are None."""
    fields = _decoded(source, _OBJECT)
    if fields is None:
        return None
    return {
        name: raw if name in unread and raw != Raw(b"null") else parse(bytes(raw))
        for name, raw in fields.items()
    }


def array(source: Raw | None) -> list[Raw] | None:
    """None unless it is a JSON array."""
    return _decoded(source, _ARRAY)


def _decoded(source: bytes | Raw | None, decoder: Decoder[_T]) -> _T | None:
    if source is None:
        return None
    with suppress(ValueError, RecursionError):
        return decoder.decode(source)
    # One token that was cut in half must not cost the answers around it.
    with suppress(ValueError, RecursionError):
        return decoder.decode(text(json.dumps(parse(bytes(source)), ensure_ascii=False)))
    return None


def number(value: Any) -> int | None:
    """A count, which may be written as a string."""
    return count(parse(text(value).encode()) if isinstance(value, str) else value)


def tally(counts: Any, *names: str) -> int | None:
    """The sum of those counts that are given, or None if none is."""
    numbers = [number(counts.get(name)) for name in names] if isinstance(counts, dict) else []
    given = [each for each in numbers if each is not None]
    return sum(given) if given else None


def unix_time(value: Any) -> float | None:
    """From a Unix time or an ISO one."""
    with suppress(TypeError, ValueError, OverflowError):
        return float(value)
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text(value))
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return None
