"""A Hugging Face model on this machine, served by `geoeval.local_server`."""

from typing import Any

from geoeval.models.errors import SettingError, suggest
from geoeval.models.settings import ModelSettings
from geoeval.workers.providers.chat import OpenAICompatible
from geoeval.workers.providers.thinking import Reasoning

_EXTRA_FIELDS = ("temperature", "top_p", "top_k", "chat_template_kwargs")


class Local(OpenAICompatible):
    cap_name = "max_tokens"
    concurrency = 16
    timeout_s = 900

    def resolved_url(self, model: ModelSettings) -> str:
        for setting in ("base_url", "api_key_env"):
            if getattr(model, setting) is not None:
                raise SettingError(
                    (setting,),
                    f'The provider "local" starts its own server, and takes no {setting}. '
                    'For a server of yours, use "openai-compatible".',
                )
        return ""

    def extra_fields(self, model: ModelSettings) -> dict[str, Any]:
        fields = super().extra_fields(model)
        for name in fields:
            if name not in _EXTRA_FIELDS:
                raise SettingError(
                    ("extra_body", name),
                    f'The provider "local" does not know {name}. {suggest(name, _EXTRA_FIELDS)}',
                )
        return fields

    def reasoning_fields(self, model: ModelSettings, reasoning: Reasoning) -> dict[str, Any]:
        if not isinstance(reasoning, bool):
            raise SettingError(("reasoning",), 'For the provider "local", use true or false.')
        return {"chat_template_kwargs": {"enable_thinking": reasoning}}
