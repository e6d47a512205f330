"""The Compose file, the dashboard and the alerts, with all but Docker and Grafana themselves."""

import contextlib
import json
import re
import subprocess

import httpx
import pytest
import trustme

from support import compose
from support.endpoint import STORY, answer, error, rate_limit
from support.programs import program
from support.project import table
from support.waiting import wait_until

PASSWORDS = {
    "REDIS_PASSWORD": "r3d@is/pass#word",
    "POSTGRES_PASSWORD": "p0st:gres%pass word",
    "GRAFANA_PASSWORD": "gr4fana",
}
KEY = "sk-for-the-workers-alone"


def dashboard_queries():
    for file in (compose.ROOT / "grafana/dashboards").glob("*.json"):
        for panel in json.loads(file.read_text())["panels"]:
            yield from (target["expr"] for target in panel.get("targets", []))


def unreliable(request):
    if request.nth == 1 and "story 1." in request.text:
        return rate_limit()
    if request.nth == 1 and "story 2." in request.text:
        return error(500)
    return answer(f"In France: {STORY}" if "3." in request.text else STORY, delay_s=0.2)


@pytest.fixture
def deployment(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("compose"), trustme.CA()
    (folder / "tls").mkdir()
    authority.cert_pem.write_to_path(folder / "authority.pem")
    certificate = authority.issue_cert("127.0.0.1")
    certificate.private_key_pem.write_to_path(folder / "tls/redis.key")
    certificate.cert_chain_pems[0].write_to_path(folder / "tls/redis.crt")
    remote = {"REDIS_BIND": "127.0.0.1", "REDIS_TLS_DIR": str(folder / "tls")}
    variables = PASSWORDS | remote | {"OPENAI_API_KEY": KEY}
    with contextlib.closing(compose.Deployment(folder, variables)) as deployed:
        yield deployed


def test_the_fleet_runs_both_studies_and_every_dashboard_query_has_data(
    deployment, geoeval, endpoint
):
    endpoint.script = unreliable
    deployment.up("redis", "postgres", "prometheus")
    aggregator, *workers = deployment.up("aggregator", "worker", "worker")
    web = httpx.Client(trust_env=False)

    def get(port, path, **parameters):
        return web.get(f"http://127.0.0.1:{deployment.ports[port]}{path}", params=parameters)

    def series(query):
        return get("9090", "/api/v1/query", query=query).json()["data"]["result"]

    def scraped(sample):
        found = re.search(rf"^{re.escape(sample)} (.*)", get("9464", "/metrics").text, re.M)
        return found and float(found[1])

    # As with `docker compose exec aggregator geoeval submit`.
    own = aggregator.environment
    geoeval.environment |= {key: own[key] for key in own if key != "PATH"}
    geoeval.environment["GEOEVAL_DATABASE_URL"] = deployment.postgres.url
    model = {"api_key_env": "OPENAI_API_KEY", "rpm": 3000, "price": {"input": 1, "output": 1}}
    geoeval.command("submit", geoeval.write(200, models=[model]), **own)
    lane = 'model="m",run="demo"'
    wait_until(lambda: scraped(f'geoeval_bottleneck{{cause="rate_limit",{lane}}}'), every_s=0.2)
    wait_until(lambda: scraped('geoeval_time_left_seconds{run="demo"}') > 0, every_s=0.2)
    geoeval.wait_for("finished")
    geoeval.assert_one_outcome_each(200)
    totals = {
        f"geoeval_calls_total{{{lane}}}": 202,
        f"geoeval_retries_total{{{lane}}}": 2,
        f"geoeval_rate_limited_total{{{lane}}}": 1,
        f"geoeval_call_errors_total{{{lane}}}": 1,
        f"geoeval_call_duration_seconds_count{{{lane}}}": 202,
        f'geoeval_leakage_rate{{condition="system",{lane}}}': 0.1,
    }
    assert {sample: scraped(sample) for sample in totals} == totals
    queries = [query.replace("$run", "demo") for query in dashboard_queries()]
    wait_until(lambda: all(map(series, queries)), every_s=1)
    assert len(queries) > 30

    logs = [json.loads(line) for w in workers for line in w.log.read_text().splitlines()]
    (failure,) = [line for line in logs if line.get("action") == "call_failed"]
    assert (failure["run"], failure["job_id"]) == ("demo", "m/FRA/p2/system/0")

    # A worker elsewhere takes over, through a restart of the aggregator and a crash of PostgreSQL.
    for process in (aggregator, *workers):
        process.terminate()
        assert process.wait() == 0
    address = f"rediss://127.0.0.1:{deployment.ports['6380']}/0"
    trusted = f"{address}?ssl_ca_certs={deployment.folder / 'authority.pem'}"
    remote = geoeval.start("worker", "--concurrency", "2", GEOEVAL_REDIS_URL=trusted)
    (aggregator,) = deployment.up("aggregator")
    assert {sample: scraped(sample) for sample in totals} == totals
    geoeval.read("init", "geocoding", str(geoeval.folder))
    design = table("[geocoding]", {"examples": "examples.jsonl", "methods": ["direct"]})
    top = table("", {"name": "boxes", "study": "geocoding", "repeats": 5})
    (geoeval.folder / "boxes.toml").write_text(top + table("[[models]]", geoeval.model()) + design)
    endpoint.most_in_flight, box = 0, "(-10, -40, 100, 60)"
    endpoint.script = lambda request: answer(box, delay_s=1)
    geoeval.read("submit", str(geoeval.folder / "boxes.toml"))
    held_back = 'geoeval_bottleneck{cause="workers",model="m",run="boxes"}'
    wait_until(lambda: endpoint.calls > 204 and scraped(held_back), every_s=0.1)
    deployment.postgres.crash()
    wait_until(lambda: get("9464", "/health").status_code == 503, every_s=0.1)
    assert scraped('geoeval_service_up{service="database"}') == 0
    assert not aggregator.is_healthy()
    endpoint.script = lambda request: answer(box, delay_s=0.01)
    deployment.postgres.start()
    geoeval.wait_for("finished", "boxes")
    geoeval.assert_one_outcome_each(60, "boxes")
    assert (endpoint.calls, endpoint.most_in_flight) == (262, 2)
    (figures,) = json.loads(geoeval.read("results", "boxes", "--json"))["results"]
    labels = 'method="direct",model="m",recaller="",run="boxes"'
    assert scraped(f"geoeval_f1{{{labels}}}") == pytest.approx(figures["f1"]) != 0
    shown = get("9464", "/metrics").text + remote.output.read_text()
    shown += "".join(log.read_text() for log in deployment.folder.glob("[aw]*/log"))
    assert [secret for secret in (KEY, "r3d", "p0st") if secret in shown] == []
    web.close()


def test_only_loopback_is_published_and_no_password_has_a_default():
    services = json.loads(compose.read(compose.FILES[:1], PASSWORDS).stdout)["services"]
    assert set(services) == {"redis", "postgres", "worker", "aggregator", "prometheus", "grafana"}
    for service in services.values():
        assert "healthcheck" in service
        assert "build" in service or re.search(r":v?\d+\.\d+", service["image"])
        assert {port["host_ip"] for port in service.get("ports", [])} <= {"127.0.0.1"}
    assert "ports" not in services["worker"]
    redis = re.findall(r"\d+", services["redis"]["image"])
    assert tuple(map(int, redis)) >= (7, 4, 10), "Earlier releases let a client run its own code."
    for name in PASSWORDS:
        assert f"Set {name}" in compose.read(compose.FILES[:1], PASSWORDS | {name: ""}).stderr


@pytest.mark.parametrize("command", ["check config prometheus.yml", "test rules alerts_test.yml"])
def test_promtool_accepts_the_configuration_and_the_alerts(command):
    arguments = [program("promtool"), *command.split()]
    done = subprocess.run(
        arguments, cwd=compose.ROOT / "prometheus", capture_output=True, text=True
    )
    assert (done.returncode, "SUCCESS" in done.stdout) == (0, True), done.stdout + done.stderr
