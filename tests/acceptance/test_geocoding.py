"""The command `geocode`."""

import json

import pytest
from typer.testing import CliRunner

from geoeval.cli import app
from geoeval.models.errors import InputError
from support.recallers import services


def test_geocode_asks_a_model_and_a_geoparser_once_and_masks_nothing(geoeval, endpoint):
    endpoint.script = services
    command = ["geocode", "Velmora, 5 km from Lyon [2]", "--model", "openai-compatible:m"]
    command += ["--base-url", f"{endpoint.url}/v1", "--recaller", "photon"]
    command += ["--recaller-url", endpoint.url]
    first = geoeval.read(*command)
    (feature,) = json.loads(first)["features"]
    assert feature["bbox"] == [4.7, 45.5, 5.0, 45.7]
    assert [m["lat"] for m in feature["properties"]["mentions"]] == [45.3]
    assert "Velmora, 5 km from Lyon [2] Lyon lies at" in endpoint.requests[-1].text
    assert (geoeval.read(*command), endpoint.calls) == (first, 2)


def test_geocode_works_offline_and_stores_nothing(geoeval):
    done = geoeval.command("geocode", "about midway between Winsford and Crewe")
    (feature,) = json.loads(done.stdout)["features"]
    west, south, east, north = feature["bbox"]
    assert 53.09 < south < 53.145 < north < 53.2
    assert -2.6 < west < -2.48 < east < -2.37
    assert [m["name"] for m in feature["properties"]["mentions"]] == ["Winsford", "Crewe"]
    assert "between" in " ".join(feature["properties"]["reasons"])
    assert not geoeval.home.exists()


def test_geocode_keeps_a_files_order_and_says_what_it_cannot_place(geoeval):
    texts, out = geoeval.folder / "texts.csv", geoeval.folder / "out.geojson"
    texts.write_text("ID;Text\nx;Somewhere quiet\ny;Fiji\nz;10 km north of Lyon\n", "utf-16")
    geoeval.read("geocode", str(texts), "--out", str(out))
    unplaced, fiji, north = json.loads(out.read_text())["features"]
    assert (unplaced["id"], unplaced["geometry"]) == ("x", None)
    assert unplaced["properties"]["status"] == "not_placed"
    assert fiji["geometry"]["type"] == "MultiPolygon"
    assert north["properties"]["lat"] == pytest.approx(45.84, abs=0.04)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give one text"),
        ([" "], "is empty"),
        (["txets.csv"], "There is no file"),
        (["Lyon", "--model", "gpt"], "PROVIDER:MODEL"),
        (["Lyon", "--model", "opnai:x"], '--model: .* Did you mean "openai"'),
        (["Lyon", "--recaller", "gogle"], 'Did you mean "google"'),
        (["Lyon", "--recaller", "nominatim"], "--recaller-url: nominatim has no default server"),
        (["Lyon", "--recaller", "none"], "needs --model"),
    ],
)
def test_geocode_refuses_bad_input_with_a_remedy(arguments, message):
    with pytest.raises(InputError, match=message):
        CliRunner().invoke(app, ["geocode", *arguments], catch_exceptions=False)
