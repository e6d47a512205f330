"""The commands that run and check a fleet."""

import os
import signal
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from geoeval.cli.arguments import AsJson
from geoeval.cli.exits import Exit
from geoeval.cli.logs import start_logging
from geoeval.models.errors import InputError
from geoeval.terminal.output import say, show_json

METRICS_PORT = 9464
_LogFormat = Annotated[
    Literal["auto", "json", "text"],
    typer.Option(
        envvar="GEOEVAL_LOG_FORMAT", help="auto is text on a terminal, and JSON anywhere else."
    ),
]
_LogLevel = Annotated[
    Literal["debug", "info", "warning"],
    typer.Option(envvar="GEOEVAL_LOG_LEVEL", help="debug adds a line for each job and each 429."),
]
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
    concurrency: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=100_000,
            metavar="N",
            help="The most calls that this worker has in flight. Default: what the runs allow.",
        ),
    ] = None,
    health_file: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Touch this file twice a second while it can work."),
    ] = None,
    log_format: _LogFormat = "auto",
    log_level: _LogLevel = "info",
    attached: _Flag = False,
    only_run: Annotated[str | None, typer.Option(hidden=True)] = None,
    local_server: Annotated[list[str] | None, typer.Option(hidden=True)] = None,
    env_file: Annotated[str, typer.Option(hidden=True)] = ".env",
) -> None:
    """Make calls for the fleet at GEOEVAL_REDIS_URL, with keys from the environment or .env."""
    url = _fleet_url()
    start_logging("text" if attached else log_format, log_level)
    if health_file and not os.access(health_file.parent, os.W_OK):
        raise InputError(f"Cannot write to {health_file.parent}. Choose another --health-file.")

    from geoeval.local.children import when_parent_dies
    from geoeval.services.keys import KeyPolicy
    from geoeval.workers.callers import caller_for
    from geoeval.workers.process import work

    listed = os.environ.get("GEOEVAL_ALLOWED_HOSTS", "").replace(",", " ").split()
    keys = KeyPolicy([*listed, *(allow_host or [])], Path(env_file))
    servers = {model: url for url, model in (entry.split("=", 1) for entry in local_server or [])}
    if attached:
        when_parent_dies(lambda: os.kill(os.getpid(), signal.SIGTERM))
    callers = partial(caller_for, keys=keys, local_servers=servers)
    work(url, callers, only_run=only_run, capacity=concurrency, health_file=health_file)


def aggregator(
    port: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=65535,
            metavar="P",
            help=f"The port of /metrics and /health. Default: {METRICS_PORT}, if it is free.",
        ),
    ] = None,
    host: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Where to serve them. Default: 127.0.0.1."),
    ] = None,
    log_format: _LogFormat = "auto",
    log_level: _LogLevel = "info",
    attached: _Flag = False,
    private_redis: _Flag = False,
) -> None:
    """Feed the submitted runs to the fleet, and store what comes back."""
    url = _fleet_url()
    start_logging("text" if attached else log_format, log_level)

    from geoeval.aggregator.loop import Aggregator
    from geoeval.aggregator.startup import wait_for_database
    from geoeval.broker.coordinator_client import CoordinatorClient
    from geoeval.local.children import when_parent_dies
    from geoeval.models.config import Config
    from geoeval.store.database import Database
    from geoeval.store.lease import FLEET

    config = Config.from_environment()
    # One that `run` started must not wait: nothing would end it if `run` were killed meanwhile.
    database = Database(config, writes_much=True) if attached else wait_for_database(config)
    with database, CoordinatorClient(url, database.id) as broker:
        process = Aggregator(database, broker, str(config.home) if private_redis else FLEET)
        if attached:
            when_parent_dies(process.linger)
        else:
            from geoeval.monitoring.metrics import Metrics
            from geoeval.monitoring.server import serve

            metrics = Metrics(database, broker, process.health)
            serve(metrics, host or "127.0.0.1", port or METRICS_PORT, required=bool(host or port))
        process.run()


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

    from geoeval.models.config import Config
    from geoeval.runfile.loader import load
    from geoeval.runs.doctor import examine

    lanes = load(file).snapshot.lanes if file else None
    config, checks = Config.from_environment(), []
    for check in examine(config.for_run_file(file) if file else config, lanes, call=call):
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
