"""What the real services do that a plain OpenAI-style server does not."""

import json
from collections import Counter
from datetime import UTC, date, datetime
from unittest import mock

import pytest

from geoeval.services.providers.base import Provider
from geoeval.services.providers.openai import OpenAI
from support import shapes
from support.endpoint import STORY, Endpoint, Response, answer
from support.project import table

LUNA = {"provider": "openai", "model": "gpt-6-luna", "reasoning": False}
NO_ROUTE = [
    Response(b'{"detail": "Not Found"}', 404),
    Response(b"404 page not found", 404),
    Response(b"", 405),
    Response(b"<!DOCTYPE html><html><body>Chat</body></html>"),
]


@pytest.fixture(autouse=True)
def _keys(engine):
    for name in ("OPENAI", "OPENROUTER", "ANTHROPIC", "GEMINI"):
        engine.environment[f"{name}_API_KEY"] = "a-good-key"


def reply(document, status=200, **more):
    return Response(shapes.encode(document), status, **more)


def statuses(engine):
    return Counter(row["status"] for row in engine.rows())


@pytest.mark.parametrize("status", [403, 200])
@pytest.mark.parametrize(
    ("kind", "ending"),
    [("refusal", "refused"), ("max_tokens_exceeded", "truncated")],
)
def test_openrouters_verdict_on_a_prompt_ends_that_job_alone(
    engine, endpoint, status, kind, ending
):
    verdict = reply(shapes.error(403, metadata={"error_type": kind}), status)
    endpoint.script = lambda request: answer() if request.number % 20 else verdict
    engine.run(engine.write(100, models=[{"provider": "openrouter"}]))
    assert statuses(engine) == {"ok": 95, ending: 5}
    assert endpoint.calls == 100


@pytest.mark.parametrize(
    ("provider", "fault"),
    [
        ("anthropic", shapes.claude_error("invalid_request_error", code="organization_on_hold")),
        ("openrouter", shapes.error(400, metadata={"error_type": "token_limit_exceeded"})),
    ],
)
def test_a_400_about_the_account_pauses_at_once(engine, endpoint, provider, fault):
    usual = answer(provider=provider)
    endpoint.script = lambda request: usual if endpoint.calls <= 10 else reply(fault, 400)
    engine.run(engine.write(50, models=[{"provider": provider, "concurrency": 1}]), exits=3)
    assert (engine.status()["failed"], engine.status()["pending"]) == (0, 40)
    assert endpoint.calls <= 12


def test_photons_400_is_tried_again(engine, endpoint):
    example = {"id": 1, "description": "Near Lyon.", "gold_bbox": [1, 1, 2, 2]}
    (engine.folder / "e.jsonl").write_text(json.dumps(example | {"mentions": [{"name": "Lyon"}]}))
    tables = [
        table("", {"name": "demo", "study": "geocoding"}),
        table("[geoparsers.photon]", {"base_url": endpoint.url}),
        table("[geocoding]", {"examples": "e.jsonl", "methods": ["geometric"]}),
        'recallers = ["photon"]',
    ]
    (engine.folder / "r.toml").write_text("\n".join(tables))
    found = reply({"features": [{"geometry": {"coordinates": [1.5, 1.5]}}]})
    endpoint.script = lambda r: reply({"message": "All shards failed"}, 400) if r.nth < 3 else found
    engine.run("r.toml")
    assert (endpoint.calls, engine.status()["failed"]) == (3, 0)


def test_a_server_that_streams_by_default_is_asked_not_to(engine, endpoint):
    events = Response(b'data: {"choices": [{"delta": {"content": "The"}}]}\n\ndata: [DONE]\n\n')
    endpoint.script = lambda request: events if request.body.get("stream", True) else answer()
    engine.run(file := engine.write(10))
    assert (endpoint.calls, statuses(engine)) == (10, {"ok": 10})
    assert (
        "stream" not in json.loads(engine.read("plan", file, "--json"))["models"][0]["parameters"]
    )


@pytest.mark.parametrize("response", NO_ROUTE)
def test_a_run_says_that_its_address_lacks_v1(engine, endpoint, response):
    endpoint.script = lambda request: answer() if request.path.startswith("/v1/") else response
    file = engine.write(20, models=[{"base_url": endpoint.url, "concurrency": 1}])
    said = engine.run(file, exits=3)
    assert f'base_url = "{endpoint.url}/v1"' in " ".join((said.stdout + said.stderr).split())
    assert (wasted := endpoint.calls) <= 2
    engine.run(engine.write(20))
    assert endpoint.calls == wasted + 20


def test_doctor_says_that_an_address_lacks_v1(engine):
    server = Endpoint()
    engine.closing.callback(server.close)
    file = engine.write(models=[{"base_url": server.url}])
    for response in NO_ROUTE:
        server.script = lambda request, response=response: response
        said = engine.command("doctor", file, "--call", "--json", exits=1).stdout
        assert "base_url lacks /v1" in said
    assert server.calls == len(NO_ROUTE)


def test_a_model_that_cannot_stop_reasoning_gets_room_for_the_least(engine, endpoint):
    def script(request):
        fits = request.body["generationConfig"]["maxOutputTokens"] > 1500
        parts, finish = ([STORY], "STOP") if fits else (None, "MAX_TOKENS")
        return reply(shapes.gemini(parts, finish, thoughtsTokenCount=1400))

    endpoint.script = script
    model = {"provider": "gemini", "model": "gemini-3.8-flash", "reasoning": False}
    said = engine.run(engine.write(10, models=[model]))
    assert (endpoint.calls, statuses(engine)) == (10, {"ok": 10})
    assert "cannot stop reasoning" in said.stdout + said.stderr


def test_a_run_goes_on_with_the_requests_that_it_began_with(engine, endpoint):
    def script(request):
        if request.body.get("thinking") == {"type": "disabled"}:
            return reply(shapes.claude_error("invalid_request_error", "Unsupported value."), 400)
        return answer(provider=request.lane)

    endpoint.script = script
    others = {"gemini": "gemini-3.8-flash", "anthropic": "claude-opus-5-5"}
    models = [LUNA | {"name": "openai"}]
    models += [LUNA | {"name": name, "provider": name, "model": m} for name, m in others.items()]
    file = engine.write(10, models=models)
    with (
        mock.patch.object(Provider, "least_reasoning", return_value=False),
        mock.patch.object(OpenAI, "takes_temperature", return_value=False),
    ):
        engine.run(file, limit=9, exits=3)
    engine.run(file)

    assert statuses(engine) == {"ok": 30}
    sent = {
        lane: [r.body for r in endpoint.requests if r.lane == lane] for lane in ("openai", *others)
    }
    assert ["temperature" in body for body in sent["openai"]] == [False] * 10
    thinking = [body["generationConfig"]["thinkingConfig"] for body in sent["gemini"]]
    assert thinking == [{"thinkingBudget": 0}] * 10
    assert sent["anthropic"][-1]["output_config"] == {"effort": "low"}


def tiered(provider, tier):
    """An answer of 40 and 1,000 tokens that names its tier as its provider does."""
    document = json.loads(answer(provider=provider, tokens=(40, 1000)).body)
    if provider == "gemini":
        return reply(document, headers={"x-gemini-service-tier": tier})
    if provider == "anthropic":
        return reply(document | {"usage": document["usage"] | {"speed": tier}})
    return reply(document | {"service_tier": tier})


@pytest.mark.parametrize(
    ("model", "tier", "multiple"),
    [
        (LUNA, "flex", 0.5),
        (LUNA, "priority", 2),
        (LUNA, "default", 1),
        (LUNA, "unheard-of", 1),
        (LUNA | {"extra_body": {"service_tier": "priority"}}, "default", 0.5),
        (LUNA | {"price": {"input": 1, "output": 2}}, "flex", 1),
        ({"provider": "gemini", "model": "gemini-3.8-flash"}, "priority", 1.8),
        ({"provider": "anthropic", "model": "claude-opus-5-5"}, "fast", 2),
    ],
)
def test_a_call_costs_what_its_billed_tier_does(engine, endpoint, model, tier, multiple):
    endpoint.script = lambda request: tiered(model["provider"], tier)
    engine.run(file := engine.write(5, models=[model]))
    price = json.loads(engine.read("plan", file, "--json"))["models"][0]["price"]
    planned_usd = 5 * (40 * price["input"] + 1000 * price["output"]) / 1e6
    assert (endpoint.calls, engine.status()["cost_usd"]) == (
        5,
        pytest.approx(multiple * planned_usd),
    )


@pytest.mark.parametrize("budget_usd", [0.0007, 0.02])
def test_a_dearer_tier_that_nobody_asked_for_stays_within_the_budget(engine, endpoint, budget_usd):
    endpoint.script = lambda request: tiered("openai", "priority")
    engine.run(engine.write(100, models=[LUNA], budget_usd=budget_usd), exits=3)
    billed_usd = endpoint.calls * (40 * 0.2 + 1000 * 1.0) / 1e6
    assert budget_usd - 0.003 < billed_usd <= budget_usd


def test_a_price_per_token_is_refused_before_any_call(engine, endpoint):
    file = engine.write(models=[{"price": {"input": 2.5e-6, "output": 1e-5}}], budget_usd=1)
    said = " ".join(engine.command("run", file, exits=2).stderr.split())
    assert "models[1].price: price is in USD per million tokens" in said
    assert "price = { input = 2.5, output = 10 }" in said
    assert endpoint.calls == 0


def test_a_plan_says_how_old_the_price_table_is_if_it_uses_it(engine):
    file = engine.write(models=[LUNA])
    listed = json.loads(engine.read("plan", file, "--json"))["price_table"]
    age = datetime.now(UTC).date() - date.fromisoformat(listed["checked_on"])
    assert listed["age_days"] == age.days
    assert f"old (last checked {listed['checked_on']})" in " ".join(
        engine.read("plan", file).split()
    )
    own = engine.write(models=[LUNA | {"price": {"input": 1, "output": 2}}])
    assert "genai-prices" not in engine.read("plan", own)
