"""An error response in one shape, whichever server sent it."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from geoeval.models.calls import Endpoint
from geoeval.services.providers.error_types import error_type, meant_status
from geoeval.services.providers.payload import count, dig, parse, tables, text
from geoeval.services.providers.rate_headers import duration_s

_CODE_KEYS = ("code", "type", "status", "error_code", "error_type", "reason", "limit_source")
_NESTED_KEYS = ("details", "metadata", "innererror", "inner_error", "violations")
_MESSAGE_CHARS = 2000

# An error inside an HTTP 200 may have no number. Its name then stands for one.
_STATUS_BY_NAME = (
    (re.compile(r"rate.?limit|slow_down|resource_exhausted|too many requests|quota"), 429),
    (re.compile(r"authentication|invalid_api_key|unauthenticated|unauthorized"), 401),
    (re.compile(r"billing_error|payment_required"), 402),
    (re.compile(r"permission"), 403),
    (re.compile(r"not_found"), 404),
    (re.compile(r"invalid_(request|argument|prompt)|content_(filter|policy)|context_length"), 400),
)


class Fault(Struct, frozen=True, kw_only=True):
    """What the tables of rules look at."""

    endpoint: Endpoint
    status: int
    """The HTTP status, or for an error inside an HTTP 200 the status that it stands for."""
    code: str
    """The most exact name that the provider gives the error."""
    error_type: str
    """OpenRouter's name for it, if it has one."""
    message: str
    words: str
    """All codes and the message, in lower case."""
    parameter: str
    """The request field that the provider blames."""
    retry_after_s: float | None


def read_fault(endpoint: Endpoint, status: int, document: Any, body: bytes) -> Fault:
    """`document` is the part of the parsed `body` that holds `error`, or None if it is not JSON."""
    error = _error(document)
    message = _message(error)
    if document is None:
        page = body[:_MESSAGE_CHARS].decode(errors="replace")
        message = text(re.sub(r"<[^<>]*>", " ", page)).strip()
    codes = list(_codes(error))
    # OpenRouter wraps what the model's own provider said.
    if raw := dig(error, "metadata", "raw"):
        inner = _error(parse(text(raw).encode()) if isinstance(raw, str) else raw)
        codes += _codes(inner)
        message = f"{message}: {_message(inner) or text(raw)}"
    if dig(error, "metadata", "flagged_input") or dig(error, "metadata", "reasons"):
        codes.append("moderation")
    message = message[:_MESSAGE_CHARS]
    words = " ".join([*codes, message]).lower()
    if status < 300:
        numbers = (text(value) or count(value) for value in map(error.get, ("code", "status")))
        named = (number for pattern, number in _STATUS_BY_NAME if pattern.search(words))
        given = (int(n) for n in numbers if n and re.fullmatch("[45][0-9][0-9]", str(n)))
        status = next(given, None) or next(named, 500)
    delays = (duration_s(detail.get("retryDelay")) for detail in tables(error.get("details")))
    return Fault(
        endpoint=endpoint,
        status=meant_status(error_type(error), status),
        error_type=error_type(error),
        code=next((code for code in codes if not code.isdigit()), "")[:80],
        message=message,
        words=words,
        parameter=text(error.get("param")),
        retry_after_s=next((delay for delay in delays if delay is not None), None),
    )


def _error(document: Any) -> dict[str, Any]:
    if isinstance(document, list) and document:  # Gemini's OpenAI-style address sends a list.
        document = document[0]
    error = dig(document, "error") or document
    if isinstance(error, dict):
        return error
    return {**document, "type": error} if dig(document, "message") else {"message": error}


def _message(error: dict[str, Any]) -> str:
    detail = error.get("detail")
    # FastAPI lists the fields that it rejects. Their `input` would repeat the prompt.
    fields = (f"{item.get('loc')!r:.200}: {text(item.get('msg'))}" for item in tables(detail)[:5])
    return (
        text(error.get("message"))
        or text(detail)
        or text(dig(detail, "message"))
        or "; ".join(fields)
    )


def _codes(error: dict[str, Any], depth: int = 3) -> Iterator[str]:
    for key in (*_CODE_KEYS, "quotaId"):
        if code := text(error.get(key)):
            yield code
    if depth:
        for key in _NESTED_KEYS:
            nested = error.get(key)
            for table in [nested] if isinstance(nested, dict) else tables(nested):
                yield from _codes(table, depth - 1)
