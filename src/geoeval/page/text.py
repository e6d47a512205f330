"""Other people's text, made fit to show and to share."""

import hashlib
import json
import re
from typing import Any

_CONTROLS = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_URL = re.compile(r"(?<=://)(?:[^\s/]*@)?([^\s?#\"'<>]*)([?#][^\s\"'<>]*)?")
_TOKEN_IN_PATH = re.compile(r"(?<=/)(?=[\w=~-]*\d)[\w=~-]{24,}")
_SECRET_NAME = re.compile(
    r"(?:key|token|auth|authorization|bearer|cookie|signature)$|secret|passw|credential", re.I
)
_SECRET_VALUE = re.compile(r"\b(?:Bearer|Basic) [\w.~+/=-]{12,}|\b(?:sk-|AIza|hf_|gsk_)[\w-]{16,}")
HIDDEN = "[hidden]"


def printable(text: str) -> str:
    """XML forbids control characters, and a change of direction would reverse the next figure."""
    return _CONTROLS.sub("\ufffd", text)


def abridged(text: str, length: int) -> str:
    """Both ends stay: names differ at their ends, and answers finish with their box."""
    if len(text) <= length:
        return text
    return f"{text[: length // 2]}…{text[-((length - 1) // 2) :]}"


def without_secrets(value: Any) -> Any:
    """JSON or a message, without what could be a key, or the credentials and query of a URL.

    Keys are never stored, but users can paste one into an address or into `extra_body`.
    """
    if isinstance(value, dict):
        return {
            name: HIDDEN if _is_secret(name, own) else without_secrets(own)
            for name, own in value.items()
        }
    if isinstance(value, list):
        return [without_secrets(own) for own in value]
    if not isinstance(value, str):
        return value
    bare = _URL.sub(lambda url: _TOKEN_IN_PATH.sub(HIDDEN, url[1]), value)
    return _SECRET_VALUE.sub(HIDDEN, bare)


def _is_secret(name: str, value: Any) -> bool:
    return isinstance(value, str | list | dict) and bool(_SECRET_NAME.search(name))


def fingerprint(data: Any) -> str:
    """Of data as a run stored it, so it does not depend on the format of the file."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    return f"SHA-256 {hashlib.sha256(text.encode()).hexdigest()}"
