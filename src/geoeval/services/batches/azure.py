"""Azure's batches: OpenAI's, at other addresses and with uploads that take a while."""

import asyncio

from geoeval.models.batches import Obstacle
from geoeval.services.batches.documents import Document
from geoeval.services.batches.openai import CHAT_PATH, OpenAIBatches
from geoeval.services.batches.problems import batch_error
from geoeval.services.batches.rest import NOT_FOUND, document
from geoeval.services.providers.payload import text
from geoeval.services.providers.rules import BAD_REQUEST, PAUSE, Rule

_UPLOAD_WAITS_S = (0.2, 0.5, 1, 2, 4, *[8] * 14)
_UNPROCESSED = ("pending", "running", "uploaded", "notrunning", "processing")


class AzureBatches(OpenAIBatches):
    _rules = (
        *OpenAIBatches._rules,
        Rule(
            BAD_REQUEST,
            r"^(?!.*queue).*(deployment|\bsku\b|operationnotsupported)",
            PAUSE,
            "A batch needs a deployment of a batch type, such as Global Batch. Name one in model",
        ),
    )

    @property
    def _is_v1(self) -> bool:
        return self._endpoint.base_url.endswith("/openai/v1")

    def _url(self, path: str, **query: str | int) -> str:
        if self._endpoint.api_version:
            query["api-version"] = self._endpoint.api_version
        return super()._url(path if self._is_v1 else f"openai/{path}", **query)

    def _chat_path(self) -> str:
        return CHAT_PATH if self._is_v1 else CHAT_PATH.removeprefix("/v1")

    async def _upload(self, name: str, content: bytes) -> Document:
        file = await super()._upload(name, content)
        url, waits_s = self._file_url(file.get("id")), iter(_UPLOAD_WAITS_S)
        while (status := text(file.get("status")).lower()) in _UNPROCESSED:
            if (wait_s := next(waits_s, None)) is None:
                raise batch_error(Obstacle.PASSING, "Azure has not processed the upload yet")
            await asyncio.sleep(wait_s)
            response = await self._request("GET", url, allow=NOT_FOUND)
            if response.status in NOT_FOUND:
                break
            file |= document(response)
        if status in ("error", "failed"):
            details = text(file.get("status_details"))
            raise batch_error(Obstacle.INVALID, f"Azure rejects the upload. {details}")
        return file
