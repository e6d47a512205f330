"""A batch at a scripted provider."""

import random
from typing import NamedTuple

import msgspec

from geoeval.models.batches import Phase
from support.endpoint import error


class Complaint(NamedTuple):
    """Why a batch failed. `item` is the index of the one at fault."""

    message: str
    code: str
    item: int | None = None


class Batch:
    """`items` are the bodies as bytes, by id. `outcomes` are the responses of those that ran."""

    def __init__(self, service, batch_id, items, model, label, headers):
        self.id, self.items, self.model, self.label = batch_id, items, model, label
        self.created_at = service.clock.time()
        self.ended_at = self.cancelled_at = self.complaint = None
        self.outcomes = {}
        self.is_strangers = False
        self.shown_ended = False
        self._service, self._headers = service, headers
        self._phase = Phase.VALIDATING

    @property
    def phase(self):
        self.advance()
        return self._phase

    @property
    def succeeded(self):
        return sum(response.status == 200 for response in self.outcomes.values())

    def finish(self):
        self._end(Phase.COMPLETED, len(self.items))

    def expire(self, done=0):
        """The first `done` items have run."""
        self._end(Phase.EXPIRED, done)

    def fail(self, message="An internal error occurred.", *, code="server_error", item=None):
        """No item runs. `item` is the index of one to blame."""
        with self._service.lock:
            self.complaint = Complaint(
                message, "invalid_request" if item is not None else code, item
            )
            self._end(Phase.FAILED, 0)

    def cancel(self):
        self.cancelled_at = self._service.clock.time()
        self._phase = Phase.CANCELLING

    def advance(self):
        """Do what is due by now."""
        service = self._service
        now = service.clock.time()
        with service.lock:
            if self._phase is Phase.VALIDATING:
                self._phase = Phase.RUNNING
            if self._phase is Phase.CANCELLING:
                if now >= self.cancelled_at + service.cancel_takes_s:
                    self._end(Phase.CANCELLED, service.done_at_cancel)
            elif self._phase is Phase.RUNNING and not self.is_strangers:
                if self.complaint:
                    self._end(Phase.FAILED, 0)
                elif service.takes_s is not None and now >= self.created_at + service.takes_s:
                    self.finish()

    def shown_phase(self):
        """As it is, with no time allowed to pass."""
        return self._phase

    def shuffled(self):
        """Each item's id and response, which is None if it did not run."""
        ids = list(self.items)
        random.Random(self.id).shuffle(ids)
        return [(item, self.outcomes.get(item)) for item in ids]

    def _end(self, phase, done):
        service = self._service
        with service.lock:
            if self._phase.has_ended:
                raise RuntimeError(f"{self.id} is {self._phase} already.")
            self._phase, self.ended_at = phase, service.clock.time()
            path = service.item_path(self.model)
            for item in list(self.items)[:done]:
                self.outcomes[item] = self._run(path, self.items[item])
            service.ended(self)

    def _run(self, path, body):
        if self.is_strangers:
            return error(500)
        provider = self._service.provider
        response = provider.script(provider.record(path, self._headers, body))
        return error(500) if response.hang_up else response


def embedded(body):
    """A scripted body as part of a row. One that is no JSON becomes a string."""
    try:
        return msgspec.Raw(msgspec.json.format(body, indent=-1))
    except msgspec.DecodeError:
        return body.decode(errors="replace")


def error_of(response):
    """The fields of a scripted error."""
    try:
        return {"message": ""} | msgspec.json.decode(response.body)["error"]
    except (msgspec.DecodeError, KeyError, TypeError):
        return {"message": response.body.decode(errors="replace")}
