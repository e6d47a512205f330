"""Together AI."""

from typing import Any

from geoeval.models.settings import ModelSettings
from geoeval.services.providers.chat import OpenAICompatible, effort_field
from geoeval.services.providers.effort import Reasoning
from geoeval.services.providers.rules import NO_MODEL, PAUSE, RATE_LIMIT, SLOW_DOWN, Rule


class Together(OpenAICompatible):
    base_url = "https://api-inference.together.ai/v1"
    api_key_env = "TOGETHER_API_KEY"
    cap_name = "max_tokens"
    rules = (
        # Its ordinary rate limits can carry this type. An empty balance is a 402.
        Rule((429,), "credit_limit", SLOW_DOWN, RATE_LIMIT),
        Rule((400,), "non-serverless|dedicated_endpoint_not_running", PAUSE, NO_MODEL),
    )

    def reasoning_fields(self, model: ModelSettings, reasoning: Reasoning) -> dict[str, Any]:
        if isinstance(reasoning, bool):
            return {"reasoning": {"enabled": reasoning}}
        return effort_field(model, reasoning)
