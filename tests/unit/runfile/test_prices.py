"""The rules are tested on a table of our own, as the real one changes with each release."""

import subprocess
import sys
from datetime import UTC, date, datetime, time
from decimal import Decimal

import pytest
from genai_prices import data, types

from geoeval.models.calls import Endpoint, Price
from geoeval.runfile.prices import listed_price, table_checked_on

NOON = datetime(2030, 6, 10, 12, tzinfo=UTC)


def endpoint(provider, model, base_url="http://127.0.0.1:9/v1", **parameters):
    return Endpoint(
        provider=provider,
        model=model,
        base_url=base_url,
        api_key_env=None,
        parameters=parameters,
        output_cap=200,
    )


def rates(input_usd, output_usd, **others):
    given = {"input_mtok": input_usd, "output_mtok": output_usd, **others}
    return types.ModelPrice(
        **{key: Decimal(rate) if isinstance(rate, int) else rate for key, rate in given.items()}
    )


def tiered(start):
    return types.TieredPrices(base=Decimal(1), tiers=[types.Tier(start=start, price=Decimal(5))])


def changing(constraint, later):
    return [
        types.ConditionalPrice(prices=rates(2, 4)),
        types.ConditionalPrice(constraint, prices=later),
    ]


@pytest.fixture
def look_up(monkeypatch):
    def look_up(prices, name="owl-2", **parameters):
        model = types.ModelInfo(
            id="owl-2",
            match=types.ClauseStartsWith(starts_with="owl-2"),
            prices=prices,
            price_variants=[types.PriceVariant({"service_tier": "priority"}, rates(7, 9))],
        )
        seller = types.Provider(id="openai", name="", api_pattern="", models=[model])
        monkeypatch.setattr(data, "providers", [seller])
        price = listed_price(endpoint("openai", name, **parameters), now=NOON)
        return price and (price.input, price.output)

    return look_up


@pytest.mark.parametrize(
    ("prices", "expected"),
    [
        (rates(2, 4), (2, 4)),
        (rates(tiered(200_000), 4), (1, 4)),
        (rates(tiered(1000), 4), (5, 4)),
        (rates(2, 4, output_reasoning_mtok=6), (2, 6)),
        (changing(types.TimeOfDateConstraint(time(11), time(13)), rates(1, 2)), (2, 4)),
        (changing(types.TimeOfDateConstraint(time(1), time(3)), rates(3, 6)), (3, 6)),
        (changing(types.StartDateConstraint(date(2030, 1, 1)), rates(1, 2)), (1, 2)),
        (changing(types.StartDateConstraint(date(2030, 6, 11)), rates(3, 6)), (3, 6)),
        (changing(types.StartDateConstraint(date(2030, 7, 1)), rates(3, 6)), (2, 4)),
        (rates(2, 4, requests_kcount=5), None),
        (rates(2, None), None),
        (types.ModelPrice(), None),
    ],
)
def test_takes_the_highest_rate_that_a_call_can_meet(look_up, prices, expected):
    assert look_up(prices) == expected


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ({"service_tier": "priority"}, (7, 9)),
        ({"service_tier": "flex"}, (2, 4)),
        ({"speed": "fast"}, None),
        ({"cache_control": {"type": "ephemeral"}}, (3, 4)),
    ],
)
def test_a_dearer_service_costs_more_or_has_no_price(look_up, parameters, expected):
    assert look_up(rates(2, 4, cache_write_mtok=3), **parameters) == expected


@pytest.mark.parametrize(
    ("name", "known"),
    [
        ("OWL-2", True),
        ("owl-2-20300101", True),
        ("owl-2-2030-01-01", True),
        ("owl-2-preview-05-20", True),
        ("owl-2-latest", True),
        ("owl-2-pro", False),
        ("owl-2-5", False),
        ("owl-2.5", False),
        ("owl-20", False),
    ],
)
def test_a_name_that_only_starts_like_a_listed_one_has_no_price(look_up, name, known):
    assert (look_up(rates(2, 4), name) is not None) == known


@pytest.mark.parametrize(
    "target",
    [
        endpoint("openai", "gpt-4o-mini"),
        endpoint("azure", "gpt-4o-mini"),
        endpoint("openrouter", "openai/gpt-4o-mini"),
        endpoint("openai-compatible", "gpt-4o-mini", "https://api.openai.com/v1"),
    ],
)
def test_the_real_table_prices_a_known_model(target):
    price = listed_price(target)
    assert (price.input, price.output, price.from_table) == (0.15, 0.6, True)


@pytest.mark.parametrize(
    ("parameters", "most"), [({}, 2), ({"service_tier": "flex"}, 1), ({"service_tier": "fast"}, 2)]
)
def test_the_billed_tier_sets_the_rate_whatever_was_asked_for(parameters, most):
    price = listed_price(endpoint("openai", "gpt-6-luna", **parameters))
    usual = price.cost_usd(1000, 1000, "default")
    multiples = [price.cost_usd(1000, 1000, tier) / usual for tier in ("flex", "priority")]
    assert multiples == pytest.approx([0.5, 2])
    assert price.most_usd(1000, 1000) / usual == pytest.approx(most)


def test_the_tables_age_is_that_of_its_last_check(monkeypatch):
    comments = "Verified on 2030-01-05 and 2030-02-06. Free until 2030-03-01. As of 2031-01-01, $2."
    seller = types.Provider(id="a", name="", api_pattern="", models=[], price_comments=comments)
    assert table_checked_on(NOON.date()) >= date(2026, 10, 1)
    monkeypatch.setattr(data, "providers", [seller])
    assert table_checked_on(NOON.date()) == date(2030, 2, 6)
    assert table_checked_on(date(2029, 1, 1)) is None


@pytest.mark.parametrize(
    ("provider", "model"),
    [
        ("anthropic", "claude-haiku-4-5-20251001"),
        ("anthropic", "claude-sonnet-4-6"),
        ("gemini", "models/gemini-2.5-pro"),
        ("together", "meta-llama/Llama-3.3-70B-Instruct-Turbo"),
    ],
)
def test_the_real_table_knows_each_provider(provider, model):
    price = listed_price(endpoint(provider, model))
    assert 0 < price.input <= price.output


@pytest.mark.parametrize(
    "target",
    [
        endpoint("openai-compatible", "gpt-4o-mini"),
        endpoint("openai-compatible", "gpt-4o-mini", "https://api.openai.com.example.org/v1"),
        endpoint("azure", "team-chat"),
        endpoint("azure", "o4-mini-replacement"),
        endpoint("openai", "my-moderation-model"),
        endpoint("openrouter", "openrouter/auto"),
        endpoint("anthropic", "gpt-4o-mini"),
    ],
)
def test_no_price_is_guessed(target):
    assert listed_price(target) is None


@pytest.mark.parametrize(
    ("provider", "model"), [("local", "gpt-4o"), ("ollama", "qwen3"), ("openrouter", "a/b:free")]
)
def test_free_models_cost_nothing(provider, model):
    assert listed_price(endpoint(provider, model)) == Price(input=0, output=0, from_table=True)


def test_importing_loads_no_table():
    code = "import sys, geoeval.runfile.prices; print('genai_prices' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-P", "-c", code], text=True) == "False\n"
