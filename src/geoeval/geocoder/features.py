"""Placed texts as GeoJSON."""

from typing import Any

from msgspec import Struct

from geoeval.models.box import Box
from geoeval.models.geometry import geojson
from geoeval.studies.geocoding.data.examples import Example
from geoeval.studies.geocoding.design.lookups import Recalled
from geoeval.studies.geocoding.design.snapshot import GAZETTEER, GeocodingArm

_OPENSTREETMAP = "Places: (c) OpenStreetMap contributors, ODbL"
CREDITS = {
    GAZETTEER: "Places: GeoNames (CC BY 4.0) and Natural Earth",
    "nominatim": _OPENSTREETMAP,
    "photon": _OPENSTREETMAP,
    "google": "Places: Google Maps",
}


class PlacedText(Struct, frozen=True, kw_only=True):
    """What became of one text."""

    text: Example
    box: Box | None
    recalled: Recalled | None
    reasons: list[str]
    failed: bool = False
    """No answer came, which says nothing about the text."""

    @property
    def status(self) -> str:
        return "placed" if self.box else "failed" if self.failed else "not_placed"

    def doubts(self) -> list[str]:
        """What a user should check or add."""
        places, missed = (self.recalled.places, self.recalled.missed) if self.recalled else ([], [])
        found = [
            f"{p.name} is taken to be {p.matched}: {p.flag}."
            for p in places
            if p.flag and p.matched
        ]
        if missed:
            found.append(
                f"Unknown or ambiguous: {'; '.join(missed)}. Its region or country may help."
            )
        return found


def feature(answer: PlacedText, arm: GeocodingArm) -> dict[str, Any]:
    """A text that was not placed has no geometry."""
    box, recalled = answer.box, answer.recalled
    return {
        "type": "Feature",
        "id": answer.text.id,
        **({"bbox": box.bbox} if box else {}),
        "geometry": box and geojson(box),
        "properties": {
            "id": answer.text.id,
            "text": answer.text.description,
            "status": answer.status,
            "bbox": box and box.bbox,
            "lat": box and round(box.centre.lat, 7),
            "lon": box and round(box.centre.lon, 7),
            "reasons": [*answer.reasons, *answer.doubts()],
            "mentions": recalled.mentions() if recalled else [],
            "missed": recalled.missed if recalled else [],
            **arm.as_json(),
        },
    }
