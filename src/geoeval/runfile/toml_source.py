"""A TOML file that can say on which line a setting stands."""

import re
import tomllib
from pathlib import Path
from typing import Any

from geoeval.files.text_files import read_text
from geoeval.models.errors import InputError, KeyPath

_LONGEST_SEARCH = 2000
"""Lines. Finding a setting parses the file again for each line."""


class TomlSource:
    def __init__(self, path: Path, text: str | None = None) -> None:
        """`text` stands in for the file's."""
        self.path = path
        text = read_text(path) if text is None else text
        self._lines = text.split("\n")
        try:
            self.values = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise InputError(self._syntax_problem(str(error))) from error
        except (RecursionError, ValueError):
            raise InputError(f"{path}: a value is too large or nested too deeply.") from None

    def problem(self, path: KeyPath, problem: str) -> str:
        """The problem behind the file's name, the line and the setting."""
        present = reach(self.values, path)
        line = self._line(present) if present else None
        name = "".join(f"[{p + 1}]" if isinstance(p, int) else f".{p}" for p in path).lstrip(".")
        place = [str(self.path), *([f"line {line}"] if line else []), *([name] if name else [])]
        return f"{', '.join(place)}: {problem}"

    def _line(self, path: KeyPath) -> int | None:
        """tomllib keeps no positions, so find the shortest beginning that holds the setting."""
        start = 0
        for end in range(1, min(len(self._lines), _LONGEST_SEARCH) + 1):
            try:
                values = tomllib.loads("\n".join(self._lines[:end]))
            except tomllib.TOMLDecodeError:
                continue
            if reach(values, path) == path:
                quoted = re.compile(f"[\"']{re.escape(str(value_at(values, path)))}[\"']")
                within = (n for n in range(start, end) if quoted.search(self._lines[n]))
                return next(within, start) + 1
            start = end
        return None

    def _syntax_problem(self, message: str) -> str:
        found = re.search(r" \(at line (\d+), column \d+\)", message)
        number = int(found[1]) if found else len(self._lines)
        line = self._lines[number - 1]
        if re.search("[“”‘’]", line):
            remedy = 'Use straight quotes (").'
        elif "\xa0" in line:
            remedy = "Replace its non-breaking spaces with plain ones."
        elif "\\" in line:
            remedy = "Write a path with /, or put it in single quotes."
        elif "overwrite" in message or "twice" in message:
            remedy = "Each setting and table may stand once. Each model starts with [[models]]."
        else:
            remedy = 'Write settings as name = "text" or name = 12.5, with text in quotes.'
        what = message.rpartition(" (at ")[0]
        return f"{self.path}, line {number}: this is not valid TOML ({what}). {remedy}"


def reach(values: Any, path: KeyPath) -> KeyPath:
    """The longest beginning of `path` that exists."""
    for depth, part in enumerate(path):
        in_table = isinstance(values, dict) and part in values
        in_list = isinstance(values, list) and isinstance(part, int) and part < len(values)
        if not (in_table or in_list):
            return path[:depth]
        values = values[part]
    return path


def value_at(values: Any, path: KeyPath) -> Any:
    for part in path:
        values = values[part]
    return values
