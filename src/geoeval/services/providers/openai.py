"""OpenAI's own API."""

from typing import Any, ClassVar

from geoeval.models.settings import ModelSettings
from geoeval.services.providers.chat import OpenAICompatible, effort_field
from geoeval.services.providers.effort import Reasoning, is_switched_off
from geoeval.services.providers.families import is_openai_classic
from geoeval.services.providers.rules import CLIENT, FORBIDDEN, NO_MONEY, PAUSE, Rule


class OpenAI(OpenAICompatible):
    base_url: ClassVar[str | None] = "https://api.openai.com/v1"
    api_key_env = "OPENAI_API_KEY"
    cap_name = "max_completion_tokens"
    rules: ClassVar[tuple[Rule, ...]] = (
        Rule((429,), "exceeded your current quota", PAUSE, NO_MONEY),
        Rule(CLIENT, "access_terminated|account_deactivated|must be verified", PAUSE, FORBIDDEN),
    )

    def reasoning_fields(self, model: ModelSettings, reasoning: Reasoning) -> dict[str, Any]:
        if reasoning is False and is_openai_classic(model.model):
            return {}
        return effort_field(model, reasoning)

    def takes_temperature(self, model: ModelSettings, temperature: float, thinks: bool) -> bool:
        return is_openai_classic(model.model) or (not thinks and is_switched_off(model))
