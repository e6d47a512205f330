"""OpenRouter, which passes calls on to other providers and reports their cost."""

from typing import Any

from geoeval.models.settings import ModelSettings
from geoeval.services.providers.chat import OpenAICompatible
from geoeval.services.providers.effort import Reasoning
from geoeval.services.providers.payload import dig
from geoeval.services.providers.rules import NO_MONEY, PAUSE, REFUSED, SLOW_DOWN, Rule


class OpenRouter(OpenAICompatible):
    base_url = "https://openrouter.ai/api/v1"
    api_key_env = "OPENROUTER_API_KEY"
    cap_name = "max_tokens"
    rules = (
        Rule((402,), "openrouter_in_flight_budget", SLOW_DOWN, "Too much credit is in flight"),
        Rule((403,), r"limit (exceeded|reached)|budget|credits", PAUSE, NO_MONEY),
        Rule((403,), r"moderation|flagged|guardrail|request blocked", REFUSED),
        Rule((400,), r"\b(safety|blocklist|recitation|spii|blockreason)\b|blocked", REFUSED),
    )

    def reasoning_fields(self, model: ModelSettings, reasoning: Reasoning) -> dict[str, Any]:
        field = {bool: "enabled", int: "max_tokens", str: "effort"}[type(reasoning)]
        return {"reasoning": {field: reasoning}}

    def cost_usd(self, usage: dict[str, Any]) -> float | None:
        amounts: list[Any] = [usage.get("cost")]
        if usage.get("is_byok") is True:  # With the user's own key, `cost` is only the fee.
            amounts.append(dig(usage, "cost_details", "upstream_inference_cost"))
        if all(type(amount) in (int, float) and 0 <= amount < 1e4 for amount in amounts):
            return float(sum(amounts))
        return None
