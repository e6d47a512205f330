"""One NaN in a predictions file is one unanswered row."""

import json
from math import inf, nan

import pandas as pd
import pytest

from geoeval.geocoder.predictions import score_files
from geoeval.models.errors import InputError

BOX = [0.0, 0.0, 1.0, 1.0]
SIDES = ("west", "south", "east", "north")
SHAPES = {
    "list": lambda box: {"bbox": box},
    "own column": lambda box: {"prediction": box},
    "named sides": lambda box: {"pred_bbox": dict(zip(SIDES, box, strict=True))},
    "text": lambda box: {"bbox": ",".join(map(str, box))},
    "spaced text": lambda box: {"pred_bbox": f"[{'; '.join(map(str, box))}]"},
    "columns": lambda box: dict(zip(SIDES, box, strict=True)),
    "latitude": lambda box: {"lat": box[0], "lon": box[1]},
    "longitude": lambda box: {"lat": box[1], "lon": box[0]},
    "answer": lambda box: {"answer": str(box) if box == BOX else box[0]},
}
GAPS = [nan, inf, -inf, None, "", "nan", "NA", "-Infinity"]


def assert_one_unanswered(file):
    gold = file.with_name("gold.csv")
    gold.write_text('id,gold_bbox\na,"0,0,1,1"\nb,"0,0,1,1"\n')
    found = score_files(file, gold, "sphere").data
    assert (found["results"][0]["unparsed"], found["results"][0]["coverage"]) == (1, 0.5)
    assert "1 predictions have a blank, NaN or infinity" in found["warnings"][0]


def rows(shape, gap):
    return [{"id": "a"} | SHAPES[shape](BOX), {"id": "b"} | SHAPES[shape]([gap, *BOX[1:]])]


@pytest.mark.parametrize("shape", SHAPES)
def test_in_json(tmp_path, shape):
    for gap in GAPS:
        (file := tmp_path / "p.json").write_text(json.dumps(rows(shape, gap)))
        assert_one_unanswered(file)


@pytest.mark.parametrize("shape", [shape for shape in SHAPES if shape != "named sides"])
@pytest.mark.parametrize("form", ["csv", "excel", "parquet"])
def test_in_a_table(tmp_path, shape, form):
    file = tmp_path / f"p.{form.replace('excel', 'xlsx')}"
    for gap in {"csv": GAPS, "excel": [nan, inf, "#NUM!"], "parquet": [nan, inf, None]}[form]:
        if form != "parquet" or shape != "answer" or gap is not inf:  # A column has one type.
            getattr(pd.DataFrame(rows(shape, gap)), f"to_{form}")(file, index=False)
            assert_one_unanswered(file)


@pytest.mark.parametrize(
    "position",
    [
        lambda x: {"geometry": {"type": "Point", "coordinates": [x, 0]}},
        lambda x: {"geometry": {"type": "Polygon", "coordinates": [[[0, 0], [1, 1], [x, 1]]]}},
        lambda x: {"geometry": None, "bbox": [x, 0, 1, 1]},
    ],
)
def test_in_geojson(tmp_path, position):
    for gap in GAPS:
        features = [{"type": "Feature", "id": k} | position(x) for k, x in (("a", 0), ("b", gap))]
        collection = {"type": "FeatureCollection", "features": features}
        (file := tmp_path / "p.geojson").write_text(json.dumps(collection))
        assert_one_unanswered(file)


@pytest.mark.parametrize("box", ["[nan 0. 1. 1.]", "(np.float64(nan), np.float64(0.0), 1, 1)"])
def test_as_numpy_shows_it(tmp_path, box):
    (file := tmp_path / "p.csv").write_text(f'id,bbox\na,"{BOX}"\nb,"{box}"\n')
    assert_one_unanswered(file)


@pytest.mark.parametrize(
    "row", [{"bbox": [nan, 0, 1]}, {"bbox": [nan, "west", 1, 1]}, {"latt": 1, "lon": 1}]
)
def test_another_shape_is_still_a_fault(tmp_path, row):
    (file := tmp_path / "p.json").write_text(json.dumps({"id": "a"} | row))
    with pytest.raises(InputError, match=r"\[west, south, east, north\]"):
        assert_one_unanswered(file)
