"""Where a country stands on a map."""

from functools import cache

from geoeval.models.box import Point
from geoeval.studies.geocoding.recallers.gazetteer import keys, table
from geoeval.studies.leakage.countries.table import countries


@cache
def country_point(code: str) -> Point:
    """The gazetteer's point, whose table is built with the same names."""
    name = countries()[code].name
    entries = (table.entry(number) for _, number in table.listing(keys.key(name)).places)
    [found] = {entry for entry in entries if (entry.kind, entry.name) == ("country", name)}
    return Point(lat=found.lat, lon=found.lon)
