"""Our own providers or geoparsers, with those that other packages add by entry point."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from typing import Generic, TypeVar, cast

from geoeval.models.errors import InputError

T = TypeVar("T")


class PluginError(InputError):
    """A provider or geoparser of another package is missing here, or cannot be loaded."""


class Registry(Mapping[str, T], Generic[T]):
    """Another package's code is imported only when it is asked for, and never replaces ours."""

    def __init__(self, group: str, base: type, own: dict[str, T]) -> None:
        self._group = group
        self._base = base
        self._loaded = dict(own)

    def __getitem__(self, name: str) -> T:
        if name not in self._loaded:
            self._loaded[name] = self._load(self._added[name])
        return self._loaded[name]

    def __contains__(self, name: object) -> bool:
        return name in self._loaded or name in self._added

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*self._loaded, *self._added]))

    def __len__(self) -> int:
        return len(self._loaded.keys() | self._added.keys())

    def require(self, name: str) -> T:
        """For a name in a stored run, which another machine may have submitted."""
        if name not in self:
            raise PluginError(
                f'No package here adds "{name}" to {self._group}. Install it beside geoeval.'
            )
        return self[name]

    def usable(self) -> Iterator[T]:
        """All that can be loaded. A broken package must not stop runs that do not use it."""
        for name in list(self):
            try:
                yield self[name]
            except PluginError:
                continue

    @cached_property
    def _added(self) -> dict[str, EntryPoint]:
        return {point.name: point for point in entry_points(group=self._group)}

    def _load(self, point: EntryPoint) -> T:
        try:
            kind = point.load()
            if not (isinstance(kind, type) and issubclass(kind, self._base)):
                raise TypeError("it is no subclass of a class in geoeval.plugins")
            found = cast(T, kind())
        except Exception as error:
            package = point.dist.name if point.dist else point.module
            raise PluginError(
                f'"{point.name}" ({point.value}) cannot be loaded: {type(error).__name__}: '
                f"{error}. Mend or reinstall the package {package}."
            ) from error
        return found
