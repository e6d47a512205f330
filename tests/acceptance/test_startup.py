"""An aggregator that starts before its servers."""

import contextlib

import psycopg

from support.postgres import PostgresServer
from support.waiting import wait_until


def test_the_aggregator_waits_for_both_servers_and_says_so_once(geoeval, endpoint, redis):
    with contextlib.closing(PostgresServer()) as postgres:
        geoeval.environment["GEOEVAL_DATABASE_URL"] = postgres.url
        geoeval.command("submit", geoeval.write(2))
        postgres.crash()
        redis.kill()
        aggregator, _ = geoeval.start_fleet(redis, workers=0)
        stopped = geoeval.start("aggregator")
        for each in (aggregator, stopped):
            wait_until(lambda output=each.output: "Waiting for it" in output.read_text())
        stopped.terminate()
        assert stopped.wait() == 0
        assert "cannot be used" in geoeval.command("status", exits=3).stderr

        postgres.start()
        wait_until(lambda: "Redis at" in aggregator.output.read_text())
        redis.start()
        geoeval.start_workers(1)
        geoeval.wait_for("finished")
        said = aggregator.output.read_text()
    assert (said.count("The database"), said.count("Redis at"), endpoint.calls) == (1, 1, 2)


def test_it_outlives_a_connection_that_is_cut_while_it_starts(geoeval, postgres, redis):
    url = geoeval.environment["GEOEVAL_DATABASE_URL"] = postgres.new_url()
    geoeval.command("submit", geoeval.write(2))
    cut = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
    with psycopg.connect(url) as holder:
        holder.execute("LOCK TABLE alembic_version")
        aggregator, _ = geoeval.start_fleet(redis, workers=0)
        wait_until(lambda: geoeval.sql(cut))
    wait_until(lambda: "is working" in aggregator.output.read_text() or aggregator.poll())
    assert aggregator.poll() is None


def test_it_does_not_wait_for_a_server_that_refuses_its_password(geoeval, postgres, redis):
    wrong = postgres.url.replace("p%40ss", "wrong")
    done = geoeval("aggregator", exits=3, GEOEVAL_DATABASE_URL=wrong, GEOEVAL_REDIS_URL=redis.url)
    assert "password authentication failed" in done.stderr
