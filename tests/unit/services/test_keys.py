"""The policy alone is asked here. Nothing is sent anywhere."""

import json
from urllib.parse import quote

import pytest

from geoeval.models.calls import Endpoint
from geoeval.models.errors import InputError
from geoeval.services.keys import KeyPolicy, KeyUnavailableError, Redactor


@pytest.mark.parametrize(
    ("provider", "url", "variable", "allowed", "sent"),
    [
        ("openai", "https://api.openai.com/v1", "OPENAI_API_KEY", [], True),
        ("openai", "https://api.openai.com/v1", "TEAM_KEY", [], True),
        ("openai-compatible", "https://api.openai.com/v1", "OPENAI_API_KEY", [], True),
        ("openai", "http://127.0.0.1:9/v1", "OPENAI_API_KEY", [], True),
        ("openai", "http://[::1]:9/v1", "OPENAI_API_KEY", [], True),
        ("openai", "http://localhost:9/v1", "OPENAI_API_KEY", [], True),
        ("openai", "http://api.openai.com/v1", "OPENAI_API_KEY", [], False),
        ("openai", "https://api.openai.com.example.org/v1", "OPENAI_API_KEY", [], False),
        ("openai", "https://127.0.0.1.example.org/v1", "OPENAI_API_KEY", [], False),
        ("openrouter", "https://openrouter.ai/api/v1", "OPENAI_API_KEY", [], False),
        ("azure", "https://anyones.openai.azure.com", "AZURE_OPENAI_API_KEY", [], False),
        ("openai-compatible", "https://example.org/v1", "TEAM_KEY", [], False),
        ("openai-compatible", "https://example.org/v1", "TEAM_KEY", ["Example.org"], True),
        ("openai-compatible", "https://example.org/v1", "TEAM_KEY", ["TEAM_KEY=example.org"], True),
        ("openai-compatible", "https://example.org/v1", "TEAM_KEY", ["OTHER=example.org"], False),
    ],
)
def test_a_key_goes_only_where_it_may(monkeypatch, provider, url, variable, allowed, sent):
    monkeypatch.setenv(variable, "the-key")
    endpoint = Endpoint(
        provider=provider,
        model="m",
        base_url=url,
        api_key_env=variable,
        parameters={},
        output_cap=9,
    )
    if sent:
        assert KeyPolicy(allowed).key_for(endpoint) == "the-key"
    else:
        with pytest.raises(KeyUnavailableError, match="--allow-host"):
            KeyPolicy(allowed).key_for(endpoint)


@pytest.mark.parametrize("entry", ["https://example.org", "example.org:8000", "KEY=", "*"])
def test_an_allowed_host_must_be_a_bare_host(entry):
    with pytest.raises(InputError, match="VARIABLE=HOST"):
        KeyPolicy([entry])


def test_a_key_is_removed_in_each_spelling():
    key = 'sk-a/b+c"d=123'
    for spelling in (
        key,
        json.dumps(key)[1:-1],
        quote(key, safe=""),
        r"sk-a\/b\u002Bc\"d\u003d123",
    ):
        assert Redactor(key).clean_text(f"<{spelling}>") == "<[key]>"


def test_a_placeholder_key_does_not_damage_answers():
    assert Redactor("test").clean(b"the greatest") == b"the greatest"
