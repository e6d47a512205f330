"""Google's Geocoding API, version 3."""

import re
from collections.abc import Mapping
from typing import Any

from geoeval.models.calls import Failure, Remedy
from geoeval.models.places import Place
from geoeval.services.geoparsers import failures
from geoeval.services.geoparsers.addresses import with_path
from geoeval.services.geoparsers.base import Geoparser
from geoeval.services.geoparsers.extents import read_box, read_point, real_extent
from geoeval.services.providers.payload import dig, parse, text

PARTIAL_MATCH = "only part of the name matched"

_ERRORS = {
    "OVER_QUERY_LIMIT": (Remedy.SLOW_DOWN, failures.RATE_LIMIT),
    "OVER_DAILY_LIMIT": (
        Remedy.PAUSE,
        "The key is invalid, its project has no billing, or its daily cap is reached",
    ),
    "REQUEST_DENIED": (Remedy.PAUSE, failures.BAD_KEY),
    "INVALID_REQUEST": (Remedy.GIVE_UP, failures.BAD_QUERY),
    "UNKNOWN_ERROR": (Remedy.RETRY, failures.SERVER_FAULT),
}
# These stand beside the type that says something.
_VAGUE_TYPES = ("political", "establishment", "point_of_interest", "colloquial_area")


class Google(Geoparser):
    """It reports errors in `status`, mostly under HTTP 200."""

    base_url = "https://maps.googleapis.com"
    api_key_env = "GOOGLE_MAPS_API_KEY"
    own_rpm = 3000
    keep_s = 30 * 86400

    def url(self, base_url: str) -> str:
        return with_path(base_url, "/maps/api/geocode/json")

    def parameters(self, query: str) -> dict[str, str]:
        return {"address": query, "language": "en"}

    def read(
        self, query: str, status: int, headers: Mapping[str, str], body: bytes
    ) -> Place | Failure | None:
        document = parse(body)
        code = text(dig(document, "status"))
        if code in _ERRORS:
            remedy, meaning = _ERRORS[code]
            message = text(document.get("error_message"))
            # A quota that is used up has the same code as a moment's rush.
            if remedy is Remedy.SLOW_DOWN and re.search(failures.DAILY_WORDS, message.lower()):
                remedy, meaning = Remedy.PAUSE, failures.DAILY_QUOTA
            return failures.failure(remedy, f"{meaning} ({code})", message, headers)
        match status, code, dig(document, "results"):
            case 200, "ZERO_RESULTS", [] | None:
                return None
            case 200, "OK", [best, *_] if place := _place(query, best):
                return place
        return failures.sort(status, headers, body)


def _place(query: str, result: Any) -> Place | None:
    location = dig(result, "geometry", "location")
    point = read_point(lat=dig(location, "lat"), lon=dig(location, "lng"))
    if point is None:
        return None
    # The `viewport` beside it is only a good view on a map.
    bounds = dig(result, "geometry", "bounds")
    box, flag = real_extent(
        read_box(
            west=dig(bounds, "southwest", "lng"),
            south=dig(bounds, "southwest", "lat"),
            east=dig(bounds, "northeast", "lng"),
            north=dig(bounds, "northeast", "lat"),
        )
    )
    types = result.get("types")
    kinds = list(map(text, types)) if isinstance(types, list) else []
    return Place(
        name=text(query),
        point=point,
        box=box,
        kind=min(kinds, key=_VAGUE_TYPES.__contains__, default=""),
        matched=text(result.get("formatted_address")),
        flag="; ".join(filter(None, [PARTIAL_MATCH if result.get("partial_match") else "", flag])),
    ).checked()
