"""Findings laid out for people, apart from how they are drawn."""

from html import escape
from itertools import zip_longest
from typing import Any

from msgspec import Struct


class Table(Struct, frozen=True, kw_only=True):
    """Cells are plain text. The first `labels` columns name the row, and the rest are figures."""

    title: str
    columns: list[str]
    rows: list[list[str]]
    labels: int = 1
    notes: list[str] = []
    detail: bool = False
    """Shown only on request, so that what matters most fits a screen."""

    def __str__(self) -> str:
        # A cell of two lines has its interval in the second.
        rows = [[" ".join(cell.split()) for cell in row] for row in (self.columns, *self.rows)]
        widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        return "\n".join([self.title, *lines, *self.notes])

    def _repr_html_(self) -> str:
        def row(tag: str, cells: list[str]) -> str:
            texts = (escape(cell).replace("\n", "<br>") for cell in cells)
            return f"<tr>{''.join(f'<{tag}>{text}</{tag}>' for text in texts)}</tr>"

        body = row("th", self.columns) + "".join(row("td", cells) for cells in self.rows)
        notes = "<br>".join(map(escape, self.notes))
        return f"<h4>{escape(self.title)}</h4><table>{body}</table><p>{notes}</p>"


class LiveFigure(Struct, frozen=True, kw_only=True):
    """One of a study's figures so far, as a metric."""

    name: str
    meaning: str
    labels: dict[str, str]
    value: float


class Gate(Struct, frozen=True, kw_only=True):
    """Whether the findings meet a bar that the run file sets."""

    passed: bool
    verdict: str
    """A sentence or two for people, with the figures that decided it."""


class Summary(Struct, frozen=True, kw_only=True):
    """The same findings for programs and for people."""

    data: dict[str, Any]
    """Merged into the output of `results --json`."""
    tables: list[Table]
    gate: Gate | None = None

    def __repr__(self) -> str:
        return "\n\n".join(str(table) for table in self.tables if not table.detail)

    def _repr_html_(self) -> str:
        return "".join(table._repr_html_() for table in self.tables if not table.detail)


def money(usd: float | None) -> str:
    if usd is None:
        return "unknown"
    if 0 < usd < 0.0001:
        return "<$0.0001"
    return f"${usd:,.4f}" if 0 < usd < 1 else f"${usd:,.2f}"
