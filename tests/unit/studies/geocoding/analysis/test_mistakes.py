import pytest

from geoeval.models.box import Box, Point
from geoeval.studies.geocoding.analysis.mistakes import mistakes

LAKE = Box.from_bbox([-95.16, 45.85, -95.04, 45.95])
FLIPPED, SWAPPED = ["flipped_signs"], ["swapped_axes"]


@pytest.mark.parametrize(
    ("scores", "found"),
    [
        ({"bbox": [-95.2, 45.8, -95.0, 46.0]}, []),
        ({"bbox": [10, 10, 11, 11]}, []),
        ({"bbox": [-180, -90, 180, 90]}, []),
        ({"bbox": [95.0, 45.8, 95.2, 46.0]}, FLIPPED),
        ({"bbox": [-95.2, -46.0, -95.0, -45.8]}, FLIPPED),
        ({"bbox": [-95.2, 45.8, 95.0, 46.0]}, FLIPPED),
        ({"numbers": [95.2, 45.8, 95.0, 46.0]}, FLIPPED),
        ({"numbers": [45.8, -95.2, 46.0, -95.0]}, SWAPPED),
        ({"numbers": [45.8, 95.2, 46.0, 95.0]}, FLIPPED + SWAPPED),
        ({"lat": 45.9, "lon": 95.1}, FLIPPED),
        ({"lat": 45.9, "lon": -95.1}, []),
        ({"numbers": [-95.1, 45.9]}, SWAPPED),
        ({}, []),
    ],
)
def test_a_far_answer_is_blamed_on_what_would_repair_it(scores, found):
    assert mistakes(scores, LAKE) == found


def test_a_small_miss_near_the_prime_meridian_is_no_flip():
    assert mistakes({"bbox": [-0.2, 51, -0.1, 51.1]}, Box.from_bbox([0.1, 51, 0.2, 51.1])) == []


@pytest.mark.parametrize(
    ("bbox", "copied"),
    [
        ([51.197, 12.437, 63.003, 32.648], True),
        ([51.2, 21.0, 63.0, 32.7], True),
        ([51.197, 21.000, 63.003, 32.648], True),
        ([54.983, 22.983, 66.417, 26.750], False),
        ([58.0, 23.0, 62.0, 28.0], False),
    ],
)
def test_the_copied_boxes_of_table_5_are_found(bbox, copied):
    points = [(12.437, 63.003), (26.449, 56.203), (27, 51.197), (32.648, 54.6), (21.0, 57)]
    mentions = [Point(lat=lat, lon=lon) for lat, lon in [*points, (30.3, 71.248)]]
    gulf = Box.from_bbox([56.268, 22.482, 61.801, 25.946])
    assert mistakes({"bbox": bbox}, gulf, mentions) == ["copied_extremes"] * copied
