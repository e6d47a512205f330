"""The `[leakage]` table of a run file."""

from collections.abc import Collection, Iterator
from typing import Annotated

from pydantic import BeforeValidator, Field

from geoeval.models.errors import InputError, SettingError, suggest
from geoeval.models.settings import Count, Section
from geoeval.studies.leakage.conditions import CONDITIONS, Templates
from geoeval.studies.leakage.countries import namesakes, select

Path = tuple[str | int, ...]


def _one_or_many(given: object) -> object:
    # Or pydantic would report each side of the union as a mistake of its own.
    if not all(isinstance(name, str) for name in (given if isinstance(given, list) else [given])):
        raise ValueError("must be a name in quotes, or a list of them")
    return given


Names = Annotated[str | list[str], BeforeValidator(_one_or_many)]


class LeakageSettings(Section):
    """Names are checked by the functions below, which can offer the nearest spelling."""

    prompts: Annotated[str, Field(min_length=1)]
    max_prompts: Count | None = None
    countries: Names = "all"
    conditions: Names = Field(default=list(CONDITIONS))
    detector: str = "strict"
    window: Count = 500
    """How many characters of an answer are scored."""
    filters_off: Names = Field(default=[])
    templates: Templates = Field(default_factory=Templates)


def chosen(setting: str, given: str | list[str], valid: Collection[str], noun: str) -> list[str]:
    """The names given, once each, in the order of `valid`."""
    names = set()
    for path, name in _entries(setting, given):
        if name not in valid:
            raise SettingError(path, f'Unknown {noun} "{name}". {suggest(name, valid)}')
        names.add(name)
    return [name for name in valid if name in names]


def chosen_countries(given: str | list[str]) -> tuple[list[str], list[str]]:
    """The sorted codes of the countries named, and of those that may have been meant instead."""
    codes: set[str] = set()
    others: set[str] = set()
    for path, name in _entries("countries", given):
        try:
            codes.update(select(name))
        except InputError as error:
            hint = ' To name several, write a list: ["Kenya", "Peru"].' if "," in name else ""
            raise SettingError(path, f"{error}{hint}") from error
        others.update(namesakes(name))
    if not codes:
        raise SettingError(("leakage", "countries"), 'Name a country at least, or write "all".')
    return sorted(codes), sorted(others - codes)


def _entries(setting: str, given: str | list[str]) -> Iterator[tuple[Path, str]]:
    if isinstance(given, str):
        yield ("leakage", setting), given
    else:
        for index, name in enumerate(given):
            yield ("leakage", setting, index), name
