"""Excel workbooks: the table of the one sheet that holds data."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from geoeval.files.columns import LIST_COLUMNS, has_main_column, known_columns, listed
from geoeval.files.headers import TableLine, column_names, find_header
from geoeval.files.xlsx_cells import Sheet, visible_sheets
from geoeval.models.errors import InputError
from geoeval.models.rows import EXACT_BELOW, BadCell, Row

_ABOUT_THE_DATA = re.compile(
    r"\b(meta ?data|read ?me|notes?|about|instructions?|legend|codebook)\b", re.IGNORECASE
)
_ID_COLUMNS = ("id", "example_id")
_TEXT_COLUMNS = ("prompt", "query", "text", "description", "name", "country", "model", "answer")
_ROUNDED = BadCell(
    shown="",
    problem="is a number of more than 15 digits, which a spreadsheet rounds. Format the column as "
    "text, and enter it again.",
)


def xlsx_rows(path: Path) -> Iterator[Row]:
    """As the same table in CSV would give, except that figures stay numbers."""
    sheets = [sheet for sheet in visible_sheets(path) if sheet.cells]
    if not sheets:
        raise InputError(
            f"{path} has no visible sheet with anything in it. Unhide the sheet, or save it as a "
            "plain Excel workbook (not Strict Open XML) or as CSV."
        )
    sheet, header = _data_sheet(path, sheets)
    where = f'sheet "{sheet.name}", row'
    names = column_names(header, f"{path}, {where} {header.line}")
    _fill_merged(sheet, below=header.line)
    for number, cells in sheet.cells.items():
        if number <= header.line or cells == sheet.cells[header.line]:
            continue
        # Unlike in CSV, a cell outside the named columns is a note, and no sign of a bad quote.
        values = {name: _typed(name, cells.get(at)) for at, name in enumerate(names) if name}
        row = Row(file=str(path), place=f"{where} {number}", values=values)
        if any(isinstance(value, str) and "\0" in value for value in values.values()):
            raise row.error("the text holds a NUL. Remove it.")
        if any(value is not None for value in values.values()):
            yield row


def _data_sheet(path: Path, sheets: list[Sheet]) -> tuple[Sheet, TableLine]:
    tables = [(sheet, find_header(_records(sheet))) for sheet in sheets]

    def likelihood(sheet: Sheet, header: TableLine) -> tuple[bool, ...]:
        return (
            max(sheet.cells) > header.line,
            not _ABOUT_THE_DATA.search(sheet.name),
            has_main_column(header.cells),
            known_columns(header.cells) > 0,
        )

    best = max(likelihood(*table) for table in tables)
    chosen = [table for table in tables if likelihood(*table) == best]
    if len(chosen) > 1:
        names = ", ".join(f'"{sheet.name}"' for sheet, _ in chosen[:10])
        raise InputError(
            f"{path} has several sheets that could be the data: {names}. Hide the others, or "
            "save the one as a file of its own."
        )
    return chosen[0]


def _records(sheet: Sheet) -> Iterator[TableLine]:
    for number, cells in sheet.cells.items():
        shown = [_shown(cells.get(at, "")) for at in range(max(cells) + 1)]
        if any(shown):
            yield TableLine(line=number, cells=shown)


def _fill_merged(sheet: Sheet, *, below: int) -> None:
    """A cell that spans rows holds for each that has anything else in it."""
    numbers = list(sheet.cells)
    for column, first, last in sheet.merged:
        if first > below and (value := sheet.cells.get(first, {}).get(column)) is not None:
            for number in numbers[bisect_right(numbers, first) : bisect_right(numbers, last)]:
                sheet.cells[number][column] = value


def _typed(name: str, value: Any) -> Any:
    if isinstance(value, str):
        return listed(value) if name in LIST_COLUMNS else value
    if not isinstance(value, int | float):
        return value
    if name in _ID_COLUMNS and abs(value) >= EXACT_BELOW:
        return _ROUNDED
    return _shown(value) if name in _ID_COLUMNS + _TEXT_COLUMNS else value


def _shown(value: Any) -> str:
    if isinstance(value, BadCell):
        return value.shown
    return f"{value:.15g}" if isinstance(value, float) else str(value)
