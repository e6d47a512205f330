"""The files that a report's tables are saved as."""

import csv
import io
import re
from collections.abc import Callable
from typing import Any

from geoeval.files.spreadsheet import as_text
from geoeval.models.display import Table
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


def as_csv(table: Table) -> str:
    """Rates are fractions, and each end of an interval has a column."""
    found: list[list[Any]] = []
    for column in table.page_columns:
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


def as_markdown(table: Table) -> str:
    def escape(text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", _line(text))

    head, *body = _grid(table, escape)
    rule = ["--:" if column.numeric else ":--" for column in table.page_columns]
    lines = "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *body))
    return "\n\n".join([f"**{escape(table.title)}**", lines, *map(escape, table.page_notes)]) + "\n"


def as_latex(table: Table) -> str:
    def escape(text: str) -> str:
        return _line(text).translate(_LATEX)

    head, *body = (" & ".join(row) + r" \\" for row in _grid(table, escape))
    alignment = "".join("r" if column.numeric else "l" for column in table.page_columns)
    caption = rf"\caption{{{escape(' '.join([f'{table.title}.', *table.page_notes]))}}}"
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


def _grid(table: Table, escape: Callable[[str], str]) -> list[list[str]]:
    columns = ([column.heading, *map(str, column.cells)] for column in table.page_columns)
    return [list(map(escape, row)) for row in zip(*columns, strict=True)]
