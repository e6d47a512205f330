"""The providers that a run file can name."""

from geoeval.services.providers.anthropic import Anthropic
from geoeval.services.providers.azure import Azure
from geoeval.services.providers.base import Provider
from geoeval.services.providers.chat import OpenAICompatible
from geoeval.services.providers.gemini import Gemini
from geoeval.services.providers.local import Local
from geoeval.services.providers.ollama import Ollama
from geoeval.services.providers.openai import OpenAI
from geoeval.services.providers.openrouter import OpenRouter
from geoeval.services.providers.together import Together
from geoeval.services.registry import Registry

__all__ = ["PROVIDERS", "Provider"]

_OWN: dict[str, Provider] = {
    "openai-compatible": OpenAICompatible(),
    "openai": OpenAI(),
    "anthropic": Anthropic(),
    "gemini": Gemini(),
    "openrouter": OpenRouter(),
    "together": Together(),
    "ollama": Ollama(),
    "azure": Azure(),
    "local": Local(),
}
PROVIDERS = Registry("geoeval.providers", Provider, _OWN)
