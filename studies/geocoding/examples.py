"""Examples: checked, masked, and reduced to what a run may know of them."""

import hashlib
import json
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from geoeval.models.box import Box, Point
from geoeval.models.rows import Row

_BBOX = "[west, south, east, north] in decimal degrees"


class Mention(Struct, frozen=True, kw_only=True):
    """Another place that a description names."""

    name: str
    point: Point | None
    """None is a miss of the oracle."""


class Example(Struct, frozen=True, kw_only=True):
    """What the snapshot keeps. The target's name is not in it."""

    id: str
    description: str
    """Masked."""
    gold: Box
    mentions: list[Mention]
    named: bool
    """Whether the row gave a name to mask."""
    digest: str
    """Of the row before masking, so that better masking is not taken for changed data."""


def read_examples(rows: Sequence[Row]) -> list[Example]:
    """Raises `InputError` for the first bad row."""
    examples: list[Example] = []
    places: dict[str, str] = {}
    copies: Counter[str] = Counter()
    for row in rows:
        description = _description(row)
        key = _id(row)
        if key is None:
            key = _digest(description)[:12]
            copies[key] += 1
            if copies[key] > 1:
                key += f"-{copies[key]}"
        if key in places:
            raise row.error(
                f'The id "{key}" is already used at {places[key]}. Give each example its own.'
            )
        places[key] = row.place
        examples.append(_example(row, key, description))
    return examples


def _example(row: Row, key: str, description: str) -> Example:
    # Masking compiles many patterns, which workers never need.
    from geoeval.studies.geocoding.masking import Reference, Target, mask

    gold = _gold(row)
    name, country = _text(row, row.values, "name"), _text(row, row.values, "country")
    given = _mentions(row)
    masked = mask(
        description,
        Target(name=name, country=country),
        [
            Reference(name=title, text=text, elsewhere=bool(point and not gold.contains(point)))
            for title, text, point in given
        ],
    )
    if not any(character.isalnum() for character in masked.text):
        raise row.error(
            "Nothing is left of the description once the name and coordinates are masked. "
            "Describe the place by its surroundings."
        )
    mentions = dict.fromkeys(
        Mention(name=label, point=point)
        for label, (_, _, point) in zip(masked.labels, given, strict=True)
        if label is not None
    )
    source = [[title, text, point and [point.lat, point.lon]] for title, text, point in given]
    return Example(
        id=key,
        description=masked.text,
        gold=gold,
        mentions=list(mentions),
        named=bool(name),
        digest=_digest([description, name, gold.bbox, source])[:16],
    )


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def _show(value: object) -> str:
    text = json.dumps(value, default=str)
    return text if len(text) <= 80 else text[:77] + "..."


def _text(row: Row, values: dict[str, Any], key: str, owner: str = "") -> str:
    """Empty if it is absent."""
    value = values.get(key)
    if value is None:
        return ""
    if not isinstance(value, str):
        raise row.error(f'{owner}"{key}" must be text in quotes, not {_show(value)}.')
    if any(c == "\0" or unicodedata.category(c) == "Cs" for c in value):
        raise row.error(f'{owner}"{key}" holds a null or half of a character. Remove it.')
    return value.strip()


def _description(row: Row) -> str:
    description = _text(row, row.values, "description")
    if not description:
        raise row.error('"description" is missing or empty. Add the text that describes the place.')
    return description


def _id(row: Row) -> str | None:
    value = row.values.get("id")
    if isinstance(value, int) and not isinstance(value, bool):
        return str(value)
    return _text(row, row.values, "id") or None


def _is_number(value: object) -> bool:
    # The bound turns away NaN, infinity, and integers too large to be floats.
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300


def _gold(row: Row) -> Box:
    bbox = row.values.get("gold_bbox")
    if bbox is None:
        raise row.error(f'"gold_bbox" is missing. Add it as {_BBOX}.')
    if not isinstance(bbox, list | tuple) or len(bbox) != 4 or not all(map(_is_number, bbox)):
        raise row.error(f'"gold_bbox" must be four finite numbers, {_BBOX}, not {_show(bbox)}.')
    west, south, east, north = map(float, bbox)
    try:
        box = Box(west=west, south=south, east=east, north=north)
    except ValueError as error:
        swapped = max(abs(west), abs(east)) <= 90 < max(abs(south), abs(north)) <= 180
        hint = "Latitude and longitude look swapped. " if swapped else ""
        raise row.error(f'In "gold_bbox", {error}. {hint}Write it as {_BBOX}.') from error
    # No region but a polar one, which is written from -180 to 180, comes so near to closing on
    # itself: this is a small box with its sides exchanged.
    if box.crosses_antimeridian and box.width_deg > 300:
        raise row.error(
            f'In "gold_bbox", west ({west}) is above east ({east}), which makes a box '
            f"{box.width_deg:.0f} degrees wide across the antimeridian. Write it as {_BBOX}."
        )
    return box


def _mentions(row: Row) -> list[tuple[str, str, Point | None]]:
    """Each one's name, its wording in the description, and its point."""
    entries = row.values.get("mentions")
    if entries is None:
        return []
    shape = '{"name": "Lyon", "lat": 45.75, "lon": 4.85}'
    if not isinstance(entries, list):
        raise row.error(f'"mentions" must be a list, as in [{shape}], not {_show(entries)}.')
    mentions = []
    for number, entry in enumerate(entries, 1):
        owner = f'In entry {number} of "mentions", '
        if not isinstance(entry, dict):
            raise row.error(f"{owner}{_show(entry)} must be an object, as in {shape}.")
        name, text = _text(row, entry, "name", owner), _text(row, entry, "text", owner)
        if not name and not text:
            raise row.error(f'{owner}"name" is missing. Write it as in {shape}.')
        mentions.append((name or text, text or name, _point(row, entry, owner)))
    return mentions


def _point(row: Row, entry: dict[str, Any], owner: str) -> Point | None:
    lat, lon = entry.get("lat"), entry.get("lon")
    if lat is None and lon is None:
        # Taking these for a miss would quietly turn `augmented` into `direct`.
        for key in entry:
            if key.lower() in {"lat", "lon", "latitude", "longitude", "lng", "long"} and entry[key]:
                raise row.error(f'{owner}"{key}" is not read. Name the keys "lat" and "lon".')
        return None
    if lat is None or lon is None or not (_is_number(lat) and _is_number(lon)):
        raise row.error(
            f'{owner}"lat" and "lon" must be finite numbers, not {_show(lat)} and {_show(lon)}. '
            "Give both in decimal degrees, or neither."
        )
    try:
        return Point(lat=float(lat), lon=float(lon))
    except ValueError as error:
        swapped = abs(lon) <= 90 < abs(lat) <= 180
        hint = 'They look swapped: exchange "lat" and "lon".' if swapped else "Use decimal degrees."
        raise row.error(f"{owner}{error}. {hint}") from error
