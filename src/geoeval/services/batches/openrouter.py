"""OpenRouter's batches, which it passes on to other providers."""

import re
from collections.abc import AsyncIterator, Mapping
from typing import Any, cast

import msgspec
from msgspec import Raw

from geoeval.models.batches import Obstacle, Phase, RemoteBatch
from geoeval.services.batches.base import Response
from geoeval.services.batches.collector import Collector, Row, chat_row, error_reply
from geoeval.services.batches.documents import Document, array, tally
from geoeval.services.batches.openai import CHAT_PATH, chat_batch
from geoeval.services.batches.problems import QUEUE_FULL, batch_error, status_of_words, unreadable
from geoeval.services.batches.rest import NOT_FOUND, Complaint, document, item_body
from geoeval.services.batches.unlabelled import SAMPLE_BYTES, UnlabelledBatchApi, item_ids_in
from geoeval.services.providers.openrouter import OpenRouter
from geoeval.services.providers.payload import dig, text
from geoeval.services.providers.rules import SLOW_DOWN, Rule

_NO_RESULTS = (*NOT_FOUND, 409)
_ROUTING = {"only", "allow_fallbacks"}
_PAGE_ROWS = 1000


class OpenRouterBatches(UnlabelledBatchApi):
    _large_fields = ("results",)
    _rules = (Rule((402,), "openrouter_in_flight_budget", SLOW_DOWN, QUEUE_FULL),)

    async def prepare(self, token: str, bodies: Mapping[str, dict[str, Any]]) -> bytes:
        batch: Document = {
            "endpoint": CHAT_PATH,
            "model": self._endpoint.model,
            "completion_window": "24h",
        }
        if routing := self._endpoint.parameters.get("provider"):
            if not isinstance(routing, dict) or routing.keys() - _ROUTING:
                raise batch_error(
                    Obstacle.REFUSED,
                    "In a batch, OpenRouter's provider takes just only and allow_fallbacks. "
                    "Remove its other fields from extra_body, or remove batch = true",
                )
            batch["provider"] = routing
        # OpenRouter wants this field last.
        batch["requests"] = [
            {"custom_id": item, "body": item_body(body, "provider")}
            for item, body in bodies.items()
        ]
        return msgspec.json.encode(batch)

    def _remote(self, batch: Document) -> RemoteBatch:
        return chat_batch(batch)

    def _row(self, source: bytes | Raw) -> Row | None:
        return chat_row(self._endpoint, source)

    async def _download(self, batch: Document, rows: Collector) -> None:
        inline = array(batch.get("results")) or []
        for row in inline:
            rows.add(row)
        if rows.is_complete:
            return
        optional = bool(inline) or self._remote(batch).phase is not Phase.COMPLETED
        limit, cursors = _PAGE_ROWS, list[str]()
        while True:
            query = {"cursor": cursors[-1]} if cursors else {}
            url = self._batch_url(batch["id"], "/results", limit=limit, **query)
            absent = _NO_RESULTS if optional and not cursors else ()
            response = await self._fetch(url, allow=(*absent, 413) if limit > 1 else absent)
            if response.status in absent:
                return
            if response.status == 413:
                limit //= 2
                continue
            page = document(response, "data")
            data, cursor = array(page.get("data")), text(page.get("next_cursor"))
            if data is None or (page.get("has_more") and not cursor) or cursor in cursors:
                raise unreadable("page of results")
            for row in data:
                rows.add(row)
            if not cursor or page.get("has_more") is False:
                return
            cursors.append(cursor)

    def _bills_unreturned(self, batch: Document) -> bool:
        if self._remote(batch).phase is Phase.FAILED:
            return bool(tally(batch.get("request_counts"), "completed") or self._cost_usd(batch))
        return text(batch.get("provider")).lower() != "openai"

    def _complaints(self, batch: Document) -> list[Complaint]:
        error = batch.get("error")
        message = text(dig(error, "message") or error)
        return [(None, error_reply(status_of_words(message), error))] if message else []

    def _cost_usd(self, batch: Document) -> float | None:
        usage = batch.get("usage")
        return cast(OpenRouter, self._provider).cost_usd(usage) if isinstance(usage, dict) else None

    def _newest_first(self) -> AsyncIterator[tuple[Response, list[Document]]]:
        return self._pages(self._collection, limit=100)

    def _may_be_ours(self, batch: Document, items: int) -> bool:
        if (tally(batch.get("request_counts"), "total") or items) != items:
            return False
        # It may show the model's dated name, whose words can be in another order.
        ours, shown = _words(self._endpoint.model), _words(text(batch.get("model")))
        return ours <= shown or shown <= ours or self._remote(batch).phase.has_ended

    async def _first_ids(self, batch: RemoteBatch) -> list[str]:
        url = self._batch_url(batch.id, "/results", limit=1)
        response = await self._fetch(url, allow=_NO_RESULTS)
        if response.status in _NO_RESULTS:
            response = await self._fetch(self._batch_url(batch.id), first_bytes=SAMPLE_BYTES)
        ids = item_ids_in(response.body)
        if batch.phase is Phase.COMPLETED and not ids:
            raise unreadable("page of results")
        return ids


def _words(model: str) -> set[str]:
    return set(re.findall("[a-z0-9]+", model.lower().partition(":")[0])) - {"latest"}
