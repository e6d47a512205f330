"""Checks of `base_url` and `api_key_env`. They may hold a pasted key, so no error repeats them."""

import re
from urllib.parse import urlsplit

from geoeval.models.errors import SettingError

_VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,63}")
# Many keys are valid names too. A long run of letters and digits, or Google's prefix, shows them.
_KEY_LIKE = re.compile(r"^AIza|^(?:gsk|hf|sk)_[A-Za-z0-9]{20}|(?=[A-Za-z]*\d)[A-Za-z0-9]{24}")
_HOST = re.compile(r"(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?|[0-9a-f.]*:[0-9a-f:.]+")


def checked_url(url: str) -> str:
    """The address with its scheme and host in lower case, and without a trailing slash."""
    url = url.strip()
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not url.isprintable() or " " in url or "\\" in url:
        problem = 'must be an http:// or https:// address, as in "http://127.0.0.1:8000/v1".'
    elif "@" in parts.netloc:
        problem = "must not hold credentials. Put the key in the variable that api_key_env names."
    elif "?" in url or "#" in url:
        problem = (
            "must end before any ? or #. A key belongs in the variable that api_key_env names, "
            "and Azure's version in api_version."
        )
    elif not _HOST.fullmatch(parts.hostname or ""):
        problem = 'needs a valid host, as in "http://127.0.0.1:8000/v1".'
    else:
        return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"
    raise SettingError(("base_url",), f"base_url {problem}")


def without_path(url: str, ending: str) -> str:
    """`url` without the end of its path that the regular expression `ending` matches."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}{re.sub(f'(?:{ending})$', '', parts.path)}"


def checked_variable(name: str) -> str:
    if not _VARIABLE.fullmatch(name) or _KEY_LIKE.search(name):
        raise SettingError(
            ("api_key_env",),
            'api_key_env must be the name of an environment variable, as in "MY_KEY", with no $. '
            "The key itself belongs in that variable, never in the run file.",
        )
    return name
