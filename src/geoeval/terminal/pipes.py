"""Standard output and error, whose reader may leave early, as `head` does."""

import io
import os
import sys
from pathlib import Path
from typing import Any, TextIO


class _Outlet(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except ConnectionError:
            return len(data)


def ignore_closed_pipes() -> None:
    """What nobody reads is dropped, so a command does its work and exits as it otherwise would."""
    # Answers come in any script, and a terminal may know only ASCII or Latin-1.
    if sys.stdout is sys.__stdout__:
        sys.stdout = _reopened(sys.stdout, errors="replace")
    if sys.stderr is sys.__stderr__:
        sys.stderr = _reopened(sys.stderr, errors="backslashreplace")


def _reopened(stream: TextIO | None, errors: str) -> TextIO:
    if not isinstance(stream, io.TextIOWrapper):  # It was closed from the start, as by `>&-`.
        return Path(os.devnull).open("w", errors=errors)
    outlet = io.BufferedWriter(_Outlet(stream.fileno(), "w", closefd=False))
    prompt = stream.line_buffering or stream.write_through
    return io.TextIOWrapper(outlet, stream.encoding, errors, line_buffering=prompt)
