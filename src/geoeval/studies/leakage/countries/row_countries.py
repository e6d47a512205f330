"""Which country each row of a statistical table is about."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from geoeval.models.errors import suggest
from geoeval.models.rows import Row
from geoeval.studies.leakage.countries.table import countries
from geoeval.studies.leakage.normal_form import key

_HEADING = re.compile(r"country|iso|alpha|code|name|entity|economy|nation|geo")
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


def country_columns(rows: Sequence[Row], columns: Sequence[str]) -> list[str]:
    """The columns that name each row's country. Raises `InputError` if there is none."""
    if named := next((name for name in columns if len(name) > 3 and _members(name)), None):
        raise rows[0].error(
            f'a column is headed "{named}". Give each country a row, below a header such as '
            "country,gdp."
        )
    found = []
    for name in columns:
        cells = {cell for row in rows if (cell := _cell(row, name))}
        if name == "country" or 3 * sum(bool(_members(cell)) for cell in cells) > len(cells):
            found.append(name)
    if not found:
        raise rows[0].error(
            f"no column holds countries (the row has {', '.join(columns[:10]) or 'none'}). "
            'Add a column "country", with English names or ISO codes.'
        )
    return [name for name in found if _HEADING.search(name)] or found[:1]


def row_countries(rows: Sequence[Row], columns: Sequence[str]) -> list[str | None]:
    """Each row's code, or None for a territory or a group. Raises `InputError` for all else."""
    choices = [_choices(row, columns) for row in rows]
    certain = {codes[0] for codes in choices if len(codes) == 1}
    chosen: list[str | None] = []
    for row, codes in zip(rows, choices, strict=True):
        # "Congo" is clear in a table that also has "DR Congo".
        left = codes if len(codes) < 2 else [code for code in codes if code not in certain]
        if codes and len(left) != 1:
            names = " or ".join(f'"{countries()[code].name}" ({code})' for code in codes)
            cell = next(cell for name in columns if (cell := _cell(row, name)))
            raise row.error(f'"{cell}" is ambiguous: it can be {names}. Write the code.')
        chosen.append(left[0] if left else None)
    return chosen


def _choices(row: Row, columns: Sequence[str]) -> list[str]:
    cells = [cell for name in columns if (cell := _cell(row, name))]
    if not cells:
        raise row.error(f'"{columns[0]}" is blank. Name the country, or remove the row.')
    known = [cell for cell in cells if _members(cell)]
    if known:
        codes = [code for code in _members(known[0]) if all(code in _members(c) for c in known)]
        if not codes:
            names = " and ".join(f'"{cell}"' for cell in known)
            raise row.error(f"{names} are different countries. Correct one.")
        return codes
    if any(map(_is_other, cells)):
        return []
    name = max(cells, key=len)[:100]
    spellings = [*(country.name for country in countries().values()), *countries()]
    hint = suggest(name, spellings, strict=True)
    # With a code and a name that are both unknown, a slip of the hand is unlikely.
    if len(set(map(key, cells))) > 1 and not hint:
        return []
    raise row.error(
        f'"{name}" is not a member of the United Nations or the ISO code of one. '
        + (f"{hint} If not, remove the row." if hint else "Correct it, or remove the row.")
    )


def _cell(row: Row, column: str) -> str:
    value = row.values.get(column)
    return value.strip() if isinstance(value, str) else ""


def _forms(name: str) -> set[str]:
    """Statistical offices abbreviate names and turn them round: "Korea, Dem. People's Rep."."""
    words = key(name[:200]).split()
    if len(words) > 1:
        words = " ".join(_SPELT_OUT.get(word, word) for word in words).split()
    return {"".join(words), " ".join(sorted(words))} - {""}


def _members(name: str) -> list[str]:
    return sorted({code for form in _forms(name) for code in _member_index().get(form, ())})


def _is_other(name: str) -> bool:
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
