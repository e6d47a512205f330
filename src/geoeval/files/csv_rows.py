"""CSV and TSV, with the separator and the header found in the file.

The standard library's reader is not used: it cannot take a column of sentences that begin with
a quotation, except by silently dropping the quotes or joining rows.
"""

import re
from collections.abc import Iterator
from itertools import islice, zip_longest
from pathlib import Path

from geoeval.files.columns import LIST_COLUMNS, has_main_column, known_columns, listed
from geoeval.files.headers import HEADER_WITHIN, TableLine, column_names, find_header
from geoeval.files.limits import MOST_COLUMNS, TOO_WIDE, check_lines
from geoeval.models.rows import Row

_SEPARATORS = "\t;,|"
_ONE_COLUMN = "\0"  # No text file holds it.
_QUOTING = 'Put the cell in double quotes, and write a quote inside it as "".'


def csv_rows(path: Path, text: str) -> Iterator[Row]:
    """Cells stay text, so that an id keeps its zeros. An empty one is None."""
    check_lines(path, text)
    layouts = [(find_header(_records(text, separator)), separator) for separator in _SEPARATORS]
    header, separator = max(layouts, key=lambda layout: _likelihood(layout[0]))
    if len(header.cells) == 1:
        separator = _ONE_COLUMN
    names = column_names(header, f"{path}, line {header.line}")
    for record in _records(text, separator):
        # Files that were joined repeat their header.
        if record.line <= header.line or record.cells == header.cells:
            continue
        row = Row(file=str(path), place=f"line {record.line}", values={})
        if max(len(header.cells), len(record.cells)) > MOST_COLUMNS:
            raise row.error(TOO_WIDE)
        if record.unclosed:
            raise row.error(f"a quote is not closed where its cell ends. {_QUOTING}")
        if any(record.cells[len(names) :]):
            raise row.error(
                f"there are more cells than the {len(names)} that the header names (line "
                f"{header.line}). Name every column, and put a cell that holds {separator!r} in "
                "double quotes."
            )
        for name, cell in zip_longest(names, record.cells):
            if name:
                row.values[name] = listed(cell) if cell and name in LIST_COLUMNS else cell or None
        if any(value is not None for value in row.values.values()):
            yield row


def is_table(text: str) -> bool:
    """Whether plain text has a header of several columns."""
    for separator in _SEPARATORS:
        records = list(islice(_records(text, separator), HEADER_WITHIN))
        header = find_header(records)
        if header.width < 2 or not known_columns(header.cells):
            continue
        # Sentences hold commas too, and now and then a column's name between two of them.
        terse = all(len(cell.split()) <= 2 for cell in header.cells)
        widths = {len(record.cells) for record in records if record.line > header.line}
        is_grid = has_main_column(header.cells) and widths == {len(header.cells)}
        if separator == "\t" or (terse and (header.line == 1 or is_grid)):
            return True
    return False


def _records(text: str, separator: str) -> Iterator[TableLine]:
    """Those that are not blank. One with too many cells is cut short just past the limit."""
    stop = re.escape(separator)
    cell = re.compile(rf'(?: *+"((?:[^"]++|"")*+)" *+|([^{stop}\n]*+))({stop}|\n|\Z)')
    blank_lines = re.compile(rf"[\s{stop}]*\n")
    at, line = 0, 1
    while at < len(text):
        start, cells, unclosed = at, [], False
        if blank := blank_lines.match(text, at):
            at = blank.end()
        else:
            for found in cell.finditer(text, at):
                quoted, bare, end = found.groups()
                if quoted is None:
                    cells.append(bare := bare.strip())
                    unclosed |= bare.startswith('"') and (bare.count('"') % 2 == 1 or '\\"' in bare)
                else:
                    cells.append(quoted.replace('""', '"') if quoted.strip() else "")
                if end != separator:
                    at = found.end()
                    break
                if len(cells) > MOST_COLUMNS:
                    at = text.find("\n", found.end()) + 1 or len(text)
                    break
        if any(cells):
            yield TableLine(line=line, cells=cells, unclosed=unclosed)
        line += text.count("\n", start, at)


def _likelihood(header: TableLine) -> tuple[int, int, int]:
    known = known_columns(header.cells)
    # With no known name, a wrong separator finds its "header" among decimal commas in the rows.
    words = sum(not re.search(r"[;\t|]|^[\d.]*$", cell) for cell in header.cells)
    return known, -header.line if known else words, len(header.cells)
