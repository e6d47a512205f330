"""The manual's pages, taken apart."""

import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
_FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def page(name):
    """The text of the one page with this file name, in whichever folder."""
    (file,) = [file for file in PAGES if file.stem == name]
    return file.read_text()


def blocks(text, *languages):
    return [(language, code) for language, code in _FENCE.findall(text) if language in languages]


def prose(text):
    return _FENCE.sub("", text)


def file_name(code):
    """Of a block that is a whole file."""
    named = re.match(r"# ([\w-]+\.(?:toml|py))\n", code)
    return named and named[1]


def commands(code):
    """The arguments of each line that calls geoeval."""
    for line in code.replace("\\\n", " ").splitlines():
        words = shlex.split(line.removesuffix("&"), comments=True)
        if "geoeval" in words and words[0] != "cd":
            yield words[words.index("geoeval") + 1 :]


def first_cells(text):
    """The names in code type that head the rows of tables."""
    cells = re.findall(r"^\| (.*?) \|", text, re.MULTILINE)
    return [name for cell in cells for name in re.findall(r"`([^`]+)`", cell)]
