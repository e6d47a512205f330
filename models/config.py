"""Settings that come from the environment."""

import os
import re
from pathlib import Path
from typing import Self
from urllib.parse import quote

from msgspec import Struct
from msgspec.structs import replace

StrPath = str | os.PathLike[str]
ENV_FILE = Path(".env")


class Config(Struct, frozen=True, kw_only=True):
    """Where geoeval keeps its data, and which services it uses."""

    home: Path
    redis_url: str | None
    """A fleet's Redis. Without it, `geoeval run` starts a private one."""
    database_url: str | None
    """Without it, the database is a SQLite file in `home`."""
    env_file: Path = ENV_FILE
    """It has the API keys that the environment lacks. Nothing else is read from it."""

    @classmethod
    def from_environment(cls, home: StrPath | None = None) -> Self:
        return cls(
            home=Path(home or os.environ.get("GEOEVAL_HOME") or ".geoeval").expanduser().resolve(),
            redis_url=_with_password(os.environ.get("GEOEVAL_REDIS_URL", "").strip()) or None,
            database_url=os.environ.get("GEOEVAL_DATABASE_URL", "").strip() or None,
        )

    def for_run_file(self, file: Path) -> Self:
        """With the keys that are beside it."""
        return replace(self, env_file=file.absolute().parent / ENV_FILE)


def _with_password(url: str) -> str:
    """A password in a variable of its own needs no percent-encoding. The address's own wins."""
    password = os.environ.get("GEOEVAL_REDIS_PASSWORD")
    parts = re.fullmatch(r"(\w+://)(?:([^:@/]*)@)?([^@]*)", url)
    if not (password and parts):
        return url
    return f"{parts[1]}{parts[2] or ''}:{quote(os.fsencode(password), safe='')}@{parts[3]}"


def without_secrets(url: str) -> str:
    """The address of a service as it may be shown: no credentials and no query."""
    return re.sub(r"(^|(?<=://))(?![\w+]+://).*@", "", url).partition("?")[0]
