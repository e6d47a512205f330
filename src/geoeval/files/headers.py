"""Finding the header of a table, in CSV and in a workbook."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from geoeval.models.errors import InputError
from geoeval.models.rows import FileKind, column_name

HEADER_WITHIN = 30
_FIGURE = re.compile(r"(?!(18|19|20)\d\d\Z)-?\d[\d.,]*")


class TableLine(NamedTuple):
    """A line of a table that is not blank: a title, the header or a row."""

    line: int
    cells: list[str]

    @property
    def width(self) -> int:
        return sum(map(bool, self.cells))


def find_header(table: Iterable[TableLine], kind: FileKind) -> TableLine:
    """The first record that names a known column, or else the first of the usual width."""
    records = list(islice(table, HEADER_WITHIN))
    if not records:
        return TableLine(0, [])
    header = None
    for at, record in enumerate(records):
        if not kind.known(record.cells) or _is_data(record, records[:at], records[at + 1 :], kind):
            continue
        if header is None or _is_title(header, record, kind):
            header = record
    usual = Counter(record.width for record in reversed(records)).most_common(1)[0][0]
    return header or next(record for record in records if record.width >= usual)


def column_names(headings: Iterable[str], where: str) -> list[str]:
    """An unnamed column is "". `where` names the file and the header's place."""
    names = list(map(column_name, headings))
    while names and not names[-1]:
        names.pop()
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            raise InputError(f'{where}: two columns are "{name}". Rename one.')
    return names


def _is_title(first: TableLine, below: TableLine, kind: FileKind) -> bool:
    """A title may be a column's name too, but the header below it is wider and names more."""
    known = kind.known(first.cells)
    if kind.known(below.cells) > known and below.width > first.width:
        return True
    # As in "Name; Pilot study".
    label, heading = (next(filter(None, record.cells)) for record in (first, below))
    return (
        (first.width == 2 or not kind.has_main(first.cells))
        and first.width <= 2
        and known == kind.known([label]) == kind.known([heading]) == 1
        and column_name(label) != column_name(heading)
        and kind.has_main(below.cells)
    )


def _is_data(
    record: TableLine, above: Sequence[TableLine], below: Sequence[TableLine], kind: FileKind
) -> bool:
    """A row can hold a column's name: ID is Indonesia, and "text" a kind of task."""
    # The header would be above it, and pandas leaves the heading of its index empty.
    widths = (other.width + (not other.cells[0]) for other in above if other.width > 1)
    if not 1 < record.width <= max(widths, default=0):
        return False
    named = [(at, cell) for at, cell in enumerate(record.cells) if kind.known([cell])]
    if any(_FIGURE.fullmatch(cell) for cell in record.cells) and len(named) == 1:
        return True
    others = [other.cells for other in (*above[1:], *below) if other.cells != record.cells]
    return any(cells[at : at + 1] == [cell] for cells in others for at, cell in named)
