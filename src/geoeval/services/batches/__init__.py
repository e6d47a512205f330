"""The providers' batch APIs."""

from geoeval.services.batches.anthropic import AnthropicBatches
from geoeval.services.batches.azure import AzureBatches
from geoeval.services.batches.base import BatchApi
from geoeval.services.batches.gemini import GeminiBatches
from geoeval.services.batches.openai import OpenAIBatches
from geoeval.services.batches.openrouter import OpenRouterBatches

BATCH_APIS: dict[str, type[BatchApi]] = {
    "openai": OpenAIBatches,
    "azure": AzureBatches,
    "anthropic": AnthropicBatches,
    "gemini": GeminiBatches,
    "openrouter": OpenRouterBatches,
}
"""By the provider's name in run files."""
