"""Anthropic's batch API."""

import msgspec
from msgspec import Raw, Struct

from geoeval.models.batches import Phase
from support.batches.batch import embedded, error_of
from support.batches.service import BatchService, RefusalError, iso, lines, listing, reply
from support.endpoint import Response, error

_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    409: "conflict_error",
    413: "request_too_large",
    429: "rate_limit_error",
    504: "timeout_error",
    529: "overloaded_error",
}


class _Item(Struct, forbid_unknown_fields=True):
    custom_id: str
    params: Raw


class _Creation(Struct, forbid_unknown_fields=True):
    requests: list[_Item]


class AnthropicService(BatchService):
    """No batch fails as a whole here. `fail` gives every item an error, a 400 if it is blamed."""

    routes = (
        ("POST", "messages/batches", "create", "create"),
        ("GET", "messages/batches", "list", "list_batches"),
        ("GET", "messages/batches/([^/]+)", "poll", "poll"),
        ("GET", "messages/batches/([^/]+)/results", "results", "results"),
        ("POST", "messages/batches/([^/]+)/cancel", "cancel", "cancel"),
    )
    key_header = "x-api-key"
    most_items, most_bytes = 100_000, 256_000_000
    id_prefix = "msgbatch_"

    def create(self, call):
        requests = msgspec.json.decode(call.body, type=_Creation).requests
        items = self._checked([(each.custom_id, each.params) for each in requests], len(call.body))
        if not self._has_room(items):
            raise RefusalError(429, "This would exceed your limit of requests in processing queue.")
        model = msgspec.json.decode(requests[0].params)["model"]
        return reply(_document(call, self._accept(call, items, model)))

    def list_batches(self, call):
        batches, more = self._page(call.query.get("after_id"), call.query.get("limit", 20), 1000)
        return listing([_document(call, batch) for batch in batches], more)

    def poll(self, call, batch_id):
        return reply(_document(call, self._batch(batch_id)))

    def cancel(self, call, batch_id):
        return reply(_document(call, self._cancel(batch_id)))

    def results(self, call, batch_id):
        batch = self._batch(batch_id)
        if not batch.phase.has_ended:
            raise RefusalError(400, "The batch has no results yet.")
        unrun = {"type": _unrun_kind(batch)}
        rows = (
            {"custom_id": item, "result": _result(response) if response else unrun}
            for item, response in batch.shuffled()
        )
        return Response(lines(rows))

    def ended(self, batch):
        if batch.complaint:
            for index, item in enumerate(batch.items):
                status = 400 if index == batch.complaint.item else 500
                batch.outcomes[item] = error(status, batch.complaint.message)

    def item_path(self, model):
        return "/v1/messages"

    def error(self, status, message, code=None):
        return reply(_envelope(status, {"message": message}), status)

    def _admit(self, call):
        super()._admit(call)
        if "anthropic-version" not in call.headers:
            raise RefusalError(400, "anthropic-version: header is required")


def _envelope(status, fields):
    return {"type": "error", "error": fields | {"type": _TYPES.get(status, "api_error")}}


def _result(response):
    if response.status == 200:
        return {"type": "succeeded", "message": embedded(response.body)}
    return {"type": "errored", "error": _envelope(response.status, error_of(response))}


def _unrun_kind(batch):
    return "expired" if batch.shown_phase() is Phase.EXPIRED else "canceled"


def _document(call, batch):
    phase, succeeded = batch.shown_phase(), batch.succeeded
    counts = dict.fromkeys(("processing", "expired", "canceled"), 0)
    counts |= {"succeeded": succeeded, "errored": len(batch.outcomes) - succeeded}
    rest = _unrun_kind(batch) if phase.has_ended else "processing"
    counts[rest] = len(batch.items) - len(batch.outcomes)
    running = "canceling" if phase is Phase.CANCELLING else "in_progress"
    results_url = f"http://{call.headers.get('host')}/v1/messages/batches/{batch.id}/results"
    return {
        "id": batch.id,
        "type": "message_batch",
        "processing_status": "ended" if phase.has_ended else running,
        "request_counts": counts,
        "created_at": iso(batch.created_at),
        "expires_at": iso(batch.created_at + 86_400),
        "ended_at": iso(batch.ended_at),
        "cancel_initiated_at": iso(batch.cancelled_at),
        "archived_at": None,
        "results_url": results_url if phase.has_ended else None,
    }
