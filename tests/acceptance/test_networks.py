"""TLS and proxies, as they stand between a worker and a real provider or Redis."""

import contextlib
import ssl

import pytest
import trustme

from support.endpoint import Endpoint
from support.redis_server import RedisServer, free_port
from support.tunnel import Tunnel

KEY = "sk-only-for-the-provider"


@pytest.fixture
def authority(tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    return authority


@pytest.fixture
def secure(authority):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1", "llm.invalid").configure_cert(context)
    with contextlib.closing(Endpoint(tls=context)) as endpoint:
        yield endpoint


def test_a_key_goes_only_to_a_server_whose_certificate_is_trusted(geoeval, secure):
    file = geoeval.write(3, models=[{"base_url": f"{secure.url}/v1", "api_key_env": "MY_KEY"}])
    refused = geoeval("doctor", file, "--call", exits=1, MY_KEY=KEY)
    assert "certificate" in refused.stdout
    assert secure.calls == 0

    geoeval("run", file, MY_KEY=KEY, SSL_CERT_FILE="authority.pem")
    assert [request.headers["authorization"] for request in secure.requests] == [
        f"Bearer {KEY}"
    ] * 3


def test_calls_go_through_the_proxy_which_never_sees_the_key(geoeval, secure):
    file = geoeval.write(
        3, models=[{"base_url": "https://llm.invalid/v1", "api_key_env": "MY_KEY"}]
    )
    with contextlib.closing(Tunnel(secure.port)) as proxy:
        address = proxy.url.replace("//", "//me:secret@")
        geoeval("run", file, MY_KEY=KEY, SSL_CERT_FILE="authority.pem", https_proxy=address)
    assert secure.calls == 3
    assert proxy.heads
    for head in proxy.heads:
        assert head.startswith("CONNECT llm.invalid:443 ")
        assert "Basic bWU6c2VjcmV0" in head
        assert KEY not in head


def test_a_fleet_works_over_tls_with_a_password(geoeval, endpoint, authority, tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("redis"), free_port()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "r.pem")
    options = f"""--tls-port {port} --tls-cert-file r.pem --tls-key-file r.pem --tls-auth-clients no
        --user fleet on >p@ss/word ~* &* +@all"""
    redis = RedisServer(folder, *options.split())
    try:
        redis.url = f"rediss://fleet:p%40ss%2Fword@127.0.0.1:{port}/0"
        assert "certificate" in geoeval("doctor", exits=1, GEOEVAL_REDIS_URL=redis.url).stdout
        geoeval.environment["SSL_CERT_FILE"] = "authority.pem"
        geoeval.start_fleet(redis, workers=1)
        geoeval("submit", geoeval.write(5))
        geoeval.wait_for("finished")
    finally:
        redis.kill()
    assert endpoint.calls == 5
