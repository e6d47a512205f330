"""Photon, a search engine for OpenStreetMap's places."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from geoeval.models.box import Point
from geoeval.models.calls import Failure, Remedy
from geoeval.models.places import Place
from geoeval.services.geoparsers.base import Geoparser, with_path
from geoeval.services.geoparsers.extents import read_box, real_extent
from geoeval.services.geoparsers.failures import BAD_QUERY, SERVER_FAULT
from geoeval.services.providers.payload import dig, text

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
        """It answers any fault of its own with HTTP 400, so that may pass."""
        found = super().read(query, status, headers, body)
        if status == 400 and isinstance(found, Failure) and found.remedy is Remedy.GIVE_UP:
            reason = found.reason.replace(BAD_QUERY, f"{SERVER_FAULT}, or rejects this query")
            return replace(found, remedy=Remedy.RETRY, reason=reason)
        return found

    def place(self, query: str, document: Any) -> Place | None:
        if document["features"] == []:
            return None
        feature = document["features"][0]
        lon, lat, *_ = feature["geometry"]["coordinates"]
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
            name=query,
            point=Point(lat=lat, lon=lon),
            box=box,
            kind=kind,
            matched=", ".join(filter(None, names)),
            flag=flag,
        )
