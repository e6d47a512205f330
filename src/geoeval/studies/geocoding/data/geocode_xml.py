"""The XML of the GeoCoDe data set (Laparra and Bethard, 2020)."""

import re
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.parsers.expat import ErrorString

from geoeval.models.errors import InputError
from geoeval.models.rows import Row

_OPENING = re.compile(r"\s*<(?!(!doctype\s+)?html\b)", re.IGNORECASE)
_ENTITY = re.compile(r"<(\w+:)?entity\s[^<]{0,1000}?\b(wikipedia|osm)\s*=")
_SIGN = re.compile(rf"{_ENTITY.pattern}|<!ENTITY\s")
_DECLARATIONS = re.compile(r"<!DOCTYPE[^<>]*?(\[|SYSTEM|PUBLIC)")
_WRAPPED = re.compile(r"(?<![ \t])[ \t]*\n[ \t\n]*")
_LETTERS = {"node": "N", "way": "W", "relation": "R"}
_UNFINISHED = ("no element found", "unclosed token", "unclosed CDATA section")
_REMEDIES = {
    **dict.fromkeys(_UNFINISHED, "The file seems cut off: download it again."),
    "undefined entity": "Write the character itself, or its number, as in &#160;.",
    "not well-formed (invalid token)": "Write & as &amp; and < as &lt;, and put values in quotes.",
    "mismatched tag": "Close each tag that is opened, in order.",
    "junk after document element": "Put all entities inside one <data>.",
}


def has_entity(text: str) -> bool:
    """Whether the text describes a place as GeoCoDe does, even if it is not valid XML."""
    return bool(_ENTITY.search(text))


def entity_rows(path: Path, text: str) -> list[Row]:
    """A row for each <entity>, and none if the text is not GeoCoDe's XML. Raises `InputError`."""
    if not (_OPENING.match(text) and _SIGN.search(text)):
        return []
    if declared := _DECLARATIONS.search(text):
        line = text.count("\n", 0, declared.start()) + 1
        raise InputError(
            f"{path}, line {line}: it declares XML entities or an external DTD, which geoeval "
            "neither expands nor fetches. Remove the <!DOCTYPE ...>, and write each entity's text "
            "in its place."
        )
    try:
        # Nothing may stand before the declaration, but a pasted file often has a blank line there.
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        problem, (line, column) = ErrorString(error.code), error.position
        line += text.count("\n", 0, text.index("<"))
        remedy = _REMEDIES.get(problem, "Mend it there, or download the file again.")
        raise InputError(
            f"{path}, line {line}: this is not valid XML ({problem}; column {column + 1}). {remedy}"
        ) from error
    entities = root.findall(".//{*}entity") or [root]
    return [_row(path, number, entity) for number, entity in enumerate(entities, 1)]


def _row(path: Path, number: int, entity: ElementTree.Element) -> Row:
    key = entity.get("id", "").strip()
    row = Row(file=str(path), place=f'entity {number} (id "{key}")', values={"id": key})
    # No XML holds a NUL, so it can mark where a paragraph starts.
    for tag, mark in (("br", " "), ("p", "\0")):
        for element in entity.iterfind(f".//{{*}}{tag}"):
            element.text = mark + (element.text or "")
    mentions = []
    for link in entity.iterfind(".//{*}link"):
        text, (name, osm) = _text(link), _named(row, link)
        # Some links of the test set have no title.
        if name or text:
            mentions.append({"name": name or text, "text": text, "osm": osm})
    name, osm = _named(row, entity)
    row.values.update(name=name, description=_text(entity), mentions=mentions, osm=osm)
    return row


def _text(element: ElementTree.Element) -> str:
    """A paragraph a line."""
    paragraphs = "".join(element.itertext()).split("\0")
    return "\n".join(filter(None, (_WRAPPED.sub(" ", each).strip() for each in paragraphs)))


def _named(row: Row, element: ElementTree.Element) -> tuple[str, list[str]]:
    """Its Wikipedia title, and its OSM ids."""
    numbers, types = element.get("osm", "").split(), element.get("type", "").split()
    letters = [_LETTERS.get(each.lower()) for each in types]
    sound = all(re.fullmatch("[0-9]{1,18}", number) for number in numbers)
    if numbers and not (sound and len(numbers) == len(letters) and all(letters)):
        raise row.error(
            '"osm" must hold numbers, and "type" node, way or relation for each of them, '
            'as in osm="316967611 165471" type="node relation".'
        )
    ids = (f"{letter}{int(number)}" for letter, number in zip(letters, numbers, strict=False))
    title = unquote(written := element.get("wikipedia", ""))
    # Titles are escaped in some places and not in others, where "%" may be part of the name.
    if "\ufffd" in title or "\0" in title:
        title = written
    return title.replace("_", " ").strip(), list(dict.fromkeys(ids))
