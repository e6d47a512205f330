"""Gemini's batches, which are long-running operations. Their items are sent inline."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Raw

from geoeval.models.batches import Obstacle, Phase, Problem, RemoteBatch
from geoeval.services.batches.base import BatchError, ItemReply, Response, Search
from geoeval.services.batches.collector import Collector, Row, error_reply
from geoeval.services.batches.documents import Document, array, number, table, tally
from geoeval.services.batches.problems import QUEUE_FULL, sort_response, unreadable
from geoeval.services.batches.rest import (
    Complaint,
    RestBatchApi,
    document,
    identifier,
    item_body,
    segment,
)
from geoeval.services.providers.payload import dig, text
from geoeval.services.providers.rules import SLOW_DOWN, Rule

_PHASES = {
    "PENDING": Phase.VALIDATING,
    "RUNNING": Phase.RUNNING,
    "CANCELLING": Phase.CANCELLING,
    "SUCCEEDED": Phase.COMPLETED,
    "FAILED": Phase.FAILED,
    "CANCELLED": Phase.CANCELLED,
    "EXPIRED": Phase.EXPIRED,
}
_CANCELLED = 1
_RPC_CODES = {
    _CANCELLED: (499, "CANCELLED"),
    3: (400, "INVALID_ARGUMENT"),
    4: (504, "DEADLINE_EXCEEDED"),
    5: (404, "NOT_FOUND"),
    6: (409, "ALREADY_EXISTS"),
    7: (403, "PERMISSION_DENIED"),
    8: (429, "RESOURCE_EXHAUSTED"),
    9: (400, "FAILED_PRECONDITION"),
    10: (409, "ABORTED"),
    11: (400, "OUT_OF_RANGE"),
    12: (501, "UNIMPLEMENTED"),
    14: (503, "UNAVAILABLE"),
    16: (401, "UNAUTHENTICATED"),
}
_ELSEWHERE = (*range(300, 400), 404)
_UNTIMED_QUOTA = (Rule((429,), "^(?!.*per.?minute).*resource_exhausted", SLOW_DOWN, QUEUE_FULL),)


class GeminiBatches(RestBatchApi):
    _cancel_suffix = ":cancel"
    _large_fields = ("metadata", "response")

    async def prepare(self, token: str, bodies: Mapping[str, dict[str, Any]]) -> bytes:
        requests = [
            {"request": item_body(body), "metadata": {"key": item}} for item, body in bodies.items()
        ]
        batch = {"displayName": _name(token), "inputConfig": {"requests": {"requests": requests}}}
        return msgspec.json.encode({"batch": batch})

    async def create(self, prepared: bytes) -> RemoteBatch:
        url = self._provider.url(self._endpoint).removesuffix("generateContent")
        response = await self._send("POST", f"{url}batchGenerateContent", self._headers, prepared)
        if response.status == 429:
            raise BatchError(self._exhaustion(response))
        return self._remote(document(self._checked(response), *self._large_fields))

    async def find(self, token: str, items: int, age_s: float, known: set[str]) -> Search:
        cursors: list[str] = []
        # No order is promised, so only the end of the list shows that a batch is absent.
        while True:
            query = {"pageToken": cursors[-1]} if cursors else {}
            url = self._url("batches", pageSize=50, **query)
            page = document(await self._request("GET", url), "operations")
            # An empty list is left out.
            operations = array(page.get("operations") or Raw(b"[]"))
            cursor = text(page.get("nextPageToken"))
            if operations is None or page.get("error") or cursor in cursors:
                raise unreadable("list")
            for source in operations:
                batch = table(source, *self._large_fields) or {}
                if _metadata(batch).get("displayName") == _name(token):
                    return Search(found=self._remote(batch))
            if not cursor:
                return Search()
            cursors.append(cursor)

    def _exhaustion(self, response: Response) -> Problem:
        """A full queue is told as a spent quota. Unlike a rate limit, it names no time to wait."""
        problem = self._problem(response)
        if problem.obstacle is not Obstacle.PASSING or problem.retry_after_s is not None:
            return problem
        return sort_response(self._provider, self._endpoint, response, _UNTIMED_QUOTA)

    def _batch_url(self, batch_id: str, suffix: str = "", **query: str | int) -> str:
        return super()._batch_url(batch_id.removeprefix("batches/"), suffix, **query)

    def _remote(self, batch: Document) -> RemoteBatch:
        metadata = _metadata(batch)
        phase = _PHASES.get(text(metadata.get("state")).rpartition("_STATE_")[2], Phase.RUNNING)
        if batch.get("done") is True and not phase.has_ended:
            phase = Phase.FAILED if batch.get("error") else Phase.COMPLETED
        done = tally(metadata.get("batchStats"), "successfulRequestCount", "failedRequestCount")
        return RemoteBatch(id=identifier(batch.get("name")), phase=phase, done=done)

    def _row(self, source: bytes | Raw) -> Row | None:
        row = table(source, "response") or {}
        item = text(dig(row, "metadata", "key") or row.get("key"))
        error = row.get("error") or row.get("status")
        if item and row.get("response") and not row.get("error"):
            return item, ItemReply(status=200, body=bytes(row["response"]))
        if item and error:
            return item, None if number(dig(error, "code")) == _CANCELLED else _reply(error)
        return None

    async def _download(self, batch: Document, rows: Collector) -> None:
        for source in (_metadata(batch).get("output"), batch.get("response")):
            output = table(source, "inlinedResponses") or {}
            if file := text(output.get("responsesFile")):
                return rows.add_lines(await self._file(file))
            inline = output.get("inlinedResponses")
            wrapper = table(inline, "inlinedResponses")
            if entries := array(wrapper.get("inlinedResponses") if wrapper else inline):
                for row in entries:
                    rows.add(row)
                return None
        return None

    async def _file(self, name: str) -> bytes:
        path = f"files/{segment(name.removeprefix('files/'))}:download?alt=media"
        response = await self._fetch(f"{self._endpoint.base_url}/{path}", allow=_ELSEWHERE)
        if response.status in _ELSEWHERE:
            # The address of the guide. A redirect is not followed, as the key would go with it.
            root, _, version = self._endpoint.base_url.rpartition("/")
            response = await self._fetch(f"{root}/download/{version}/{path}")
        return response.body

    def _bills_unreturned(self, batch: Document) -> bool:
        """Google does not say what it bills of a batch that ran in part."""
        remote = self._remote(batch)
        rejected = any(reply.status < 499 for _, reply in self._complaints(batch))
        return not (remote.phase is Phase.FAILED and rejected) or bool(
            tally(_metadata(batch).get("batchStats"), "successfulRequestCount")
        )

    def _complaints(self, batch: Document) -> list[Complaint]:
        error = batch.get("error") or _metadata(batch).get("error")
        return [(None, _reply(error))] if error else []


def _name(token: str) -> str:
    return f"geoeval-{token}"


def _metadata(batch: Document) -> Document:
    return table(batch.get("metadata"), "output", "inputConfig") or {}


def _reply(error: Any) -> ItemReply:
    """An rpc status as the HTTP error that an ordinary call would get."""
    code = number(dig(error, "code")) or 0
    status, name = _RPC_CODES.get(code, (code if 400 <= code < 600 else 500, ""))
    return error_reply(status, {"status": name} | error if isinstance(error, dict) else error)
