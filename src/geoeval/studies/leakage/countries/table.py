"""The 193 members of the United Nations, and the ways in which users name them."""

import re
from collections.abc import Container, Sequence
from functools import cache
from pathlib import Path

import msgspec

from geoeval.models.errors import InputError, suggest
from geoeval.studies.leakage.normal_form import key

_GROUP = re.compile(
    r"\b(income|countries|dividend|ibrd|ida|small states|conflict affected|european union)\b"
)
_SPELT_OUT = {
    "dem": "democratic",
    "fed": "federated",
    "pdr": "people s democratic republic",
    "rb": "bolivarian republic",
    "rep": "republic",
    "st": "saint",
    "sts": "states",
    "the": "",
    "and": "",
    "of": "",
}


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


@cache
def countries() -> dict[str, Country]:
    """Every country by its alpha-3 code, in the order of the codes."""
    table = msgspec.json.decode(Path(__file__).with_name("countries.json").read_bytes())
    return {row.code: row for row in msgspec.convert(table["countries"], list[Country])}


def select(name: str, certain: Container[str] = ()) -> list[str]:
    """The codes that a name, alias, ISO code, continent or "all" stands for.

    Raises `InputError` for an unknown name, and for one that is not `settled`.
    """
    table, forms = countries(), _forms(name)
    if codes := members(name):
        return [settled(name, codes, certain)]
    groups: dict[str, list[str]] = {}
    for row in table.values():
        for group in ["all", row.continent] + ["Americas"] * row.continent.endswith("America"):
            groups.setdefault(group, []).append(row.code)
    if found := next((group for group in groups if forms & _forms(group)), None):
        return groups[found]
    spellings = [*groups, *(table if len(name) <= 3 else ())]
    for row in table.values():
        spellings += [row.name, *(alias for alias in row.aliases if alias.isascii())]
    raise InputError(
        f'"{name}" is not a member of the United Nations, the ISO code of one, or a continent. '
        + suggest(name[:100], spellings)
    )


def settled(name: str, codes: Sequence[str], certain: Container[str]) -> str:
    """Which of its `codes` a name means. "Congo" is clear only if the other one is `certain`."""
    left = codes if len(codes) == 1 else [code for code in codes if code not in certain]
    if len(left) != 1:
        names = " or ".join(f"{code} ({countries()[code].name})" for code in codes)
        raise InputError(f'"{name}" is ambiguous. Write the code: {names}.')
    return left[0]


def _forms(name: str) -> set[str]:
    """Statistical offices abbreviate names and turn them round: "Korea, Dem. People's Rep."."""
    words = key(name[:200]).split()
    if len(words) > 1:
        words = " ".join(_SPELT_OUT.get(word, word) for word in words).split()
    return {"".join(words), " ".join(sorted(words))} - {""}


def members(name: str) -> list[str]:
    """The codes of the countries that go by this name or code."""
    return sorted({code for form in _forms(name) for code in _member_index().get(form, ())})


def is_other(name: str) -> bool:
    """Whether it is a territory, or a group of countries as statistical tables have them."""
    before_note = name.split("(")[0]
    return bool(_GROUP.search(key(name)) or (_forms(name) | _forms(before_note)) & _other_index())


@cache
def _member_index() -> dict[str, set[str]]:
    index: dict[str, set[str]] = {}
    for country in countries().values():
        for name in (country.code, country.alpha2, country.name, *country.aliases):
            for form in _forms(name) - _other_index():
                index.setdefault(form, set()).add(country.code)
    return index


@cache
def _other_index() -> set[str]:
    lines = Path(__file__).with_name("non_members.txt").read_text("utf-8").splitlines()
    names = [name for line in lines if not line.startswith("#") for name in line.split("|")]
    return {form for name in names for form in _forms(name)}
