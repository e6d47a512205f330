"""The commands that run and check a fleet."""

import os
import signal
from pathlib import Path
from typing import Annotated

import typer

from geoeval.cli.arguments import AsJson
from geoeval.cli.exits import Exit
from geoeval.cli.terminal import say, show_json
from geoeval.models.errors import InputError

# The hidden options are how `geoeval run` starts its own processes. They are not public.
_Flag = Annotated[bool, typer.Option(hidden=True)]


def worker(
    allow_host: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[VARIABLE=]HOST",
            help="Let a key be sent to a host other than its provider's own, or loopback. "
            "Repeat it, or list them with commas in GEOEVAL_ALLOWED_HOSTS.",
        ),
    ] = None,
    attached: _Flag = False,
    only_run: Annotated[str | None, typer.Option(hidden=True)] = None,
    local_server: Annotated[list[str] | None, typer.Option(hidden=True)] = None,
) -> None:
    """Make calls for the fleet at GEOEVAL_REDIS_URL, with the keys in this environment."""
    url = _fleet_url()
    _log_to_stderr()

    from geoeval.stack.children import when_parent_dies
    from geoeval.workers.keys import KeyPolicy
    from geoeval.workers.process import work

    listed = os.environ.get("GEOEVAL_ALLOWED_HOSTS", "").replace(",", " ").split()
    keys = KeyPolicy([*listed, *(allow_host or [])])
    servers = {model: url for url, model in (entry.split("=", 1) for entry in local_server or [])}
    if attached:
        when_parent_dies(lambda: os.kill(os.getpid(), signal.SIGTERM))
    work(url, keys, only_run=only_run, local_servers=servers)


def aggregator(
    port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, metavar="P", help="Serve /metrics on this loopback port."),
    ] = None,
    attached: _Flag = False,
    private_redis: _Flag = False,
) -> None:
    """Feed the submitted runs to the fleet, and store what comes back."""
    url = _fleet_url()
    _log_to_stderr()

    from geoeval.broker.hub import Hub
    from geoeval.models.config import Config
    from geoeval.service import Service
    from geoeval.stack.children import when_parent_dies
    from geoeval.store.database import Database
    from geoeval.store.lease import FLEET

    config = Config.from_environment()
    with Database(config) as database, Hub(url, database.id) as hub:
        if port is not None:
            from geoeval.aggregator.metrics import serve_metrics

            serve_metrics(database, port)
        service = Service(database, hub, str(config.home) if private_redis else FLEET)
        if attached:
            when_parent_dies(service.linger)
        service.run()


def doctor(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[RUN.toml]", help="Check its models, not the unfinished runs'."),
    ] = None,
    call: Annotated[bool, typer.Option("--call", help="Make one tiny paid call a model.")] = False,
    as_json: AsJson = False,
) -> None:
    """Check Redis, the database, the workers and the keys."""
    import msgspec

    from geoeval.doctor import examine
    from geoeval.loading import load
    from geoeval.models.config import Config

    lanes = load(file).snapshot.lanes if file else None
    checks = []
    for check in examine(Config.from_environment(), lanes, call=call):
        checks.append(check)
        if not as_json:
            say(f"{check.verdict:8}{check.subject}: {check.detail}")
    if as_json:
        show_json(msgspec.to_builtins(checks))
    if any(check.verdict == "problem" for check in checks):
        raise typer.Exit(Exit.CHECK_FAILED)


def _fleet_url() -> str:
    from geoeval.models.config import Config

    url = Config.from_environment().redis_url
    if url is None:
        raise InputError(
            "Set GEOEVAL_REDIS_URL to the fleet's Redis, as in redis://:PASSWORD@HOST:6379/0. "
            "On one machine, `geoeval run` starts everything itself."
        )
    return url


def _log_to_stderr() -> None:
    import logging

    logging.basicConfig(format="%(asctime)s [%(process)d] %(levelname)s %(message)s")
    logging.getLogger("geoeval").setLevel(logging.INFO)
