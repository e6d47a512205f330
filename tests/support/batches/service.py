"""What the scripted batch APIs share."""

import re
import threading
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from email.utils import formatdate
from typing import NamedTuple

import msgspec

from support.batches.batch import Batch
from support.endpoint import Response

_ITEM_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")


class Call(NamedTuple):
    headers: dict
    body: bytes
    query: dict


class Logged(NamedTuple):
    at: float
    step: str


class RefusalError(Exception):
    """Its arguments are the status, the message and perhaps a code."""


class BatchService:
    """A test may set any attribute that `__init__` describes, at any time."""

    routes = ()
    """Each is a method, a pattern for the end of the path, the step and the handler's name."""
    root = ".*"
    key_header = "authorization"
    most_items = most_bytes = None
    id_prefix = "batch_"
    results_are_inline = False

    def __init__(self, provider, clock):
        self.provider, self.clock = provider, clock
        self.lock = threading.RLock()
        self.batches = []
        """Oldest first, without those of strangers."""
        self.takes_s = 0
        """A batch ends by itself this long after its creation. None holds it."""
        self.cancel_takes_s = 0
        self.done_at_cancel = 0
        """How many items finish before a cancel takes effect."""
        self.can_cancel = True
        self.queue_limit = None
        """The most items in batches that have not ended."""
        self.page_size = 1000
        """The most entries on a page, whatever is asked for."""
        self.key = None
        """The key to insist on. None takes any."""
        self.submitted = Counter()
        """Items' bodies in accepted batches. One that overflows the queue is not accepted."""
        self.files = {}
        self.log = []
        """A look at an upload is an "upload" too, and the list of files is a "delete". Where a
        batch holds its own results, each look after the one that showed its end is "results"."""
        self.before = self.after = lambda step: None
        """Either may give a `Response` to send instead. With `before`, nothing is done."""
        self._all = {}

    def add_stranger(self, items=1, *, model="scripted-model", age_s=0):
        """Someone else's batch in the same account. It runs until a test ends it."""
        with self.lock:
            bodies = {f"stranger-{number}": b"{}" for number in range(items)}
            batch = self._add(bodies, model, None, {})
            batch.is_strangers = True
            batch.created_at -= age_s
            return batch

    def handle(self, method, path, headers, body, query):
        """None if the request is not for the batch API."""
        for verb, pattern, step, name in self.routes:
            if verb == method and (match := re.fullmatch(f"{self.root}/{pattern}", path)):
                with self.lock:
                    call = Call(headers, body, query)
                    response = self._step(step, getattr(self, name), call, match.groups())
                date = formatdate(self.clock.time(), usegmt=True)
                return replace(response, headers={"date": date} | response.headers)
        return None

    def item_path(self, model):
        return "/v1/chat/completions"

    def ended(self, batch):
        pass

    def error(self, status, message, code=None):
        fields = {"message": message, "type": "invalid_request_error", "param": None, "code": code}
        return reply({"error": fields}, status)

    def _step(self, step, handler, call, arguments):
        batch = self._all.get(arguments[0]) if step == "poll" else None
        if batch and batch.shown_ended and self.results_are_inline:
            step = "results"
        self.log.append(Logged(self.clock.monotonic(), step))
        if instead := self.before(step):
            return instead
        for each in self.batches:
            each.advance()
        try:
            self._admit(call)
            response = handler(call, *arguments)
        except RefusalError as refusal:
            response = self.error(*refusal.args)
        except msgspec.DecodeError as problem:
            response = self.error(400, str(problem))
        if instead := self.after(step):
            return instead
        if batch:
            batch.shown_ended = batch.phase.has_ended
        return response

    def _admit(self, call):
        scheme = "Bearer " if self.key_header == "authorization" else ""
        pattern = scheme + (re.escape(self.key) if self.key else ".+")
        if not re.fullmatch(pattern, call.headers.get(self.key_header, "")):
            raise RefusalError(401, "The key is not valid.", "invalid_api_key")

    def _checked(self, pairs, size):
        """The bodies by id, of ids and `Raw` bodies."""
        items = {item: bytes(body) for item, body in pairs}
        if size > self.most_bytes:
            raise RefusalError(413, "The batch is too large.")
        if not 0 < len(pairs) <= self.most_items:
            raise RefusalError(400, f"A batch has 1 to {self.most_items} requests.")
        if len(items) < len(pairs) or not all(map(_ITEM_ID.fullmatch, items)):
            raise RefusalError(400, "An id is invalid, or is there twice.")
        if any(b'"stream":' in body or b'"speed":' in body for body in items.values()):
            raise RefusalError(400, "A batch takes neither stream nor speed.")
        return items

    def _has_room(self, items):
        queued = sum(len(each.items) for each in self._all.values() if not each.phase.has_ended)
        return self.queue_limit is None or queued + len(items) <= self.queue_limit

    def _add(self, items, model, label, headers):
        batch = Batch(
            self, f"{self.id_prefix}{len(self._all) + 1:04}", items, model, label, headers
        )
        self._all[batch.id] = batch
        return batch

    def _accept(self, call, items, model, label=None, complaint=None):
        """With a `complaint`, the batch fails as soon as it is validated."""
        batch = self._add(items, model, label, call.headers)
        batch.complaint = complaint
        self.batches.append(batch)
        if not complaint:
            self.submitted.update(items.values())
        return batch

    def _batch(self, batch_id):
        if batch_id not in self._all:
            raise RefusalError(404, f"There is no batch {batch_id}.")
        return self._all[batch_id]

    def _cancel(self, batch_id):
        batch = self._batch(batch_id)
        if not self.can_cancel:
            raise RefusalError(403, "Cancellation is not enabled for this organization.")
        if batch.phase.has_ended:
            raise RefusalError(409, "The batch has ended.")
        if batch.cancelled_at is None:
            batch.cancel()
        return batch

    def _page(self, after, limit, most):
        """Batches from the newest on, and whether more follow."""
        if not 1 <= int(limit) <= most:
            raise RefusalError(400, f"limit must be from 1 to {most}.")
        batches = sorted(self._all.values(), key=lambda batch: batch.created_at)[::-1]
        start = batches.index(self._batch(after)) + 1 if after else 0
        end = start + min(int(limit), self.page_size)
        return batches[start:end], end < len(batches)


def reply(document, status=200):
    return Response(msgspec.json.encode(document), status, {"content-type": "application/json"})


def lines(rows):
    return msgspec.json.Encoder().encode_lines(rows)


def listing(documents, has_more):
    ids = [document["id"] for document in documents] or [None]
    ends = {"first_id": ids[0], "last_id": ids[-1]}
    return reply({"object": "list", "data": documents, "has_more": has_more, **ends})


def iso(unix_time):
    return unix_time and datetime.fromtimestamp(unix_time, UTC).isoformat().replace("+00:00", "Z")
