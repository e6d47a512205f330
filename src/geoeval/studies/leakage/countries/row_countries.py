"""Which country each row of a statistical table is about."""

import re
from collections.abc import Sequence

from geoeval.models.errors import InputError, suggest
from geoeval.models.rows import Row
from geoeval.studies.leakage.countries.table import countries, is_other, members, settled
from geoeval.studies.leakage.normal_form import key

_HEADING = re.compile(r"country|iso|alpha|code|name|entity|economy|nation|geo")


def country_columns(rows: Sequence[Row], columns: Sequence[str]) -> list[str]:
    """The columns that name each row's country. Raises `InputError` if there is none."""
    if named := next((name for name in columns if len(name) > 3 and members(name)), None):
        raise rows[0].error(
            f'a column is headed "{named}". Give each country a row, below a header such as '
            "country,gdp."
        )
    found = []
    for name in columns:
        cells = {cell for row in rows if (cell := _cell(row, name))}
        if name == "country" or 3 * sum(bool(members(cell)) for cell in cells) > len(cells):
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
        name = next(cell for column in columns if (cell := _cell(row, column)))
        try:
            chosen.append(settled(name, codes, certain) if codes else None)
        except InputError as error:
            raise row.error(str(error)) from error
    return chosen


def _choices(row: Row, columns: Sequence[str]) -> list[str]:
    cells = [cell for name in columns if (cell := _cell(row, name))]
    if not cells:
        raise row.error(f'"{columns[0]}" is blank. Name the country, or remove the row.')
    known = [cell for cell in cells if members(cell)]
    if known:
        codes = [code for code in members(known[0]) if all(code in members(c) for c in known)]
        if not codes:
            names = " and ".join(f'"{cell}"' for cell in known)
            raise row.error(f"{names} are different countries. Correct one.")
        return codes
    if any(map(is_other, cells)):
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
