"""The command that writes a run's report."""

import re
from pathlib import Path
from typing import Annotated

import typer

import geoeval
from geoeval.cli.arguments import RunName
from geoeval.terminal.output import tell

_LONGEST_STEM_BYTES = 200


def report(
    name: RunName,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The file to write. Default: NAME.html.")
    ] = None,
) -> None:
    """Write a run's report as one HTML file, which works offline."""
    out = out or default_file(name)
    geoeval.report(name, out)
    pending = geoeval.status(name)["pending"]
    unfinished = f" It is of an unfinished run: {pending:,} jobs are pending." if pending else ""
    tell(f"Wrote {out}.{unfinished}")


def default_file(name: str) -> Path:
    """In the current folder, whatever the run is called."""
    stem = re.sub(r"[^\w.-]+", "-", name).strip(".-").encode()[:_LONGEST_STEM_BYTES]
    return Path(f"{stem.decode(errors='ignore') or 'report'}.html")
