"""Writing the file that a run file names."""

import csv
import io
import json
from collections.abc import Sequence
from pathlib import Path

from geoeval.datasets.base import Record
from geoeval.files.output import replacing
from geoeval.files.text_files import read_bytes
from geoeval.models.errors import InputError


def write_records(records: Sequence[Record], out: Path, *, force: bool) -> bool:
    """Whole or not at all. False if the file holds them already."""
    text = io.StringIO()
    if out.suffix.lower() == ".csv":
        table = csv.writer(text, lineterminator="\n")
        table.writerows([records[0], *(record.values() for record in records)])
    else:
        text.writelines(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records)
    content = text.getvalue().encode()
    if out.is_file():
        if read_bytes(out, len(content) + 1) == content:
            return False
        if not force:
            raise InputError(
                f"{out} exists, and holds something else. "
                "Name another file with --out, or replace it with --force."
            )
    with replacing(out) as file:
        file.write(content)
    return True


def write_report(report: Record, out: Path) -> Path:
    """Beside `out`, in place of an earlier one. Returns its path."""
    path = out.with_suffix(".report.json")
    with replacing(path) as file:
        file.write(f"{json.dumps(report, ensure_ascii=False, indent=1)}\n".encode())
    return path
