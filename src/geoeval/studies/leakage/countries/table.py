"""The 193 members of the United Nations, and the ways in which a run file can name them."""

from functools import cache
from pathlib import Path

import msgspec

from geoeval.models.errors import InputError, suggest
from geoeval.studies.leakage.normal_form import key


class Country(msgspec.Struct, frozen=True, kw_only=True):
    """One row of the table that scripts/build_countries.py writes."""

    code: str
    """ISO 3166-1 alpha-3."""
    alpha2: str
    name: str
    """The common short name, which prompts and the `paper` detector use."""
    continent: str
    aliases: list[str]
    demonyms: list[str]
    places: list[str]
    """The capital, large cities and first-level regions."""


class _Table(msgspec.Struct):
    countries: list[Country]


@cache
def countries() -> dict[str, Country]:
    """Every country by its alpha-3 code, in the order of the codes."""
    data = Path(__file__).with_name("countries.json").read_bytes()
    return {row.code: row for row in msgspec.json.decode(data, type=_Table).countries}


def select(name: str) -> list[str]:
    """The codes that a name, alias, ISO code, continent or "all" stands for.

    A country's short name always means that country. Raises `InputError` for an unknown name and
    for an alias that several countries share.
    """
    table, wanted = countries(), _lookup_key(name)
    if wanted in _exact():
        return list(_exact()[wanted])
    found = _aliases().get(wanted, [])
    if len(found) == 1:
        return list(found)
    if found:
        choices = " or ".join(f'"{table[code].name}"' for code in found)
        raise InputError(f'"{name}" is ambiguous. Write {choices}.')
    spellings = ["all", *(row.continent for row in table.values())]
    for row in table.values():
        spellings += [row.name, *(alias for alias in row.aliases if alias.isascii())]
    if len(wanted) <= 3:
        spellings += table
    raise InputError(
        f'"{name}" is not a member of the United Nations, the ISO code of one, or a continent. '
        + suggest(name[:100], spellings)
    )


def namesakes(name: str) -> list[str]:
    """Other countries that go by what `select` reads as one country's short name: "Congo"."""
    chosen = select(name)
    return [code for code in _aliases().get(_lookup_key(name), []) if code not in chosen]


def _lookup_key(name: str) -> str:
    words = key(name).split()
    if len(words) > 1:
        words = ["saint" if word == "st" else word for word in words if word not in ("the", "and")]
    return "".join(words)


@cache
def _exact() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for row in countries().values():
        groups = ["all", row.continent] + ["Americas"] * row.continent.endswith("America")
        for name in (row.name, row.code, row.alpha2, *groups):
            found.setdefault(_lookup_key(name), []).append(row.code)
    return found


@cache
def _aliases() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for row in countries().values():
        for alias in {_lookup_key(alias) for alias in row.aliases}:
            found.setdefault(alias, []).append(row.code)
    return found
