"""The web geocoders that a run file can name."""

from geoeval.services.geoparsers.base import Geoparser
from geoeval.services.geoparsers.google import Google
from geoeval.services.geoparsers.nominatim import Nominatim
from geoeval.services.geoparsers.photon import Photon
from geoeval.services.registry import Registry

__all__ = ["GEOPARSERS", "Geoparser"]

_OWN: dict[str, Geoparser] = {
    "google": Google(),
    "nominatim": Nominatim(),
    "photon": Photon(),
}
GEOPARSERS = Registry("geoeval.geoparsers", Geoparser, _OWN)
