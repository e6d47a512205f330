"""Reading a text file however it was saved."""

import codecs
import re
from pathlib import Path

from geoeval.models.errors import InputError, suggest

LARGEST_FILE = 256 << 20

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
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
    data = read_bytes(path, LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise InputError(f"{path} is larger than {LARGEST_FILE >> 20} MB. Split it.")
    text = _decode(data, path)
    if "\0" in text:
        raise InputError(f"{path} is not a text file. Save it as text, in UTF-8.")
    # Files that were joined keep their byte-order marks, and DOS tools end a file with Ctrl-Z.
    return re.sub(r"(?m)^\ufeff+", "", re.sub(r"\r+\n|\r", "\n", text)).removesuffix("\x1a")


def _decode(data: bytes, path: Path) -> str:
    encoding = next((name for bom, name in _BOMS if data.startswith(bom)), "utf-8")
    if encoding == "utf-8" and data[:200].count(0) > len(data[:200]) // 4:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        # Text that is UTF-8 in part would come out garbled.
        if encoding == "utf-8" and data.decode(errors="ignore").isascii():
            return data.decode("cp1252", errors="replace")
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}, line {line}: this is not {encoding.upper()} text. Save the file as UTF-8."
        ) from error


def _nearest(path: Path) -> str:
    try:
        names = [each.name for each in path.parent.iterdir() if each.is_file()]
    except OSError:
        return " Its folder does not exist."
    hint = suggest(path.name, names, strict=True)
    return f" {hint}" if hint else " Check the path."
