"""OpenRouter's batch API."""

from typing import Literal

import msgspec
from msgspec import Raw, Struct

from geoeval.models.batches import Phase
from support.batches.batch import embedded, error_of
from support.batches.openai import chat_document
from support.batches.service import BatchService, RefusalError, listing, reply

_TYPES = {
    400: "invalid_request",
    401: "authentication",
    402: "payment_required",
    403: "permission_denied",
    404: "not_found",
    413: "payload_too_large",
    429: "rate_limit_exceeded",
    502: "provider_unavailable",
    503: "provider_overloaded",
    504: "timeout",
}


class _Item(Struct, forbid_unknown_fields=True):
    custom_id: str
    body: Raw


class _Creation(Struct, forbid_unknown_fields=True):
    endpoint: Literal["/v1/chat/completions"]
    model: str
    requests: list[_Item]
    completion_window: Literal["24h"] = "24h"
    provider: dict[Literal["only", "allow_fallbacks"], object] | None = None


class OpenRouterService(BatchService):
    routes = (
        ("POST", "batches", "create", "create"),
        ("GET", "batches", "list", "list_batches"),
        ("GET", "batches/([^/]+)", "poll", "poll"),
        ("GET", "batches/([^/]+)/results", "results", "results"),
        ("POST", "batches/([^/]+)/cancel", "cancel", "cancel"),
    )
    most_items, most_bytes = 5_000, 200_000_000
    results_are_inline = True
    """If not, they come only in pages."""
    upstream = "OpenAI"
    """With any other, a cancelled batch has no results."""
    item_usd = None
    """The cost that it reports for each answer."""

    def create(self, call):
        creation = msgspec.json.decode(call.body, type=_Creation)
        if list(msgspec.json.decode(call.body, type=dict[str, Raw]))[-1] != "requests":
            raise RefusalError(400, "requests must be the last field.")
        items = self._checked([(i.custom_id, i.body) for i in creation.requests], len(call.body))
        if not self._has_room(items):
            raise RefusalError(429, "Too many requests are queued in batches.")
        return reply(self._document(self._accept(call, items, creation.model)), 202)

    def list_batches(self, call):
        batches, has_more = self._page(call.query.get("after"), call.query.get("limit", 20), 100)
        return listing([self._document(batch) for batch in batches], has_more)

    def poll(self, call, batch_id):
        batch = self._batch(batch_id)
        rows = self._rows(batch) if self.results_are_inline else None
        return reply(self._document(batch) | {"results": rows or None})

    def cancel(self, call, batch_id):
        return reply(self._document(self._cancel(batch_id)))

    def results(self, call, batch_id):
        batch, limit = self._batch(batch_id), int(call.query.get("limit", 100))
        if not batch.phase.has_ended:
            raise RefusalError(409, "The batch has not finished.")
        if not 1 <= limit <= 1000:
            raise RefusalError(400, "limit must be from 1 to 1000.")
        rows, start = self._rows(batch), int(call.query.get("cursor", 0))
        end = start + min(limit, self.page_size)
        following = {"has_more": end < len(rows), "next_cursor": str(end) if rows[end:] else None}
        return reply({"object": "list", "data": rows[start:end], **following})

    def error(self, status, message, code=None):
        return reply({"error": {"code": status, "message": message}}, status)

    def _rows(self, batch):
        if batch.phase is Phase.CANCELLED and self.upstream != "OpenAI":
            return []
        return [_row(item, response) for item, response in batch.shuffled() if response]

    def _document(self, batch):
        phase, error, usage = batch.shown_phase(), None, None
        if phase is Phase.FAILED:
            message, _, item = batch.complaint
            error = {"message": message if item is None else f"requests[{item}]: {message}"}
        if phase.has_ended and self.item_usd is not None:
            usage = dict.fromkeys(("prompt_tokens", "completion_tokens", "total_tokens"), 0)
            usage["cost"] = self.item_usd * batch.succeeded
        document = chat_document(batch)
        return document | {
            "status": "in_progress" if phase is Phase.CANCELLING else document["status"],
            "provider": self.upstream,
            "finalized_at": batch.ended_at and int(batch.ended_at),
            "error": error,
            "usage": usage,
            "results": None,
        }


def _row(item, response):
    row = {"id": f"batch_req_{item}", "custom_id": item, "response": None, "error": None}
    if response.status == 200:
        body = embedded(response.body)
        return row | {"response": {"status_code": 200, "request_id": None, "body": body}}
    fields, kind = error_of(response), _TYPES.get(response.status, "server")
    names = {"type": str(fields.get("code") or kind), "error_type": kind}
    return row | {"error": {"message": fields["message"], "param": fields.get("param"), **names}}
