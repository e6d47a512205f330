"""The Overpass API."""

from collections.abc import Mapping, Sequence
from typing import Any

import httpx
from msgspec.structs import replace

from geoeval.datasets.osm.base import Element, OsmService, osm_id
from geoeval.models.calls import Failure, Remedy
from geoeval.services.geoparsers import failures
from geoeval.services.geoparsers.base import with_path
from geoeval.services.geoparsers.extents import read_box, read_point, real_extent
from geoeval.services.providers.payload import dig, parse, text

PUBLIC_URL = "https://overpass-api.de"
FAIR_USE_URL = "https://dev.overpass-api.de/overpass-doc/en/preface/commons.html"
QUERY_S = 90

_AFTER_RATE_LIMIT_S = 30
"""The public server asks for this pause, and blocks clients that come back sooner."""
_STATEMENTS = {
    "N": "node(id:{});out skel;",
    "W": "way(id:{});out ids bb;",
    "R": "relation(id:{});out ids bb;",
}


class Overpass(OsmService):
    """It knows every element, and gives boxes but no centres."""

    name = "overpass"
    batch_ids = 100

    def __init__(self, url: str) -> None:
        whole = httpx.URL(url).path.rstrip("/").endswith("/interpreter")
        super().__init__(with_path(url, "/interpreter" if whole else "/api/interpreter"))

    def request(self, client: httpx.Client, ids: Sequence[str], outlines: bool) -> httpx.Request:
        query = f"[out:json][timeout:{QUERY_S}];"
        for letter, statement in _STATEMENTS.items():
            if numbers := [str(int(each[1:])) for each in ids if each[0] == letter]:
                query += statement.format(",".join(numbers))
        return client.build_request("POST", self.url, data={"data": query})

    def read(
        self, status: int, headers: Mapping[str, str], body: bytes
    ) -> dict[str, Element] | Failure:
        document = parse(body)
        # When time or memory runs out, it answers HTTP 200 with the elements that it had by then.
        if status == 200 and (remark := dig(document, "remark")):
            meaning = "The reply may be incomplete"
            return failures.failure(Remedy.RETRY, meaning, text(remark), headers)
        listed = dig(document, "elements")
        if status == 200 and isinstance(listed, list):
            found = {
                osm_id(dig(each, "type"), dig(each, "id")): _element(each)
                for each in listed
                if dig(each, "type") != "area"
            }
            if None not in found:
                return {key: element for key, element in found.items() if key}
        failure = failures.sort(status, headers, body)
        if failure.remedy is not Remedy.SLOW_DOWN:
            return failure
        return replace(failure, retry_after_s=max(failure.retry_after_s or 0, _AFTER_RATE_LIMIT_S))


def _element(given: Any) -> Element:
    bounds = dig(given, "bounds")
    west, south, east, north = (dig(bounds, k) for k in ("minlon", "minlat", "maxlon", "maxlat"))
    box, flag = real_extent(read_box(west=west, south=south, east=east, north=north))
    if box or flag:
        return Element(point=box.centre if box else None, box=box, flag=flag)
    if bounds and (west, south) == (east, north):
        return Element(point=read_point(lat=south, lon=west))
    # A relation that holds only relations has no position at all.
    spot = dig(given, "center") or given
    return Element(point=read_point(lat=dig(spot, "lat"), lon=dig(spot, "lon")))
