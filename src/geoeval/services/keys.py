"""API keys: reading them, where a worker may send them, and keeping them out of its reports."""

import io
import ipaddress
import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote, urlsplit

from dotenv import dotenv_values

from geoeval.files.text_files import read_text
from geoeval.models.calls import Endpoint
from geoeval.models.config import ENV_FILE
from geoeval.models.errors import InputError
from geoeval.services.geoparsers import GEOPARSERS, Geoparser
from geoeval.services.providers import PROVIDERS, Provider

_SHORTEST_SECRET = 8
"""A shorter key, such as "x" or "EMPTY", is a placeholder, and removing it would damage answers."""


class KeyUnavailableError(InputError):
    """This process has no key that it may send to an endpoint."""


def read_key(variable: str, env_file: Path) -> str:
    """From the environment, or else from the file.

    What is read never enters an environment. A stranger's run file may name any variable as its
    key, such as PYTHONPATH, and their `.env` would then steer our processes.
    """
    key = os.environ.get(variable, "").strip() or _saved_key(variable, env_file)
    if not key:
        raise KeyUnavailableError(
            f"The variable {variable} is not set, or is empty, both in the environment and in "
            f"{env_file.absolute()}."
        )
    if not (key.isascii() and key.isprintable()):
        raise KeyUnavailableError(
            f"The variable {variable} holds a line break or another character that no key has."
        )
    return key


def _saved_key(variable: str, env_file: Path) -> str:
    try:
        # A folder of this name is usually a virtual environment.
        text = read_text(env_file) if env_file.is_file() else ""
    except (InputError, OSError) as error:
        raise KeyUnavailableError(f"The variable {variable} is not set. {error}") from None
    return (dotenv_values(stream=io.StringIO(text), interpolate=False).get(variable) or "").strip()


def host_of(url: str) -> str:
    return urlsplit(url).hostname or ""


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class KeyPolicy:
    """Anyone who can submit a run chooses a variable and a host, so the worker checks the pair.

    Each entry of `allowed` is `VARIABLE=HOST`, or a bare `HOST`, which may be sent any variable.
    """

    def __init__(self, allowed: Iterable[str] = (), env_file: Path = ENV_FILE) -> None:
        self._env_file = env_file
        self._allowed: set[tuple[str, str]] = set()
        for entry in allowed:
            variable, _, host = entry.strip().rpartition("=")
            if not re.fullmatch(r"[\w.:-]+", host) or host.count(":") == 1:
                raise InputError(
                    f'"{entry}" is not a host to allow. Write HOST or VARIABLE=HOST, with no '
                    "scheme, port or path, as in MY_KEY=llm.example.org."
                )
            self._allowed.add((variable, host.lower()))

    def key_for(self, endpoint: Endpoint) -> str | None:
        variable = endpoint.api_key_env
        if variable is None:
            return None
        host = host_of(endpoint.base_url)
        if not (
            is_loopback(host)
            or self._allowed & {(variable, host), ("", host)}
            or _is_providers_own(endpoint, variable)
        ):
            raise KeyUnavailableError(
                f"The worker may not send {variable} to {host}. "
                f"To allow it, start the worker with --allow-host {variable}={host}."
            )
        return read_key(variable, self._env_file)


def _is_providers_own(endpoint: Endpoint, variable: str) -> bool:
    """A provider's usual variable goes only to its own host. Any other goes to the one named."""
    services: list[Provider | Geoparser] = [*PROVIDERS.usable(), *GEOPARSERS.usable()]
    owners = [service for service in services if service.api_key_env == variable]
    name = endpoint.provider
    named = GEOPARSERS[name] if name in GEOPARSERS else PROVIDERS.require(name)
    return endpoint.base_url.startswith("https://") and any(
        provider.base_url and host_of(provider.base_url) == host_of(endpoint.base_url)
        for provider in owners or [named]
    )


class Redactor:
    """Removes a key from what a provider sends back, in the spellings that servers echo it in."""

    def __init__(self, key: str | None) -> None:
        self._key = key if key and len(key) >= _SHORTEST_SECRET else ""
        escaped = json.dumps(self._key)[1:-1]
        forms = {self._key, escaped, escaped.replace("/", r"\/"), quote(self._key, safe="")}
        self._forms = [form.encode() for form in sorted(forms, key=len, reverse=True) if form]
        # JSON may write any character as \uXXXX. That is rare, and slower to look for.
        self._any_escapes = re.compile(
            "".join(rf"(?:\\?{re.escape(c)}|(?i:\\u{ord(c):04x}))" for c in self._key).encode()
        )

    def clean(self, data: bytes) -> bytes:
        for form in self._forms:
            data = data.replace(form, b"[key]")
        if self._key and b"\\u00" in data:
            data = self._any_escapes.sub(b"[key]", data)
        return data

    def clean_text(self, text: str) -> str:
        return self.clean(text.encode(errors="replace")).decode()
