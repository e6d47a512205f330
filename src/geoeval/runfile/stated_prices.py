"""The prices that users type. One in the wrong unit would keep the budget from doing its job."""

from decimal import Decimal

from geoeval.models.calls import Endpoint, Price
from geoeval.models.errors import SettingError
from geoeval.models.settings import PriceSettings
from geoeval.runfile.prices import listed_price

# In US dollars per million tokens. The price table's chat models lie between these.
_LOWEST_RATE, _HIGHEST_RATE = 0.005, 1000
_DEEPEST_DISCOUNT = 100
_HIGHEST_PER_CALL = 0.25
"""Geocoders charge a few cents a look-up at most, and more than this for a thousand."""


def model_price(stated: PriceSettings, endpoint: Endpoint) -> Price:
    """Raises `SettingError` if the figures can only be for one token, or for a thousand."""
    rates = [rate for rate in (stated.input, stated.output) if rate]
    if rates and (min(rates) < _LOWEST_RATE or _is_far_below_list(stated, endpoint)):
        readings = {unit: _scaled(stated, n) for unit, n in (("token", 6), ("1,000 tokens", 3))}
        advice = [
            f"If yours is per {unit}, write price = {{ input = {a:f}, output = {b:f} }}."
            for unit, (a, b) in readings.items()
            if all(not rate or _LOWEST_RATE <= float(rate) <= _HIGHEST_RATE for rate in (a, b))
        ]
        problem = "price is in USD per million tokens, and this is too low for that."
        raise SettingError(("price",), " ".join([problem, *advice, "A free model's price is 0."]))
    return Price(input=stated.input, output=stated.output)


def lookup_price(per_call: float) -> Price:
    """Raises `SettingError` if the figure can only be for a thousand look-ups."""
    if per_call > _HIGHEST_PER_CALL:
        raise SettingError(
            ("price_per_call",),
            "price_per_call is in USD for one look-up, and this is too high for that. If yours is "
            f"per 1,000 look-ups, write price_per_call = {_shifted(per_call, -3):f}.",
        )
    return Price(input=0, output=0, per_call=per_call)


def _is_far_below_list(stated: PriceSettings, endpoint: Endpoint) -> bool:
    """A dear model's price for a thousand tokens is like a cheap one's for a million."""
    if max(stated.input, stated.output) * 1000 >= _HIGHEST_RATE:
        return False
    listed = listed_price(endpoint)
    whole = stated.input + stated.output
    return listed is not None and whole * _DEEPEST_DISCOUNT < listed.input + listed.output


def _scaled(stated: PriceSettings, places: int) -> tuple[Decimal, Decimal]:
    return _shifted(stated.input, places), _shifted(stated.output, places)


def _shifted(figure: float, places: int) -> Decimal:
    """With the digits that were typed, which multiplying floats would not keep."""
    return Decimal(repr(figure)).scaleb(places).normalize()
