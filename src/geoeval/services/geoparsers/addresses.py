"""The address of an endpoint, from as much of it as a user has given."""

from urllib.parse import urlsplit


def with_path(base_url: str, path: str) -> str:
    """`base_url` ending in `path`, such as "/api/search", of which it may hold the start."""
    parts = urlsplit(base_url)
    given, wanted = parts.path.rstrip("/").split("/"), path.strip("/").split("/")
    shared = next((n for n in range(len(wanted), 0, -1) if given[-n:] == wanted[:n]), 0)
    return parts._replace(path="/".join(given + wanted[shared:]), fragment="").geturl()
