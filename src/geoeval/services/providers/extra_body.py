"""`extra_body`: the user's own request fields, kept from breaking the budget or the format."""

import json
from typing import Any

from geoeval.models.errors import KeyPath, SettingError

# Names are compared in lower case and without underscores, as Gemini takes two spellings.
_RESERVED = {
    name: why
    for names, why in (
        ("model models fallbacks", "the model setting alone says which model answers"),
        ("messages contents prompt system systeminstruction", "the study writes the messages"),
        ("cachedcontent", "the study writes the messages"),
        ("stream streamoptions", "replies are read whole"),
        ("n candidatecount bestof numreturnsequences", "a call buys one answer. Use repeats"),
        (
            "tools functions plugins mcpservers websearchoptions searchparameters",
            "tools are billed beyond the tokens that the budget counts",
        ),
        (
            "maxtokens maxcompletiontokens maxoutputtokens maxnewtokens maxlength npredict "
            "numpredict maxtokenstosample",
            "the budget must know the output cap. Set max_tokens beside the model's name",
        ),
        ("apikey", "a key belongs in the variable that api_key_env names"),
    )
    for name in names.split()
}
_OPTION_TABLES = ("generationconfig", "options", "samplingparams", "extrabody")


def checked(extra: dict[str, Any], path: KeyPath = ("extra_body",)) -> dict[str, Any]:
    """Raises `SettingError` for a reserved field, or a value that is not JSON."""
    for key, value in extra.items():
        try:
            json.dumps(value, allow_nan=False)
        except (TypeError, ValueError):
            problem = "extra_body is sent as JSON, which has no dates, nan or inf. Use a string."
            raise SettingError((*path, key), problem) from None
        name = key.lower().replace("_", "")
        if name in _RESERVED:
            raise SettingError((*path, key), f"extra_body cannot set {key}: {_RESERVED[name]}.")
        if name in _OPTION_TABLES:
            if not isinstance(value, dict):
                raise SettingError((*path, key), f"{key} in extra_body must be a table.")
            checked(value, (*path, key))
    return extra


def merged(base: dict[str, Any], extra: dict[str, Any]) -> dict[str, Any]:
    """Tables are merged at every depth. Elsewhere `extra` wins."""
    result = dict(base)
    for key, value in extra.items():
        if isinstance(value, dict):
            own = result.get(key)
            value = merged(own if isinstance(own, dict) else {}, value)
        result[key] = value
    return result
