"""One row for each job with an outcome."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
from sqlalchemy import Connection

from geoeval.models.errors import InputError
from geoeval.models.runs import Run
from geoeval.reports.writing import replacing
from geoeval.store import outcomes, runs
from geoeval.studies import study_class

_BILLING = ("input_tokens", "output_tokens", "reasoning_tokens", "cost_usd", "calls", "reused")


def rows(connection: Connection, run: Run) -> Iterator[dict[str, Any]]:
    snapshot = runs.snapshot(connection, run.id)
    study = study_class(snapshot.study)(snapshot.design)
    for result, stored in outcomes.detailed(connection, run.id):
        yield {
            "run": run.name,
            "job_id": stored["job_id"],
            "model": result.model,
            "repeat": result.repeat,
            "status": result.status.value,
            **study.columns(result),
            **{name: stored[name] for name in ("text", "reasoning", "finish_reason", "error")},
            "model_id": stored["model_id"],
            **{name: stored[name] for name in _BILLING},
        }


def export(connection: Connection, run: Run, out: Path) -> int:
    """Write the rows and return their number. An earlier file stays until the new one is whole."""
    if out.suffix.lower() != ".jsonl":
        raise InputError(f"Cannot write {out}: the format must be JSON Lines. End it in .jsonl.")
    with replacing(out) as file:
        return _write_jsonl(rows(connection, run), file)


def _write_jsonl(records: Iterable[dict[str, Any]], file: BinaryIO) -> int:
    count = 0
    for record in records:
        line = msgspec.json.encode(record)
        if not line.isascii():  # Many readers take these three for line ends.
            for separator in "\x85\u2028\u2029":
                line = line.replace(separator.encode(), b"\\u%04x" % ord(separator))
        file.write(line + b"\n")
        count += 1
    return count
