"""A marked key, a provider that echoes it, and the search for it."""

import base64
import json

from support.endpoint import STORY, Response, answer, error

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
    ][request.number]


def write(geoeval, **model):
    models = [{"name": name, "api_key_env": "MY_KEY"} | model for name in ("open", "locked")]
    return geoeval.write(5, models=models)


def assert_no_trace(geoeval, *outputs):
    for command in (["status", "demo"], ["results", "demo"], ["results", "demo", "--json"]):
        outputs += (geoeval.read(*command).encode(),)
    assert "[key]" in json.dumps(geoeval.rows())
    files = [file for file in geoeval.folder.rglob("*") if file.is_file()]
    assert any(file.name == "geoeval.db" for file in files)
    # Base64 hides a text in one of three ways, depending on where it starts.
    forms = [MARK.encode(), *(base64.b64encode(MARK[n : n + 9].encode()) for n in range(3))]
    for content in (*outputs, *(file.read_bytes() for file in files)):
        assert not any(form in content for form in forms)
