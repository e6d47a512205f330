"""Telling from a server's response that `base_url` lacks the `/v1` that the server needs."""

import re
from urllib.parse import urlsplit

from geoeval.models.calls import Failure, Remedy
from geoeval.services.providers.faults import Fault
from geoeval.services.providers.rules import names_unknown_model, one_line

_VERSIONED = re.compile(r"/v\d")
_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype|!--|html|head|body)", re.IGNORECASE)
_NO_ROUTE = re.compile(
    r"(unexpected|unknown|invalid) (endpoint|url|path|route)|not found|cannot post"
)
_OUTAGE = re.compile(
    r"\b(bad gateway|unavailable|maintenance|overloaded|busy|timed? ?out|try again)"
)


def missing_v1(fault: Fault, status: int, body: bytes) -> Failure | None:
    """None if the address has a version, or the response shows that the call found its way."""
    url = fault.endpoint.base_url
    if _VERSIONED.search(urlsplit(url).path) or fault.error_type or names_unknown_model(fault):
        return None
    success = 200 <= status < 300
    # A server with a web interface may show it at every path, and LM Studio sends errors as 200.
    is_page = success and bool(_PAGE.match(body))
    if not (is_page or status in (404, 405, 501) or (success and _says_no_route(fault, body))):
        return None
    got = f"a web page (HTTP {status})" if is_page else f"HTTP {status}"
    said = f": {fault.message[:100]}" if fault.message else "."
    reason = (
        f'base_url lacks /v1, which most servers need. Try base_url = "{url}/v1". '
        f"The server answered with {got}{said}"
    )
    # Other servers need no /v1, and a gateway before one may show a page while it is down.
    may_pass = is_page and bool(_OUTAGE.search(fault.words))
    remedy = Remedy.RETRY if may_pass else Remedy.PAUSE
    return Failure(remedy=remedy, reason=one_line(reason), maybe_billed=may_pass)


def _says_no_route(fault: Fault, body: bytes) -> bool:
    """An answer that was cut off may hold the same words, but it is longer."""
    return len(body) < 300 and b"choices" not in body and bool(_NO_ROUTE.search(fault.words))
