"""List prices, from the table that ships with genai-prices. Nothing is fetched."""

import re
from collections.abc import Iterator, Mapping
from datetime import UTC, date, datetime, timedelta
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from msgspec.structs import replace

from geoeval.models.calls import Endpoint, Price
from geoeval.services.keys import host_of, is_loopback

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, ModelPrice, Provider

_FREE = Price(input=0, output=0, from_table=True)
_SELLERS = {
    "openai": "openai",
    "anthropic": "anthropic",
    "gemini": "google",
    "openrouter": "openrouter",
    "together": "together",
    "azure": "azure",
}
_HOSTS = {"api.together.ai": "together", "api-inference.together.ai": "together"}
_RENTED_HARDWARE = ("modal",)
_RELEASE = re.compile(r"[-@](latest|preview|\d{8}|\d{4}-\d\d-\d\d|\d\d-\d\d(\d\d)?|0\d\d)$")

_LONGEST_PROMPT_TOKENS = 30_000
_TIER_FIELDS = ("service_tier", "serviceTier", "speed")
_PRICED_FIELDS = (*_TIER_FIELDS, "inference_geo")
_BATCH_SHARE = 0.5
_NO_SURCHARGE = ("auto", "default", "flex", "global", "standard", "standard_only")
_STANDARD_TIERS = ("default", "standard")
# The table lacks the tiers of some models. These are the highest multiples of the standard rate
# that the seller charges for its other models.
_UNLISTED_TIERS = {
    "openai": {"flex": 0.5, "priority": 2.5},
    "azure": {"flex": 0.5, "priority": 2.5},
    "google": {"flex": 0.5, "priority": 1.8},
}
_CHECKED = re.compile(
    r"\b(?:verified|checked|read|as of)(?: on)?(?: 20[\d-]{8} and)? (20\d\d-[01]\d-[0-3]\d)",
    re.IGNORECASE,
)


def listed_price(endpoint: Endpoint, *, now: datetime | None = None) -> Price | None:
    """The highest rates that a call can meet in the next 24 hours, or None if they are unsure.

    Discounts for caching and quiet hours are left out. So are the higher rates for prompts of over
    30,000 tokens, which no study sends. Slow service is cheaper only once a reply confirms it.
    """
    if endpoint.provider in ("local", "ollama"):
        return _FREE
    # Loading the table takes a third of a second.
    if endpoint.provider not in _SELLERS and is_loopback(host_of(endpoint.base_url)):
        return None
    from genai_prices.data import providers

    seller = _seller(endpoint, providers)
    if seller is None:
        return None
    name = endpoint.model.lower()
    if seller.id == "google":
        name = name.removeprefix("models/")
    if seller.id == "openrouter" and name.endswith(":free"):
        return _FREE
    model = seller.find_model(name, all_providers=providers)
    if model is None or not _is_same_model(name, model):
        return None
    context = {
        field.replace("Tier", "_tier"): str(value).lower()
        for field in _PRICED_FIELDS
        if (value := endpoint.parameters.get(field)) and str(value).lower() not in _NO_SURCHARGE
    }
    if context and not any(variant.when == context for variant in model.price_variants or ()):
        return None
    start = now or datetime.now(UTC)
    moments = [start + timedelta(minutes=30 * step) for step in range(49)]

    def price_in(context: dict[str, str]) -> Price | None:
        tariffs = [model.get_prices(moment, context) for moment in moments]
        return _highest(tariffs, writes_cache="cache_control" in endpoint.parameters)

    price, standard = price_in(context), price_in({})
    if price is None or standard is None:
        return price
    listed = {
        tier: (found.input, found.output)
        for variant in model.price_variants or ()
        if (tier := _tier(variant.when)) and (found := price_in(variant.when))
    }
    multiples = dict.fromkeys(_STANDARD_TIERS, 1.0) | _UNLISTED_TIERS.get(seller.id, {})
    tiers = {tier: (n * standard.input, n * standard.output) for tier, n in multiples.items()}
    # Unless the request names a tier, a setting of the user's project at OpenAI chooses it.
    is_open = seller.id == "openai" and endpoint.parameters.get("service_tier", "auto") == "auto"
    unasked = "priority" if is_open and "priority" in listed else None
    return replace(price, tiers=tiers | listed, unasked_tier=unasked)


def batch_price(price: Price, endpoint: Endpoint) -> Price:
    """Given the price of ordinary calls. A batch has no tiers, so the standard rate counts."""
    if price.from_table:
        plain = {k: v for k, v in endpoint.parameters.items() if k not in _TIER_FIELDS}
        price = listed_price(replace(endpoint, parameters=plain)) or price
    half = _BATCH_SHARE * price.input, _BATCH_SHARE * price.output
    rate_in, rate_out = price.tiers.get("batch", half)
    return Price(input=rate_in, output=rate_out, from_table=price.from_table)


def table_checked_on(today: date) -> date | None:
    """The last day on which the table says that a price was checked. It has no date of its own."""
    from genai_prices.data import providers

    comments = [seller.price_comments for seller in providers]
    comments += [model.price_comments for seller in providers for model in seller.models]
    days = _CHECKED.findall("\n".join(filter(None, comments)))
    last = max((day for day in days if day <= today.isoformat()), default=None)
    return date.fromisoformat(last) if last else None


def _tier(when: Mapping[str, str]) -> str | None:
    return when.get("service_tier") or when.get("speed") or when.get("processing")


def _seller(endpoint: Endpoint, providers: "list[Provider]") -> "Provider | None":
    parts = urlsplit(endpoint.base_url)
    if known := _SELLERS.get(endpoint.provider) or _HOSTS.get(parts.netloc):
        return next((each for each in providers if each.id == known), None)
    for each in providers:
        match = re.match(each.api_pattern, endpoint.base_url)
        # The table's patterns also fit a longer host that only starts like the seller's.
        if match and match.end() >= len(f"{parts.scheme}://{parts.hostname}"):
            return None if each.id in _RENTED_HARDWARE else each
    return None


def _is_same_model(name: str, model: "ModelInfo") -> bool:
    """Rules such as "starts with" also catch newer and dearer models. Only a release may differ."""
    if name.startswith("ft:"):
        return model.id.startswith("ft:")
    if not model.is_match(f"{name}-other") and not model.is_match(f"other-{name}"):
        return True
    spellings = {model.id.lower(), *_literals(model.match)}
    while name not in spellings:
        name, found = _RELEASE.subn("", name)
        if not found:
            return False
    return True


def _literals(clause: Any) -> Iterator[str]:
    for value in vars(clause).values():
        if isinstance(value, str):
            yield value.lower().strip("-/@")
        else:
            for part in value:
                yield from _literals(part)


def _highest(tariffs: "list[ModelPrice]", *, writes_cache: bool) -> Price | None:
    def rates(*keys: str) -> list[float]:
        found = []
        for rate in (vars(tariff).get(key) for tariff in tariffs for key in keys):
            if rate is not None:
                found.append(getattr(rate, "base", rate))
                tiers = getattr(rate, "tiers", ())
                found += [tier.price for tier in tiers if tier.start < _LONGEST_PROMPT_TOKENS]
        return [float(rate) for rate in found]

    inputs, outputs = rates("input_mtok"), rates("output_mtok")
    if not inputs or not outputs or rates("requests_kcount"):  # A fee per call fits no Price.
        return None
    if writes_cache:
        inputs += rates("cache_write_mtok", "cache_write_1h_mtok")
    outputs += rates("output_reasoning_mtok")
    return Price(input=max(inputs), output=max(outputs), from_table=True)
