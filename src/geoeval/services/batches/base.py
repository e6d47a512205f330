"""What the engine asks of a provider's batch API."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Protocol

from msgspec import Struct

from geoeval.models.batches import Phase, Problem, RemoteBatch
from geoeval.models.calls import Endpoint
from geoeval.models.errors import GeoevalError
from geoeval.services.providers import Provider


class BatchError(GeoevalError):
    """A request about a batch has failed."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.reason)
        self.problem = problem


class Response(Struct, frozen=True, kw_only=True):
    """It holds no key. The headers' names are in lower case."""

    status: int
    headers: dict[str, str]
    body: bytes


class Send(Protocol):
    """Makes one request, with no retry and no redirect. Raises `BatchError` if no reply comes."""

    async def __call__(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str],
        body: bytes = b"",
        *,
        first_bytes: int | None = None,
    ) -> Response:
        """With `first_bytes`, the rest of the reply's body may be left unread."""


class ItemReply(Struct, frozen=True, kw_only=True):
    """An item's answer or error, in the form that `Provider.read` takes of an ordinary call."""

    status: int
    body: bytes


class BatchResults(Struct, frozen=True, kw_only=True):
    """All that an ended batch brought. Items are named by their ids."""

    phase: Phase
    replies: dict[str, ItemReply] = {}
    unrun: set[str] = set()
    """The items that the provider says it never ran, as they expired or were cancelled."""
    rest_maybe_billed: bool = False
    """For the items in neither."""
    problem: Problem | None = None
    """Why the whole batch failed. Items that the provider blames are in `replies`."""
    cost_usd: float | None = None
    """Set only by providers that report money themselves."""


class Search(Struct, frozen=True, kw_only=True):
    """What a look through the account's batches shows of one that may have been created."""

    found: RemoteBatch | None = None
    undecided: bool = False
    """A batch that may be ours is still running, and only its results can tell."""


class BatchApi(ABC):
    """For one endpoint and key. Every method raises `BatchError`, and none tries again.

    A `token` names one try at creating a batch. Its items' ids are the token, "-", and more.
    """

    def __init__(self, provider: Provider, endpoint: Endpoint, key: str | None, send: Send) -> None:
        self._provider = provider
        self._endpoint = endpoint
        self._headers = provider.headers(endpoint, key)
        self._send = send

    @abstractmethod
    async def prepare(self, token: str, bodies: Mapping[str, dict[str, Any]]) -> bytes:
        """Do all that is free, such as an upload. Returns what `create` sends.

        `bodies` are those of `Provider.body`, by item id.
        """

    @abstractmethod
    async def create(self, prepared: bytes) -> RemoteBatch:
        """The one request that costs money. Unless its obstacle is `UNSURE`, it made no batch."""

    @abstractmethod
    async def find(self, token: str, items: int, age_s: float, known: set[str]) -> Search:
        """Look for a batch whose creation began `age_s` ago. `known` ids are of other batches."""

    @abstractmethod
    async def poll(self, batch_id: str) -> RemoteBatch: ...

    @abstractmethod
    async def cancel(self, batch_id: str) -> RemoteBatch:
        """Unless it has ended, or is being cancelled already."""

    @abstractmethod
    async def results(self, batch_id: str, item_ids: list[str]) -> BatchResults:
        """Of a batch that has ended. `item_ids` are in the order in which they were sent."""

    async def delete_files(self, token: str, batch_id: str | None) -> None:  # noqa: B027
        """Those of this token, also if no batch came of them. It may be called again."""
