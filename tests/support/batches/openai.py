"""OpenAI's batch API, and Azure's with all of its quirks."""

import re
from dataclasses import dataclass
from typing import Literal

import msgspec
from msgspec import Raw, Struct

from geoeval.models.batches import Phase
from support.batches.batch import Complaint, embedded, error_of
from support.batches.service import BatchService, RefusalError, iso, lines, listing, reply
from support.endpoint import Response


class _Line(Struct, forbid_unknown_fields=True):
    custom_id: str
    method: Literal["POST"]
    url: str
    body: Raw


class _Creation(Struct, forbid_unknown_fields=True):
    input_file_id: str
    endpoint: str
    completion_window: Literal["24h"]
    metadata: dict[str, str] | None = None


@dataclass
class File:
    name: str
    purpose: str
    content: bytes
    created_at: float


class OpenAIService(BatchService):
    routes = (
        ("POST", "files", "upload", "upload"),
        ("GET", "files", "delete", "list_files"),
        ("GET", "files/([^/]+)", "upload", "show_file"),
        ("GET", "files/([^/]+)/content", "results", "download"),
        ("DELETE", "files/([^/]+)", "delete", "delete"),
        ("POST", "batches", "create", "create"),
        ("GET", "batches", "list", "list_batches"),
        ("GET", "batches/([^/]+)", "poll", "poll"),
        ("POST", "batches/([^/]+)/cancel", "cancel", "cancel"),
    )
    most_items, most_bytes = 50_000, 200_000_000
    endpoints = ("/v1/chat/completions",)
    processing_s = 0
    """How long an upload is not ready."""

    def __init__(self, provider, clock):
        super().__init__(provider, clock)
        self._files_made = 0
        self._file_ids = {}

    def upload(self, call):
        _, _, boundary = call.headers["content-type"].partition("multipart/form-data; boundary=")
        parts = {}
        for part in (b"\r\n" + call.body).split(b"\r\n--" + boundary.encode())[1:-1]:
            head, _, content = part.partition(b"\r\n\r\n")
            names = dict(re.findall(r'(\w+)="(.*?)"', head.decode()))
            parts[names["name"]] = names.get("filename"), content
        if parts.get("purpose") != (None, b"batch") or not parts["file"][0].endswith(".jsonl"):
            raise RefusalError(400, "A batch's file has the purpose batch, and ends in .jsonl.")
        name, content = parts["file"]
        if len(content) > self.most_bytes:
            raise RefusalError(413, "The file is too large.")
        return self.show_file(call, self._store(name, "batch", content))

    def show_file(self, call, file_id):
        return reply(self._file_document(file_id))

    def list_files(self, call):
        purpose, after = call.query.get("purpose"), call.query.get("after", "")
        ids = [i for i, file in self.files.items() if purpose in (None, file.purpose) and i > after]
        documents = [self._file_document(each) for each in ids[: self.page_size]]
        return listing(documents, len(ids) > self.page_size)

    def download(self, call, file_id):
        return Response(self._file(file_id).content)

    def delete(self, call, file_id):
        self._file(file_id)
        del self.files[file_id]
        return reply({"id": file_id, "object": "file", "deleted": True})

    def create(self, call):
        creation = msgspec.json.decode(call.body, type=_Creation)
        if self._file_document(creation.input_file_id)["status"] != "processed":
            raise RefusalError(400, "The file is not processed yet.")
        content = self.files[creation.input_file_id].content
        rows = msgspec.json.Decoder(_Line).decode_lines(content)
        if creation.endpoint not in self.endpoints or {r.url for r in rows} != {creation.endpoint}:
            raise RefusalError(400, "The endpoint is not that of the lines.", "url_mismatch")
        items = self._checked([(row.custom_id, row.body) for row in rows], len(content))
        full = Complaint("Enqueued token limit reached.", "token_limit_exceeded")
        model = msgspec.json.decode(rows[0].body)["model"]
        complaint = None if self._has_room(items) else full
        batch = self._accept(call, items, model, creation.metadata, complaint)
        self._file_ids[batch.id, "input"] = creation.input_file_id
        return reply(self._document(batch))

    def list_batches(self, call):
        batches, has_more = self._page(call.query.get("after"), call.query.get("limit", 20), 100)
        return listing([self._document(batch) for batch in batches], has_more)

    def poll(self, call, batch_id):
        return reply(self._document(self._batch(batch_id)))

    def cancel(self, call, batch_id):
        return reply(self._document(self._cancel(batch_id)))

    def ended(self, batch):
        if batch.is_strangers or batch.phase is Phase.FAILED:
            return
        rows = {"output": [], "error": []}
        for item, response in batch.shuffled():
            row = {"id": f"batch_req_{item}", "custom_id": item} | self._row(batch, response)
            rows["output" if response and response.status == 200 else "error"].append(row)
        for kind, of_kind in rows.items():
            if self._writes(of_kind):
                name = f"{batch.id}_{kind}.jsonl"
                self._file_ids[batch.id, kind] = self._store(name, "batch_output", lines(of_kind))

    def _writes(self, rows):
        return bool(rows)

    def _row(self, batch, response):
        if response is None:
            unrun = {"code": f"batch_{batch.shown_phase()}", "message": "It did not run."}
            return {"response": None, "error": unrun}
        fields = {
            "status_code": response.status,
            "request_id": "r",
            "body": embedded(response.body),
        }
        return {"response": fields, "error": None}

    def _store(self, name, purpose, content):
        self._files_made += 1
        file_id = f"file-{self._files_made:06}"
        self.files[file_id] = File(name, purpose, content, self.clock.time())
        return file_id

    def _file(self, file_id):
        if file_id not in self.files:
            raise RefusalError(404, f"There is no file {file_id}.")
        return self.files[file_id]

    def _file_document(self, file_id):
        file = self._file(file_id)
        ready = self.clock.time() >= file.created_at + self.processing_s
        return {
            "id": file_id,
            "object": "file",
            "bytes": len(file.content),
            "created_at": int(file.created_at),
            "filename": file.name,
            "purpose": file.purpose,
            "status": "processed" if ready else "pending",
        }

    def _document(self, batch):
        errors = None
        if batch.shown_phase() is Phase.FAILED:
            message, code, item = batch.complaint
            line = None if item is None else item + 1
            errors = {"object": "list", "data": [{"code": code, "message": message, "line": line}]}
        return chat_document(batch) | {
            "input_file_id": self._file_ids.get((batch.id, "input"), "file-of-a-stranger"),
            "output_file_id": self._file_ids.get((batch.id, "output")),
            "error_file_id": self._file_ids.get((batch.id, "error")),
            "errors": errors,
            "metadata": batch.label,
        }


class AzureService(OpenAIService):
    root = "/openai(?:/v1)?"
    key_header = "api-key"
    most_items = 100_000
    endpoints = ("/v1/chat/completions", "/chat/completions")
    processing_s = 0.1

    def handle(self, method, path, headers, body, query):
        response = super().handle(method, path, headers, body, query)
        if response and not path.startswith("/openai/v1/") and "api-version" not in query:
            raise RuntimeError(f"{path} needs an api-version.")
        return response

    def _writes(self, rows):
        return True

    def _row(self, batch, response):
        if response is None or response.status == 200:
            return super()._row(batch, response)
        error = {"code": None, "message": {"error": error_of(response)}}
        return {"response": {"status_code": response.status, "request_id": ""}, "error": error}

    def _document(self, batch):
        document = super()._document(batch)
        if not batch.shown_phase().has_ended:
            document["request_counts"] = dict.fromkeys(document["request_counts"])
        return document | {
            "endpoint": "/chat/completions",
            "status": document["status"].capitalize(),
            "created_at": iso(batch.created_at),
            "output_file_id": document["output_file_id"] or "",
            "error_file_id": document["error_file_id"] or "",
        }


def chat_document(batch):
    """The fields of a batch that OpenRouter shares with OpenAI."""
    phase, succeeded = batch.shown_phase(), batch.succeeded
    total = 0 if phase is Phase.VALIDATING else len(batch.items)
    failed = len(batch.outcomes) - succeeded
    return {
        "id": batch.id,
        "object": "batch",
        "endpoint": "/v1/chat/completions",
        "model": batch.model,
        "completion_window": "24h",
        "status": "in_progress" if phase is Phase.RUNNING else phase.value,
        "created_at": int(batch.created_at),
        "expires_at": int(batch.created_at) + 86_400,
        "request_counts": {"total": total, "completed": succeeded, "failed": failed},
    }
