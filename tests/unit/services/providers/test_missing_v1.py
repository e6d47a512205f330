import pytest

from geoeval.models.calls import Remedy
from geoeval.services.providers import PROVIDERS

HOST = "http://127.0.0.1:9"
PAGE = b"<!doctype html><html><script>setTimeout(start)</script><body>Chat</body></html>"


@pytest.fixture
def read(endpoint_of):
    def read(status, body, path="", provider="openai-compatible"):
        endpoint = endpoint_of(provider, base_url=HOST + path)
        return PROVIDERS[provider].read(endpoint, status, {}, body)

    return read


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (404, b'{"detail": "Not Found"}'),
        (404, b'{"error": {"code": 404, "message": "File Not Found", "type": "not_found_error"}}'),
        (404, b"404 page not found"),
        (404, b""),
        (405, b'{"detail": "Method Not Allowed"}'),
        (200, PAGE),
        (200, b'{"error": "Unexpected endpoint or method. (POST /chat/completions)"}'),
    ],
)
def test_only_an_address_without_a_version_is_told_to_add_one(read, status, body):
    for path in ("", "/api"):
        failure = read(status, body, path)
        assert (failure.remedy, failure.maybe_billed) == (Remedy.PAUSE, False)
        assert f'base_url = "{HOST}{path}/v1"' in failure.reason
    for other in ({"path": "/v1"}, {"path": "/v1beta/openai"}, {"provider": "azure"}):
        assert "lacks /v1" not in read(status, body, **other).reason


@pytest.mark.parametrize(
    ("status", "body", "remedy"),
    [
        (404, b'{"error": {"message": "The model x does not exist."}}', Remedy.PAUSE),
        (502, b"<html>Bad gateway</html>", Remedy.RETRY),
        (200, b'{"choices": [{"message": {"content": "It was not found', Remedy.RETRY),
    ],
)
def test_a_server_that_needs_no_version_has_its_own_faults(read, status, body, remedy):
    failure = read(status, body)
    assert (failure.remedy, "/v1" in failure.reason) == (remedy, False)


def test_a_page_that_tells_of_an_outage_is_waited_out(read):
    assert read(200, b"<html>Down for maintenance</html>").remedy is Remedy.RETRY
