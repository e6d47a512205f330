"""The XML of the GeoCoDe data set (Laparra and Bethard, 2020)."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import unquote
from xml.parsers import expat

from geoeval.files.limits import LARGEST_FILE
from geoeval.files.text_files import read_bytes
from geoeval.models.errors import InputError
from geoeval.models.rows import Row

_OPENING = re.compile(r"\s*<(?!(!doctype\s+)?html\b)", re.IGNORECASE)
_SIGN = re.compile(r"<(\w+:)?entity\s[^<]{0,1000}?\b(wikipedia|osm)\s*=|<!ENTITY\s")
_DECLARED = re.compile(rb"\s*<\?xml[^>]*\bencoding\s*=\s*[\"'](?!utf)([\w.-]+)", re.IGNORECASE)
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


def is_geocode_xml(text: str) -> bool:
    """Also true of any XML that declares entities, so that the refusal names them."""
    return bool(_OPENING.match(text) and _SIGN.search(text))


def declared_text(path: Path) -> str | None:
    """The text of an XML file that is in the legacy encoding that it declares, or else None."""
    if not path.is_file() or not (declared := _DECLARED.match(read_bytes(path, 200))):
        return None
    data, encoding = read_bytes(path, LARGEST_FILE + 1), declared[1].decode()
    # Editors save as UTF-8 and leave the declaration as it was.
    if len(data) > LARGEST_FILE or data.decode(errors="ignore").encode() == data:
        return None
    try:
        # What Windows calls Latin-1 has dashes and quotes in place of its control characters.
        text = data.decode("cp1252" if encoding.lower() == "iso-8859-1" else encoding)
        # Some of Python's codecs can give half of a character, which this refuses.
        return text.encode().decode()
    except (LookupError, ValueError) as error:
        raise InputError(
            f"{path}, line 1: it cannot be read as {encoding}, which it declares. Save it as UTF-8."
        ) from error


def xml_rows(path: Path, text: str) -> Iterator[Row]:
    """A row for each <entity>, with `id`, `name`, `description`, `osm` and `mentions`."""
    return iter(_Reader(path, text).read())


class _Reader:
    """On expat itself, since ElementTree tells no lines and expands declared entities."""

    def __init__(self, path: Path, text: str) -> None:
        self._path = path
        # Nothing may stand before the declaration, but a pasted file often has a blank line there.
        self._text = text.lstrip()
        self._lines_before = text.count("\n", 0, len(text) - len(self._text))
        self._parser = expat.ParserCreate()
        self._rows: list[Row] = []
        self._entity: Row | None = None
        self._paragraphs: list[list[str]] = []
        self._links: list[tuple[dict[str, Any], list[str]]] = []

    def read(self) -> list[Row]:
        parser = self._parser
        parser.buffer_text = parser.specified_attributes = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._characters
        parser.StartDoctypeDeclHandler = self._doctype
        parser.EntityDeclHandler = parser.NotStandaloneHandler = self._refuse_entities
        try:
            parser.Parse(self._text, True)
        except expat.ExpatError as error:
            problem = expat.ErrorString(error.code)
            remedy = _REMEDIES.get(problem, "Mend it there, or download the file again.")
            raise InputError(
                f"{self._path}, line {error.lineno + self._lines_before}: this is not valid XML "
                f"({problem}; column {error.offset + 1}). {remedy}"
            ) from error
        finally:
            # Its handlers lead back here, and such a cycle would keep each file's text in memory.
            del self._parser
        return self._rows

    def _place(self) -> str:
        return f"line {self._parser.CurrentLineNumber + self._lines_before}"

    def _fail(self, problem: str) -> NoReturn:
        raise InputError(f"{self._path}, {self._place()}: {problem}")

    def _doctype(self, name: str, system_id: str | None, *_: object) -> None:
        if system_id is not None:
            self._refuse_entities()

    def _refuse_entities(self, *_: object) -> NoReturn:
        self._fail(
            "it declares XML entities or an external DTD, which geoeval neither expands nor "
            "fetches. Remove the <!DOCTYPE ...>, and write each entity's text in its place."
        )

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2], self._entity:
            case "entity", None:
                key, named = attributes.get("id", "").strip(), self._named(attributes)
                values = {"id": key, **named, "description": "", "mentions": []}
                self._entity = Row(file=str(self._path), place=self._place(), values=values)
                self._paragraphs = [[]]
            case "entity", Row(place=place):
                self._fail(f"the <entity> of {place} is still open. End it with </entity>.")
            case "p", Row():
                self._paragraphs.append([])
            case "br", Row():
                self._characters(" ")
            case "link", Row():
                self._links.append((self._named(attributes), []))

    def _characters(self, text: str) -> None:
        if self._entity is not None:
            self._paragraphs[-1].append(text)
            if self._links:
                self._links[-1][1].append(text)

    def _end(self, tag: str) -> None:
        match tag.rpartition(":")[2], self._entity:
            case "link", Row(values=values):
                link, pieces = self._links.pop()
                text = _joined(pieces)
                # Some links of the test set have no title.
                if name := link["name"] or text:
                    values["mentions"].append({"name": name, "text": text, "osm": link["osm"]})
            case "entity", Row() as row:
                row.values["description"] = "\n".join(filter(None, map(_joined, self._paragraphs)))
                self._rows.append(row)
                self._entity = None

    def _named(self, attributes: dict[str, str]) -> dict[str, Any]:
        numbers, types = attributes.get("osm", "").split(), attributes.get("type", "").split()
        letters = [_LETTERS.get(each.lower()) for each in types]
        sound = all(re.fullmatch("[0-9]{1,18}", number) for number in numbers)
        if numbers and not (sound and len(numbers) == len(letters) and all(letters)):
            self._fail(
                '"osm" must hold numbers, and "type" node, way or relation for each of them, '
                'as in osm="316967611 165471" type="node relation".'
            )
        ids = (f"{letter}{int(number)}" for letter, number in zip(letters, numbers, strict=False))
        return {"name": _title(attributes.get("wikipedia", "")), "osm": list(dict.fromkeys(ids))}


def _joined(pieces: list[str]) -> str:
    return _WRAPPED.sub(" ", "".join(pieces)).strip()


def _title(written: str) -> str:
    title = unquote(written)
    # Titles are escaped in some places and not in others, where "%" may be part of the name.
    if "\ufffd" in title or "\0" in title:
        title = written
    return title.replace("_", " ").strip()
