import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from geoeval.models.box import Box, Point
from geoeval.studies.geocoding.design.snapshot import AREAS
from geoeval.studies.geocoding.geometry import EARTH_RADIUS_KM, distance_km, overlap


def box(*bbox):
    return Box.from_bbox(bbox)


def test_table_5_of_the_paper_is_reproduced():
    shares = overlap(
        box(54.983, 22.983, 66.417, 26.750), box(56.2683402, 22.4824554, 61.8012822, 25.9456285)
    )
    assert (round(shares.precision, 3), round(shares.recall, 3)) == (0.382, 0.854)


@pytest.mark.parametrize(
    ("area", "predicted", "gold", "expected"),
    [
        ("sphere", (-180, 30, 180, 90), (-180, -90, 180, 90), (1, 0.25, 0.25)),
        ("planar", (-180, 30, 180, 90), (-180, -90, 180, 90), (1, 1 / 3, 1 / 3)),
        ("mercator", (0, 0, 1, 66.51326044), (0, 0, 1, 90), (1, 0.5, 0.5)),
        ("mercator", (0, 86, 1, 90), (0, 86, 1, 90), (0, 0, 0)),
        ("sphere", (170, 0, -170, 5), (-180, 0, -160, 5), (0.5, 0.5, 1 / 3)),
        ("sphere", (170, 0, -170, 5), (-170, 0, 170, 5), (0, 0, 0)),
        ("sphere", (170, 0, -170, 5), (-175, 0, 175, 5), (0.5, 10 / 350, 10 / 360)),
        ("sphere", (5, 5, 5, 5), (0, 0, 10, 10), (0, 0, 0)),
        ("sphere", (5, 5, 5, 5), (5, 5, 5, 5), (0, 0, 0)),
    ],
)
def test_known_overlaps(area, predicted, gold, expected):
    shares = overlap(box(*predicted), box(*gold), area)
    assert (shares.precision, shares.recall, shares.iou) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("start", "end", "degrees"),
    [
        ((0, 179), (0, -179), 2),
        ((90, 0), (90, 120), 0),
        ((89, 0), (89, 180), 2),
        ((9, 0), (-9, 180), 180),
    ],
)
def test_known_distances(start, end, degrees):
    km = distance_km(Point(lat=start[0], lon=start[1]), Point(lat=end[0], lon=end[1]))
    assert km == pytest.approx(math.radians(degrees) * EARTH_RADIUS_KM, abs=1e-3)


@pytest.mark.parametrize(
    ("bbox", "lon"),
    [
        ((170, 0, -160, 2), -175),
        ((160, 0, -170, 2), 175),
        ((170, 0, -170, 2), 180),
        ((-180, 0, 180, 2), 0),
    ],
)
def test_the_centre_goes_the_way_of_the_box(bbox, lon):
    assert box(*bbox).centre == Point(lat=1, lon=lon)


@pytest.mark.parametrize(
    "bbox", [(0, 0, 181, 1), (0, -91, 1, 1), (0, 2, 1, 1), (math.nan, 0, 1, 1), (0, 0, 1, math.inf)]
)
def test_impossible_boxes_are_refused(bbox):
    with pytest.raises(ValueError, match=r"outside|above"):
        box(*bbox)


def boxes(lons, lats):
    return st.builds(
        lambda west, east, a, b: box(west, min(a, b), east, max(a, b)), lons, lons, lats, lats
    )


ANY = boxes(
    st.floats(-180, 180) | st.sampled_from([-180, 180]),
    st.floats(-90, 90) | st.sampled_from([-90, 90]),
)
WHOLE = boxes(st.integers(-180, 179), st.integers(-90, 90))
AREA = st.sampled_from(list(AREAS))


@given(ANY, ANY, AREA)
def test_shares_are_bounded_and_symmetric(first, second, area):
    there, back = overlap(first, second, area), overlap(second, first, area)
    assert 0 <= there.iou <= min(there.precision, there.recall) + 1e-12
    assert max(there.precision, there.recall) <= 1
    assert (there.precision, there.iou) == pytest.approx((back.recall, back.iou))
    assert 0 <= distance_km(first.centre, second.centre) <= math.pi * EARTH_RADIUS_KM


@given(WHOLE)
def test_a_share_of_the_globe_is_the_area_on_the_sphere(part):
    height = math.sin(math.radians(part.north)) - math.sin(math.radians(part.south))
    share = overlap(part, box(-180, -90, 180, 90)).recall
    assert share == pytest.approx(part.width_deg / 360 * height / 2)
    assert part.contains(part.centre)


@given(WHOLE, WHOLE, st.integers(0, 359), AREA)
def test_turning_the_globe_changes_nothing(first, second, angle, area):
    def turn(b):
        west, east = ((lon + angle + 180) % 360 - 180 for lon in (b.west, b.east))
        return box(west, b.south, east, b.north)

    assert overlap(turn(first), turn(second), area).iou == pytest.approx(
        overlap(first, second, area).iou
    )
    assert distance_km(turn(first).centre, turn(second).centre) == pytest.approx(
        distance_km(first.centre, second.centre), abs=1e-3
    )
