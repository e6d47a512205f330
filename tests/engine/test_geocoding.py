"""Every method and recaller of the geocoding study."""

import json
from collections import Counter

import pytest

from geoeval.models.errors import InputError
from geoeval.models.places import MADE_UP
from geoeval.runfile.loader import load
from geoeval.runs.runner import refuse_for_fleet
from support.endpoint import Response, answer
from support.project import table
from support.recallers import services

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


def write(engine, geoparsers, models=(), examples=EXAMPLES, top=None, **design):
    (engine.folder / "e.jsonl").write_text("\n".join(map(json.dumps, examples)))
    tables = [
        table("", {"name": "demo", "study": "geocoding"} | (top or {})),
        *(table("[[models]]", engine.model(**model)) for model in models),
        *(table(f"[geoparsers.{name}]", values) for name, values in geoparsers.items()),
        table("[geocoding]", {"examples": "e.jsonl"} | design),
    ]
    (engine.folder / "demo.toml").write_text("\n".join(tables))
    return engine.folder / "demo.toml"


def test_every_method_runs_with_every_recaller(engine, endpoint):
    endpoint.script = services
    price = {"price": {"input": 0, "output": 0}}
    geoparsers = {name: {"base_url": endpoint.url} for name in ("google", "nominatim", "photon")}
    geoparsers["google"] |= {"api_key_env": "MAPS_KEY", "price_per_call": 0.005}
    file = write(
        engine,
        geoparsers,
        [price, {"name": "recalls", "methods": []} | price],
        top={"budget_usd": 1},
        methods=["knowledge_point", "knowledge_box", "direct", "augmented", "geometric"],
        recallers=["oracle", "gazetteer", "google", "nominatim", "photon", "recalls"],
    )
    plan = json.loads(engine.read("plan", str(file), "--json"))
    assert (plan["jobs"], plan["cost_usd"], endpoint.calls) == (45, pytest.approx(0.02), 0)

    done = engine.run(file.name, MAPS_KEY=KEY)
    engine.assert_one_outcome_each(45)
    assert engine.status()["cost_usd"] == pytest.approx(0.02)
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
    stored = b"".join(path.read_bytes() for path in engine.home.rglob("*") if path.is_file())
    assert KEY.encode() not in stored + (done.stdout + done.stderr).encode()
    expiring = engine.sql("SELECT model, expires_at FROM outcomes WHERE expires_at")
    assert {(lane, round((at - engine.clock.time()) / 86400)) for lane, at in expiring} == {
        ("google (recaller)", 30)
    }

    results = json.loads(engine.read("results", "demo", "--json"))
    missed = {each["recaller"]: each["missed"] for each in results["recallers"]}
    assert missed == {"oracle": 3, "recalls": 3} | dict.fromkeys(["gazetteer", *geoparsers], 1)
    rows = engine.rows()
    rescored = json.loads(engine.read("rescore", "demo", "--json"))
    assert (rescored["results"], engine.rows()) == (results["results"], rows)
    files = [str(engine.folder / name) for name in ("rows.jsonl", "e.jsonl")]
    scored = json.loads(engine.read("score", *files, "--json"))["results"]

    def ious(groups):
        return {(g["model"], g["method"], g["recaller"]): g["mean_iou"] for g in groups}

    assert ious(scored) == ious(results["results"])
    assert "Mean IoU" in engine.read("compare", "demo:geometric", "demo:m:augmented")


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
def test_a_bad_geoparser_is_refused_before_any_call(engine, geoparsers, message):
    with pytest.raises(InputError, match=message):
        load(write(engine, geoparsers, methods=["geometric"], recallers=["nominatim"]))


def test_a_budget_needs_googles_price(engine):
    file = write(engine, {}, top={"budget_usd": 1}, methods=["geometric"], recallers=["google"])
    with pytest.raises(InputError, match="price_per_call"):
        load(file)


def test_the_public_nominatim_gets_small_slow_jobs_from_one_machine(engine):
    design = {"methods": ["geometric"], "recallers": ["nominatim"]}
    loaded = load(write(engine, {"nominatim": {"base_url": PUBLIC}}, **design))
    limits = loaded.snapshot.lanes[-1].limits
    assert (limits.rpm < 60, limits.concurrency) == (True, 1)
    assert "policies/nominatim" in loaded.warnings()[-1]
    with pytest.raises(InputError, match="one machine"):
        refuse_for_fleet(loaded.snapshot.lanes, loaded.problem)
    many = [EXAMPLES[0] | {"mentions": [{"name": f"Town {n}"} for n in range(1001)]}]
    with pytest.raises(InputError, match="1,001 look-ups"):
        load(write(engine, {"nominatim": {"base_url": PUBLIC}}, examples=many, **design))


def test_the_marked_box_is_scored_and_a_countrys_made_up_box_is_not_used(engine, endpoint):
    poland = {"osm_type": "relation", "lat": "52.2", "lon": "19.1", "addresstype": "country"}
    poland["boundingbox"] = ["52.19995", "52.20005", "19.09995", "19.10005"]
    said = "Final answer: (18, 51, 20, 53)\n\nA looser box would be (14, 49, 24, 55)."
    endpoint.script = lambda request: (
        Response(json.dumps([poland]).encode()) if request.path == "/search" else answer(said)
    )
    example = {"name": "x", "description": "In Poland", "gold_bbox": [18, 51, 20, 53]}
    file = write(
        engine,
        {"nominatim": {"base_url": endpoint.url}},
        [{}],
        [example],
        methods=["direct", "geometric"],
        recallers=["nominatim"],
    )
    engine.run(file.name)
    rows = {row["method"]: row for row in engine.rows()}
    assert rows["direct"]["iou"] == pytest.approx(1)
    (mention,) = rows["geometric"]["mentions"]
    assert ("bbox" in mention, mention["flag"]) == (False, MADE_UP)
    assert rows["geometric"]["recall"] == pytest.approx(1)
