"""Reading a text file however it was saved."""

import logging
import re
from pathlib import Path

from geoeval.files.limits import LARGEST_FILE
from geoeval.models.errors import InputError, suggest

_log = logging.getLogger(__name__)

_ODDS: dict[str | None, float] = {"cp1252": 1.5, "cp1254": 1.501, "big5hkscs": 0.35}
"""For short files. chardet ties Turkish with cp1252, and takes Spanish's accents for Big5."""


class UnreadableFileError(InputError):
    """The file is not there, or may not be read. The fault may lie with whatever named it."""


def read_bytes(path: Path, most: int = LARGEST_FILE + 1) -> bytes:
    """The file, or its first `most` bytes. Raises `InputError`."""
    try:
        with path.open("rb") as file:
            data = file.read(most)
    except FileNotFoundError:
        raise UnreadableFileError(f"There is no file {path}.{_nearest(path)}") from None
    except (OSError, ValueError) as error:
        why = getattr(error, "strerror", None) or error
        raise UnreadableFileError(f"Cannot read {path}: {why}.") from error
    if len(data) > LARGEST_FILE:
        raise InputError(f"{path} is larger than the limit of {LARGEST_FILE >> 20} MB. Split it.")
    return data


def read_text(path: Path) -> str:
    """In the encoding that chardet finds, with plain newlines. Raises `InputError`."""
    import chardet

    data = read_bytes(path)
    guesses = chardet.detect_all(
        data,
        ignore_threshold=True,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data) + 1,
        prefer_superset=True,
        compat_names=False,
    )
    encoding = max(guesses, key=lambda g: g["confidence"] * _ODDS.get(g["encoding"], 1))["encoding"]
    try:
        text = data.decode(encoding) if encoding else "\0"
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}, line {line}: this is not {encoding} text. Save the file as UTF-8."
        ) from error
    if not encoding or "\0" in text:
        raise InputError(
            f"{path} is not a text file, or holds control characters. Save it as text, in UTF-8."
        )
    if not (encoding.startswith("utf") or data.isascii()):
        _log.warning(
            "Warning: %s is not UTF-8, and is read as %s, which is a guess. If its letters come "
            "out wrong, save it as UTF-8.",
            path,
            encoding,
        )
    if "\r" in text:
        text = re.sub(r"\r(?<!\r\r)\r*+\n", "\n", text).replace("\r", "\n")
    # Files that were joined keep their byte-order marks, and DOS tools end a file with Ctrl-Z.
    if "\ufeff" in text:
        text = re.sub(r"(?m)^\ufeff+", "", text)
    return text.removesuffix("\x1a")


def _nearest(path: Path) -> str:
    try:
        names = [each.name for each in path.parent.iterdir() if each.is_file()]
    except OSError:
        return " Its folder does not exist."
    hint = suggest(path.name, names, strict=True)
    return f" {hint}" if hint else " Check the path."
