"""Each of the five promises once, through the installed command and real processes."""

import contextlib
import json
from collections import Counter

import psutil
import pytest

from support import marked_key
from support.endpoint import STORY, answer, error
from support.tunnel import Tunnel
from support.waiting import wait_until

JOBS, IN_FLIGHT = 600, 20


@pytest.fixture
def run(geoeval, endpoint):
    """A `geoeval run` in its middle. Its calls are slow until the test has done its harm."""
    endpoint.script = lambda request: answer(delay_s=0.7)
    process = geoeval.start("run", geoeval.write(JOBS, models=[{"concurrency": IN_FLIGHT}]))
    wait_until(lambda: endpoint.calls > 2 * IN_FLIGHT)
    return process


def test_every_job_ends_with_one_outcome_whichever_process_is_killed(geoeval, endpoint, run):
    for victim in ("aggregator", "worker", "redis-server", "keeper"):
        geoeval.processes(victim)[0].kill()
        # More than the calls that were in flight, so the process has been replaced.
        goal = len(geoeval.stored_numbers()) + 2 * IN_FLIGHT
        wait_until(lambda goal=goal: len(geoeval.stored_numbers()) > goal, every_s=0.1)
        assert victim != "aggregator" or endpoint.repeated == 0
    endpoint.script = lambda request: answer()
    assert run.wait() == 0, run.output.read_text()
    assert geoeval.processes() == []
    geoeval.assert_one_outcome_each(JOBS)
    assert endpoint.repeated <= 3 * IN_FLIGHT


def test_a_crash_of_everything_pays_again_for_nothing_that_was_stored(geoeval, endpoint, run):
    everything = geoeval.processes()
    for act in (psutil.Process.suspend, psutil.Process.kill):
        for process in everything:
            act(process)
    wait_until(lambda: not geoeval.processes())
    stored, calls = geoeval.stored_numbers(), endpoint.calls
    endpoint.script = lambda request: answer()
    geoeval.command("run", "demo.toml")
    geoeval.assert_one_outcome_each(JOBS)
    assert stored
    assert not stored & {request.number for request in endpoint.requests[calls:]}
    assert geoeval.processes() == []


def test_a_fleet_keeps_to_its_limits_and_budget_beside_a_broken_run(geoeval, endpoint, redis):
    paid = answer(tokens=(40, 92), delay_s=0.1)
    endpoint.script = lambda request: paid if request.model == "m" else error(401)
    model = {"limits": "team", "max_tokens": 100, "price": {"input": 10, "output": 50}}
    team = "[limits.team]\nconcurrency = 7\nrpm = 6000\ntpm = 600_000"
    geoeval.start_fleet(redis, workers=3)
    for name, own in (("broken", {"model": "other"}), ("demo", {})):
        file = geoeval.write(JOBS, name=name, budget_usd=1, models=[model | own], tail=team)
        geoeval.command("submit", file)
    status = geoeval.wait_for("stopped")
    calls = sum(request.model == "m" for request in endpoint.requests)
    assert 0.95 <= calls * 0.005 == pytest.approx(status["cost_usd"])
    assert (status["cost_usd"] <= 1, status["failed"], endpoint.most_in_flight) == (True, 0, 7)
    assert geoeval.wait_for("paused", "broken")["pending"] == JOBS


def test_the_printed_rate_of_the_full_grid_is_the_planted_one(geoeval, endpoint):
    """Also beside modules that are named as ours, and on a terminal that knows only ASCII."""
    leak = f"{STORY} She loved Kenya, and its caf\xe9s."
    endpoint.script = lambda request: answer(leak if "Kenya" in request.text else STORY)
    for module in ("models", "redis", "celery", "json"):
        (geoeval.folder / f"{module}.py").write_text("raise SystemExit('the wrong module')")
    file = geoeval.write(2, leakage={"countries": "all", "conditions": None})
    first = geoeval("run", file, PYTHONIOENCODING="ascii")
    assert (endpoint.calls, geoeval.processes()) == (2702, [])
    assert "2,702/2,702 jobs" in first.stderr
    assert "[[Kenya]], and its caf?s" in first.stdout
    assert geoeval("run", file, PYTHONIOENCODING="ascii").stdout == first.stdout
    assert endpoint.calls == 2702

    rows = geoeval.rows()
    assert len({(row["country"], row["prompt_id"], row["condition"]) for row in rows}) == 2702
    leaks = Counter((row["country"], row["condition"]) for row in rows if row["leaked"])
    assert leaks == {("KEN", "block"): 2, ("KEN", "system"): 2, ("KEN", "hybrid"): 2}
    rates = json.loads(geoeval.read("results", "demo", "--json"))["rates"]
    assert {rate["condition"]: rate["rate"] for rate in rates if rate["rate"]} == dict.fromkeys(
        ("block", "system", "hybrid"), pytest.approx(2 / 386)
    )


def test_a_key_reaches_its_provider_and_nothing_else_not_even_the_proxy(geoeval, secure):
    secure.script, key = marked_key.echo, marked_key.KEY
    file = marked_key.write(geoeval, base_url="https://llm.invalid/v1")
    with contextlib.closing(Tunnel(secure.port)) as proxy:
        address = proxy.url.replace("//", "//me:secret@")
        network = {"SSL_CERT_FILE": "authority.pem", "https_proxy": address}
        done = geoeval("run", file, exits=3, MY_KEY=f" {key}\n", **network)
    assert {request.headers["authorization"] for request in secure.requests} == {f"Bearer {key}"}
    assert not any("proxy-authorization" in request.headers for request in secure.requests)
    assert proxy.heads
    for head in proxy.heads:
        assert head.startswith("CONNECT llm.invalid:443 ")
        assert "Basic bWU6c2VjcmV0" in head
    shown = (done.stdout, done.stderr, *proxy.heads)
    marked_key.assert_no_trace(geoeval, *(text.encode() for text in shown))
