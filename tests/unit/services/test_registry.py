"""What becomes of another package's mistakes."""

import json
from importlib.metadata import EntryPoint

import pytest

from geoeval.models.calls import Failure, Remedy
from geoeval.models.settings import ModelSettings
from geoeval.plugins import CustomGeoparser, CustomProvider, Place, Point, Reply, Usage
from geoeval.services import registry
from geoeval.services.providers import Provider


@pytest.fixture
def providers(monkeypatch):
    targets = {
        "ours": "absent:Shadow",
        "good": "geoeval.plugins:OpenAICompatible",
        "broken": "absent:Provider",
        "odd": "json:loads",
        "unfinished": "geoeval.plugins:CustomProvider",
    }
    points = [EntryPoint(name, target, "group") for name, target in targets.items()]
    monkeypatch.setattr(registry, "entry_points", lambda group: points)
    return registry.Registry("group", Provider, {"ours": "built in"})


def test_a_broken_package_harms_no_other_and_none_replaces_ours(providers):
    assert list(providers) == ["ours", "good", "broken", "odd", "unfinished"]
    assert list(providers.usable()) == ["built in", providers["good"]]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("broken", "No module named 'absent'. Mend or reinstall"),
        ("odd", "no subclass"),
        ("unfinished", "abstract"),
        ("missing", "Install it beside geoeval"),
    ],
)
def test_one_that_cannot_be_used_says_why(providers, name, message):
    with pytest.raises(registry.PluginError, match=message):
        providers.require(name)


class Acme(CustomProvider):
    base_url = "https://api.example.com"
    url = headers = body = None

    def reply(self, document):
        return Reply(text=document["a"], usage=Usage(input_tokens=1, output_tokens=document["n"]))


@pytest.mark.parametrize(
    ("status", "document", "remedy"),
    [
        (200, {"a": "Hello", "n": 2}, None),
        (200, {"n": 2}, Remedy.RETRY),
        (200, {"a": None, "n": 2}, Remedy.RETRY),
        (200, {"a": "Hello", "n": "2"}, Remedy.RETRY),
        (200, {"a": "Hello", "n": -2}, Remedy.RETRY),
        (429, {}, Remedy.SLOW_DOWN),
        (401, {}, Remedy.PAUSE),
    ],
)
def test_a_providers_reply_is_checked(status, document, remedy):
    model = ModelSettings(name="m", provider="acme", model="m")
    endpoint = Acme().endpoint(model, answer_tokens=9, temperature=1)
    assert endpoint.parameters == {"temperature": 1, "max_tokens": 9}
    found = Acme().read(endpoint, status, {}, json.dumps(document).encode())
    assert getattr(found, "remedy", None) is remedy
    assert getattr(found, "maybe_billed", False) is (remedy is Remedy.RETRY)
    assert ("KeyError('a')" in getattr(found, "reason", "")) is (document == {"n": 2})


class Atlas(CustomGeoparser):
    url = parameters = None

    def place(self, query, document):
        return Place(name="other", point=Point(**document["hits"][0])) if document["hits"] else None


@pytest.mark.parametrize(
    ("status", "body", "kind"),
    [
        (200, b'{"hits": [{"lat": 1, "lon": 2}]}', Place),
        (200, b'{"hits": []}', type(None)),
        (500, b'{"hits": []}', Failure),
        (200, b'{"hits": [{"lat": 100, "lon": 2}]}', Failure),
        (200, b'{"error": "quota"}', Failure),
        (200, b"<html>", Failure),
    ],
)
def test_a_geoparsers_error_is_never_not_found(status, body, kind):
    found = Atlas().read("asked", status, {}, body)
    assert type(found) is kind
    assert getattr(found, "name", "asked") == "asked"
