import math

import pytest

from geoeval.models.errors import InputError
from geoeval.models.rows import Row
from geoeval.studies.geocoding.data.examples import read_examples

ROW = {"description": "Tarn is a town near Lyon.", "gold_bbox": [4, 45, 5, 46]}


def read(*changes):
    return read_examples(
        [Row(file="x.jsonl", place=f"line {n}", values=ROW | c) for n, c in enumerate(changes, 1)]
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"description": None}, '"description" is missing'),
        ({"description": " "}, '"description" is missing'),
        ({"description": 5}, "must be text"),
        ({"mentions": r'[{"name": "a\ud800"}]'}, "half of a character"),
        ({"description": "[1]"}, "Nothing is left"),
        ({"name": ["Tarn"]}, '"name" must be text'),
        ({"id": "first"}, "first used at line 1"),
        ({"id": True}, '"id" must be text'),
        ({"gold_bbox": None}, '"gold_bbox" is missing'),
        ({"gold_bbox": [4, 45, 5]}, "four finite numbers"),
        ({"gold_bbox": "4,45"}, "four finite numbers"),
        ({"gold_bbox": [4, 45, 5, "46 N"]}, "four finite numbers"),
        ({"gold_bbox": [4, 45, True, 46]}, "four finite numbers"),
        ({"gold_bbox": [4, 45, 5, math.nan]}, "four finite numbers"),
        ({"gold_bbox": [4, 45, 5, 10**400]}, "four finite numbers"),
        ({"gold_bbox": [4, 45, 185, 46]}, "east is 185.0, outside"),
        ({"gold_bbox": [4, 46, 5, 45]}, "is above north"),
        ({"gold_bbox": [-34, 150, -33, 151]}, "look swapped"),
        ({"gold_bbox": [5, 45, 4, 46]}, "359 degrees wide"),
        ({"gold_bbox": None, "west": "4", "south": "45"}, '"west" to "north" must be four'),
        ({"gold_bbox": None, "osm": ["R1"]}, "geoeval data geocode"),
        ({"mentions": [{"name": "L", "bbox": [1, 2]}]}, '"bbox" must be four'),
        ({"mentions": "Lyon"}, "must be a list"),
        ({"mentions": ["Lyon"]}, "entry 1 .* must be an object"),
        ({"mentions": [{"lat": 1, "lon": 1}]}, '"name" is missing'),
        ({"mentions": [{"name": "L", "lat": 1}]}, "both .* or neither"),
        ({"mentions": [{"name": "L", "lat": 1, "lon": math.inf}]}, "finite numbers"),
        ({"mentions": [{"name": "L", "lat": 150, "lon": -33}]}, "look swapped"),
        ({"mentions": [{"name": "L", "latitude": 1, "longitude": 1}]}, '"latitude" is not read'),
    ],
)
def test_a_bad_row_is_named_with_its_remedy(change, message):
    with pytest.raises(InputError, match=f"x.jsonl, line 2[:,] .*{message}"):
        read({"id": "first"}, change)


def test_ids_come_from_the_text_and_not_from_its_place():
    first, other, copy, numbered = read({}, {"description": "A bay."}, {}, {"id": 0})
    assert read({"description": "A bay."})[0].id == other.id
    assert (copy.id, numbered.id) == (f"{first.id}-2", "0")


@pytest.mark.parametrize(
    "box", [{"bbox": [4, 45, 5, 46.5]}, {"west": "4", "south": "45,0", "east": 5, "north": "46,5"}]
)
def test_a_gold_box_may_come_as_geojson_or_a_spreadsheet_has_it(box):
    assert read({"gold_bbox": None} | box)[0].gold.bbox == [4, 45, 5, 46.5]


def test_a_gold_box_may_cross_the_antimeridian():
    assert read({"gold_bbox": [19, 41, -169, 82]})[0].gold.width_deg == 172


def test_mentions_are_kept_once_and_without_the_target():
    lyon = {"name": "Lyon", "lat": 0, "lon": 0}
    (example,) = read({"name": "Tarn", "mentions": [lyon, {"name": "Tarn"}, lyon, {"name": "Ain"}]})
    assert [(m.name, m.point is None) for m in example.mentions] == [("Lyon", False), ("Ain", True)]
