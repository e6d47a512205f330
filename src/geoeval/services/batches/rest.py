"""The steps that all five batch APIs share."""

import re
from abc import abstractmethod
from collections.abc import AsyncIterator, Container, Sequence
from typing import Any, ClassVar
from urllib.parse import quote, urlencode

from msgspec import Raw
from msgspec.structs import replace

from geoeval.models.batches import Obstacle, Phase, Problem, RemoteBatch
from geoeval.services.batches.base import BatchApi, BatchError, BatchResults, ItemReply, Response
from geoeval.services.batches.collector import Collector, Row
from geoeval.services.batches.documents import Document, table
from geoeval.services.batches.problems import BATCH_RULES, batch_error, sort_response, unreadable
from geoeval.services.providers.payload import dig, parse, tables, text
from geoeval.services.providers.rules import Rule

NOT_FOUND = (404, 410)
Complaint = tuple[int | None, ItemReply]
"""Why a batch failed, and the index of the item at fault if a field names it."""

_LIVE_ONLY = {"stream", "stream_options", "speed", "service_tier", "serviceTier"}
_INDEX = re.compile(r"\brequests?(?:\[|\.| at index )(\d{1,6})|\bindex:? (\d{1,6})", re.IGNORECASE)
_MOST_ID_CHARS = 255


class RestBatchApi(BatchApi):
    """A provider's class says what its documents mean."""

    _collection: ClassVar[str] = "batches"
    _cancel_suffix: ClassVar[str] = "/cancel"
    _large_fields: ClassVar[tuple[str, ...]] = ()
    """The fields of a batch that can hold its results."""
    _rules: ClassVar[tuple[Rule, ...]] = ()

    @abstractmethod
    def _remote(self, batch: Document) -> RemoteBatch: ...

    @abstractmethod
    def _row(self, source: bytes | Raw) -> Row | None: ...

    @abstractmethod
    async def _download(self, batch: Document, rows: Collector) -> None: ...

    def _rows_promised(self, batch: Document, items: int) -> int:
        return items if self._remote(batch).phase is Phase.COMPLETED else 0

    def _bills_unreturned(self, batch: Document) -> bool:
        """Whether items may have been billed that are rightly missing from the results."""
        return False

    def _complaints(self, batch: Document) -> list[Complaint]:
        return []

    def _cost_usd(self, batch: Document) -> float | None:
        return None

    async def create(self, prepared: bytes) -> RemoteBatch:
        response = await self._request("POST", self._url(self._collection), prepared)
        return self._remote(document(response, *self._large_fields))

    async def poll(self, batch_id: str) -> RemoteBatch:
        return self._remote(await self._batch(batch_id))

    async def cancel(self, batch_id: str) -> RemoteBatch:
        # At Gemini, cancelling a batch that has succeeded destroys its results.
        batch = await self.poll(batch_id)
        if batch.phase.has_ended or batch.phase is Phase.CANCELLING:
            return batch
        url = self._batch_url(batch_id, self._cancel_suffix)
        response = await self._send("POST", url, self._headers)
        batch = await self.poll(batch_id)
        if batch.phase.has_ended or batch.phase is Phase.CANCELLING or response.status < 300:
            return batch if batch.phase.has_ended else replace(batch, phase=Phase.CANCELLING)
        if response.status in (403, 404, 405):
            message = text(dig(parse(response.body), "error", "message"))
            reason = "This account may not cancel batches. Ask the provider to enable it"
            raise batch_error(Obstacle.REFUSED, f"{reason} (HTTP {response.status}) {message}")
        raise BatchError(self._problem(response))

    async def results(self, batch_id: str, item_ids: list[str]) -> BatchResults:
        batch = await self._batch(batch_id)
        phase = self._remote(batch).phase
        if not phase.has_ended:
            raise batch_error(Obstacle.PASSING, "The batch has not ended yet")
        promised = self._rows_promised(batch, len(item_ids))
        rows = await self._rows(batch, item_ids, promised)
        if (first := len(rows)) < promised:
            # Only a second download tells rows that the provider lacks from rows lost on the way.
            del rows
            rows = await self._rows(batch, item_ids, promised)
            if len(rows) < promised and (len(rows) != first or not first):
                raise unreadable("list of results")
        problem = None
        if phase is Phase.FAILED:
            problem, blamed = self._failure(batch, item_ids)
            rows.replies = blamed | rows.replies
        lost = len(rows) < promised or rows.broken_rows > 0 or self._bills_unreturned(batch)
        return BatchResults(
            phase=phase,
            replies=rows.replies,
            unrun=rows.unrun - rows.replies.keys(),
            rest_maybe_billed=lost and len(rows) < len(item_ids),
            problem=problem,
            cost_usd=self._cost_usd(batch),
        )

    async def _rows(self, batch: Document, item_ids: list[str], promised: int) -> Collector:
        rows = Collector(item_ids, self._row)
        await self._download(batch, rows)
        if rows.ends_in_mid_row and len(rows) < (promised or len(item_ids)):
            raise unreadable("file of results")
        return rows

    def _failure(
        self, batch: Document, item_ids: list[str]
    ) -> tuple[Problem, dict[str, ItemReply]]:
        """Why the batch failed, and the items that are blamed for it."""
        problems, blamed = [], {}
        for index, reply in self._complaints(batch):
            problem = self._problem(Response(status=reply.status, headers={}, body=reply.body))
            if problem.obstacle is Obstacle.UNSURE:
                problem = replace(problem, obstacle=Obstacle.PASSING)
            if problem.obstacle is not Obstacle.INVALID:
                return problem, {}
            problems.append(problem)
            for item in _blamed(index, reply.body.decode(), item_ids):
                blamed[item] = replace(reply, status=400)
        unexplained = Problem(obstacle=Obstacle.PASSING, reason="The batch failed, with no reason")
        return next(iter(problems), unexplained), blamed

    def _url(self, path: str, **query: str | int) -> str:
        return f"{self._endpoint.base_url}/{path}?{urlencode(query)}".removesuffix("?")

    def _batch_url(self, batch_id: str, suffix: str = "", **query: str | int) -> str:
        return self._url(f"{self._collection}/{segment(batch_id)}{suffix}", **query)

    def _problem(self, response: Response) -> Problem:
        rules = (*self._rules, *BATCH_RULES)
        return sort_response(self._provider, self._endpoint, response, rules)

    async def _request(
        self, method: str, url: str, body: bytes = b"", *, allow: Container[int] = ()
    ) -> Response:
        return self._checked(await self._send(method, url, self._headers, body), allow)

    def _checked(self, response: Response, allow: Container[int] = ()) -> Response:
        if 200 <= response.status < 300 or response.status in allow:
            return response
        raise BatchError(self._problem(response))

    async def _fetch(
        self, url: str, *, allow: Container[int] = (), first_bytes: int | None = None
    ) -> Response:
        """Get a batch or its results."""
        response = await self._send("GET", url, self._headers, first_bytes=first_bytes)
        if response.status in NOT_FOUND and response.status not in allow:
            reason = f"The provider no longer has the batch or its results (HTTP {response.status})"
            raise batch_error(Obstacle.GONE, reason)
        return self._checked(response, allow)

    async def _batch(self, batch_id: str) -> Document:
        return document(await self._fetch(self._batch_url(batch_id)), *self._large_fields)

    async def _pages(
        self, path: str, cursor: str = "after", **query: str | int
    ) -> AsyncIterator[tuple[Response, list[Document]]]:
        """A list whose next page starts after the last id of the one before."""
        seen = set()
        while True:
            response = await self._request("GET", self._url(path, **query))
            page = document(response)
            if not isinstance(page.get("data"), list):
                raise unreadable("list")
            entries, more = tables(page["data"]), page.get("has_more")
            yield response, entries
            last = text(entries[-1].get("id")) if entries else ""
            if more and (not last or last in seen):
                raise unreadable("list")
            if more is False or not last or last in seen:
                return
            seen.add(last)
            query[cursor] = last


def document(response: Response, *unread: str) -> Document:
    fields = table(response.body, *unread)
    if fields is None:
        raise unreadable("reply")
    return fields


def identifier(value: Any) -> str:
    """An id from a reply, checked to be one that can be stored, shown and put in an address."""
    name = text(value)
    if not name.strip(".") or len(name) > _MOST_ID_CHARS or not name.isprintable():
        raise unreadable("reply")
    return name


def segment(value: Any) -> str:
    """An id as one part of a path, so that no reply can choose where the key is sent."""
    return quote(identifier(value), safe="")


def item_body(body: Document, *more: str) -> Document:
    """Without the fields that only a live call takes, and without `more`."""
    return {k: v for k, v in body.items() if k not in _LIVE_ONLY and k not in more}


def _blamed(index: int | None, words: str, item_ids: Sequence[str]) -> set[str]:
    if index is None and (named := set(re.findall(r"[\w-]+", words)).intersection(item_ids)):
        return named
    indexes = [int(a or b) for a, b in _INDEX.findall(words)] if index is None else [index]
    return {item_ids[each] for each in indexes if 0 <= each < len(item_ids)}
