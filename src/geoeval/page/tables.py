"""A report's tables, and the files that they are saved as."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from geoeval.files.spreadsheet import as_text
from geoeval.page.text import printable

_LONGEST_TABULAR = 40
"""Rows. More would run off a page."""
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&$~#!@]|:(?=//)|(?<=www)\.")
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    # After the \\ that ends a row, a bracket or a star would be read as part of that command.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "×": r"\texttimes{}",
        "²": r"\textsuperscript{2}",
        "…": r"\dots{}",
        "\ufffd": "?",
    }
)


class Cell(Struct, frozen=True):
    """People read `text` and `spread`. Sorting and CSV take the unrounded figures."""

    text: str
    value: float | None = None
    spread: str = ""
    interval: Sequence[float | None] | None = None
    country: str = ""
    model: int = 0
    """The country's code, and the model's place in the run, whose answers a click on it shows."""


class Column(Struct, frozen=True):
    heading: str
    cells: list[Cell]
    numeric: bool


class PageTable(Struct, frozen=True, kw_only=True):
    title: str
    columns: list[Column]
    notes: list[str] = []
    folded: bool = False
    """Shown only on request."""
    listed: bool = True
    """If not, it is too long for a page, and can only be saved."""

    @property
    def rows(self) -> list[tuple[Cell, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))


def columns(
    rows: Iterable[Any], cells: Mapping[str, Callable[[Any], Cell | str | int]]
) -> list[Column]:
    """Under each heading, what its function makes of each row: a label, a count or a figure."""
    listed, made = list(rows), []
    for heading, cell in cells.items():
        own = [cell(row) for row in listed]
        numeric = not any(isinstance(c, str) or (isinstance(c, Cell) and c.country) for c in own)
        made.append(Column(heading, [_cell(each) for each in own], numeric))
    return made


def _cell(given: Cell | str | int) -> Cell:
    if isinstance(given, Cell):
        return given
    return Cell(given) if isinstance(given, str) else Cell(f"{given:,}", given)


def figure(
    value: float | None,
    show: Callable[[float], str],
    interval: Sequence[float] | None = None,
) -> Cell:
    if value is None:
        return Cell("-")
    return Cell(
        show(value), value, "-".join(map(show, interval or ())).replace("%-", "-"), interval
    )


def as_csv(table: PageTable) -> str:
    """Rates are fractions, and each end of an interval has a column."""
    found: list[list[Any]] = []
    for column in table.columns:
        if not column.numeric:
            found.append([column.heading, *(as_text(printable(c.text)) for c in column.cells)])
            continue
        found.append([column.heading, *(cell.value for cell in column.cells)])
        if any(cell.interval for cell in column.cells):
            for end, name in enumerate(("low", "high")):
                ends = (cell.interval[end] if cell.interval else None for cell in column.cells)
                found.append([f"{column.heading} 95% {name}", *ends])
    file = io.StringIO()
    csv.writer(file).writerows(zip(*found, strict=True))
    return file.getvalue()


def as_markdown(table: PageTable) -> str:
    def escape(text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", _line(text))

    head, *body = _grid(table, escape)
    rule = ["--:" if column.numeric else ":--" for column in table.columns]
    lines = "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *body))
    return "\n\n".join([f"**{escape(table.title)}**", lines, *map(escape, table.notes)]) + "\n"


def as_latex(table: PageTable) -> str:
    def escape(text: str) -> str:
        return _line(text).translate(_LATEX)

    head, *body = (" & ".join(row) + r" \\" for row in _grid(table, escape))
    alignment = "".join("r" if column.numeric else "l" for column in table.columns)
    caption = rf"\caption{{{escape(' '.join([f'{table.title}.', *table.notes]))}}}"
    if len(body) > _LONGEST_TABULAR:
        start = [r"% Needs \usepackage{booktabs,longtable}", rf"\begin{{longtable}}{{{alignment}}}"]
        start += [rf"{caption} \\", r"\toprule", head, r"\midrule", r"\endhead"]
        end = [r"\end{longtable}"]
    else:
        start = [r"% Needs \usepackage{booktabs}", r"\begin{table}", r"\centering", caption]
        start += [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", head, r"\midrule"]
        end = [r"\end{tabular}", r"\end{table}"]
    return "\n".join([*start, *body, r"\bottomrule", *end, ""])


FORMATS = {"csv": as_csv, "md": as_markdown, "tex": as_latex}


def _line(text: str) -> str:
    return printable(" ".join(text.split()))


def _grid(table: PageTable, escape: Callable[[str], str]) -> list[list[str]]:
    body = [
        [escape(f"{cell.text} ({cell.spread})" if cell.spread else cell.text) for cell in row]
        for row in table.rows
    ]
    return [[escape(column.heading) for column in table.columns], *body]
