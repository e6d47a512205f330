"""Parquet."""

import math
from collections.abc import Container, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from geoeval.models.errors import InputError
from geoeval.models.rows import Row
from geoeval.producer.columns import column_name
from geoeval.producer.text_files import LARGEST_FILE

MAGIC = b"PAR1"


def parquet_rows(path: Path, wanted: Container[str] | None) -> Iterator[Row]:
    """If the file has any of the `wanted` columns, the others are not read."""
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        with path.open("rb") as source, ParquetFile(source) as file:
            headings = file.schema_arrow.names
            headings = [h for h in headings if wanted and column_name(h) in wanted] or headings
            names = [column_name(heading) for heading in headings]
            if twice := next((name for name in names if names.count(name) > 1), None):
                raise InputError(f'{path}: two columns are "{twice}". Rename one.')
            number = size = 0
            for batch in file.iter_batches(1024, columns=headings, use_threads=False):
                size += batch.nbytes
                if size > LARGEST_FILE:
                    raise InputError(f"{path} holds more than {LARGEST_FILE >> 20} MB. Split it.")
                for record in batch.to_pylist():
                    number += 1
                    row = Row(file=str(path), place=f"row {number}", values={})
                    row.values.update((column_name(k), _plain(v, row)) for k, v in record.items())
                    if any(value is not None for value in row.values.values()):
                        yield row
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(
            f"{path} is not a whole Parquet file ({str(error).strip():.120}). "
            "Save or download it again."
        ) from error


def _plain(value: Any, row: Row) -> Any:
    """What the same value would be in JSON."""
    if isinstance(value, bytes):
        # Older writers store text so. Other bytes, such as images, are of no use to a study.
        try:
            return None if 0 in value else value.decode()
        except UnicodeDecodeError:
            return None
    if isinstance(value, str) and "\0" in value:
        raise row.error("the text holds a NUL. Remove it.")
    if isinstance(value, list | tuple):
        return [_plain(each, row) for each in value]
    if isinstance(value, dict):
        return {key: _plain(each, row) for key, each in value.items()}
    if isinstance(value, float | Decimal):
        return None if math.isnan(value) else float(value)
    return value if value is None or isinstance(value, str | int) else str(value)
