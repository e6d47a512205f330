"""Socioeconomic indicators by country, from a tidy table or the World Bank's own download."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from msgspec import Struct
from msgspec.structs import replace

from geoeval.models.errors import InputError
from geoeval.models.rows import BadCell, FileKind, Row
from geoeval.studies.leakage.countries.numbers import decimal_marks, is_figure, is_missing, number
from geoeval.studies.leakage.countries.row_countries import country_columns, row_countries

INDICATORS = FileKind(
    main="country(_?name|_?code)?|entity|economy|iso(_?code|_?a?[23])?|alpha[-_]?[23]",
    others="id|name|code|year",
    has_figures=True,
)
_YEAR_HEADING = re.compile(r"(?:x|yr)?((?:18|19|20)\d\d)(?:_\[yr\d{4}\])?")
_DATE = re.compile(r"(?:\d\d?[-./]\d\d?[-./])?((?:18|19|20)\d\d)(?:[.,]0+|[-/–]\d.*)?")
_DATED = re.compile(r"(?:^|[\W_])(?:year|yr|date|time|updated)(?:$|[\W_])")
_ROW_YEAR = ("year", "date", "time", "time_period")
_SERIES = ("indicator_name", "series_name", "indicator", "series", "indicator_code", "series_code")
_VALUE = ("value", "obs_value")
_IDENTIFIER = re.compile(
    r"#|no\.?|index|row|unnamed.*|__.*|decimal|m49|ccn3|numeric|iso(?:[-_\d].*)?|(?:.*_)?(?:id|code)"
)
# From this many on, values that all look like years are years, whatever their heading.
_TELLING_COUNT = 10


class DatedValue(Struct, frozen=True, kw_only=True):
    value: float
    year: int | None


def read_indicators(rows: list[Row]) -> dict[str, dict[str, float]]:
    """Values by the indicator's name, and then by alpha-3 code. Raises `InputError`."""
    return {
        name: {code: reading.value for code, reading in readings.items()}
        for name, readings in latest_readings(rows).items()
    }


def latest_readings(rows: list[Row]) -> dict[str, dict[str, DatedValue]]:
    """For each indicator, each member's newest value. A country with none is left out."""
    rows = list(map(_as_shown, rows))
    file, columns = rows[0].file, list(dict.fromkeys(name for row in rows for name in row.values))
    naming = country_columns(rows, columns)
    measures = _measures(rows, [name for name in columns if name not in naming])
    # This also drops the notes below a table.
    rows = [row for row in rows if not all(is_missing(row.values.get(name)) for name in measures)]
    marks = {name: decimal_marks(row.values.get(name) for row in rows) for name in measures}
    all_marks = set().union(*marks.values())

    seen: dict[tuple[str, str, int | None], tuple[float, Row]] = {}
    found: dict[str, dict[str, DatedValue]] = {}
    for row, code in zip(rows, row_countries(rows, naming), strict=True):
        for column, year_column in measures.items():
            if code is None or is_missing(cell := row.values.get(column)):
                continue
            try:
                value = number(cell, marks[column] or all_marks)
            except ValueError as error:
                raise row.error(f'in "{column}", {cell!r:.40} {error}.') from error
            name, year = _name(row, column, len(measures)), _year(row, column, year_column)
            earlier, other = seen.setdefault((name, code, year), (value, row))
            if earlier != value:
                raise row.error(f'{code} has another "{name}" at {other.place}. Keep one.')
            newest = found.setdefault(name, {}).get(code)
            if newest is None or (year or 0) > (newest.year or 0):
                found[name][code] = DatedValue(value=value, year=year)
    if not found:
        raise InputError(
            f"{file} holds no figure for a member of the United Nations. "
            "Give each indicator a column of numbers, beside the countries."
        )
    return {name: dict(sorted(readings.items())) for name, readings in found.items()}


def _as_shown(row: Row) -> Row:
    """Dates and errors as in CSV: a date can be a figure's year, and #N/A is a missing figure."""
    values = dict(row.values)
    for name, cell in row.values.items():
        if isinstance(cell, BadCell):
            # Left empty, a column of formulas would vanish without a word.
            values[name] = cell.shown or (None if _IDENTIFIER.fullmatch(name) else row.get(name))
    return replace(row, values=values)


def _measures(rows: Sequence[Row], columns: Sequence[str]) -> dict[str, str | None]:
    """The columns of figures, each with the column that dates it."""
    row_year = next((name for name in columns if name in _ROW_YEAR), None)
    measures: dict[str, str | None] = {}
    before = None
    for name in columns:
        cells = [cell for row in rows if not is_missing(cell := row.values.get(name))]
        if not cells or name == row_year or _IDENTIFIER.fullmatch(name):
            pass
        elif _YEAR_HEADING.fullmatch(name):
            measures[name] = None
        elif _holds_years(name, cells):
            if before is not None and before in measures and row_year is None:
                measures[before] = name
        elif 2 * sum(map(is_figure, cells)) >= len(cells):
            measures[name] = row_year
        before = name
    return measures


def _holds_years(name: str, cells: Sequence[object]) -> bool:
    years = sum(bool(_DATE.fullmatch(str(cell).strip())) for cell in cells)
    if _DATED.search(name) and "per_" not in name:
        return 2 * years >= len(cells)
    return years == len(cells) >= _TELLING_COUNT


def _name(row: Row, column: str, measures: int) -> str:
    by_year = _YEAR_HEADING.fullmatch(column)
    series = next(filter(None, (str(row.values.get(name) or "").strip() for name in _SERIES)), "")
    if series:
        return series if by_year or column in _VALUE or measures == 1 else f"{series}: {column}"
    return PurePath(row.file).stem if by_year else column


def _year(row: Row, column: str, year_column: str | None) -> int | None:
    dated = str(row.values.get(year_column)).strip() if year_column else ""
    found = _YEAR_HEADING.fullmatch(column) or _DATE.fullmatch(dated)
    return int(found[1]) if found else None
