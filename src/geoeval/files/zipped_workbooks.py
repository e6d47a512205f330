"""What calamine does not tell of a zipped workbook: its size, its formulas, the zeros of 007."""

import io
import re
import zipfile
from pathlib import Path

from geoeval.files.limits import LARGEST_WORKBOOK, check_count
from geoeval.models.errors import InputError

UNCALCULATED = "#UNCALCULATED"
"""The error that stands in for a formula with no stored value."""

_SHEETS = "xl/worksheets/"
_FORMULA = rb'<c((?: (?!t=)\w+="[^"]*")*)(?: t="n")?><f\b[^>]*?(?:/>|>[^<]*</f>)(?:%s)?</c>'
_WHOLE_NUMBER = re.compile(rb'<c( r="\w+" s="(\d+)")(?: t="n")?><v>(\d+)</v>')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})\d{1,9}"[^>/]*>')
_LAST_FILLED_ROW = re.compile(rb'.*<c r="[A-Z]{1,3}(\d{1,9})"[^>/]*>', re.DOTALL)


def as_shown(path: Path, content: io.BytesIO) -> io.BytesIO:
    """A copy of the archive, with those cells written out. Raises `InputError` past a limit."""
    with zipfile.ZipFile(content) as archive:
        # `zipfile` unpacks no more than a member declares. Pictures are never unpacked.
        wanted = [p for p in archive.infolist() if not p.filename.startswith(("xl/media", "Pict"))]
        if sum(part.file_size for part in wanted) > LARGEST_WORKBOOK:
            raise InputError(
                f"{path} unpacks to more than the limit of {LARGEST_WORKBOOK >> 20} MB. Save the "
                "sheet alone, or as CSV."
            )
        parts = {part.filename: archive.open(part).read(part.file_size) for part in wanted}
    # calamine makes room for every cell up to the last row and column that hold anything.
    for name, part in parts.items():
        if name.startswith(_SHEETS):
            _check_xlsx(path, part)
    for sheet in parts.get("content.xml", b"").split(b"<table:table "):
        _check_ods(path, sheet)
    # Libraries that do not calculate store 0, and ask the spreadsheet to.
    stale = re.search(rb'fullCalcOnLoad="(1|true)"', parts.get("xl/workbook.xml", b""))
    no_value = _FORMULA % (rb"<v ?/>|<v>0?</v>" if stale else rb"<v ?/>|<v></v>")
    digits = _padded_styles(parts.get("xl/styles.xml", b""))

    def padded(cell: re.Match[bytes]) -> bytes:
        width = digits.get(cell[2])
        return b'<c%s t="str"><v>%s</v>' % (cell[1], cell[3].zfill(width)) if width else cell[0]

    with zipfile.ZipFile(copy := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            if name.startswith(_SHEETS):
                part = re.sub(no_value, rb'<c\1 t="e"><v>%s</v></c>' % UNCALCULATED.encode(), part)
                part = _WHOLE_NUMBER.sub(padded, part) if digits else part
            archive.writestr(name, part)
    return copy


def _padded_styles(styles: bytes) -> dict[bytes, int]:
    """By the number of each style with a format such as 000, how many digits it shows."""
    formats = dict(re.findall(rb'<numFmt numFmtId="(\d+)" formatCode="(00+)"', styles))
    used = re.findall(rb'<xf [^>]*?numFmtId="(\d+)"', styles.partition(b"<cellXfs")[2])
    return {b"%d" % style: len(formats[key]) for style, key in enumerate(used) if key in formats}


def _check_xlsx(path: Path, sheet: bytes) -> None:
    if not (found := _LAST_FILLED_ROW.match(sheet)):
        return
    height = int(found[1])
    check_count(path, rows=min(height, sheet.count(b"</row>")) - 1)
    last = max(set(_FILLED_CELL.findall(sheet)), key=lambda letters: (len(letters), letters))
    width = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(last)))
    check_count(path, cells=height * width)


def _check_ods(path: Path, sheet: bytes) -> None:
    def spanned(xml: bytes, tag: bytes, what: bytes) -> int:
        filled = xml.rpartition(b"</table:table-cell>")[0]
        repeats = re.findall(rb'number-%s-repeated="(\d{1,9})"' % what, filled)
        return filled.count(tag) + sum(int(times) - 1 for times in repeats)

    rows = sheet.split(b"<table:table-row")
    width = max(spanned(row, b"<table:table-cell", b"columns") for row in rows[1:] or [b""])
    height = spanned(sheet, b"<table:table-row", b"rows")
    check_count(path, cells=height * width)
    check_count(path, rows=height - 1)
