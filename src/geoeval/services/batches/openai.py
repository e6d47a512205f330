"""OpenAI's batches, whose items and results are files."""

from collections.abc import Mapping
from typing import Any, ClassVar

import msgspec
from msgspec import Raw

from geoeval.models.batches import Obstacle, Phase, RemoteBatch
from geoeval.services.batches.base import BatchError, Search
from geoeval.services.batches.collector import Collector, Row, chat_row, error_reply
from geoeval.services.batches.documents import Document, number, tally
from geoeval.services.batches.problems import QUEUE_FULL, status_of_words
from geoeval.services.batches.rest import (
    NOT_FOUND,
    Complaint,
    RestBatchApi,
    document,
    identifier,
    item_body,
    segment,
)
from geoeval.services.providers.payload import dig, tables, text
from geoeval.services.providers.rules import CLIENT, SLOW_DOWN, Rule

CHAT_PATH = "/v1/chat/completions"
_LABEL = "geoeval"
_PHASES = {phase.value: phase for phase in Phase} | {
    "": Phase.VALIDATING,
    "canceling": Phase.CANCELLING,
    "canceled": Phase.CANCELLED,
}


class OpenAIBatches(RestBatchApi):
    _rules: ClassVar[tuple[Rule, ...]] = (
        Rule(CLIENT, "token_limit_exceeded", SLOW_DOWN, QUEUE_FULL),
    )

    async def prepare(self, token: str, bodies: Mapping[str, dict[str, Any]]) -> bytes:
        path = self._chat_path()
        lines = msgspec.json.Encoder().encode_lines(
            {"custom_id": item, "method": "POST", "url": path, "body": item_body(body)}
            for item, body in bodies.items()
        )
        file = await self._upload(_file_name(token), lines)
        return msgspec.json.encode(
            {
                "input_file_id": identifier(file.get("id")),
                "endpoint": path,
                "completion_window": "24h",
                "metadata": {_LABEL: token},
            }
        )

    async def find(self, token: str, items: int, age_s: float, known: set[str]) -> Search:
        unlabelled = {}
        # No order is promised, so only the end of the list shows that a batch is absent.
        async for _, batches in self._pages("batches", limit=100):
            for batch in batches:
                if dig(batch, "metadata", _LABEL) == token:
                    return Search(found=self._remote(batch))
                if not batch.get("metadata") and text(batch.get("id")) not in known:
                    unlabelled[text(batch.get("input_file_id"))] = batch
        # A gateway may drop the metadata.
        if unlabelled and (ours := await self._uploads(token) & unlabelled.keys()):
            return Search(found=self._remote(unlabelled[ours.pop()]))
        return Search()

    async def delete_files(self, token: str, batch_id: str | None) -> None:
        files = await self._uploads(token)
        if batch_id is not None:
            response = await self._fetch(self._batch_url(batch_id), allow=NOT_FOUND)
            batch = {} if response.status in NOT_FOUND else document(response)
            files |= {text(batch.get(f"{kind}_file_id")) for kind in ("input", "output", "error")}
        for file in sorted(files - {""}):
            await self._request("DELETE", self._file_url(file), allow=NOT_FOUND)

    def _chat_path(self) -> str:
        return CHAT_PATH

    def _file_url(self, file_id: Any, suffix: str = "") -> str:
        return self._url(f"files/{segment(file_id)}{suffix}")

    async def _upload(self, name: str, content: bytes) -> Document:
        from urllib3 import encode_multipart_formdata  # Only an upload waits for this import.

        form, kind = encode_multipart_formdata(
            [("purpose", "batch"), ("file", (name, content, "application/octet-stream"))]
        )
        headers = self._headers | {"content-type": kind}
        return document(self._checked(await self._send("POST", self._url("files"), headers, form)))

    async def _uploads(self, token: str) -> set[str]:
        """Empty if the server has no list of files, or this key may not read it."""
        name, found = _file_name(token), set()
        try:
            async for _, files in self._pages("files", purpose="batch"):
                found |= {text(file.get("id")) for file in files if file.get("filename") == name}
        except BatchError as error:
            if error.problem.obstacle not in (Obstacle.REFUSED, Obstacle.INVALID):
                raise
        return found

    def _remote(self, batch: Document) -> RemoteBatch:
        return chat_batch(batch)

    def _row(self, source: bytes | Raw) -> Row | None:
        return chat_row(self._endpoint, source)

    async def _download(self, batch: Document, rows: Collector) -> None:
        if output := batch.get("output_file_id"):
            rows.add_lines((await self._fetch(self._file_url(output, "/content"))).body)
        if errors := batch.get("error_file_id"):
            # Answers that were paid for must not be given up for a lost file of errors.
            url = self._file_url(errors, "/content")
            response = await self._fetch(url, allow=NOT_FOUND if output else ())
            if response.status not in NOT_FOUND:
                rows.add_lines(response.body)

    def _rows_promised(self, batch: Document, items: int) -> int:
        answers = (
            tally(batch.get("request_counts"), "completed") if batch.get("output_file_id") else 0
        )
        return super()._rows_promised(batch, items) or min(answers or 0, items)

    def _bills_unreturned(self, batch: Document) -> bool:
        answers = tally(batch.get("request_counts"), "completed")
        return bool(answers) and not batch.get("output_file_id")

    def _complaints(self, batch: Document) -> list[Complaint]:
        complaints: list[Complaint] = []
        for error in tables(dig(batch, "errors", "data") or batch.get("errors")):
            line = number(error.get("line"))
            words = f"{text(error.get('code'))} {text(error.get('message'))}"
            # The rules for ordinary calls know a field by its name in the body.
            named = error | {"param": text(error.get("param")).removeprefix("body.")}
            reply = error_reply(400 if line else status_of_words(words), named)
            complaints.append((line - 1 if line else None, reply))
        return complaints


def chat_batch(batch: Document) -> RemoteBatch:
    """A batch in OpenAI's format, which Azure and OpenRouter share."""
    return RemoteBatch(
        id=identifier(batch.get("id")),
        phase=_PHASES.get(text(batch.get("status")).lower(), Phase.RUNNING),
        done=tally(batch.get("request_counts"), "completed", "failed"),
    )


def _file_name(token: str) -> str:
    return f"{_LABEL}-{token}.jsonl"
