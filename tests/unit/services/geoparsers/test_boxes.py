"""Boxes that are no place's extent, by each way that they can reach a run."""

import json

import msgspec
import pytest

from geoeval.models.box import Box, Point
from geoeval.models.outcomes import Status, Verdict
from geoeval.models.places import MADE_UP, ONLY_A_POINT, TOO_SMALL, Place
from geoeval.plugins import CustomGeoparser
from geoeval.services.geoparsers import GEOPARSERS
from geoeval.services.geoparsers.extents import DROPPED
from geoeval.studies.geocoding.offline import read_placement
from support.geocoding import ROW, prepare

LAT, LON = 52.2159331, 19.1344224
REAL, SPECK = [14.1, 49.0, 24.2, 55.0], [19.1343, 52.2158, 19.1347, 52.216]


def square(reach):
    return [round(side, 7) for side in (LON - reach, LAT - reach, LON + reach, LAT + reach)]


def place(bbox, kind, **more):
    box = bbox and Box.from_bbox(bbox)
    return Place(name="Poland", point=Point(lat=LAT, lon=LON), box=box, kind=kind, **more)


@pytest.mark.parametrize(
    ("bbox", "kind", "flag"),
    [
        (square(0.00005), "country", MADE_UP),
        (square(0.00005), "", MADE_UP),
        (square(7), "country", MADE_UP),
        (square(0.04), "town", MADE_UP),
        (square(0.00135), "Country", TOO_SMALL),
        (SPECK, "administrative_area_level_1", TOO_SMALL),
        (SPECK, "city", TOO_SMALL),
        (None, "state", ONLY_A_POINT),
        (None, "city", ""),
        (SPECK, "building", ""),
        (square(0.5), "county", ""),
        (REAL, "country", ""),
        ([12.4457, 41.9002, 12.4584, 41.9074], "country", ""),
        ([179.9, -17, -179.9, -16.9999], "country", ""),
    ],
)
def test_a_box_is_kept_only_if_it_can_be_the_extent(bbox, kind, flag):
    checked = place(bbox, kind).checked()
    assert (checked.box and checked.box.bbox, checked.flag) == (None if flag else bbox, flag)
    assert checked.checked() == checked


def test_other_flags_stay():
    assert place(SPECK, "country", flag="a doubt").checked().flag == f"a doubt; {TOO_SMALL}"
    assert place(None, "country", flag=DROPPED).checked().flag == DROPPED


class Atlas(CustomGeoparser):
    def url(self, base_url):
        return base_url

    def parameters(self, query):
        return {}

    def place(self, query, document):
        return place(document, "country")


def nominatim(bbox, **more):
    west, south, east, north = map(str, bbox)
    result = {"lat": str(LAT), "lon": str(LON), "boundingbox": [south, north, west, east]}
    return "nominatim", [result | {"type": "administrative", "place_rank": 4} | more]


def photon(west, south, east, north):
    properties = {"osm_type": "R", "osm_value": "country", "extent": [west, north, east, south]}
    feature = {"geometry": {"coordinates": [LON, LAT]}, "properties": properties}
    return "photon", {"features": [feature]}


def google(west, south, east, north):
    bounds = {"southwest": {"lat": south, "lng": west}, "northeast": {"lat": north, "lng": east}}
    geometry = {"location": {"lat": LAT, "lng": LON}, "bounds": bounds}
    return "google", {"status": "OK", "results": [{"geometry": geometry, "types": ["country"]}]}


@pytest.mark.parametrize(
    ("reply", "flag"),
    [
        (nominatim(square(0.00005), osm_type="relation", addresstype="country"), MADE_UP),
        (nominatim(square(7), osm_type="relation", type="country"), MADE_UP),
        (nominatim(SPECK, osm_type="way"), TOO_SMALL),
        (nominatim(square(0.00005), osm_type="node"), ONLY_A_POINT),
        (nominatim(square(0.00005), osm_type="N"), ONLY_A_POINT),
        (nominatim(square(0.00005)), ONLY_A_POINT),
        (photon(*SPECK), TOO_SMALL),
        (google(*SPECK), TOO_SMALL),
        (("atlas", square(0.00005)), MADE_UP),
    ],
)
def test_no_service_gives_a_country_a_made_up_box(reply, flag):
    name, document = reply
    geoparser = Atlas() if name == "atlas" else GEOPARSERS[name]
    found = geoparser.read("Poland", 200, {}, json.dumps(document).encode())
    assert (found.box, found.kind, found.flag) == (None, "country", flag)


def placed(study, question):
    return read_placement(study.answer_offline("geometric", question.messages[0].content))


@pytest.mark.parametrize(
    "text", ["Poland", "In northern Poland", "10 km north of Poland", "Within 5 km of Poland"]
)
def test_the_box_of_a_stored_look_up_is_checked_before_it_is_used(text):
    row = ROW | {"description": text, "mentions": [{"name": "Poland"}]}
    study = prepare([row], {}, methods=["geometric"], recallers=["photon"])
    stored = {"places": [msgspec.to_builtins(place(square(0.00005), "country"))]}
    found = [Verdict(status=Status.OK, scores=stored)]
    question = study.informed("geometric", ("a", "geometric", "photon"), found)
    box, reasons = placed(study, question)
    assert box.width_deg > 5
    assert "The extent of Poland is not known" in reasons[-1]
    assert [each["flag"] for each in question.context["recalled"]["places"]] == [MADE_UP]


def test_a_made_up_box_in_an_examples_mentions_is_not_used():
    mention = {"name": "Poland", "lat": LAT, "lon": LON, "bbox": square(0.00005)}
    row = ROW | {"description": "In Poland", "mentions": [mention]}
    study = prepare([row], {}, methods=["geometric"])
    _, reasons = placed(study, study.question("geometric", ("a", "geometric", "oracle")))
    assert "The extent of Poland is not known" in reasons[-1]
