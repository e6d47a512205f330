import json

import pytest

from geoeval.models.calls import Remedy
from geoeval.services.geoparsers import GEOPARSERS
from geoeval.services.geoparsers.extents import DROPPED, REPAIRED
from geoeval.services.geoparsers.nominatim import is_public


def read(name, body, status=200, **headers):
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    return GEOPARSERS[name].read(
        "x", status, {k.replace("_", "-"): v for k, v in headers.items()}, data
    )


def ring(west, south, east, north):
    return [[[west, south], [east, south], [east, north], [west, north], [west, south]]]


def nominatim_place(west, south, east, north, *parts):
    result = {"osm_type": "relation", "lat": str(south), "lon": "175"}
    result["boundingbox"] = [str(side) for side in (south, north, west, east)]
    if parts:
        result["geojson"] = {"type": "MultiPolygon", "coordinates": list(parts)}
    return read("nominatim", [result])


@pytest.mark.parametrize(
    ("name", "given", "path"),
    [
        ("google", "", "/maps/api/geocode/json"),
        ("google", "/proxy/", "/proxy/maps/api/geocode/json"),
        ("google", "/maps/api/geocode", "/maps/api/geocode/json"),
        ("google", "/proxy/maps/api/geocode/json", "/proxy/maps/api/geocode/json"),
        ("nominatim", "/research", "/research/search"),
        ("nominatim", "/search/", "/search"),
        ("nominatim", "/search.php", "/search.php"),
        ("photon", "", "/api"),
        ("photon", "/photon/api/", "/photon/api"),
    ],
)
def test_an_address_may_hold_any_part_of_the_path(name, given, path):
    assert GEOPARSERS[name].url(f"http://api{given}") == f"http://api{path}"


@pytest.mark.parametrize(
    ("address", "public"),
    [
        ("https://nominatim.openstreetmap.org", True),
        ("http://me@NOMINATIM.osm.org.:80/search", True),
        ("nominatim.openstreetmap.org", True),
        ("https://nominatim.openstreetmap.org.example", False),
        ("http://localhost/nominatim.openstreetmap.org", False),
        ("http://[", False),
    ],
)
def test_the_public_nominatim_is_known_by_its_host(address, public):
    assert is_public(address) is public


@pytest.mark.parametrize("name", GEOPARSERS)
def test_no_http_error_or_odd_body_is_taken_for_no_such_place(name):
    cases = {
        (301, b""): (Remedy.PAUSE, False),
        (400, b"[]"): (Remedy.RETRY if name == "photon" else Remedy.GIVE_UP, False),
        (401, b""): (Remedy.PAUSE, False),
        (403, b"<h1>Access blocked</h1>"): (Remedy.PAUSE, False),
        (404, b'{"features": []}'): (Remedy.PAUSE, False),
        (429, b""): (Remedy.SLOW_DOWN, False),
        (429, b'{"error": "Daily limit reached"}'): (Remedy.PAUSE, False),
        (500, b'{"status": "ZERO_RESULTS"}'): (Remedy.RETRY, False),
        (504, b""): (Remedy.RETRY, True),
        (200, b""): (Remedy.RETRY, True),
        (200, b"{}"): (Remedy.RETRY, True),
        (200, b"<html>Please sign in</html>"): (Remedy.RETRY, True),
        (200, b'{"status": "OK", "results": [], "features": [{}]}'): (Remedy.RETRY, True),
    }
    failures = {(status, body): read(name, body, status) for status, body in cases}
    assert {case: (f.remedy, f.maybe_billed) for case, f in failures.items()} == cases
    assert read(name, b"", 429, retry_after="7").retry_after_s == 7
    assert read(name, b"", 429, retry_after="7200").remedy is Remedy.PAUSE
    assert "hunter2" not in read(name, b"No page /json?key=hunter2&q=x", 404).reason


@pytest.mark.parametrize(
    ("code", "message", "remedy"),
    [
        ("OVER_QUERY_LIMIT", "You have exceeded your rate-limit for this API.", Remedy.SLOW_DOWN),
        ("OVER_QUERY_LIMIT", "You have exceeded your daily request quota.", Remedy.PAUSE),
        ("OVER_DAILY_LIMIT", "", Remedy.PAUSE),
        ("INVALID_REQUEST", "Missing the 'address' parameter.", Remedy.GIVE_UP),
        ("UNKNOWN_ERROR", "", Remedy.RETRY),
    ],
)
def test_googles_status_decides(code, message, remedy):
    failure = read("google", {"status": code, "error_message": message, "results": []})
    assert (failure.remedy, failure.maybe_billed) == (remedy, False)
    assert message in failure.reason


def test_a_box_round_the_globe_is_repaired_or_dropped_but_at_a_pole():
    new_zealand = (-179.06, -52.8, 179.36, -29)
    islands = ring(165.5, -52.8, 179.36, -34), ring(-179.06, -45, -175.5, -29)
    repaired, dropped = nominatim_place(*new_zealand, *islands), nominatim_place(*new_zealand)
    assert (repaired.box.bbox, repaired.flag) == ([165.5, -52.8, -175.5, -29], REPAIRED)
    assert (dropped.box, dropped.flag, dropped.point.lon) == (None, DROPPED, 175)

    antarctica = [-180, -85.05, 180, -60]
    for place in nominatim_place(*antarctica), nominatim_place(*antarctica, ring(*antarctica)):
        assert (place.box.bbox, place.flag) == (antarctica, "")

    properties = {"osm_type": "R", "extent": [-180, -12, 180, -21]}
    feature = {"geometry": {"coordinates": [178, -18]}, "properties": properties}
    fiji = read("photon", {"features": [feature]})
    assert (fiji.box, fiji.flag) == (None, DROPPED)


def test_googles_box_may_cross_the_antimeridian():
    bounds = {"southwest": {"lat": -21, "lng": 176}, "northeast": {"lat": -12, "lng": -178}}
    result = {"geometry": {"location": {"lat": -18, "lng": 178}, "bounds": bounds}}
    assert read("google", {"status": "OK", "results": [result]}).box.bbox == [176, -21, -178, -12]


def test_only_a_small_sound_outline_is_kept():
    box, square = (1, 2, 3, 4), ring(1, 2, 3, 4)
    assert nominatim_place(*box, square).shape == {"type": "MultiPolygon", "coordinates": [square]}
    for parts in [square] * 200, [ring(1, 2, 3, 99)], [[]], [[[1, 2]]]:
        place = nominatim_place(*box, *parts)
        assert (place.shape, place.box.bbox) == (None, list(box))
