"""GeoCoDe: descriptions of places from Wikipedia, linked to OpenStreetMap."""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path, PurePath

import msgspec
from msgspec import Struct

from geoeval.datasets.base import DataSet, Notify, Record
from geoeval.files.limits import LARGEST_FILE
from geoeval.files.text_files import read_bytes, read_text
from geoeval.models.errors import InputError
from geoeval.studies.geocoding.data.geocode_xml import entity_rows, has_entity

_TEST_URL = "https://raw.githubusercontent.com/EgoLaparra/geocode-data/HEAD/test/test.xml"
_ARCHIVE_URL = "https://github.com/EgoLaparra/geocode-data/archive/HEAD.zip"
_ORIGIN = "GeoCoDe, by Laparra and Bethard (2020); EgoLaparra/geocode-data on GitHub"
_DOCUMENT_NAME = re.compile(r"gl\d+|(gl)?test", re.IGNORECASE)
_FILE_ID = re.compile(r"<data\b[^<>]*?\bid\s*=\s*[\"']([^\"'<>]*)")


class _Part(Struct, frozen=True, kw_only=True):
    """One file. The collection's 360,000 entities would take gigabytes as objects."""

    is_test: bool
    packed: bytes

    def records(self) -> list[Record]:
        return msgspec.json.decode(zlib.decompress(self.packed), type=list[Record])


class _GeoCoDe(DataSet):
    licence = "none stated; the texts are Wikipedia's (CC BY-SA), the boxes OpenStreetMap's (ODbL)"
    suffixes = (".jsonl",)
    served_as = ".xml"
    sampled = True
    nested = True
    has_osm_ids = True

    def read(self, path: Path) -> _Part:
        text = read_text(path)
        if not (rows := entity_rows(path, text)):
            raise InputError(
                f"{path} is not GeoCoDe's XML: it has no <entity> with a title or OSM ids. "
                "Give test.xml, or files of the collection such as GL001.xml."
            )
        for row in rows:
            if not row.values["id"]:
                raise row.error('the <entity> has no id. Add one, as in id="GL001_001".')
        file_id = found[1] if (found := _FILE_ID.search(text)) else path.stem
        packed = zlib.compress(msgspec.json.encode([row.values for row in rows]), 1)
        return _Part(is_test="test" in file_id.lower(), packed=packed)

    def is_stray(self, path: Path) -> bool:
        """Such as the index, GLCollection.xml. A document is known by its name or its entities."""
        if _DOCUMENT_NAME.fullmatch(path.stem):
            return False
        # Without NULs, markup reads alike in every encoding, and a binary file is no error.
        return not has_entity(read_bytes(path, LARGEST_FILE).replace(b"\0", b"").decode("latin-1"))

    def members(self, names: Sequence[PurePath]) -> list[PurePath]:
        return [name for name in names if name.suffix.lower() == ".xml"] or super().members(names)


class GeoCoDeTest(_GeoCoDe):
    name = "geocode"
    source = f"the 1,000 test descriptions of {_ORIGIN}"
    urls = (_TEST_URL,)

    def members(self, names: Sequence[PurePath]) -> list[PurePath]:
        files = super().members(names)
        return [name for name in files if "test" in name.stem.lower()] or files

    def records(self, parts: Sequence[_Part], notify: Notify) -> Iterator[Record]:
        tests = [part for part in parts if part.is_test]
        if not tests:
            notify('This is not the test set, which starts with <data id="GLTest">.')
        elif len(tests) < len(parts):
            notify("Only the test set is used. For the collection, there is geocode-train.")
        return _sifted(tests or parts, lambda record: None, notify)


class GeoCoDeTrain(_GeoCoDe):
    name = "geocode-train"
    source = f"a sample of the 360,000 training descriptions of {_ORIGIN}"
    urls = (_ARCHIVE_URL,)
    usual_sample = 13_000
    is_bulk = True

    def lacking(self, parts: Sequence[_Part]) -> tuple[str, ...]:
        return () if any(part.is_test for part in parts) else GeoCoDeTest.urls

    def records(self, parts: Sequence[_Part], notify: Notify) -> Iterator[Record]:
        """The collection holds every test example, and some test places under a second title."""
        tests = [record for part in parts if part.is_test for record in part.records()]
        collection = [part for part in parts if not part.is_test]
        if not tests or not collection:
            raise InputError(
                f"{self.name} needs both the test set (test/test.xml), which it leaves out, and "
                "files of the collection (such as collection/GL001.xml). Give each with --file."
            )
        ids, names = {each["id"] for each in tests}, {each["name"] for each in tests} - {""}
        osm_ids = {key for each in tests for key in each["osm"]}

        def objection(record: Record) -> str | None:
            if record["id"] in ids:
                return "in the test set"
            if record["name"] in names or not osm_ids.isdisjoint(record["osm"]):
                return "with a test place's title or OSM id"
            # A third of the collection's first file, and none can have a gold box.
            if all(key[0] == "N" for key in record["osm"]):
                return "with no way or relation to give a box"
            return None

        return _sifted(collection, objection, notify)


def _sifted(
    parts: Iterable[_Part], objection: Callable[[Record], str | None], notify: Notify
) -> Iterator[Record]:
    seen: set[str] = set()
    dropped: Counter[str] = Counter()
    read = 0
    for part in parts:
        for record in part.records():
            read += 1
            reason = "repeated" if record["id"] in seen else objection(record)
            seen.add(record["id"])
            if reason or not record["description"]:
                dropped[reason or "with no text"] += 1
            else:
                yield record
    counts = ", ".join(f"{count:,} {reason}" for reason, count in dropped.most_common())
    notify(f"Entities read: {read:,}. Dropped: {counts or 'none'}.")
    if read == dropped.total():
        raise InputError("No entity is left. Check that these are the right files.")
