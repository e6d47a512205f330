"""The table of places that scripts/build_gazetteer.py writes.

It is a row of zlib blocks, so that a look-up unpacks a few kilobytes and not the whole. Four bytes
give the size of the first block, which is `Contents`. Blocks of names follow, then those of places.

    a name:   key, marks, and for each place the sign of its `Match` and its number in hexadecimal
    a place:  name, kind's number, parent's number, 10 log10(weight), lat, lon, and perhaps a box

Fields are separated by tabs, and degrees are in thousandths.
"""

import zlib
from bisect import bisect_right
from enum import StrEnum
from functools import cache, lru_cache
from importlib.resources import files

import msgspec
from msgspec import Struct

from geoeval.models.box import Box
from geoeval.studies.geocoding.recallers.gazetteer.kinds import Family

PLACES_PER_BLOCK = 256
UNITS_PER_DEGREE = 1000


class Match(StrEnum):
    """How a name belongs to a place."""

    OWN = "="
    ALIAS = "~"
    """A foreign, former or short name."""
    CORE = "^"
    """Hardly used without its kind, as "Todd" for Todd County."""
    CODE = "@"
    """Only a qualifier, as in "Paris, TX"."""
    PEOPLE = "+"
    """The adjective of a country."""


class Mark(StrEnum):
    """What else a word is."""

    WORD = "w"
    """An English word that is written in lower case."""
    FIRST_NAME = "f"
    SURNAME = "s"


class Contents(Struct, frozen=True, kw_only=True):
    kinds: list[tuple[Family, str, bool]]
    """With each, whether its boxes only span the place's towns."""
    first_keys: list[str]
    """Of each block of names."""
    offsets: list[int]
    """Of each block and of the end, from the end of `Contents`."""


class Entry(Struct, frozen=True, kw_only=True):
    number: int
    name: str
    family: Family
    kind: str
    parents: tuple["Entry", ...]
    """From the smallest to the country."""
    weight: float
    """How likely it is to be mentioned, as the population of a town that is as likely."""
    lat: float
    lon: float
    box: Box | None
    box_from_towns: bool

    @property
    def country(self) -> "Entry | None":
        top = self.parents[-1] if self.parents else self
        return top if top.family is Family.COUNTRY else None


class Listing(Struct, frozen=True, kw_only=True):
    """What the table has under one key."""

    marks: str = ""
    places: tuple[tuple[Match, int], ...] = ()


@cache
def _file() -> tuple[Contents, memoryview]:
    data = memoryview(files(__package__).joinpath("places.bin").read_bytes())
    end = 4 + int.from_bytes(data[:4])
    return msgspec.json.decode(zlib.decompress(data[4:end]), type=Contents), data[end:]


@cache
def _block(index: int) -> bytes:
    contents, data = _file()
    return zlib.decompress(data[contents.offsets[index] : contents.offsets[index + 1]])


@lru_cache(maxsize=1 << 15)
def listing(key: str) -> Listing:
    block = _block(max(0, bisect_right(_file()[0].first_keys, key) - 1))
    start = block.find(b"\n%b\t" % key.encode())
    if start < 0:
        return Listing()
    _, marks, *places = block[start + 1 : block.index(b"\n", start + 1)].decode().split("\t")
    return Listing(marks=marks, places=tuple((Match(p[0]), int(p[1:], 16)) for p in places))


@lru_cache(maxsize=1 << 15)
def entry(number: int) -> Entry:
    contents = _file()[0]
    index, line = divmod(number, PLACES_PER_BLOCK)
    row = _block(len(contents.first_keys) + index).split(b"\n", line + 1)[line]
    name, kind_number, parent_number, level, *units = row.split(b"\t")
    family, kind, from_towns = contents.kinds[int(kind_number)]
    parent = entry(int(parent_number)) if parent_number else None
    lat, lon, *bbox = (int(value) / UNITS_PER_DEGREE for value in units)
    return Entry(
        number=number,
        name=name.decode(),
        family=family,
        kind=kind,
        parents=(parent, *parent.parents) if parent else (),
        weight=10 ** (int(level) / 10),
        lat=lat,
        lon=lon,
        box=Box.from_bbox(bbox) if bbox else None,
        box_from_towns=from_towns,
    )
