"""Google's Geocoding API, version 3."""

import re
from collections.abc import Mapping
from typing import Any

from geoeval.models.box import Point
from geoeval.models.calls import Failure, Remedy
from geoeval.models.places import Place
from geoeval.services.geoparsers import failures
from geoeval.services.geoparsers.base import Geoparser, with_path
from geoeval.services.geoparsers.extents import read_box, real_extent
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
        return super().read(query, status, headers, body)

    def place(self, query: str, document: Any) -> Place | None:
        if document["status"] == "ZERO_RESULTS" and document.get("results") in ([], None):
            return None
        if document["status"] != "OK":
            raise ValueError("an unknown status")
        result = document["results"][0]
        location = result["geometry"]["location"]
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
            name=query,
            point=Point(lat=location["lat"], lon=location["lng"]),
            box=box,
            kind=min(kinds, key=_VAGUE_TYPES.__contains__, default=""),
            matched=text(result.get("formatted_address")),
            flag="; ".join(
                filter(None, [PARTIAL_MATCH if result.get("partial_match") else "", flag])
            ),
        )
