"""Scripted batch APIs. `ScriptedProvider.serve_batches` switches one on."""

from support.batches.anthropic import AnthropicService
from support.batches.gemini import GeminiService
from support.batches.openai import AzureService, OpenAIService
from support.batches.openrouter import OpenRouterService

SERVICES = {
    "openai": OpenAIService,
    "azure": AzureService,
    "anthropic": AnthropicService,
    "gemini": GeminiService,
    "openrouter": OpenRouterService,
}
