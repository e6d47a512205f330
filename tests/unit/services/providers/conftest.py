import pytest

from geoeval.models.settings import ModelSettings
from geoeval.services.providers import PROVIDERS


@pytest.fixture(scope="session")
def endpoint_of():
    """Fills in an endpoint for a study that wants 200 tokens at temperature 0."""

    def endpoint_of(provider, model="some-model", **settings):
        if provider in ("openai-compatible", "azure"):
            settings.setdefault("base_url", "http://127.0.0.1:9/v1")
        entry = ModelSettings(name="m", provider=provider, model=model, **settings)
        return PROVIDERS[provider].endpoint(entry, answer_tokens=200, temperature=0)

    return endpoint_of
