"""Folders and files for their owner alone, whatever the umask: they hold prompts and answers.

One that is there already keeps its permissions.
"""

import os
from pathlib import Path
from typing import IO, Any


def make_private_folder(folder: Path) -> None:
    """Missing folders above it get the usual permissions."""
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)


def open_private(file: Path, mode: str) -> IO[Any]:
    return open(file, mode, opener=lambda name, flags: os.open(name, flags, 0o600))
