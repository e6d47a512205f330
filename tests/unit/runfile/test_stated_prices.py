import re
from datetime import UTC, datetime

import pytest
from genai_prices.data import providers

from geoeval.models.calls import Endpoint
from geoeval.models.errors import SettingError
from geoeval.models.settings import PriceSettings
from geoeval.runfile.stated_prices import lookup_price, model_price


def price(rate_in, rate_out, model="unknown"):
    endpoint = Endpoint(
        provider="openai", model=model, base_url="", api_key_env=None, parameters={}, output_cap=1
    )
    return model_price(PriceSettings(input=rate_in, output=rate_out), endpoint)


@pytest.mark.parametrize(
    ("stated", "advice"),
    [
        ((2.5e-6, 1e-5), "per token, write price = { input = 2.5, output = 10 }"),
        ((5e-8, 4e-7), "per token, write price = { input = 0.05, output = 0.4 }"),
        ((0, 6e-4), "per token, write price = { input = 0, output = 600 }"),
        ((0.003, 0.015), "per 1,000 tokens, write price = { input = 3, output = 15 }"),
        ((0.01, 0.05, "gpt-6-astra"), "per 1,000 tokens, write price = { input = 10, output = 50"),
        ((2.5, 1e-5), "too low"),
    ],
)
def test_a_price_in_another_unit_is_refused_with_the_right_figure(stated, advice):
    with pytest.raises(SettingError, match=f"per million tokens.*{re.escape(advice)}"):
        price(*stated)


def test_no_listed_price_is_refused():
    tariffs = (vars(m.get_prices(datetime.now(UTC))) for p in providers for m in p.models)
    pairs = {
        tuple(float(getattr(rate, "base", rate)) for rate in rates)
        for tariff in tariffs
        if all(rates := (tariff.get("input_mtok"), tariff.get("output_mtok")))
    }
    assert len(pairs) > 100
    for rate_in, rate_out in pairs:
        assert price(rate_in, rate_out).output == rate_out


@pytest.mark.parametrize("stated", [(0, 0, "gpt-6-astra"), (0, 2), (0.025, 0.125, "gpt-6-luna")])
def test_free_and_discounted_prices_pass(stated):
    assert price(*stated).output == stated[1]


def test_the_price_of_a_thousand_look_ups_is_refused():
    assert [lookup_price(usd).per_call for usd in (0, 0.0001, 0.04)] == [0, 0.0001, 0.04]
    with pytest.raises(SettingError, match=r"one look-up.*price_per_call = 0\.005\."):
        lookup_price(5)
