"""What the engine asks of a provider. A provider knows a format, and does no I/O."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from geoeval.models.calls import Allowance, Endpoint, Failure, Message, Reply
from geoeval.models.settings import ModelSettings


class Provider(ABC):
    """Header names in the mappings that it is given are in lower case."""

    base_url: ClassVar[str | None] = None
    """The provider's own address, or None if the run file must give one."""
    api_key_env: ClassVar[str | None] = None
    """The usual variable for its key, or None if it needs none."""
    concurrency: ClassVar[int] = 64
    """Calls in flight when the run file sets no limit."""
    timeout_s: ClassVar[float] = 120
    """The deadline of a call when the run file sets none."""

    @abstractmethod
    def endpoint(self, model: ModelSettings, *, answer_tokens: int, temperature: float) -> Endpoint:
        """Fill in the defaults, given the study's output cap and temperature.

        Raises `SettingError` with a path inside the `[[models]]` entry.
        """

    @abstractmethod
    def url(self, endpoint: Endpoint) -> str:
        """Where to POST. It never holds the key."""

    @abstractmethod
    def headers(self, endpoint: Endpoint, key: str | None) -> dict[str, str]: ...

    @abstractmethod
    def body(self, endpoint: Endpoint, messages: Sequence[Message]) -> dict[str, Any]: ...

    @abstractmethod
    def read(
        self, endpoint: Endpoint, status: int, headers: Mapping[str, str], body: bytes
    ) -> Reply | Failure:
        """Sort any HTTP response. It never raises, and its strings all encode as UTF-8."""

    @abstractmethod
    def allowance(self, headers: Mapping[str, str]) -> Allowance | None:
        """The limits that a response declares, if any."""
