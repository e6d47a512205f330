"""Anthropic's Message Batches."""

from collections.abc import AsyncIterator, Mapping
from typing import Any

import msgspec
from msgspec import Raw

from geoeval.models.batches import Phase, RemoteBatch
from geoeval.services.batches.base import ItemReply, Response
from geoeval.services.batches.collector import Collector, Row, error_reply
from geoeval.services.batches.documents import Document, table, tally
from geoeval.services.batches.problems import unreadable
from geoeval.services.batches.rest import identifier, item_body
from geoeval.services.batches.unlabelled import SAMPLE_BYTES, UnlabelledBatchApi, item_ids_in
from geoeval.services.providers.payload import dig, text

_OUTCOMES = ("succeeded", "errored", "canceled", "expired")
_STATUSES = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "conflict_error": 409,
    "request_too_large": 413,
    "rate_limit_error": 429,
    "timeout_error": 504,
    "overloaded_error": 529,
}


class AnthropicBatches(UnlabelledBatchApi):
    _collection = "messages/batches"

    async def prepare(self, token: str, bodies: Mapping[str, dict[str, Any]]) -> bytes:
        requests = [{"custom_id": item, "params": item_body(body)} for item, body in bodies.items()]
        return msgspec.json.encode({"requests": requests})

    def _remote(self, batch: Document) -> RemoteBatch:
        status, counts = batch.get("processing_status"), batch.get("request_counts")
        if status != "ended":
            phase = Phase.CANCELLING if status == "canceling" else Phase.RUNNING
        elif tally(counts, "canceled"):
            phase = Phase.CANCELLED
        else:
            phase = Phase.EXPIRED if tally(counts, "expired") else Phase.COMPLETED
        # Until the end its counts are zero, whatever has been done.
        done = tally(counts, *_OUTCOMES) or None
        return RemoteBatch(id=identifier(batch.get("id")), phase=phase, done=done)

    def _row(self, source: bytes | Raw) -> Row | None:
        row = table(source, "result") or {}
        result = table(row.get("result"), "message") or {}
        item, kind = text(row.get("custom_id")), result.get("type")
        if not item or kind not in _OUTCOMES:
            return None
        if kind == "succeeded":
            return item, ItemReply(status=200, body=bytes(result.get("message") or b""))
        if kind == "errored":
            error = dig(result, "error", "error") or result.get("error")
            return item, error_reply(_STATUSES.get(text(dig(error, "type")), 500), error)
        return item, None

    async def _download(self, batch: Document, rows: Collector) -> None:
        rows.add_lines((await self._fetch(self._batch_url(batch["id"], "/results"))).body)

    def _rows_promised(self, batch: Document, items: int) -> int:
        return items

    def _newest_first(self) -> AsyncIterator[tuple[Response, list[Document]]]:
        return self._pages(self._collection, "after_id", limit=100)

    def _may_be_ours(self, batch: Document, items: int) -> bool:
        return (tally(batch.get("request_counts"), "processing", *_OUTCOMES) or items) == items

    async def _first_ids(self, batch: RemoteBatch) -> list[str]:
        url = self._batch_url(batch.id, "/results")
        # A row's id may stand behind a long answer.
        for first_bytes in (SAMPLE_BYTES, 256 * SAMPLE_BYTES):
            if ids := item_ids_in((await self._fetch(url, first_bytes=first_bytes)).body):
                return ids
        raise unreadable("file of results")
