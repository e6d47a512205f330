"""A marked key is sent to the provider, and is found nowhere else."""

import base64
import json

from support.endpoint import STORY, Response, answer, error
from support.waiting import wait_until

MARK = "MARKEDsecret"
KEY = f"sk-{MARK}/0123+456"


def echo(request):
    key = request.headers["authorization"]
    escaped = "".join(f"\\u{ord(character):04x}" for character in key)
    if request.model == "locked":
        return error(401, f"Incorrect API key provided: {key}")
    return [
        answer(f"{STORY} Your key is {key}."),
        error(400, f"Bad request from {key}", headers={"x-echo": key}),
        Response(f"<html>{key}</html>".encode(), 500) if request.nth == 1 else answer(),
        Response(f'{{"error": {{"message": "{escaped}"}}}}'.encode(), 400),
        Response(json.dumps({"error": key}).replace("/", "\\/").encode(), 400),
    ][int(request.text.split("story ")[1][0])]


def write(geoeval):
    models = [{"name": name, "api_key_env": "MY_KEY"} for name in ("open", "locked")]
    return geoeval.write(5, models=models)


def assert_no_trace(geoeval, *outputs):
    for command in (["status", "demo"], ["results", "demo"], ["results", "demo", "--json"]):
        outputs += (geoeval(*command).stdout.encode(),)
    assert "[key]" in json.dumps(geoeval.rows())
    files = [file for file in geoeval.folder.rglob("*") if file.is_file()]
    assert any(file.name == "geoeval.db" for file in files)
    # Base64 hides a text in one of three ways, depending on where it starts.
    forms = [MARK.encode(), *(base64.b64encode(MARK[n : n + 9].encode()) for n in range(3))]
    for content in (*outputs, *(file.read_bytes() for file in files)):
        assert not any(form in content for form in forms)


def test_a_local_run_keeps_the_key_out_of_everything(geoeval, endpoint):
    endpoint.script = echo
    done = geoeval("run", write(geoeval), exits=3, MY_KEY=f" {KEY}\n")
    assert {request.headers["authorization"] for request in endpoint.requests} == {f"Bearer {KEY}"}
    assert_no_trace(geoeval, done.stdout.encode(), done.stderr.encode())


def test_a_fleet_keeps_the_key_out_of_redis(geoeval, endpoint, redis):
    endpoint.script = echo
    redis.client.config_set("appendonly", "yes")  # It then keeps every write, not just the last.
    geoeval.start_fleet(redis, workers=0)
    geoeval.start_workers(1, MY_KEY=KEY)
    geoeval("submit", write(geoeval))
    geoeval.wait_for("paused")
    redis.client.save()
    dumps = [file.read_bytes() for file in redis.folder.rglob("*") if file.is_file()]
    assert any(b"Your key is Bearer [key]" in dump for dump in dumps)
    assert_no_trace(geoeval, *dumps)


def test_doctor_does_not_show_an_echoed_key(geoeval, endpoint):
    endpoint.script = lambda request: error(401, request.headers["authorization"])
    output = geoeval("doctor", write(geoeval), "--call", exits=1, MY_KEY=KEY).stdout
    assert "[key]" in output
    assert MARK not in output


def test_a_redirect_is_not_followed(geoeval, endpoint):
    endpoint.script = lambda request: Response(status=307, headers={"Location": "/elsewhere"})
    assert "redirects" in geoeval("run", write(geoeval), exits=3, MY_KEY=KEY).stdout
    assert {request.path for request in endpoint.requests} == {"/v1/chat/completions"}


def test_a_password_in_the_redis_address_is_not_shown(geoeval, redis):
    url = redis.url.replace("//", f"//user:{MARK}@")
    outputs = [
        geoeval("doctor", exits=1, GEOEVAL_REDIS_URL=url).stdout,
        geoeval("run", geoeval.write(1), exits=3, GEOEVAL_REDIS_URL=url).stderr,
        geoeval("worker", exits=2, GEOEVAL_REDIS_URL=f"redis://:{MARK}/x@127.0.0.1").stderr,
    ]
    worker = geoeval.start("worker", GEOEVAL_REDIS_URL=url)
    wait_until(lambda: "cannot be used" in worker.output.read_text())
    for output in (*outputs, worker.output.read_text()):
        assert "Redis" in output
        assert MARK not in output
