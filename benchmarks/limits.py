"""How long the command takes to refuse a file that is past a limit. It should be under 5 s.

The files are about as large as the other limits allow. In JSON, Parquet and workbooks, a row that
is too long, wide or deep is found only when it is reached, so those cases take longer.

python benchmarks/limits.py [PART OF A CASE'S NAME ...]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

GEOEVAL = Path(sys.executable).with_name("geoeval")
NAMES = ["id", "lat", "lon", *"abcdefghijklmnopqrstuvwxyz", "aa", "ab"]
"""31 columns, so that a million rows are 31 million cells."""
MILLION = 1_000_000
LONG = "x" * 5_000_001
WIDE = {f"c{number}": 1 for number in range(16_385)}
DEEP = '{"id":' + "[" * 101 + "]" * 101 + "}"
POINT = '{"type":"Point","coordinates":[1,2]}'


def compact(value):
    return json.dumps(value, separators=(",", ":"))


def text(head, row, count, tail="", encoding="utf-8"):
    return lambda path: path.write_text(head + row * count + tail, encoding)


def table(columns, count, tail="", *, cell="1", between=",", encoding="utf-8"):
    head, row = between.join(NAMES[:columns]), between.join([cell] * columns)
    return text(f"{head}\n", f"{row}\n", count, tail, encoding)


def record(columns):
    return compact(dict.fromkeys(NAMES[:columns], 1))


def features(columns, count, tail="{}"):
    row = f'{{"type":"Feature","properties":{record(columns)},"geometry":{POINT}}},'
    last = f'{{"type":"Feature","properties":{tail}}}]}}'
    return text('{"type":"FeatureCollection","features":[', row, count, last)


def by_columns(columns, count):
    return lambda path: path.write_text(compact(dict.fromkeys(NAMES[:columns], [1] * count)))


def parquet(columns, count, last="x"):
    def write(path):
        values = dict.fromkeys(NAMES[:columns], pa.repeat(1, count))
        pq.write_table(pa.table(values | {"answer": ["x"] * (count - 1) + [last]}), path)

    return write


def xlsx(columns, count, last=""):
    def write(path):
        import openpyxl

        openpyxl.Workbook().save(empty := path.with_name("empty.xlsx"))
        letters = [openpyxl.utils.get_column_letter(n + 1) for n in range(columns)]
        head = "".join(
            f'<c r="{letter}1" t="str"><v>{name}</v></c>'
            for letter, name in zip(letters, NAMES, strict=False)
        )
        row = "".join(f'<c r="{letter}#"><v>1</v></c>' for letter in letters)
        rows = "".join(f"<row>{row}</row>".replace("#", str(n + 2)) for n in range(count))
        sheet = f"<worksheet><sheetData><row>{head}</row>{rows}{last}</sheetData></worksheet>"
        with zipfile.ZipFile(empty) as old, zipfile.ZipFile(path, "w", 8, compresslevel=1) as new:
            for name in old.namelist():
                new.writestr(name, sheet if "worksheets/" in name else old.read(name))

    return write


def ods(columns, count):
    def write(path):
        def row(cells, times=1):
            repeated = f'table:number-rows-repeated="{times}"'
            return f"<table:table-row {repeated}>{''.join(cells)}</table:table-row>"

        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        rows = row(map(cell.format, NAMES[:columns])) + row([cell.format(1)] * columns, count)
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
            archive.writestr("content.xml", f'<table:table table:name="a">{rows}</table:table>')

    return write


CASES = {
    "bytes.csv": table(3, 45 * MILLION),
    "cells.csv": table(31, MILLION),
    "cells-quoted.csv": table(31, MILLION, cell='"1234"'),
    "cells-utf-8.csv": table(31, MILLION, cell="Zürich"),
    "cells-latin-1.csv": table(31, MILLION, cell="Zürich", encoding="cp1252"),
    "cells-utf-16.tsv": table(31, MILLION, between="\t", encoding="utf-16"),
    "rows.csv": table(3, 40 * MILLION),
    "long-last-row.csv": table(29, MILLION - 1, LONG),
    "long-last-cell.csv": table(29, MILLION - 1, '"' + "story\n" * MILLION + '"'),
    "wide-last-row.csv": table(29, MILLION - 1, "1" + "," * 16_385),
    "rows.txt": text("", "a\n", 100 * MILLION),
    "long-last-row.txt": text("", "a story\n", MILLION - 1, LONG),
    "cells.jsonl": text("", f"{record(31)}\n", MILLION),
    "rows.jsonl": text("", f"{record(29)}\n", MILLION + 1),
    "long-last-row.jsonl": text("", f"{record(29)}\n", MILLION - 1, compact({"id": LONG})),
    "wide-last-row.jsonl": text("", f"{record(29)}\n", MILLION - 1, compact(WIDE)),
    "deep-last-row.jsonl": text("", f"{record(29)}\n", MILLION - 1, DEEP),
    "cells.json": text("[", f"{record(31)},", MILLION - 1, "{}]"),
    "rows.json": text("[", f"{record(29)},", MILLION, "{}]"),
    "rows-in-an-object.json": text('{"rows":[', f"{record(29)},", MILLION, "{}]}"),
    "rows-of-texts.json": text("[", '"a story",', 20 * MILLION, '"a"]'),
    "cells-by-columns.json": by_columns(31, MILLION),
    "rows-by-columns.json": by_columns(3, 20 * MILLION),
    "rows.geojson": features(3, MILLION),
    "long-last-row.geojson": features(3, MILLION - 1, compact({"id": LONG})),
    "rows.parquet": parquet(3, 8 * MILLION),
    "long-last-row.parquet": parquet(3, MILLION, LONG),
    "bytes.xlsx": xlsx(31, 140_000),
    "cells.xlsx": xlsx(31, 110_000, '<row><c r="AE1000000"><v>1</v></c></row>'),
    "rows.xlsx": xlsx(3, MILLION + 1),
    "long-last-row.xlsx": xlsx(31, 110_000, f'<row><c r="A110002" t="str"><v>{LONG}</v></c></row>'),
    "cells.ods": ods(31, MILLION),
    "rows.ods": ods(29, MILLION + 1),
}


def main():
    with tempfile.TemporaryDirectory() as folder:
        for name, write in CASES.items():
            if sys.argv[1:] and not any(part in name for part in sys.argv[1:]):
                continue
            write(file := Path(folder, name))
            started, cpu_before = time.monotonic(), sum(os.times()[2:4])
            try:
                done = subprocess.run(
                    [GEOEVAL, "score", name, name],
                    cwd=folder,
                    capture_output=True,
                    text=True,
                    timeout=20,
                )
                said = done.stderr.strip().rpartition(name)[2][:80]
            except subprocess.TimeoutExpired:
                said = " was still being read"
            took_s, size = time.monotonic() - started, file.stat().st_size >> 20
            cpu_s = sum(os.times()[2:4]) - cpu_before
            print(f"{took_s:4.1f} s ({cpu_s:4.1f} of CPU) {size:4} MB  {name}{said}", flush=True)
            file.unlink()


if __name__ == "__main__":
    main()
