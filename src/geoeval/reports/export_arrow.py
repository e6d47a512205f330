"""Exported rows as Arrow and Parquet."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, BinaryIO, get_args, get_origin, get_type_hints, is_typeddict

import pyarrow
from pyarrow.parquet import ParquetWriter

_SCALARS = {
    str: pyarrow.string(),
    int: pyarrow.int64(),
    float: pyarrow.float64(),
    bool: pyarrow.bool_(),
}
_BATCH_ROWS = 500
# By size and not by rows, since an answer with its reasoning can be a hundred times the usual.
_ROW_GROUP_BYTES = 16 << 20

_Records = Iterable[Mapping[str, Any]]


def table(records: _Records, types: Mapping[str, Any]) -> pyarrow.Table:
    schema = pyarrow.schema(_fields(types))
    return pyarrow.Table.from_batches(_batches(records, schema), schema)


def write_parquet(records: _Records, types: Mapping[str, Any], file: BinaryIO) -> int:
    """Returns the number of rows."""
    schema = pyarrow.schema(_fields(types))
    group, size, count = [], 0, 0
    with ParquetWriter(file, schema) as writer:
        for batch in _batches(records, schema):
            group.append(batch)
            size, count = size + batch.nbytes, count + len(batch)
            if size >= _ROW_GROUP_BYTES:
                writer.write_table(pyarrow.Table.from_batches(group))
                group, size = [], 0
        if group:
            writer.write_table(pyarrow.Table.from_batches(group))
    return count


def _batches(records: _Records, schema: pyarrow.Schema) -> Iterator[pyarrow.RecordBatch]:
    remaining = iter(records)
    while batch := list(islice(remaining, _BATCH_ROWS)):
        yield pyarrow.RecordBatch.from_pylist(batch, schema)


def _fields(types: Mapping[str, Any]) -> list[tuple[str, pyarrow.DataType]]:
    return [(name, _arrow_type(kind)) for name, kind in types.items()]


def _arrow_type(kind: Any) -> pyarrow.DataType:
    if get_origin(kind) is list:
        # Parquet's name for it, so that a table and a file that is read back have equal schemas.
        return pyarrow.list_(pyarrow.field("element", _arrow_type(*get_args(kind))))
    if is_typeddict(kind):
        return pyarrow.struct(_fields(get_type_hints(kind)))
    return _SCALARS[kind]
