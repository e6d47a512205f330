"""Nominatim, the geocoder of OpenStreetMap."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from geoeval.models.calls import Failure
from geoeval.models.places import Place
from geoeval.services.geoparsers.base import Geoparser, with_path
from geoeval.services.geoparsers.extents import read_box, read_point, real_extent, small_shape
from geoeval.services.providers.payload import dig, parse, text

POLICY_URL = "https://operations.osmfoundation.org/policies/nominatim/"
PUBLIC_RPM = 60
"""The most that the policy allows on the public server."""
OUTLINE = {"polygon_geojson": "1", "polygon_threshold": "0.01"}
"""Parameters that ask for an outline, right to about a kilometre."""

# Each of the foundation's machines has a name of its own under these.
_PUBLIC_DOMAINS = (".openstreetmap.org", ".openstreetmap.com", ".openstreetmap.net", ".osm.org")
_KINDS_BY_RANK = {"4": "country", "8": "state", "12": "county"}


def is_public(base_url: str) -> bool:
    """Whether it is the OpenStreetMap Foundation's server, to which `POLICY_URL` applies."""
    address = base_url.strip()
    try:
        host = urlsplit(address if "://" in address else f"//{address}").hostname or ""
        # As the HTTP client does, which also takes other scripts' full stops for dots.
        host = host.encode("idna").decode()
    except ValueError:
        return False
    return f".{host.rstrip('.')}".endswith(_PUBLIC_DOMAINS)


class Nominatim(Geoparser):
    """It has no default address: the policy wants the public server to be an informed choice."""

    def url(self, base_url: str) -> str:
        is_script = urlsplit(base_url).path.rstrip("/").endswith("/search.php")
        return with_path(base_url, "/search.php" if is_script else "/search")

    def parameters(self, query: str) -> dict[str, str]:
        return {"q": query, "format": "jsonv2", "limit": "1", "accept-language": "en", **OUTLINE}

    def read(
        self, query: str, status: int, headers: Mapping[str, str], body: bytes
    ) -> Place | Failure | None:
        if status in (200, 404) and dig(parse(body), "error") == "Unable to geocode":
            return None
        return super().read(query, status, headers, body)

    def place(self, query: str, document: Any) -> Place | None:
        if document == []:
            return None
        if place := read_place(query, document if isinstance(document, dict) else document[0]):
            return place
        raise ValueError("a result with no point")


def read_place(name: str, result: Any) -> Place | None:
    """One result of a search or a look-up. None if it has no point."""
    point = read_point(lat=dig(result, "lat"), lon=dig(result, "lon"))
    if point is None:
        return None
    box, flag, shape = None, "", None
    # Around a node, or a postcode that is no object at all, it makes a box up.
    if result.get("osm_type") in ("way", "relation"):
        outline = result.get("geojson")
        shape = small_shape(outline)
        match result.get("boundingbox"):
            case [south, north, west, east]:
                given = read_box(west=west, south=south, east=east, north=north)
                box, flag = real_extent(given, outline)
    return Place(
        name=text(name),
        point=point,
        box=box,
        shape=shape,
        kind=_kind(result),
        matched=text(result.get("display_name")),
        flag=flag,
    ).checked()


def _kind(result: dict[str, Any]) -> str:
    # For a boundary, `type` is only "administrative". For a river, `addresstype` may be vaguer.
    kind = text(result.get("type"))
    if kind in ("", "administrative", "yes") or result.get("addresstype") == "road":
        kind = text(result.get("addresstype")) or kind
    # Older servers give no `addresstype`.
    if kind in ("", "administrative"):
        return _KINDS_BY_RANK.get(str(result.get("place_rank")), kind)
    return kind
