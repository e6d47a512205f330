"""Gemini's batch API."""

import msgspec
from msgspec import Raw, Struct

from geoeval.models.batches import Phase
from support.batches.batch import embedded, error_of
from support.batches.service import BatchService, RefusalError, iso, lines, reply
from support.endpoint import Response

_TYPE = "type.googleapis.com/google.ai.generativelanguage.v1main.GenerateContentBatch"
_STATES = {Phase.VALIDATING: "PENDING", Phase.CANCELLING: "RUNNING", Phase.COMPLETED: "SUCCEEDED"}
_RPC = {
    400: (3, "INVALID_ARGUMENT"),
    401: (16, "UNAUTHENTICATED"),
    402: (8, "RESOURCE_EXHAUSTED"),
    403: (7, "PERMISSION_DENIED"),
    404: (5, "NOT_FOUND"),
    409: (10, "ABORTED"),
    413: (3, "INVALID_ARGUMENT"),
    429: (8, "RESOURCE_EXHAUSTED"),
    503: (14, "UNAVAILABLE"),
    504: (4, "DEADLINE_EXCEEDED"),
}
_INTERNAL = (13, "INTERNAL")


class _Item(Struct, forbid_unknown_fields=True):
    request: Raw
    metadata: dict[str, str]


class _Batch(Struct, forbid_unknown_fields=True, rename="camel"):
    display_name: str
    input_config: dict[str, dict[str, list[_Item]]]


class GeminiService(BatchService):
    """Only a batch that succeeds has results, and cancelling it then destroys them."""

    routes = (
        ("POST", "models/([^/]+):batchGenerateContent", "create", "create"),
        ("GET", "batches", "list", "list_batches"),
        ("GET", "(batches/[^/]+)", "poll", "poll"),
        ("POST", "(batches/[^/]+):cancel", "cancel", "cancel"),
        ("GET", "files/batch-([^/]+):download", "results", "download"),
    )
    key_header = "x-goog-api-key"
    most_items, most_bytes = 10**6, 20_000_000
    id_prefix = "batches/b"
    results_are_inline = True
    """If not, they are in a file."""

    def create(self, call, model):
        batch = msgspec.json.decode(call.body, type=dict[str, _Batch])["batch"]
        pairs = [(i.metadata["key"], i.request) for i in batch.input_config["requests"]["requests"]]
        items = self._checked(pairs, len(call.body))
        if not self._has_room(items):
            raise RefusalError(429, "You exceeded your current quota.")
        return reply(self._document(self._accept(call, items, model, batch.display_name)))

    def list_batches(self, call):
        batches, more = self._page(call.query.get("pageToken"), call.query.get("pageSize", 50), 100)
        page = {"operations": [self._document(batch) for batch in batches]} if batches else {}
        return reply(page | ({"nextPageToken": batches[-1].id} if more else {}))

    def poll(self, call, batch_id):
        batch = self._batch(batch_id)
        document = self._document(batch)
        if batch.phase is Phase.COMPLETED and batch.cancelled_at is None:
            output = {"responsesFile": batch.id.replace("batches/", "files/batch-")}
            if self.results_are_inline:
                rows = [{"metadata": {"key": i}, **_row(each)} for i, each in batch.shuffled()]
                output = {"inlinedResponses": {"inlinedResponses": rows}}
            document["metadata"]["output"] = output
            document["response"] = {"@type": f"{_TYPE}Output", **output}
        return reply(document)

    def cancel(self, call, batch_id):
        batch = self._batch(batch_id)
        if batch.phase.has_ended:
            batch.cancelled_at = self.clock.time()
        else:
            self._cancel(batch_id)
        return reply({})

    def download(self, call, name):
        if call.query.get("alt") != "media":
            raise RefusalError(400, "A download needs alt=media.")
        rows = self._batch(f"batches/{name}").shuffled()
        return Response(lines({"key": item, **_row(response)} for item, response in rows))

    def item_path(self, model):
        return f"/v1beta/models/{model}:generateContent"

    def error(self, status, message, code=None):
        fields = {"code": status, "message": message, "status": _RPC.get(status, _INTERNAL)[1]}
        if status == 401:
            status, details = 400, [{"reason": "API_KEY_INVALID"}]
            fields |= {"code": status, "status": "INVALID_ARGUMENT", "details": details}
        return reply({"error": fields}, status)

    def _document(self, batch):
        phase, succeeded = batch.shown_phase(), batch.succeeded
        counts = {
            "requestCount": len(batch.items),
            "successfulRequestCount": succeeded,
            "failedRequestCount": len(batch.outcomes) - succeeded,
            "pendingRequestCount": len(batch.items) - len(batch.outcomes),
        }
        metadata = {
            "@type": _TYPE,
            "name": batch.id,
            "model": f"models/{batch.model}",
            "displayName": batch.label or "stranger",
            "createTime": iso(batch.created_at),
            "state": f"BATCH_STATE_{_STATES.get(phase, phase.name)}",
            "batchStats": {name: str(count) for name, count in counts.items() if count},
        }
        document = {"name": batch.id, "metadata": metadata}
        if phase is Phase.FAILED:
            message, code, item = batch.complaint
            place = "" if item is None else f"requests[{item}]: "
            document["error"] = {
                "code": 13 if code == "server_error" else 3,
                "message": place + message,
            }
        return document | ({"done": True} if phase.has_ended else {})


def _row(response):
    if response.status == 200:
        return {"response": embedded(response.body)}
    fields = error_of(response)
    details = {"details": fields["details"]} if fields.get("details") else {}
    code = _RPC.get(response.status, _INTERNAL)[0]
    return {"error": {"code": code, "message": fields["message"], **details}}
