"""What `geoeval data` asks of a data set."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path, PurePath
from typing import Any, ClassVar

Record = dict[str, Any]
"""A row of the file that is written."""

Notify = Callable[[str], None]


class DataSet(ABC):
    name: ClassVar[str]
    source: ClassVar[str]
    licence: ClassVar[str]
    urls: ClassVar[tuple[str, ...]]
    """The files that together are the set."""
    suffixes: ClassVar[tuple[str, ...]]
    """The formats in which it can be written, the default first."""
    served_as: ClassVar[str]
    """The suffix of a download whose address and reply name no format."""
    sampled: ClassVar[bool] = False
    """Whether samples can be drawn. If so, each record has an `id` of its own."""

    @abstractmethod
    def read(self, path: Path) -> Any:
        """One file's part. Raises `InputError` if it is not this data: it is then not cached."""

    @abstractmethod
    def records(self, parts: Sequence[Any], notify: Notify) -> list[Record]:
        """Join the parts, and tell `notify` of all that is left out."""

    def members(self, names: Sequence[PurePath]) -> list[PurePath]:
        """Which files of an archive or a folder to read."""
        return [name for name in names if name.stem.lower() not in ("readme", "license", "licence")]
