"""Photon, a search engine for OpenStreetMap's places."""

from collections.abc import Mapping
from typing import Any

from geoeval.models.calls import Failure
from geoeval.models.places import Place
from geoeval.services.geoparsers import failures
from geoeval.services.geoparsers.addresses import with_path
from geoeval.services.geoparsers.base import Geoparser
from geoeval.services.geoparsers.extents import read_box, read_point, real_extent
from geoeval.services.providers.payload import dig, parse, text

_ADDRESS_KEYS = ("name", "street", "city", "county", "state", "country")


class Photon(Geoparser):
    """Its own address is a demo server, which throttles or bans heavy use and states no limit."""

    base_url = "https://photon.komoot.io"
    own_rpm = 60

    def url(self, base_url: str) -> str:
        return with_path(base_url, "/api")

    def parameters(self, query: str) -> dict[str, str]:
        return {"q": query, "limit": "1", "lang": "en"}

    def read(
        self, query: str, status: int, headers: Mapping[str, str], body: bytes
    ) -> Place | Failure | None:
        match status, dig(parse(body), "features"):
            case 200, []:
                return None
            case 200, [best, *_] if place := _place(query, best):
                return place
        return failures.sort(status, headers, body)


def _place(query: str, feature: Any) -> Place | None:
    match dig(feature, "geometry", "coordinates"):
        case [lon, lat, *_] if point := read_point(lat=lat, lon=lon):
            pass
        case _:
            return None
    properties = feature.get("properties")
    box, flag = None, ""
    match dig(properties, "osm_type"), dig(properties, "extent"):
        case "W" | "R", [west, north, east, south]:
            box, flag = real_extent(read_box(west=west, south=south, east=east, north=north))
    # `type` is one of a few layers, in which a museum is a "house".
    kind = text(dig(properties, "osm_value"))
    if kind in ("", "administrative", "yes") or dig(properties, "type") == "street":
        kind = text(dig(properties, "type")) or kind
    names = dict.fromkeys(text(dig(properties, key)) for key in _ADDRESS_KEYS)
    return Place(
        name=text(query),
        point=point,
        box=box,
        kind=kind,
        matched=", ".join(filter(None, names)),
        flag=flag,
    ).checked()
