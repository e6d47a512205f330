"""What a geocoder's response means when it holds no answer."""

import html
import re
from collections.abc import Container, Mapping
from typing import Any, NamedTuple

from geoeval.models.calls import Failure, Remedy
from geoeval.services.providers.payload import dig, parse, text
from geoeval.services.providers.rate_headers import retry_after_s
from geoeval.services.providers.rules import ANY, CLIENT, LONGEST_WAIT_S

BAD_KEY = "The service does not accept the key. Check it, and that it may use this service"
BAD_QUERY = "The service rejects this query"
DAILY_QUOTA = "The daily quota is used up"
RATE_LIMIT = "Rate limit"
SERVER_FAULT = "The service is failing or busy"
UNREADABLE = "The reply is not in the service's format"
DAILY_WORDS = r"per.?day|daily (\w+ )?(quota|limit)|rate limited day"

_MESSAGE_CHARS = 300
_PAGE_BYTES = 8000
_SUCCESS = range(200, 300)
# A gateway gave up waiting, and the service behind it may have gone on.
_GATEWAY_TIMEOUTS = (504, 520, 524)
_MARKUP = re.compile(r"<(head|style|script)\b.*?</\1>|<[^<>]*>|\\n", re.DOTALL | re.IGNORECASE)
# Error pages repeat the address that was asked for.
_SECRET = re.compile(r"(key|signature|token)=[^\s&]+", re.IGNORECASE)


class _Rule(NamedTuple):
    statuses: Container[int]
    sign: str
    """A regular expression for the service's message. "" fits all."""
    remedy: Remedy
    meaning: str


# The first row that fits decides.
_RULES = (
    _Rule(range(300, 400), "", Remedy.PAUSE, "The address redirects. Give the final one"),
    _Rule(
        ANY,
        r"(you have|has) been (\w+ )?(blocked|banned)|access blocked",
        Remedy.PAUSE,
        "The service has blocked this client. Read its usage policy, or use another server",
    ),
    _Rule(ANY, r"unable to authenticate|invalid (api.)?key", Remedy.PAUSE, BAD_KEY),
    _Rule((401,), "", Remedy.PAUSE, BAD_KEY),
    _Rule((402,), "", Remedy.PAUSE, "The account is out of credit or at its spending limit"),
    _Rule((403, 429), DAILY_WORDS, Remedy.PAUSE, DAILY_QUOTA),
    _Rule((429, 509), "", Remedy.SLOW_DOWN, RATE_LIMIT),
    _Rule((403, 406, 407, 418, 451), "", Remedy.PAUSE, "The service denies access"),
    _Rule((404, 405, 410, 501), "", Remedy.PAUSE, "There is no such service at this address"),
    _Rule((400,), r"language.*not supported", Remedy.PAUSE, "The server has no English names"),
    _Rule((400,), r"plain http request", Remedy.PAUSE, "The address must start with https://"),
    _Rule((408, *_GATEWAY_TIMEOUTS), "", Remedy.RETRY, "The service timed out"),
    _Rule((409, 423, 425), "", Remedy.RETRY, SERVER_FAULT),
    _Rule(CLIENT, "", Remedy.GIVE_UP, BAD_QUERY),
    _Rule(_SUCCESS, "", Remedy.RETRY, UNREADABLE),
)
_OTHERWISE = _Rule(ANY, "", Remedy.RETRY, SERVER_FAULT)


def sort(status: int, headers: Mapping[str, str], body: bytes) -> Failure:
    """By the HTTP status and the message. Under HTTP 200, the body is one that made no sense."""
    document = parse(body)
    message = _page_text(body) if document is None else _message(document)
    # Nominatim's errors carry their status, and old versions send them under HTTP 200.
    code = dig(document, "error", "code")
    meant = code if status in _SUCCESS and isinstance(code, int) and 400 <= code < 600 else status
    fitting = (r for r in _RULES if meant in r.statuses and re.search(r.sign, message.lower()))
    rule = next(fitting, _OTHERWISE)
    billed = rule.meaning == UNREADABLE or status in _GATEWAY_TIMEOUTS
    return failure(rule.remedy, f"{rule.meaning} (HTTP {status})", message, headers, billed)


def failure(
    remedy: Remedy,
    meaning: str,
    message: str,
    headers: Mapping[str, str],
    maybe_billed: bool = False,
) -> Failure:
    """`meaning` is in our words, and `message` in the service's."""
    wait_s = retry_after_s(headers) if remedy in (Remedy.RETRY, Remedy.SLOW_DOWN) else None
    if wait_s is not None and wait_s > LONGEST_WAIT_S:
        remedy = Remedy.PAUSE
        meaning = f"{meaning}. It takes no request for {wait_s / 60:.6g} minutes"
    words = " ".join(_SECRET.sub(r"\1=...", text(message)[:_PAGE_BYTES]).split())
    said = "".join(filter(str.isprintable, words))[:_MESSAGE_CHARS]
    return Failure(
        remedy=remedy,
        reason=f"{meaning}: {said}" if said else meaning,
        retry_after_s=wait_s,
        maybe_billed=maybe_billed,
    )


def _message(document: Any) -> str:
    paths = (("error", "message"), ("error",), ("message",), ("description",), ("title",))
    return next(filter(None, (text(dig(document, *path)) for path in paths)), "")[:_PAGE_BYTES]


def _page_text(body: bytes) -> str:
    page = body[:_PAGE_BYTES].decode(errors="replace")
    # JSON that was cut off holds places, whose names are no message.
    if page.lstrip().startswith(("{", "[")):
        return ""
    # Python refuses to read a character reference of thousands of digits.
    return html.unescape(re.sub(r"&#\d{8,}", " ", _MARKUP.sub(" ", page)))
