"""The base for another package's geoparser."""

from abc import abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec

from geoeval.models.calls import Failure
from geoeval.models.places import Place
from geoeval.services.geoparsers import failures
from geoeval.services.geoparsers.base import Geoparser
from geoeval.services.providers.payload import parse


class CustomGeoparser(Geoparser):
    """Write `url`, `parameters` and `place`. Errors are sorted by their HTTP status."""

    @abstractmethod
    def place(self, query: str, document: Any) -> Place | None:
        """The best match in a response's JSON, or None if the service says that it knows none.

        It must raise for anything else, because "not found" is kept.
        """

    def read(
        self, query: str, status: int, headers: Mapping[str, str], body: bytes
    ) -> Place | Failure | None:
        if status == 200 and (document := parse(body)) is not None:
            with suppress(Exception):
                if (found := self.place(query, document)) is None:
                    return None
                typed = msgspec.json.decode(msgspec.json.encode(found), type=Place)
                return msgspec.structs.replace(typed, name=query).checked()
        return failures.sort(status, headers, body)
