"""Bad input exits 2, with nothing started. The many kinds are in tests/unit/runfile."""

import pytest
from typer.testing import CliRunner

from geoeval.cli import app
from geoeval.models.errors import InputError
from support.tuning import Workshop


def refusal(*arguments, **environment):
    """In this process, which saves a second of imports. The command exits 2 for this error."""
    done = CliRunner().invoke(app, arguments, env=environment)
    assert isinstance(done.exception, InputError) or done.exit_code == 2, done.output
    assert done.stdout == ""
    return f"{done.exception}\n{done.stderr}"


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
def test_run_names_the_place_and_the_remedy(here, endpoint, settings, words):
    told = refusal("run", here.write(**settings), MY_KEY="a-good-key")
    assert [word for word in words if word not in told] == []
    assert (endpoint.calls, here.read("status", "--json")) == (0, "[]\n")


def test_the_real_command_exits_2_and_leaves_no_process(geoeval, endpoint):
    done = geoeval("run", geoeval.write(models=[{"api_key_env": "MY_KEI"}]), exits=2)
    assert "MY_KEI is not set" in done.stderr
    assert (done.stdout, endpoint.calls, geoeval.processes()) == ("", 0, [])


def test_other_commands_say_what_is_wrong(here):
    assert "no runs" in refusal("results", "demo")
    assert not here.home.exists()
    Workshop(here.folder).run(here.folder / here.write(1), lambda *_: "An answer.")
    for arguments, words in [
        (["status", "dmeo"], 'Did you mean "demo"?'),
        (["pause", "dmeo"], 'Did you mean "demo"?'),
        (["export", "demo", "--out", "rows.xyz"], ".jsonl"),
        (["export", "demo", "--out", "demo.toml/rows.jsonl"], "Cannot write"),
        (["init", "leakge"], 'Did you mean "leakage"?'),
        (["run", "dmeo.toml"], 'Did you mean "demo.toml"?'),
        (["run", "demo.toml", "--limit", "0"], "--limit"),
    ]:
        assert words in refusal(*arguments)
    # A worker sets up its process's logging.
    assert "GEOEVAL_REDIS_URL" in here("worker", exits=2).stderr
    for url in ("nonsense", "sqlite://", "nosuchdriver://host/db"):
        assert "GEOEVAL_DATABASE_URL" in refusal("status", GEOEVAL_DATABASE_URL=url)
