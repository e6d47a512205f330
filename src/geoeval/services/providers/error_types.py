"""OpenRouter's `error_type`, which names an error alike whichever provider is behind it."""

from typing import Any

from geoeval.services.providers.payload import dig, text

AT_CAP = "max_tokens_exceeded"
"""No failure: the answer ran into its output cap."""

# The rules for the status decide, unless `rules.BY_TYPE` has one for the type. "unmapped" and
# types that are not known keep the status that they came with.
_STATUSES = {
    name: status
    for status, names in {
        400: "invalid_request invalid_prompt context_length_exceeded token_limit_exceeded "
        "invalid_image image_too_large image_too_small unsupported_image_format image_not_found "
        "image_download_failed string_too_long",
        401: "authentication",
        402: "payment_required",
        403: "permission_denied refusal content_policy_violation",
        404: "not_found",
        412: "precondition_failed",
        413: "payload_too_large",
        422: "unprocessable",
        429: "rate_limit_exceeded",
        500: "server",
        502: "provider_unavailable",
        503: "provider_overloaded",
        504: "timeout",
    }.items()
    for name in names.split()
}
_ABOUT_THE_ACCOUNT = (401, 402, 429)


def error_type(error: dict[str, Any]) -> str:
    """Empty if the error has none."""
    return text(dig(error, "metadata", "error_type") or error.get("error_type"))


def meant_status(kind: str, status: int) -> int:
    """The status that an error of this type stands for."""
    return status if status in _ABOUT_THE_ACCOUNT else _STATUSES.get(kind, status)
