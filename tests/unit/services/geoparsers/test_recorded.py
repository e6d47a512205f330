"""Every recorded reply of the four services."""

import copy
import json

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from geoeval.datasets.osm.nominatim import NominatimLookup
from geoeval.datasets.osm.overpass import Overpass
from geoeval.models.calls import Failure, Remedy
from geoeval.models.places import Place
from geoeval.services.geoparsers import GEOPARSERS

FOLDERS = {"googlemaps": "google", "nominatim": "nominatim", "photon": "photon"}
OVERPASS, LOOKUP = Overpass("http://127.0.0.1"), NominatimLookup("http://127.0.0.1")
BAD_REQUESTS = ("photon_invalid_request", "bad-request", "bad-request-encoding")

# By the end of the file's name: latitude, longitude and, if it is real, the box.
PLACES = {
    "googlemaps": {
        "0c87615ee1": (-12.46, 130.85, 130.82, -12.52, 131.05, -12.33),
        "25298bf76f": (50.84, 5.83),
        "3175a3da81": (38.90, -77.04, -77.04, 38.90, -77.04, 38.90),
        "3b268a4082": (39.58, -105.01),
        "3d4a6336e9": None,
        "405f0b0269": (-27.39, 153.12),
        "43be5830b8": (51.50, -0.13),
        "4729927085": (48.86, 2.39),
        "5643b7e0b1": (48.86, 2.39),
        "58bc37d0db": Remedy.PAUSE,
        "5a58d75fb4": (39.75, -104.99, -104.99, 39.75, -104.99, 39.75),
        "659d0d80e7": (36.27, 136.90, 136.90, 36.27, 136.90, 36.27),
        "6cda50e911": None,
        "c9055ba2a2": (50.19, 8.64),
        "cae2e8e9f0": (51.60, -3.35, -3.43, 51.56, -3.27, 51.67),
        "ce735a178e": (40.81, -73.96),
        "d35933e1c8": (48.86, 2.39),
        "df82902f16": (50.49, 4.47, 4.46, 50.49, 4.47, 50.50),
        "e3cecdd7c2": (41.87, -87.79),
        "e875413899": (55.61, 13.00),
        "f0c2d04be1": (48.86, 2.35, 2.22, 48.82, 2.47, 48.90),
        "f5ec991a7d": (43.15, 19.09),
        "f9a29d921b": Remedy.PAUSE,
        "google_garbage": (50.92, -1.31),
        "google_madison_square_garden": (40.75, -73.99),
        "google_new_york": (40.71, -74.01, -74.26, 40.48, -73.70, 40.92),
        "google_no_city_data": (41.31, 36.33, 36.31, 41.29, 36.36, 41.33),
        "google_no_locality": (29.98, 31.13, 31.13, 29.98, 31.13, 29.98),
        "google_no_results": None,
        "google_over_limit": Remedy.SLOW_DOWN,
    },
    "nominatim": {
        "15637686c6": (-62.17, -58.52, -58.52, -62.17, -58.51, -62.17),
        "1cbc2fbb8c": (50.84, 4.36, 4.36, 50.84, 4.36, 50.84),
        "2140ba2489": (48.86, 2.35),
        "31d73f923f": (50.84, 4.36, 4.36, 50.84, 4.36, 50.84),
        "38ce0ea3f4": None,
        "45591e3622": (35.69, 139.81, 139.81, 35.69, 139.82, 35.69),
        "4b2484dbb8": (52.19, 21.01),
        "70e34892e8": (51.50, -0.13, -0.13, 51.50, -0.13, 51.50),
        "aae61bdbfb": (53.54, 9.98, 9.98, 53.54, 9.98, 53.54),
        "b9f71cd27c": (50.84, 4.36, 4.36, 50.84, 4.36, 50.84),
        "e054d05dca": (34.10, -118.40),
        "f37b855f91": (38.90, -77.04),
        "lookup-8bab59": (39.61, 2.88, -1.24, 38.03, 8.42, 42.92),
        "search-5fa35a": (45.46, 9.19, 9.04, 45.39, 9.28, 45.54),
        "search-619814": (47.80, 13.05, 12.99, 47.75, 13.13, 47.85),
        "nominatim_cologne_cathedral_cologne_germany": (50.94, 6.96, 6.96, 50.94, 6.96, 50.94),
        "nominatim_madison_square_garden": (40.75, -73.99, -73.99, 40.75, -73.99, 40.75),
        "nominatim_no_results": None,
        "nominatim_over_limit": Remedy.PAUSE,
    },
    "photon": {
        "38b2ea8f8d": (49.83, 8.11, 8.11, 49.83, 8.11, 49.83),
        "4a82e48976": (38.90, -77.04, -77.04, 38.90, -77.04, 38.90),
        "5238959dbc": (52.52, 13.39),
        "56f4598e81": (48.86, 2.32, 2.22, 48.82, 2.47, 48.90),
        "5d7d430ebc": (33.66, -95.56, -95.63, 33.62, -95.44, 33.74),
        "65d3da3de1": (52.51, 13.40, 13.09, 52.34, 13.76, 52.68),
        "69afdd804b": (52.00, 10.00),
        "82c9ee6005": (48.86, 2.30, 2.30, 48.86, 2.30, 48.86),
        "9cc34d4903": None,
        "9eeeed5f3f": (49.00, 21.24, 20.87, 48.81, 21.49, 49.19),
        "a4959eae65": (48.86, 2.30, 2.30, 48.86, 2.30, 48.86),
        "a74ded2594": (49.00, 21.24, 20.87, 48.81, 21.49, 49.19),
        "cf26e6fae4": (48.86, 2.39),
        "daae002647": (48.86, 2.32, 2.22, 48.82, 2.47, 48.90),
        "e96440f52b": (51.52, -0.16),
        "photon_invalid_request": Remedy.RETRY,
        "photon_madison_square_garden": (40.75, -73.99, -73.99, 40.75, -73.99, 40.75),
        "photon_no_results": None,
        "photon_reverse": (40.75, -73.99),
    },
}
# How many elements there are, and the last one with its position, if it has any.
ELEMENTS = {
    "area-01": (0,),
    "bad-request": Remedy.GIVE_UP,
    "bad-request-encoding": Remedy.GIVE_UP,
    "node-01": (3, "N3233854234", 50.75, 7.18),
    "relation-01": (1, "R2046898"),
    "relation-02": (5, "R2046898"),
    "relation-03": (1, "R23092", 50.82, 7.02),
    "relation-04": (1, "R23092", 50.82, 7.02, 6.96, 50.74, 7.08, 50.89),
    "remark-runtime-error-01": Remedy.RETRY,
    "remark-runtime-remark-01": Remedy.RETRY,
    "remark-unknown-01": Remedy.RETRY,
    "result-expand-01": (3, "W317146077"),
    "result-expand-02": (4, "R2046898"),
    "result-way-01": (1, "W317146077"),
    "result-way-02": (2, "W317146077"),
    "result-way-03": (3, "W317146077"),
    "way-01": (2, "W317146078"),
    "way-02": (7, "W317146077"),
    "way-03": (5, "W225576797", 41.90, 12.50),
    "way-04": (1, "W225576797"),
}


@pytest.fixture(scope="module")
def replies(shared_data):
    return {
        folder.name: {file.stem.split("_", 1)[1]: file.read_bytes() for file in folder.iterdir()}
        for folder in (shared_data / "geocoder-replies").iterdir()
    }


def outline(found):
    match found:
        case None:
            return None
        case Failure(remedy=remedy):
            return remedy
        case dict():
            return (len(found), *(x for k in list(found)[-1:] for x in (k, *outline(found[k]))))
    point = [found.point.lat, found.point.lon] if found.point else []
    return tuple(round(figure, 2) for figure in point + (found.box.bbox if found.box else []))


def test_every_recorded_reply_is_read_or_is_the_right_failure(replies):
    def read(folder, name):
        reply = (400 if name in BAD_REQUESTS else 200, {}, replies[folder][name])
        if folder == "overpass":
            return OVERPASS.read(*reply)
        return GEOPARSERS[FOLDERS[folder]].read("a place", *reply)

    found = {each: {name: outline(read(each, name)) for name in replies[each]} for each in replies}
    assert found == PLACES | {"overpass": ELEMENTS}


@pytest.mark.parametrize(
    ("folder", "name", "kind", "matched", "flag"),
    [
        ("googlemaps", "0c87615ee1", "locality", "Darwin NT, Australia", ""),
        ("googlemaps", "google_garbage", "postal_code", "Hedge End, ", "only part of the name"),
        ("nominatim", "search-5fa35a", "city", "Milano, Lombardia, Italia", ""),
        ("photon", "5d7d430ebc", "town", "Paris, Lamar, Texas, United States", ""),
    ],
)
def test_a_place_says_what_was_matched(replies, folder, name, kind, matched, flag):
    place = GEOPARSERS[FOLDERS[folder]].read("asked", 200, {}, replies[folder][name])
    assert (place.name, place.kind, bool(place.flag)) == ("asked", kind, bool(flag))
    assert place.matched.startswith(matched)
    assert place.flag.startswith(flag)


def test_a_look_up_is_matched_by_type_and_number(replies):
    found = LOOKUP.read(200, {}, replies["nominatim"]["lookup-8bab59"])
    assert outline(found) == (1, "R11747082", *PLACES["nominatim"]["lookup-8bab59"])
    assert LOOKUP.read(200, {}, replies["nominatim"]["nominatim_over_limit"]).remedy is Remedy.PAUSE


ODD = [None, True, -1, 1e308, 10**400, "", "nan", "\ud83d\0", [], [[]], [1, 2, 3, 4], {}, {"a": 1}]


def slots(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(min(len(value), 4)):
            if key not in ("address_components", "extratags", "tags", "members"):
                yield value, key
                yield from slots(value[key])


@settings(max_examples=300)
@given(random=st.randoms(use_true_random=True), status=st.sampled_from([200, 200, 200, 400, 503]))
def test_a_mutated_reply_never_raises(replies, random, status):
    folder = random.choice(sorted(replies))
    body = replies[folder][random.choice(sorted(replies[folder]))]
    if body.startswith((b"[", b"{")) and random.random() < 0.8:
        document = [json.loads(body)]
        for _ in range(random.randint(1, 4)):
            holder, key = random.choice(list(slots(document)))
            holder[key] = copy.deepcopy(random.choice(ODD))
        body = json.dumps(document[0]).encode()
    else:
        at = random.randrange(len(body))
        body = body[:at] + random.randbytes(2) + body[at:] * random.randrange(2)
    for geoparser in GEOPARSERS.values():
        found = geoparser.read("half \ud83d", status, {"retry-after": "soon"}, body)
        kind = Failure if isinstance(found, Failure) else Place | None
        assert msgspec.json.decode(msgspec.json.encode(found), type=kind) == found
    for service in (OVERPASS, LOOKUP):
        assert isinstance(service.read(status, {}, body), dict | Failure)
