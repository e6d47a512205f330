"""The base for another package's provider that has a JSON format of its own."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

import msgspec

from geoeval.models.calls import Endpoint, Failure, Reply, Usage
from geoeval.services.providers.base import Provider
from geoeval.services.providers.output import Ending, Output
from geoeval.services.providers.payload import parse, text
from geoeval.services.providers.rules import one_line


class CustomProvider(Provider):
    """Write `url`, `headers`, `body` and `reply`. Errors are sorted by their HTTP status.

    `endpoint.parameters` holds `max_tokens`, `temperature` and the run file's `extra_body`.
    """

    @abstractmethod
    def reply(self, document: dict[str, Any]) -> Reply:
        """Read a response's JSON. It may raise if that is no answer."""

    def read(
        self, endpoint: Endpoint, status: int, headers: Mapping[str, str], body: bytes
    ) -> Reply | Failure:
        result = super().read(endpoint, status, headers, body)
        document = parse(body) if status == 200 and isinstance(result, Failure) else None
        if isinstance(document, dict) and not self.error_holder(document):
            try:
                self._converted(document)
            except Exception as error:
                reason = f"The plugin's `reply` cannot read the reply: {error!r}"
                return msgspec.structs.replace(result, reason=one_line(reason))
        return result

    def output(self, document: dict[str, Any]) -> Output | None:
        reply = self._checked(document)
        if reply is None:
            return None
        ending = Ending.CUT_OFF if reply.cut_off else Ending.COMPLETE
        return Output(
            content=text(reply.text),
            reasoning=text(reply.reasoning),
            finish_reason=text(reply.finish_reason),
            ending=Ending.REFUSED if reply.refused else ending,
            model_id=text(reply.model_id),
        )

    def usage(self, document: dict[str, Any]) -> Usage | None:
        reply = self._checked(document)
        return reply.usage if reply else None

    def _converted(self, document: dict[str, Any]) -> Reply:
        """A field of the wrong type would make the result unreadable, and lose a paid answer."""
        return msgspec.convert(msgspec.to_builtins(self.reply(document)), Reply)

    def _checked(self, document: dict[str, Any]) -> Reply | None:
        try:
            reply = self._converted(document)
        except Exception:
            return None
        fields = msgspec.structs.astuple(reply.usage) if reply.usage else ()
        counts = (field for field in fields if isinstance(field, int | float))
        return reply if all(0 <= count < 2**31 for count in counts) else None
