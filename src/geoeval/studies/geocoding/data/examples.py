"""Examples: checked, masked, and reduced to what a run may know of them."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from geoeval.models.box import Box, Point
from geoeval.models.places import Place
from geoeval.models.rows import Row
from geoeval.studies.geocoding.data import fields

TEXT_KEYS = ("description", "text", "prompt", "query")
_NEAR_DEG, _FAR_DEG = 3, 10


class Mention(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Another place that a description names."""

    name: str
    point: Point | None
    """None is a miss of the oracle."""
    text: str = ""
    """Its wording in the description."""
    box: Box | None = None
    shape: dict[str, Any] | None = None

    @property
    def place(self) -> Place | None:
        if self.point is None:
            return None
        return Place(
            name=self.name, point=self.point, text=self.text, box=self.box, shape=self.shape
        ).checked()


class Example(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What the snapshot keeps."""

    id: str
    description: str
    """Masked."""
    gold: Box | None
    """Either all the examples of a run have one, or none has."""
    mentions: list[Mention]
    named: bool
    """Whether the row gave a name to mask."""
    digest: str
    """Of the row before masking, so that better masking is not taken for changed data."""
    name: str = ""
    country: str = ""
    """Only the knowledge methods may send these two."""
    spotted: list[str] = []
    """If there are no mentions, the names in the text, for a geoparser to look up."""


def read_examples(rows: Sequence[Row]) -> list[Example]:
    """Raises `InputError` for the first bad row."""
    # GeoCoDe's own files have OSM ids in place of boxes.
    unresolved = all("osm" in row.values and not _given_gold(row) for row in rows)
    # Beside a description, even an empty one, a text is something else.
    descriptions = [
        _description(row, TEXT_KEYS[:1] if TEXT_KEYS[0] in row.values else TEXT_KEYS)
        for row in rows
    ]
    return [
        _masked(row, _example(row, key, description, None if unresolved else _gold(row)))
        for row, key, description in zip(
            rows, fields.ids(rows, descriptions), descriptions, strict=True
        )
    ]


def read_texts(rows: Sequence[Row]) -> list[Example]:
    """Texts to geocode: nothing is masked, and no gold box is read."""
    texts = [_description(row, TEXT_KEYS) for row in rows]
    return [
        _distinct(_example(row, key, text, None))
        for row, key, text in zip(rows, fields.ids(rows, texts), texts, strict=True)
    ]


def read_gold(rows: Sequence[Row]) -> list[Example]:
    """Examples to score another system by. One with an id needs no description."""
    texts = ["" if fields.own_id(row) else _description(row, TEXT_KEYS) for row in rows]
    return [
        _distinct(_example(row, key, text, _gold(row)))
        for row, key, text in zip(rows, fields.ids(rows, texts), texts, strict=True)
    ]


def _example(row: Row, key: str, description: str, gold: Box | None) -> Example:
    name, country = (fields.text(row, row.values, part) for part in ("name", "country"))
    mentions = _mentions(row)
    if gold:
        _check_axes(row, gold, [mention.point for mention in mentions if mention.point])
    source = [[m.name, m.text, m.point and [m.point.lat, m.point.lon]] for m in mentions]
    return Example(
        id=key,
        description=description,
        gold=gold,
        mentions=mentions,
        named=bool(name),
        digest=fields.digest([description, name, gold and gold.bbox, source])[:16],
        name=name,
        country=country,
    )


def _check_axes(row: Row, gold: Box, points: Sequence[Point]) -> None:
    """Within 90 degrees of Greenwich, only the mentions can tell that the axes are swapped."""
    if not points or any(_gap_deg(gold, point.lon, point.lat) < _FAR_DEG for point in points):
        return
    if all(_gap_deg(gold, point.lat, point.lon) < _NEAR_DEG for point in points):
        raise row.error(
            "Latitude and longitude look swapped: the mentions lie far from the gold box, and "
            f"beside it once they are exchanged. Write the box as {fields.BBOX}, and check the "
            '"lat" and "lon" of the mentions.'
        )


def _gap_deg(box: Box, lon: float, lat: float) -> float:
    across = abs((lon - box.centre.lon + 180) % 360 - 180) - box.width_deg / 2
    return max(across, box.south - lat, lat - box.north)


def _masked(row: Row, raw: Example) -> Example:
    # Masking compiles many patterns, which workers never need.
    from geoeval.studies.geocoding.masking.masker import Reference, Target, mask

    def is_elsewhere(point: Point | None) -> bool:
        return bool(point and raw.gold and not raw.gold.contains(point))

    masked = mask(
        raw.description,
        Target(name=raw.name, country=raw.country),
        [
            Reference(name=m.name, text=m.text, elsewhere=is_elsewhere(m.point))
            for m in raw.mentions
        ],
    )
    if not any(character.isalnum() for character in masked.text):
        raise row.error(
            "Nothing is left of the description once the name and coordinates are masked. "
            "Describe the place by its surroundings."
        )
    mentions = [
        # A wording that was masked must not come back this way.
        replace(mention, name=label, text=mention.text if mention.text in masked.text else "")
        for label, mention in zip(masked.labels, raw.mentions, strict=True)
        if label is not None
    ]
    return _distinct(replace(raw, description=masked.text, mentions=mentions))


def _distinct(example: Example) -> Example:
    first: dict[tuple[str, Point | None], Mention] = {}
    for mention in example.mentions:
        first.setdefault((mention.name, mention.point), mention)
    return replace(example, mentions=list(first.values()))


def _description(row: Row, keys: Sequence[str]) -> str:
    for key in keys:
        if description := fields.text(row, row.values, key):
            return description
    names = " or ".join(f'"{key}"' for key in keys[:2])
    raise row.error(f"{names} is missing or empty. Add the text that describes the place.")


def _given_gold(row: Row) -> tuple[str, Any] | None:
    return fields.given_box(row, ("gold_bbox", "bbox"))


def _gold(row: Row) -> Box:
    if given := _given_gold(row):
        return fields.box(row, *given)
    if "osm" in row.values:
        remedy = "Resolve the file's OSM ids with `geoeval data geocode`."
    else:
        remedy = f"Add it as {fields.BBOX}."
    raise row.error(f'"gold_bbox" is missing. {remedy}')


def _mentions(row: Row) -> list[Mention]:
    entries = row.get("mentions")
    if entries is None:
        return []
    form = '{"name": "Lyon", "lat": 45.75, "lon": 4.85}'
    if not isinstance(entries, list):
        raise row.error(f'"mentions" must be a list, as in [{form}], not {fields.show(entries)}.')
    mentions = []
    for number, entry in enumerate(entries, 1):
        owner = f'In entry {number} of "mentions", '
        if not isinstance(entry, dict):
            raise row.error(f"{owner}{fields.show(entry)} must be an object, as in {form}.")
        entry = {str(key).strip().lower(): value for key, value in entry.items()} | entry
        name, text = (fields.text(row, entry, key, owner) for key in ("name", "text"))
        if not name and not text:
            raise row.error(f'{owner}"name" is missing. Write it as in {form}.')
        bbox, shape = entry.get("bbox"), entry.get("geometry")
        if shape is not None and not (isinstance(shape, dict) and "type" in shape):
            raise row.error(f'{owner}"geometry" must be GeoJSON, not {fields.show(shape)}.')
        mentions.append(
            Mention(
                name=name or text,
                text=text or name,
                point=fields.point(row, entry, owner),
                box=None if bbox is None else fields.box(row, '"bbox"', bbox, owner),
                shape=shape,
            )
        )
    return mentions
