"""Reading a data file into rows, whatever its format."""

import re
from collections.abc import Container, Iterator
from pathlib import Path
from zipfile import is_zipfile

from geoeval.files import parquet_rows
from geoeval.files.columns import listed
from geoeval.files.csv_rows import csv_rows, is_table
from geoeval.files.json_rows import json_rows
from geoeval.files.limits import check_count, check_row
from geoeval.files.text_files import check_size, read_bytes, read_text
from geoeval.files.text_rows import text_rows
from geoeval.files.xml_rows import declared_text, is_geocode_xml, xml_rows
from geoeval.models.errors import InputError
from geoeval.models.rows import Row

_FORMATS = ".jsonl, .json, .geojson, .csv, .tsv, .xlsx, .parquet or .txt"
_BY_SUFFIX = {
    ".jsonl": json_rows,
    ".ndjson": json_rows,
    ".json": json_rows,
    ".geojson": json_rows,
    ".csv": csv_rows,
    ".tsv": csv_rows,
    ".tab": csv_rows,
}
_PLAIN = (".txt", ".text", ".wp_source")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers")
_ZIP, _GZIP, _OLD_OFFICE = b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0"
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"|\s*\[\s*"[^\n]*"\s*(,|\]\s*\Z)')
_FENCE = re.compile(r"(\s*+)```\w*+ *+(?=\n)")
_MARKUP = re.compile(r"\s*(<(!doctype|html|head|body|\?xml)\b|\{\\rtf)", re.IGNORECASE)


def read_rows(path: Path, wanted: Container[str] | None = None) -> list[Row]:
    """There is at least one row. Columns other than the `wanted` ones may be left out."""
    rows: list[Row] = []
    cells = 0
    for row in _rows(path, wanted):
        # Whatever has once been a table holds its lists as text.
        if isinstance(mentions := row.values.get("mentions"), str):
            row.values["mentions"] = listed(mentions) if mentions.strip() else None
        check_row(row)
        rows.append(row)
        cells += len(row.values)
        check_count(path, rows=len(rows), cells=cells)
    if not rows:
        raise InputError(f"{path} has no rows. Add some; in CSV they go below a header.")
    return rows


def _rows(path: Path, wanted: Container[str] | None) -> Iterator[Row]:
    suffix = path.suffix.lower()
    # A pipe can be read only once.
    start = read_bytes(path, 4) if path.is_file() else b""
    if start == parquet_rows.MAGIC or (start and suffix == ".parquet"):
        return parquet_rows.parquet_rows(path, wanted)
    check_size(path)
    if start == _ZIP and (suffix in WORKBOOKS or is_zipfile(path)):
        # Only here, as openpyxl is slow to import.
        from geoeval.files.xlsx_rows import xlsx_rows

        return xlsx_rows(path)
    if start == _OLD_OFFICE or (start and suffix in WORKBOOKS):
        raise InputError(
            f"{path} is no .xlsx workbook: it is of an older or another kind, has a password, or "
            "is misnamed. Open it in a spreadsheet, and save it as .xlsx or CSV with no password."
        )
    if start.startswith(_GZIP):
        raise InputError(f"{path} is compressed. Unpack it first, as with gunzip.")
    text = declared_text(path) or _unfenced(read_text(path))
    if is_geocode_xml(text):
        return xml_rows(path, text)
    if _MARKUP.match(text) or (suffix == ".xml" and text.lstrip().startswith("<")):
        raise InputError(
            f"{path} is a web page, XML or rich text. Give the data as {_FORMATS}. "
            'The only XML that is read is GeoCoDe\'s, with <entity wikipedia="..." osm="...">.'
        )
    # Before the suffix, because a line of JSON would pass for a prompt.
    if _JSON.match(text):
        return json_rows(path, text)
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix](path, text)
    if suffix in _PLAIN:
        # Spreadsheets save tables as .txt too.
        return csv_rows(path, text) if is_table(text) else text_rows(path, text)
    if not text.strip():
        return iter(())
    raise InputError(f"The name of {path} does not tell its format. End it with {_FORMATS}.")


def _unfenced(text: str) -> str:
    """Without the Markdown fence around data that was copied from a chat. Lines keep numbers."""
    if not (opening := _FENCE.match(text)):
        return text
    inside, fence, after = text[opening.end() :].rpartition("\n```")
    is_whole = fence and not after.strip() and "\n```" not in inside
    return opening[1] + inside if is_whole else text
