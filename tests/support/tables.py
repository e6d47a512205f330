"""The same table, saved in each format and as people save it."""

import csv
import io
import json
import zipfile
from functools import partial
from xml.sax.saxutils import escape

import openpyxl
import pyarrow
import xlwt
from pyarrow import parquet

TITLE = [["Pilot study"], ["Name", "Second draft"], []]


def _flat(value, decimal=None):
    """As a table's cell."""
    if isinstance(value, list) and decimal == "," and isinstance(value[0], float):
        return "; ".join(_flat(each, decimal) for each in value)
    if isinstance(value, list):
        return json.dumps(value)
    return str(value).replace(".", decimal) if decimal and isinstance(value, float) else value


def _heading(name, untidy):
    return f" {name.replace('_', ' ').title()} " if untidy else name


def _grid(records, untidy, decimal=None):
    header = [_heading(name, untidy) for name in records[0]]
    rows = [[_flat(value, decimal) for value in record.values()] for record in records]
    if not untidy:
        return [header, *rows]
    return [*TITLE, header, *(line for row in rows for line in ([], row, [None] * len(row)))]


def _keyed(records, untidy):
    return [{_heading(k, untidy): v for k, v in record.items()} for record in records]


def _delimited(records, untidy, separator=",", decimal="."):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerows(_grid(records, untidy, decimal))
    return text.getvalue()


def _jsonl(records, untidy):
    lines = (json.dumps(record, ensure_ascii=False) for record in _keyed(records, untidy))
    return ("\n\n" if untidy else "\n").join(lines)


def _json(records, untidy):
    return json.dumps(_keyed(records, untidy), ensure_ascii=False, indent=1)


def _by_columns(records, untidy):
    records = _keyed(records, untidy)
    return json.dumps({k: dict(enumerate(each[k] for each in records)) for k in records[0]})


def _geojson(records, untidy):
    features = [
        {"type": "Feature", "geometry": None, "properties": record}
        for record in _keyed(records, untidy)
    ]
    return json.dumps({"type": "FeatureCollection", "features": features}, ensure_ascii=False)


def _parquet(records, untidy):
    file = io.BytesIO()
    parquet.write_table(pyarrow.Table.from_pylist(_keyed(records, untidy)), file)
    return file.getvalue()


def _xlsx(records, untidy):
    return saved(workbook(Data=_grid(records, untidy)))


def _xls(records, untidy):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for number, row in enumerate(_grid(records, untidy)):
        for column, value in enumerate(row):
            sheet.write(number, column, value)
    return saved(book)


def _ods(records, untidy):
    def cell(value):
        if isinstance(value, str):
            text = "".join(f"<text:p>{escape(line)}</text:p>" for line in value.split("\n"))
            return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
        typed = "" if value is None else f' office:value-type="float" office:value="{value}"'
        return f"<table:table-cell{typed}/>"

    rows = ("".join(map(cell, row or [None])) for row in _grid(records, untidy))
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Data">{table}</table:table>')
    return file.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


WRITERS = {
    "a.jsonl": _jsonl,
    "a.json": _json,
    "columns.json": _by_columns,
    "a.geojson": _geojson,
    "a.csv": _delimited,
    "semicolons.csv": partial(_delimited, separator=";", decimal=","),
    "a.tsv": partial(_delimited, separator="\t"),
    "semicolons.txt": partial(_delimited, separator=";", decimal=","),
    "a.parquet": _parquet,
    "a.xlsx": _xlsx,
    "a.xls": _xls,
    "a.ods": _ods,
}


def forms(name, records):
    """The file's bytes: tidy and untidy, and if it is text, in each encoding and line end."""
    for untidy in (False, True):
        content = WRITERS[name](records, untidy)
        if isinstance(content, bytes):
            yield content
            continue
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"):
            for line_end in ("\n", "\r\n"):
                yield content.replace("\n", line_end).encode(encoding)
