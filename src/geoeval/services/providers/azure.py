"""Azure OpenAI, where `model` is the name of a deployment."""

import re
from urllib.parse import quote, unquote

from geoeval.models.calls import Endpoint
from geoeval.models.errors import SettingError
from geoeval.models.settings import ModelSettings
from geoeval.services.providers.address import without_path
from geoeval.services.providers.openai import OpenAI
from geoeval.services.providers.rules import BAD_SETTING, PAUSE, Rule

_VERSION = "2025-04-01-preview"
_V1 = "/openai/v1"


class Azure(OpenAI):
    base_url = None
    api_key_env = "AZURE_OPENAI_API_KEY"
    key_header = ("api-key", "")
    has_versions = True
    usually_at_v1 = False
    rules = (Rule((400,), "api.version|operationnotsupported", PAUSE, BAD_SETTING),)

    def address(self, url: str, model: ModelSettings) -> str:
        url = without_path(url, "/chat/completions")
        deployment = re.search("/openai/deployments/([^/]+)$", url)
        if deployment and unquote(deployment[1]) != model.model:
            raise SettingError(
                ("base_url",),
                "base_url names another deployment than model does. End it before /openai.",
            )
        return without_path(url, "/openai(/deployments(/[^/]+)?)?")

    def version(self, url: str, model: ModelSettings) -> str | None:
        return model.api_version or (None if url.endswith(_V1) else _VERSION)

    def url(self, endpoint: Endpoint) -> str:
        base = endpoint.base_url
        if not base.endswith(_V1):
            base += f"/openai/deployments/{quote(endpoint.model, safe='')}"
        query = f"?api-version={endpoint.api_version}" if endpoint.api_version else ""
        return f"{base}/chat/completions{query}"
