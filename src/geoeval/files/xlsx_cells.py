"""The cells of a workbook's sheets."""

import datetime
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, BinaryIO

import openpyxl
from msgspec import Struct
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from geoeval.files.limits import LARGEST_WORKBOOK, MOST_COLUMNS, TOO_WIDE, check_count
from geoeval.models.errors import InputError
from geoeval.models.rows import BadCell

# openpyxl lets through whatever a damaged part happens to cause.
_DAMAGED = (
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
    zipfile.BadZipFile,
    zlib.error,
)
_NEVER_CALCULATED = re.compile(rb'fullCalcOnLoad="(1|true)"')
_UNCALCULATED = BadCell(
    shown="",
    problem="is a formula with no stored value. Open the workbook in a spreadsheet and save it, "
    "or, if the cell is meant as text, put an apostrophe before it.",
)


class Sheet(Struct, frozen=True, kw_only=True):
    name: str
    cells: dict[int, dict[int, Any]]
    """By row from 1 and by column from 0. Empty cells and rows are left out."""
    merged: list[tuple[int, int, int]]
    """The first column, the first row and the last row of each merged range."""


def visible_sheets(path: Path) -> list[Sheet]:
    """Raises `InputError`."""
    try:
        with path.open("rb") as file, warnings.catch_warnings():
            # It warns of styles and extensions, none of which is a value.
            warnings.filterwarnings("ignore", module="openpyxl")
            stale = _NEVER_CALCULATED.search(_checked_index(path, file)) is not None
            book = openpyxl.load_workbook(file, read_only=True, keep_links=False)
            with closing(book):
                shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
                return [_sheet(path, sheet, stale=stale) for sheet in shown]
    except _DAMAGED as error:
        why = str(error.__cause__ or error).strip()
        raise InputError(
            f"{path} is not a whole Excel workbook ({why:.120}). Open it in a spreadsheet, and "
            "save it again as .xlsx or CSV."
        ) from error


def _checked_index(path: Path, file: BinaryIO) -> bytes:
    """The workbook's own part, once the archive is known to be a workbook within the limit."""
    with zipfile.ZipFile(file) as archive:
        # `zipfile` unpacks no more than a member declares. Pictures are never unpacked.
        parts = [part for part in archive.infolist() if not part.filename.startswith("xl/media/")]
        index = [part for part in parts if re.fullmatch(r"xl/workbook\d*\.xml", part.filename)]
        if not index:
            raise InputError(
                f"{path} is a zip archive, or a workbook of another kind than .xlsx. Save a "
                "workbook as .xlsx or CSV, and unpack an archive."
            )
        if sum(part.file_size for part in parts) > LARGEST_WORKBOOK:
            raise InputError(
                f"{path} unpacks to more than the limit of {LARGEST_WORKBOOK >> 20} MB. Save the "
                "sheet alone, or as CSV."
            )
        return archive.read(index[0])


class _Parser(WorkSheetParser):
    """Tells a formula with no value from an empty cell, and sees merged cells, in one pass.

    openpyxl's streaming reader does neither, and trusts the size that a sheet claims to have. Its
    full reader makes an object for each cell of a merged range, however large.
    """

    def __init__(self, source: BinaryIO, sheet: Any, *, stale: bool) -> None:
        book = sheet.parent
        super().__init__(
            source,
            sheet._shared_strings,
            data_only=True,
            epoch=book.epoch,
            date_formats=book._date_formats,
            timedelta_formats=book._timedelta_formats,
        )
        # Libraries that do not calculate store 0, and ask the spreadsheet to.
        self._no_values = (None, 0) if stale else (None,)

    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell: dict[str, Any] = super().parse_cell(element)
        is_formula = element.find(FORMULA_TAG) is not None
        if is_formula and cell["data_type"] == "n" and cell["value"] in self._no_values:
            cell["value"] = _UNCALCULATED
        return cell


def _sheet(path: Path, sheet: Any, *, stale: bool) -> Sheet:
    rows: dict[int, dict[int, Any]] = {}
    with sheet._get_source() as source:
        parser = _Parser(source, sheet, stale=stale)
        for number, column, value in _values(parser, sheet):
            if column >= MOST_COLUMNS:
                raise InputError(f'{path}, sheet "{sheet.title}", row {number}: {TOO_WIDE}')
            rows.setdefault(number, {})[column] = value
    check_count(path, rows=len(rows) - 1)
    ranges = parser.merged_cells.mergeCell if parser.merged_cells else []
    merged = [(each.min_col - 1, each.min_row, each.max_row) for each in ranges]
    return Sheet(name=sheet.title, cells=dict(sorted(rows.items())), merged=merged)


def _values(parser: _Parser, sheet: Any) -> Iterator[tuple[int, int, Any]]:
    for number, cells in parser.parse():
        for cell in cells:
            if (value := _value(cell, sheet)) is not None:
                yield number, cell["column"] - 1, value


def _value(cell: dict[str, Any], sheet: Any) -> Any:
    value = cell["value"]
    if value is not None and cell["data_type"] == "e":
        return BadCell(shown=value, problem=f"is the error {value}. Correct the cell.")
    if isinstance(value, str):
        # An emoji may be escaped as its two halves.
        text = unescape(value).encode("utf-16", "surrogatepass").decode("utf-16")
        return re.sub(r"\r\n?", "\n", text).strip() or None
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        shown = str(value).removesuffix(" 00:00:00")
        return BadCell(
            shown=shown,
            problem=f"is the date or time {shown}, which the spreadsheet may have made of what "
            "was typed. Format the column as text, and type it again.",
        )
    if isinstance(value, int) and cell["style_id"]:
        pattern = ReadOnlyCell(sheet, **cell).number_format or ""
        if re.fullmatch("00+", pattern):
            return str(value).zfill(len(pattern))  # As in the id 007.
    return value
