import pytest

from geoeval.models.calls import Allowance
from geoeval.services.providers import PROVIDERS
from support.shapes import encode, google_error

DATE = {"date": "Mon, 01 Jan 2024 00:00:00 GMT"}
RESETS = {"x-ratelimit-reset-requests": "20ms", "x-ratelimit-reset-tokens": "6m0s"}
BAD = ("soon", "", "-1", "nan", "inf", "1e999", "Mon, 99 Jan 2024 00:00:00 GMT")


@pytest.mark.parametrize(
    ("status", "headers", "wait_s"),
    [
        (429, {"retry-after": "3"}, 3),
        (503, {"retry-after": "0.25"}, 0.25),
        (429, {"retry-after": "0", **RESETS}, 0),
        (429, {"retry-after": "3", "retry-after-ms": "1500"}, 1.5),
        (429, {"retry-after": "3", "retry-after-ms": "nan"}, 3),
        (429, {"retry-after": "Mon, 01 Jan 2024 00:00:07 GMT", **DATE}, 7),
        (429, {"retry-after": "Mon Jan  1 00:00:07 2024", **DATE}, 7),
        (429, {"retry-after": "Mon, 01 Jan 2024 00:00:07 GMT"}, 0),
        (429, RESETS, 0.02),
        (429, {**RESETS, "x-ratelimit-remaining-tokens": "0"}, 360),
        (429, {"anthropic-ratelimit-requests-reset": "2024-01-01T00:00:09Z", **DATE}, 9),
        (429, {"x-ratelimit-reset": "1704067204000", **DATE}, 4),
        (500, RESETS, None),
        *((429, {"retry-after": value}, None) for value in BAD),
    ],
)
def test_reads_the_wait_in_every_form(endpoint_of, status, headers, wait_s):
    failure = PROVIDERS["openai"].read(endpoint_of("openai"), status, headers, b"")
    assert failure.retry_after_s == wait_s


def test_reads_geminis_wait_from_the_body(endpoint_of):
    body = encode(google_error(429, "RESOURCE_EXHAUSTED", {"retryDelay": "47.5s"}))
    assert PROVIDERS["gemini"].read(endpoint_of("gemini"), 429, {}, body).retry_after_s == 47.5


@pytest.mark.parametrize(
    ("provider", "limits", "expected"),
    [
        ("openai", {"requests": "500", "tokens": "30000"}, Allowance(rpm=500, tpm=30000)),
        ("azure", {"requests": "500", "tokens": "-1"}, Allowance(rpm=500)),
        ("openai", {"requests": "0", "tokens": "lots"}, None),
        ("openai", {}, None),
        ("anthropic", {"requests": "50", "tokens": "9000"}, Allowance(rpm=50, tpm=9000)),
        ("anthropic", {"input-tokens": "30", "output-tokens": "8"}, Allowance(tpm=38)),
        ("anthropic", {"requests": "inf"}, None),
    ],
)
def test_reads_declared_limits(provider, limits, expected):
    name = "anthropic-ratelimit-{}-limit" if provider == "anthropic" else "x-ratelimit-limit-{}"
    headers = {name.format(kind): value for kind, value in limits.items()}
    assert PROVIDERS[provider].allowance(headers) == expected
