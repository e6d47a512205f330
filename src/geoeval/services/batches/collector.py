"""Gathering an ended batch's rows by item."""

import io
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Raw

from geoeval.models.calls import Endpoint
from geoeval.services.batches.base import ItemReply
from geoeval.services.batches.documents import number, table
from geoeval.services.providers.faults import read_fault
from geoeval.services.providers.payload import dig, parse, text

Row = tuple[str, ItemReply | None]
"""An item's id and its reply, which is None if it never ran."""
ReadRow = Callable[[bytes | Raw], Row | None]
"""Gives None for a row that makes no sense."""

_UNRUN_CODES = ("batch_expired", "batch_cancelled", "batch_canceled")


class Collector:
    """Rows of unknown items are dropped. Of two rows for one item, an answer wins."""

    def __init__(self, item_ids: list[str], read_row: ReadRow) -> None:
        self.replies: dict[str, ItemReply] = {}
        self.unrun: set[str] = set()
        self.broken_rows = 0
        self.ends_in_mid_row = False
        self._wanted = set(item_ids)
        self._read_row = read_row

    def __len__(self) -> int:
        return len(self.replies) + len(self.unrun)

    @property
    def is_complete(self) -> bool:
        return len(self) == len(self._wanted)

    def add(self, source: bytes | Raw) -> bool:
        """Returns whether the row could be read."""
        row = self._read_row(source)
        if row is None:
            self.broken_rows += 1
            return False
        item, reply = row
        earlier = self.replies.get(item)
        if item not in self._wanted or (earlier and (reply is None or earlier.status < 300)):
            return True
        if reply is None:
            self.unrun.add(item)
        else:
            self.replies[item] = reply
            self.unrun.discard(item)
        return True

    def add_lines(self, content: bytes) -> None:
        for line in io.BytesIO(content):
            if line.strip() and not self.add(line) and not line.endswith(b"\n"):
                self.ends_in_mid_row = True


def error_reply(status: int, error: Any) -> ItemReply:
    """An error in the envelope that all five providers use."""
    fields = error if isinstance(error, dict) else {"message": error}
    try:
        return ItemReply(status=status, body=msgspec.json.encode({"error": fields}))
    except UnicodeEncodeError:
        return error_reply(status, text(fields.get("message")))


def chat_row(endpoint: Endpoint, source: bytes | Raw) -> Row | None:
    """A row in OpenAI's format, which Azure and OpenRouter share."""
    row = table(source, "response") or {}
    response = table(row.get("response"), "body") or {}
    item, status = text(row.get("custom_id")), number(response.get("status_code"))
    body, error = bytes(response.get("body") or b""), row.get("error")
    if not item or not (body or error or status):
        return None
    if body and not error and (status or 200) < 300:
        return item, ItemReply(status=status or 200, body=body)
    # Azure puts the whole of an item's error into the message, as an object or as its JSON.
    message = dig(error, "message")
    inner = parse(text(message).encode()) if isinstance(message, str) else message
    document = parse(body)
    error = dig(document, "error") or dig(inner, "error") or error or document
    if dig(error, "code") in _UNRUN_CODES or dig(error, "type") in _UNRUN_CODES:
        return item, None
    if not status or (status < 300 and error):
        status = read_fault(endpoint, 200, {"error": error}, b"").status
    return item, error_reply(status, error)
