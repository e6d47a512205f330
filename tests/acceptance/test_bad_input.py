"""Bad input exits 2, with nothing started. The many kinds are in tests/unit/test_loading.py."""

import pytest


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"models": [{"max_token": 5}]}, ["demo.toml, line 10", 'Did you mean "max_tokens"?']),
        ({"leakage": {"countries": ["Frence"]}}, ["demo.toml, line 13", '"France"']),
        ({"leakage": {"conditions": ["sytem"]}}, ["leakage.conditions", '"system"']),
        ({"leakage": {"prompts": "dem.jsonl"}}, ["leakage.prompts", '"demo.jsonl"']),
        ({"models": [{"api_key_env": "MY_KEI"}]}, ["MY_KEI is not set", '"MY_KEY"']),
        ({"budget_usd": 5}, ["models[1].price", "budget_usd needs a price"]),
    ],
)
def test_run_names_the_place_and_the_remedy(geoeval, endpoint, settings, words):
    done = geoeval("run", geoeval.write(**settings), exits=2, MY_KEY="a-good-key")
    assert [word for word in words if word not in done.stderr] == []
    assert (done.stdout, endpoint.calls, geoeval.processes()) == ("", 0, [])
    assert geoeval("status", "--json").stdout == "[]\n"


def test_other_commands_say_what_is_wrong(geoeval):
    assert "no runs" in geoeval("results", "demo", exits=2).stderr
    assert not geoeval.home.exists()
    geoeval("run", geoeval.write(1))
    for arguments, words in [
        (["status", "dmeo"], 'Did you mean "demo"?'),
        (["pause", "dmeo"], 'Did you mean "demo"?'),
        (["export", "demo", "--out", "rows.xyz"], ".jsonl"),
        (["export", "demo", "--out", "demo.toml/rows.jsonl"], "Cannot write"),
        (["init", "leakge"], 'Did you mean "leakage"?'),
        (["run", "dmeo.toml"], 'Did you mean "demo.toml"?'),
        (["run", "demo.toml", "--limit", "0"], "--limit"),
        (["worker"], "GEOEVAL_REDIS_URL"),
    ]:
        assert words in geoeval(*arguments, exits=2).stderr
    for url in ("nonsense", "sqlite://", "nosuchdriver://host/db"):
        assert "GEOEVAL_DATABASE_URL" in geoeval("status", exits=2, GEOEVAL_DATABASE_URL=url).stderr
