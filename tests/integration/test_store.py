import random

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from msgspec.structs import replace
from sqlalchemy import text

from geoeval.models.calls import Endpoint, Price
from geoeval.models.config import Config
from geoeval.models.errors import InputError, StoreUnavailableError
from geoeval.models.jobs import Attempt, Outcome, Ticket, TicketResult
from geoeval.models.outcomes import Status, job_id
from geoeval.models.runs import Lane, Limits, RunStanding, Snapshot, Source, State
from geoeval.store import addresses, counters, ledger, outcomes, runs, schema
from geoeval.store.database import Database
from geoeval.store.lease import Lease, LeaseLostError

LANE = Lane(
    name="m",
    endpoint=Endpoint(
        provider="p", model="m", base_url="u", api_key_env=None, parameters={}, output_cap=9
    ),
    limits=Limits(group="g", rpm=None, tpm=None, concurrency=1),
    price=Price(input=1, output=1),
    timeout_s=1,
    max_attempts=1,
    source=Source.MODEL,
    lookup=False,
    keep_s=None,
)
PAID = Attempt(
    started_at=0,
    latency_s=0,
    request="{}",
    http_status=200,
    raw_reply="{}",
    billed=True,
    cost_usd=1,
)
OK, FAILED = Outcome(status=Status.OK, text="Yes."), Outcome(status=Status.FAILED, error="No.")


@pytest.fixture
def database(config):
    with Database(config) as opened:
        yield opened


@pytest.fixture
def sql(database):
    snapshot = Snapshot(
        name="r", study="s", design={}, lanes=[LANE], seed=0, repeats=1, reuse=True, budget_usd=None
    )
    with database.write() as connection:
        runs.save(connection, snapshot, {"m": 5})
        yield connection


def issued(sql, ticket_id):
    ticket = Ticket(
        id=ticket_id,
        run_id=1,
        lane="m",
        job_id="job",
        cell=("a", "b"),
        repeat=0,
        call_key="key",
        reserved_usd=3,
        worker="w",
        epoch="e",
    )
    ledger.reserve(sql, [ticket])
    assert ticket in ledger.reservations(sql)
    return ticket


def account(sql):
    totals = runs.get(sql, "r").lanes["m"]
    statuses = {status: count for status, count in totals.statuses.items() if count}
    assert statuses == {result.status: 1 for result in outcomes.results(sql, 1)}
    return statuses, totals.calls, totals.cost_usd, totals.possibly_spent_usd


@pytest.mark.parametrize("start", [None, "0001"])
def test_a_new_database_and_a_migrated_one_have_the_declared_schema(config, start):
    if start:
        config.home.mkdir()
        engine = addresses.engine_for(addresses.url_of(config))
        with engine.begin() as connection:
            schema.upgrade(connection, "", start)
        engine.dispose()
    with Database(config) as database, database.read() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, schema.metadata) == []
        assert context.get_current_revision() == schema.REVISION


def test_a_database_of_a_newer_release_is_refused(database, config):
    with database.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(InputError, match="newer geoeval"):
        Database(config)


def test_a_result_that_comes_again_counts_once(sql):
    result = TicketResult(ticket=issued(sql, "t1"), attempts=[PAID], outcome=OK)
    for results in ([result, result], [result], [TicketResult(ticket=result.ticket, lost=True)]):
        ledger.record(sql, results)
        assert account(sql) == ({"ok": 1}, 1, 1, 0)
    assert ledger.reservations(sql) == []


@pytest.mark.parametrize("step", [1, -1])
def test_an_empty_second_result_leaves_the_paid_one(sql, step):
    ticket = issued(sql, "t")
    both = [TicketResult(ticket=ticket, attempts=[PAID], outcome=OK), TicketResult(ticket=ticket)]
    ledger.record(sql, both[::step])
    totals = runs.get(sql, "r").lanes["m"]
    assert (totals.answered, totals.calls, totals.cost_usd) == (1, 1, 1)


def test_a_late_result_turns_possibly_spent_into_spent(sql):
    first, second = issued(sql, "t1"), issued(sql, "t2")
    ledger.record(sql, [TicketResult(ticket=first, lost=True)])
    assert account(sql) == ({}, 0, 0, 3)
    ledger.record(sql, [TicketResult(ticket=second, attempts=[PAID], outcome=OK)])
    late = TicketResult(ticket=first, attempts=[PAID], outcome=replace(OK, text="Late."))
    for _ in range(2):
        ledger.record(sql, [late])
        assert account(sql) == ({"ok": 1}, 2, 2, 0)
    ((_, row),) = outcomes.detailed(sql, 1)
    assert (row["text"], row["cost_usd"]) == ("Yes.", 2)


@pytest.mark.parametrize("order", [(OK, FAILED), (FAILED, OK)])
@pytest.mark.parametrize("together", [True, False])
def test_an_answer_outranks_a_failure(sql, order, together):
    results = [TicketResult(ticket=issued(sql, each.status), outcome=each) for each in order]
    for group in [results] if together else [[result] for result in results]:
        ledger.record(sql, group)
    assert account(sql)[0] == {"ok": 1}


def test_a_command_outranks_the_feeders_older_conclusion(sql):
    seen = runs.get(sql, "r")
    runs.command(sql, seen.id, State.PAUSED)
    runs.conclude(sql, seen, replace(RunStanding.of(seen), state=State.RUNNING))
    assert runs.get(sql, "r").state is State.PAUSED


def test_one_holder_has_the_lease_and_a_former_one_cannot_write(database):
    first, second = Lease(database, "fleet"), Lease(database, "fleet")
    assert (first.acquire(), second.acquire()) == (True, False)
    first.release()
    assert second.acquire()
    with pytest.raises(LeaseLostError):
        first.keep()


def test_counters_take_in_each_result_once(sql):
    limited = replace(PAID, error="Slow down.", rate_limited=True, latency_s=0.05, waited_s=2)
    again = replace(PAID, is_retry=True, latency_s=0.7)
    outcome = replace(OK, metric_increments={"leaks:x": 1})
    result = TicketResult(ticket=issued(sql, "t1"), attempts=[limited, again], outcome=outcome)
    for _ in range(2):
        ledger.record(sql, [result])
    assert counters.read(sql)[1, "m"] == {
        **dict.fromkeys(["latency:0.05", "latency:1", "rate_limited", "retries", "outcomes"], 1),
        "latency_s": 0.75,
        "waited_s": 2,
        "version:": 2,
        "metric:leaks:x": 1,
    }


def test_any_text_and_any_id_come_back_as_they_were_and_in_one_order(sql):
    odd = "a\tb\nc\\N \\. '; DROP TABLE runs; -- %s :x \U0001f30d"
    cells = [("B",), ("a",), (odd,), (random.Random(0).randbytes(5000).hex(),)]
    tickets = [
        replace(issued(sql, str(n)), cell=cell, job_id=job_id("m", cell, 0))
        for n, cell in enumerate(cells)
    ]
    ledger.record(
        sql, [TicketResult(ticket=t, outcome=replace(OK, text=t.cell[0])) for t in tickets]
    )
    stored = [(result.cell, row["text"]) for result, row in outcomes.detailed(sql, 1)]
    assert stored == [(t.cell, t.cell[0]) for t in sorted(tickets, key=lambda t: t.job_id)]


def test_writers_take_turns_and_readers_wait_for_none(database, config):
    with Database(config, busy_wait_s=0.01) as other, database.write() as first:
        first.execute(text("UPDATE database_info SET lease_broker = 'first'"))
        with other.read() as reader:
            assert reader.scalar(text("SELECT lease_broker FROM database_info")) is None
        with pytest.raises(StoreUnavailableError, match="lock"), other.write():
            pass


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:s3cret@127.0.0.1:1/db",
        "postgres://me@127.0.0.1:1/db?password=s3cret",
        "postgresql://me:a@s3cret@127.0.0.1:1/db",
        "postgresql://me:a/s3cret@127.0.0.1:1/db",
        "postgresql://me:a@b/s3cret@127.0.0.1:1/db",
        "mysql://me:s3cret@127.0.0.1:1/db",
    ],
)
def test_no_error_shows_the_databases_password(tmp_path, url):
    with pytest.raises((InputError, StoreUnavailableError)) as caught:
        Database(Config(home=tmp_path, redis_url=None, database_url=url))
    assert "s3cret" not in str(caught.value)


def test_jobs_are_found_by_ids_with_any_characters(sql):
    odd = ['say "hi"', "back\\slash\\", "a,b", '","', "{}", "NULL", " ", "", "7", "\n\t\U0001f30d"]
    ticket = issued(sql, "t")
    ended = [replace(ticket, id=f"t{job}", job_id=job) for job in odd]
    ledger.record(sql, [TicketResult(ticket=each, outcome=OK) for each in ended])
    assert outcomes.statuses(sql, 1, odd) == dict.fromkeys(odd, "ok")
    assert outcomes.statuses(sql, 1, ["a", "b", "say hi", "07", "null"]) == {}
