"""Geocoding in this process, where no call is needed."""

from geoeval.geocoder.features import PlacedText
from geoeval.studies.geocoding import offline
from geoeval.studies.geocoding.data.examples import Example
from geoeval.studies.geocoding.design.lookups import GazetteerQuestion, Recalled
from geoeval.studies.geocoding.design.snapshot import ORACLE
from geoeval.studies.geocoding.reasoner import locate


def geocode(text: Example, recaller: str) -> PlacedText:
    """`recaller` is the oracle or the gazetteer."""
    if recaller == ORACLE:
        recalled = Recalled.by_oracle(text)
    else:
        recalled = offline.from_gazetteer(GazetteerQuestion.about(text))
    found = locate(text.description, recalled.places)
    return PlacedText(text=text, box=found.box, recalled=recalled, reasons=found.reasons)
