"""What the engine asks of a geoparser. A geoparser knows a format, and does no I/O."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar

from geoeval.models.calls import Failure
from geoeval.models.places import Place


class Geoparser(ABC):
    """A web service that finds a place by its name."""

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
    def read(
        self, query: str, status: int, headers: Mapping[str, str], body: bytes
    ) -> Place | Failure | None:
        """Sort any HTTP response. It never raises, and its strings all encode as UTF-8.

        The place is the best match, and is named `query`. None is the service's own word that it
        knows no such place: whatever else is no place is a `Failure`. Header names are in lower
        case.
        """
