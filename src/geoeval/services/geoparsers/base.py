"""What the engine asks of a geoparser. A geoparser knows a format, and does no I/O."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, ClassVar
from urllib.parse import urlsplit

import msgspec

from geoeval.models.calls import Failure
from geoeval.models.places import Place
from geoeval.services.geoparsers import failures
from geoeval.services.providers.payload import parse, text


class Geoparser(ABC):
    """A web service that finds a place by its name. Write `url`, `parameters` and `place`."""

    base_url: ClassVar[str | None] = None
    """The service's own address, or None if the run file must give one."""
    api_key_env: ClassVar[str | None] = None
    """The usual variable for its key, or None if it needs none."""
    key_parameter: ClassVar[str] = "key"
    """The query parameter that carries the key."""
    own_rpm: ClassVar[float | None] = None
    """The pace at its own address when the run file sets none."""
    keep_s: ClassVar[float | None] = None
    """How long its terms let an answer be kept, if they set a limit."""

    @abstractmethod
    def url(self, base_url: str) -> str:
        """Where to GET. `base_url` may be the server's root, or already hold the path."""

    @abstractmethod
    def parameters(self, query: str) -> dict[str, str]:
        """The query string, without the key."""

    @abstractmethod
    def place(self, query: str, document: Any) -> Place | None:
        """The best match in a response's JSON, or None if the service says that it knows none.

        It must raise for anything else, because "not found" is kept.
        """

    def read(
        self, query: str, status: int, headers: Mapping[str, str], body: bytes
    ) -> Place | Failure | None:
        """Sort any HTTP response. It never raises. Header names are in lower case."""
        if status == 200 and (document := parse(body)) is not None:
            with suppress(Exception):
                if (found := self.place(query, document)) is None:
                    return None
                # A field of the wrong type would make the worker's result unreadable.
                typed = msgspec.json.decode(msgspec.json.encode(found), type=Place)
                return msgspec.structs.replace(typed, name=text(query)).checked()
        return failures.sort(status, headers, body)


def with_path(base_url: str, path: str) -> str:
    """`base_url` ending in `path`, such as "/api/search", of which it may hold the start."""
    parts = urlsplit(base_url)
    given, wanted = parts.path.rstrip("/").split("/"), path.strip("/").split("/")
    shared = next((n for n in range(len(wanted), 0, -1) if given[-n:] == wanted[:n]), 0)
    return parts._replace(path="/".join(given + wanted[shared:]), fragment="").geturl()
