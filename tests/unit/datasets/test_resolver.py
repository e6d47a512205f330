"""Resolving OSM ids, against a server on loopback and a clock that only sleeping moves."""

import msgspec
import pytest

from geoeval.datasets import data_set
from geoeval.datasets.osm.base import Element, Resolved
from geoeval.datasets.osm.cache import ResolvedCache
from geoeval.datasets.osm.gold import Lack, make_gold, unite
from geoeval.datasets.osm.resolver import ATTEMPTS, Resolver
from geoeval.datasets.osm.servers import choose_server
from geoeval.models.box import Box, Point
from geoeval.models.errors import InputError, ServiceError
from geoeval.models.places import MADE_UP
from geoeval.services.geoparsers.nominatim import POLICY_URL
from support.osm_server import OsmServer

IDS = [f"W{number}" for number in range(1, 121)]
TIMED_OUT = 200, b'{"elements": [], "remark": "runtime error: Query timed out"}', {}


@pytest.fixture
def osm(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    server = OsmServer()
    server.planet = dict.fromkeys(IDS, (1, 2, 3, 4))
    yield server
    server.close()


def server_for(name="geocode", overpass_url=None, nominatim_url=None, rpm=None):
    options = {"overpass_url": overpass_url, "nominatim_url": nominatim_url, "rpm": rpm}
    return choose_server(data_set(name), **options)


def resolve(server, *, refresh=False, sleep=None):
    """Returns the living ids and the waits."""
    waits = []
    resolver = Resolver(server, print, clock=lambda: sum(waits), sleep=sleep or waits.append)
    known = resolver.resolve(IDS, refresh=refresh)
    return [key for key in IDS if known[key].element], waits


def test_requests_are_paced_named_and_made_once(osm):
    server = server_for(nominatim_url=f"{osm.url}/search", rpm=30)
    assert resolve(server) == (IDS, [2, 2])
    assert resolve(server) == (IDS, [])
    assert [len(batch) for batch in osm.batches] == [50, 50, 20]
    assert [agent.split("/")[0] for agent in osm.agents] == ["geoeval"]
    resolve(server_for(overpass_url=osm.url))
    assert len(osm.batches) == 5


def test_faults_are_waited_out_and_a_heavy_batch_is_halved(osm):
    osm.faults = {1: (429, b"", {"Retry-After": 42}), 2: (504, b"", {}), 3: TIMED_OUT}
    assert resolve(server_for(overpass_url=osm.url)) == (IDS, [42, 10, 20, 1])
    assert [len(batch) for batch in osm.batches] == [100, 100, 50, 25, 95]


@pytest.mark.parametrize("headers", [{}, {"Retry-After": 2}])
def test_overpass_is_left_alone_for_30_s_after_a_rate_limit(osm, headers):
    osm.faults = {1: (429, b"", headers)}
    assert resolve(server_for(overpass_url=osm.url)) == (IDS, [30, 1])
    assert len(osm.batches) == 3


@pytest.mark.parametrize(
    ("fault", "attempts"),
    [
        (TIMED_OUT, ATTEMPTS),
        ((200, b"<html>Busy</html>", {}), ATTEMPTS),
        ((200, b'{"elements": [', {"Content-Length": 99}), ATTEMPTS),
        ((403, b"", {}), 1),
        ((429, b"", {"Retry-After": 3600}), 1),
    ],
)
def test_a_failure_keeps_what_was_resolved_and_marks_nothing_dead(osm, fault, attempts):
    server = server_for(overpass_url=osm.url)
    osm.faults = dict.fromkeys(range(2, 2 + attempts), fault)
    with pytest.raises(ServiceError, match=r"100 of 120 ids .* Run the command again"):
        resolve(server)
    assert resolve(server)[0] == IDS
    assert [len(batch) for batch in osm.batches[1 + attempts :]] == [20]


def test_a_refresh_that_stops_loses_nothing_and_is_finished_later(osm):
    def interrupt(seconds):
        raise KeyboardInterrupt

    server = server_for(overpass_url=osm.url)
    resolve(server)
    osm.planet, osm.faults = {}, {3: (403, b"", {})}
    with pytest.raises(ServiceError, match="denies access"):
        resolve(server, refresh=True)
    assert resolve(server)[0] == IDS
    with pytest.raises(ServiceError, match=r"Interrupted.\n100 of 120 .* without --refresh"):
        resolve(server, refresh=True, sleep=interrupt)
    assert resolve(server)[0] == []
    assert [len(batch) for batch in osm.batches[3:]] == [100, 20]


def test_the_terms_of_the_public_servers_are_kept(osm):
    public = "https://nominatim.openstreetmap.org"
    nominatim, overpass = server_for(nominatim_url=public), server_for("geocode-train")
    assert (nominatim.rpm, overpass.rpm) == (60, 20)
    assert POLICY_URL in nominatim.notice
    assert "Fair use" in overpass.notice
    with pytest.raises(InputError, match="one request a second"):
        server_for(nominatim_url=public, rpm=61)
    with pytest.raises(InputError, match="small one-off jobs"):
        server_for("geocode-train", nominatim_url=public)
    with pytest.raises(InputError, match="3 requests, which is too many"):
        resolve(msgspec.structs.replace(server_for(nominatim_url=osm.url), most_requests=2))
    assert not osm.asked


@pytest.mark.parametrize("cached", [False, True])
def test_a_made_up_box_is_neither_gold_nor_a_mentions(osm, cached):
    server, speck = server_for(nominatim_url=osm.url), (18.99995, 51.99995, 19.00005, 52.00005)
    if cached:
        element = Element(point=Point(lat=52, lon=19), box=Box.from_bbox(speck))
        stored = {"R1": Resolved(element=element, date="2026-01-01")}
        ResolvedCache(server.service.address).write(stored)
    else:
        osm.planet["R1"] = speck
    known = Resolver(server, print).resolve(["R1", "W1"])
    mention = {"name": "Poland", "text": "Poland", "osm": ["R1"]}
    records = [
        {"id": key, "name": "x", "description": "x", "osm": [key], "mentions": [mention]}
        for key in ("R1", "W1")
    ]
    gold = make_gold(records, known, server.service)
    assert [(each["id"], each["reason"]) for each in gold.report["left_out"]] == [
        ("R1", Lack.MADE_UP)
    ]
    assert gold.records[0]["mentions"] == [mention | {"lat": 52, "lon": 19, "flag": MADE_UP}]
    assert "too small for their place: 1 not used" in gold.summary
    assert "round the globe" not in gold.summary


@pytest.mark.parametrize(
    ("bbox", "lon"), [((-110, -56, -66, -17), -71), ((-76, -40, -68, -20), -72)]
)
def test_a_place_with_far_islands_lies_at_its_node_and_not_at_sea(osm, bbox, lon):
    osm.planet = {"R1": bbox, "N1": (-71, -31)}
    known = Resolver(server_for(overpass_url=osm.url), print).resolve(["R1", "N1"])
    place = unite(["N1", "R1"], known)
    assert (place.point.lon, place.box.bbox) == (lon, list(bbox))
