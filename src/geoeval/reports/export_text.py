"""Exported rows as JSON Lines, CSV and GeoJSON. Each writer returns the number of rows."""

import codecs
import csv
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, BinaryIO

import msgspec

from geoeval.files.spreadsheet import as_text
from geoeval.models.box import Box, Point
from geoeval.models.geometry import geojson

_Records = Iterable[Mapping[str, Any]]


def write_jsonl(records: _Records, file: BinaryIO) -> int:
    count = 0
    for record in records:
        file.write(_line(record) + b"\n")
        count += 1
    return count


def write_csv(records: _Records, columns: Sequence[str], file: BinaryIO) -> int:
    # Without the byte-order mark, Excel reads UTF-8 as the system's legacy encoding.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file))
    writer.writerow(columns)
    count = 0
    for record in records:
        writer.writerow([_cell(record[name]) for name in columns])
        count += 1
    return count


def write_geojson(
    records: _Records, place_of: Callable[[Mapping[str, Any]], Box | Point | None], file: BinaryIO
) -> int:
    """A feature a line. It has no `id`, which GIS programs would show as one more column."""
    file.write(b'{"type":"FeatureCollection","features":[')
    count = 0
    for record in records:
        place = place_of(record)
        feature = {
            "type": "Feature",
            **({"bbox": place.bbox} if isinstance(place, Box) else {}),
            "geometry": place and geojson(place),
            "properties": record,
        }
        file.write((b",\n" if count else b"\n") + _line(feature))
        count += 1
    file.write(b"\n]}\n")
    return count


def _line(value: object) -> bytes:
    line = msgspec.json.encode(value)
    if not line.isascii():  # Many readers take these three for line ends.
        for separator in "\x85\u2028\u2029":
            line = line.replace(separator.encode(), b"\\u%04x" % ord(separator))
    return line


def _cell(value: object) -> object:
    if isinstance(value, str):
        return as_text(value)
    if isinstance(value, bool | list):
        return msgspec.json.encode(value).decode()
    return value
