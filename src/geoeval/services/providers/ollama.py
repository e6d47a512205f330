"""Ollama, through its OpenAI-style address."""

from typing import Any

from geoeval.models.settings import ModelSettings
from geoeval.services.providers.address import without_path
from geoeval.services.providers.chat import OpenAICompatible, effort_field
from geoeval.services.providers.effort import Reasoning
from geoeval.services.providers.rules import BAD_SETTING, PAUSE, Rule


class Ollama(OpenAICompatible):
    base_url = "http://127.0.0.1:11434/v1"
    cap_name = "max_tokens"
    # It answers one call at a time, and the time that a call waits there counts as its own.
    concurrency = 2
    timeout_s = 600
    rules = (
        Rule((404,), "model.*not found", PAUSE, "Ollama lacks the model. Get it with ollama pull"),
        Rule((400,), "does not support|think value", PAUSE, BAD_SETTING),
        Rule((500,), "requires more system memory", PAUSE, "The model does not fit in memory"),
    )

    def address(self, url: str, model: ModelSettings) -> str:
        return without_path(url, "(/v1)?(/chat/completions)?|/api(/chat|/generate)?") + "/v1"

    def reasoning_fields(self, model: ModelSettings, reasoning: Reasoning) -> dict[str, Any]:
        return effort_field(model, reasoning)
