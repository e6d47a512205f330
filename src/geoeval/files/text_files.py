"""Reading a text file however it was saved."""

import codecs
import re
from contextlib import suppress
from pathlib import Path

from geoeval.files.limits import LARGEST_FILE
from geoeval.models.errors import InputError, suggest

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Accented letters, punctuation and emoji. Windows-1252 passes for UTF-8 only in rarer characters,
# as the end of „Spaß“ does.
_USUAL_UTF_8 = re.compile("[\xa0-\u017f\u2000-\u2bff\ufeff-\U0001ffff]|[^\0-\x7f]{2}")
# Read as Windows-1252: bytes that it lacks, Mac Roman's "cafŽ", and words of another alphabet.
_OTHER_ENCODING = re.compile(
    rb"[\x81\x8d\x8f\x90\x9d]|[a-z][\x8a\x8c\x8e\x9f]|([\xc0-\xff])(?!\1\1)[\xc0-\xff]{4}"
)


class UnreadableFileError(InputError):
    """The file is not there, or may not be read. The fault may lie with whatever named it."""


def read_bytes(path: Path, most: int) -> bytes:
    """The start of a file. Raises `UnreadableFileError`."""
    try:
        with path.open("rb") as file:
            return file.read(most)
    except FileNotFoundError:
        raise UnreadableFileError(f"There is no file {path}.{_nearest(path)}") from None
    except (OSError, ValueError) as error:
        why = getattr(error, "strerror", None) or error
        raise UnreadableFileError(f"Cannot read {path}: {why}.") from error


def read_text(path: Path) -> str:
    """UTF-8, UTF-16 or Windows-1252, with any line ends, as text with plain newlines."""
    check_size(path)
    data = read_bytes(path, LARGEST_FILE + 1)
    check_size(path, len(data))  # A pipe does not tell its size.
    text = _decode(data, path)
    if "\0" in text:
        raise InputError(f"{path} is not a text file. Save it as text, in UTF-8.")
    if "\r" in text:
        text = re.sub(r"\r(?<!\r\r)\r*+\n", "\n", text).replace("\r", "\n")
    # Files that were joined keep their byte-order marks, and DOS tools end a file with Ctrl-Z.
    if "\ufeff" in text:
        text = re.sub(r"(?m)^\ufeff+", "", text)
    return text.removesuffix("\x1a")


def check_size(path: Path, size: int = 0) -> None:
    with suppress(OSError, ValueError):  # Reading it will tell why.
        size = size or path.stat().st_size
    if size > LARGEST_FILE:
        raise InputError(f"{path} is larger than the limit of {LARGEST_FILE >> 20} MB. Split it.")


def _decode(data: bytes, path: Path) -> str:
    encoding = next((name for bom, name in _BOMS if data.startswith(bom)), "utf-8")
    if encoding == "utf-8" and data[:200].count(0) > len(data[:200]) // 4:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        at, expected = error.start, encoding.upper()
        # Text that is UTF-8 in part would come out garbled.
        if encoding == "utf-8" and not _USUAL_UTF_8.search(data.decode(errors="ignore")):
            if not (other := _OTHER_ENCODING.search(data)):
                return data.decode("cp1252")
            at, expected = other.start(), "UTF-8 or Windows-1252"
        line = data.count(b"\n", 0, at) + 1
        raise InputError(
            f"{path}, line {line}: this is not {expected} text. Save the file as UTF-8."
        ) from error


def _nearest(path: Path) -> str:
    try:
        names = [each.name for each in path.parent.iterdir() if each.is_file()]
    except OSError:
        return " Its folder does not exist."
    hint = suggest(path.name, names, strict=True)
    return f" {hint}" if hint else " Check the path."
