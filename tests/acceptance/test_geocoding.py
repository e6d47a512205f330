"""Recallers and `geocode`, through the installed command."""

import json
import time
from collections import Counter

import pytest
from typer.testing import CliRunner

from geoeval.cli import app
from geoeval.models.errors import InputError
from geoeval.models.places import MADE_UP
from geoeval.runfile.loader import load
from geoeval.runs.runner import refuse_for_fleet
from support.endpoint import Response, answer
from support.project import table

KEY = "a-key-that-must-stay-secret"
PUBLIC = "https://nominatim.openstreetmap.org"
EXAMPLES = [
    {
        "id": name,
        "name": name,
        "country": "France",
        "description": f"{name} is a town between Lyon and {other}.",
        "gold_bbox": [4.7, 45.5, 5.0, 45.7],
        "mentions": [{"name": "Lyon", "lat": 45.75, "lon": 4.85}, {"name": other}],
    }
    for name, other in [("Velmora", "Vienne"), ("Ostrel", "Grenoble"), ("Quenby", "Xq & Zz?")]
]


def services(request):
    """Each recaller has a latitude of its own, and each geoparser fails once for Vienne."""
    name = request.body.get("address") or request.body.get("q")
    found = name != "Xq & Zz?"
    if name == "Vienne" and request.nth == 1:
        return Response(b'{"status": "UNKNOWN_ERROR"}', 200 if "address" in request.body else 503)
    if request.path == "/maps/api/geocode/json":
        results = [{"geometry": {"location": {"lat": 45.1, "lng": 4.8}}}] * found
        reply = {"status": "OK" if found else "ZERO_RESULTS", "results": results}
    elif request.path == "/search":
        reply = [{"lat": "45.2", "lon": "4.8"}] * found
    elif request.path == "/api":
        point = {"geometry": {"type": "Point", "coordinates": [4.8, 45.3]}, "properties": {}}
        reply = {"type": "FeatureCollection", "features": [point] * found}
    elif request.model == "recalls":
        return answer("Lyon has a longitude of 4.8 and latitude of 45.4.")
    else:
        return answer("(45.6, 4.85)" if "point alone" in request.text else "(4.7, 45.5, 5.0, 45.7)")
    return Response(json.dumps(reply).encode())


def write(geoeval, geoparsers, models=(), examples=EXAMPLES, top=None, **design):
    (geoeval.folder / "e.jsonl").write_text("\n".join(map(json.dumps, examples)))
    tables = [
        table("", {"name": "demo", "study": "geocoding"} | (top or {})),
        *(table("[[models]]", geoeval.model(**model)) for model in models),
        *(table(f"[geoparsers.{name}]", values) for name, values in geoparsers.items()),
        table("[geocoding]", {"examples": "e.jsonl"} | design),
    ]
    (geoeval.folder / "demo.toml").write_text("\n".join(tables))
    return geoeval.folder / "demo.toml"


def test_every_method_runs_with_every_recaller(geoeval, endpoint):
    endpoint.script = services
    price = {"price": {"input": 0, "output": 0}}
    geoparsers = {name: {"base_url": endpoint.url} for name in ("google", "nominatim", "photon")}
    geoparsers["google"] |= {"api_key_env": "MAPS_KEY", "price_per_call": 0.005}
    file = write(
        geoeval,
        geoparsers,
        [price, {"name": "recalls", "methods": []} | price],
        top={"budget_usd": 1},
        methods=["knowledge_point", "knowledge_box", "direct", "augmented", "geometric"],
        recallers=["oracle", "gazetteer", "google", "nominatim", "photon", "recalls"],
    )
    plan = json.loads(geoeval.read("plan", str(file), "--json"))
    assert (plan["jobs"], plan["cost_usd"], endpoint.calls) == (45, pytest.approx(0.02), 0)

    done = geoeval("run", file.name, MAPS_KEY=KEY)
    geoeval.assert_one_outcome_each(45)
    assert geoeval.status()["cost_usd"] == pytest.approx(0.02)
    paths = Counter(request.path for request in endpoint.requests)
    assert paths == {
        "/maps/api/geocode/json": 5,
        "/search": 5,
        "/api": 5,
        "/v1/chat/completions": 30,
    }
    assert {r.body.get("key") for r in endpoint.requests if "address" in r.body} == {KEY}
    for lat in (45.75, 45.1, 45.2, 45.3, 45.4):
        sent = f"Lyon lies at longitude {4.85 if lat == 45.75 else 4.8} and latitude {lat}."
        assert sum(sent in request.text for request in endpoint.requests) == 3
    stored = b"".join(path.read_bytes() for path in geoeval.home.rglob("*") if path.is_file())
    assert KEY.encode() not in stored + (done.stdout + done.stderr).encode()
    expiring = geoeval.sql("SELECT model, expires_at FROM outcomes WHERE expires_at")
    assert {(lane, round((at - time.time()) / 86400)) for lane, at in expiring} == {
        ("google (recaller)", 30)
    }

    results = json.loads(geoeval.read("results", "demo", "--json"))
    missed = {each["recaller"]: each["missed"] for each in results["recallers"]}
    assert missed == {"oracle": 3, "recalls": 3} | dict.fromkeys(["gazetteer", *geoparsers], 1)
    rows = geoeval.rows()
    rescored = json.loads(geoeval.read("rescore", "demo", "--json"))
    assert (rescored["results"], geoeval.rows()) == (results["results"], rows)
    files = [str(geoeval.folder / name) for name in ("rows.jsonl", "e.jsonl")]
    scored = json.loads(geoeval.read("score", *files, "--json"))["results"]

    def ious(groups):
        return {(g["model"], g["method"], g["recaller"]): g["mean_iou"] for g in groups}

    assert ious(scored) == ious(results["results"])
    assert "Mean IoU" in geoeval.read("compare", "demo:geometric", "demo:m:augmented")


def test_geocode_asks_a_model_and_a_geoparser_once_and_masks_nothing(geoeval, endpoint):
    endpoint.script = services
    command = ["geocode", "Velmora, 5 km from Lyon [2]", "--model", "openai-compatible:m"]
    command += ["--base-url", f"{endpoint.url}/v1", "--recaller", "photon"]
    command += ["--recaller-url", endpoint.url]
    first = geoeval(*command).stdout
    (feature,) = json.loads(first)["features"]
    assert feature["bbox"] == [4.7, 45.5, 5.0, 45.7]
    assert [m["lat"] for m in feature["properties"]["mentions"]] == [45.3]
    assert "Velmora, 5 km from Lyon [2] Lyon lies at" in endpoint.requests[-1].text
    assert (geoeval.read(*command), endpoint.calls) == (first, 2)


def test_geocode_works_offline_and_stores_nothing(geoeval):
    done = geoeval("geocode", "about midway between Winsford and Crewe")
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


@pytest.mark.parametrize(
    ("geoparsers", "message"),
    [
        ({}, "no default server.*policies/nominatim"),
        ({"nominatim": {"base_url": PUBLIC, "rpm": 61}}, "line 7.*60 or less.*policies/nominatim"),
        ({"nominatim": {"base_url": PUBLIC, "concurrency": 2}}, "set it to 1"),
        ({"nominatum": {}}, 'Did you mean "nominatim"'),
        ({"nominatim": {"base_url": "http://h/?key=secret"}}, "must end before any ?"),
        ({"nominatim": {"limits": "team"}}, r"no table \[limits.team\]"),
    ],
)
def test_a_bad_geoparser_is_refused_before_any_call(geoeval, geoparsers, message):
    with pytest.raises(InputError, match=message):
        load(write(geoeval, geoparsers, methods=["geometric"], recallers=["nominatim"]))


def test_a_budget_needs_googles_price(geoeval):
    file = write(geoeval, {}, top={"budget_usd": 1}, methods=["geometric"], recallers=["google"])
    with pytest.raises(InputError, match="price_per_call"):
        load(file)


def test_the_public_nominatim_gets_small_slow_jobs_from_one_machine(geoeval):
    design = {"methods": ["geometric"], "recallers": ["nominatim"]}
    loaded = load(write(geoeval, {"nominatim": {"base_url": PUBLIC}}, **design))
    limits = loaded.snapshot.lanes[-1].limits
    assert (limits.rpm < 60, limits.concurrency) == (True, 1)
    assert "policies/nominatim" in loaded.warnings()[-1]
    with pytest.raises(InputError, match="one machine"):
        refuse_for_fleet(loaded.snapshot.lanes, loaded.problem)
    many = [EXAMPLES[0] | {"mentions": [{"name": f"Town {n}"} for n in range(1001)]}]
    with pytest.raises(InputError, match="1,001 look-ups"):
        load(write(geoeval, {"nominatim": {"base_url": PUBLIC}}, examples=many, **design))


def test_the_marked_box_is_scored_and_a_countrys_made_up_box_is_not_used(geoeval, endpoint):
    poland = {"osm_type": "relation", "lat": "52.2", "lon": "19.1", "addresstype": "country"}
    poland["boundingbox"] = ["52.19995", "52.20005", "19.09995", "19.10005"]
    said = "Final answer: (18, 51, 20, 53)\n\nA looser box would be (14, 49, 24, 55)."
    endpoint.script = lambda request: (
        Response(json.dumps([poland]).encode()) if request.path == "/search" else answer(said)
    )
    example = {"name": "x", "description": "In Poland", "gold_bbox": [18, 51, 20, 53]}
    file = write(
        geoeval,
        {"nominatim": {"base_url": endpoint.url}},
        [{}],
        [example],
        methods=["direct", "geometric"],
        recallers=["nominatim"],
    )
    geoeval("run", file.name)
    rows = {row["method"]: row for row in geoeval.rows()}
    assert rows["direct"]["iou"] == pytest.approx(1)
    (mention,) = rows["geometric"]["mentions"]
    assert ("bbox" in mention, mention["flag"]) == (False, MADE_UP)
    assert rows["geometric"]["recall"] == pytest.approx(1)
