"""A fleet's secrets: its workers' keys, and the password of its Redis."""

import contextlib

from support.marked_key import KEY, MARK, assert_no_trace, echo, write
from support.redis_server import RedisServer, free_port
from support.waiting import wait_until


def test_a_fleet_works_over_tls_and_keeps_the_key_out_of_redis(
    geoeval, endpoint, authority, tmp_path_factory
):
    endpoint.script = echo
    folder, port = tmp_path_factory.mktemp("redis"), free_port()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "r.pem")
    # With appendonly it keeps every write, not just the last.
    options = f"""--tls-port {port} --tls-cert-file r.pem --tls-key-file r.pem --tls-auth-clients no
        --appendonly yes --user fleet on >p@ss/word ~* &* +@all"""
    with contextlib.closing(RedisServer(folder, *options.split())) as redis:
        redis.url = f"rediss://fleet:p%40ss%2Fword@127.0.0.1:{port}/0"
        refused = geoeval.command("doctor", exits=1, GEOEVAL_REDIS_URL=redis.url)
        assert "certificate" in refused.stdout
        geoeval.environment["SSL_CERT_FILE"] = "authority.pem"
        geoeval.start_fleet(redis, workers=0)
        geoeval.start_workers(1, MY_KEY=KEY)
        geoeval.command("submit", write(geoeval))
        assert geoeval.wait_for("paused")["done"] == 2
        redis.client.save()
    dumps = [file.read_bytes() for file in folder.rglob("*") if file.is_file()]
    assert any(b"Your key is Bearer [key]" in dump for dump in dumps)
    assert_no_trace(geoeval, *dumps)


def test_a_password_in_the_redis_address_is_not_shown(geoeval, redis):
    url = redis.url.replace("//", f"//user:{MARK}@")
    outputs = [
        geoeval.command("doctor", exits=1, GEOEVAL_REDIS_URL=url).stdout,
        geoeval.command("run", geoeval.write(1), exits=3, GEOEVAL_REDIS_URL=url).stderr,
        geoeval("worker", exits=2, GEOEVAL_REDIS_URL=f"redis://:{MARK}/x@127.0.0.1").stderr,
    ]
    worker = geoeval.start("worker", GEOEVAL_REDIS_URL=url)
    wait_until(lambda: "cannot be used" in worker.output.read_text())
    for output in (*outputs, worker.output.read_text()):
        assert "Redis" in output
        assert MARK not in output
