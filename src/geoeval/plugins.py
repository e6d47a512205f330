"""What another package needs to add a provider or a geoparser. See docs/how-to/extend.md."""

from geoeval.models.box import Box, Point
from geoeval.models.calls import Endpoint, Message, Reply, Usage
from geoeval.models.places import Place
from geoeval.services.geoparsers.base import Geoparser as CustomGeoparser
from geoeval.services.providers.chat import OpenAICompatible
from geoeval.services.providers.custom import CustomProvider

__all__ = [
    "Box",
    "CustomGeoparser",
    "CustomProvider",
    "Endpoint",
    "Message",
    "OpenAICompatible",
    "Place",
    "Point",
    "Reply",
    "Usage",
]
