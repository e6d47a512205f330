"""Everything that one `geoeval run` starts, and the order in which it stops."""

import socket
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Self

from msgspec import UNSET

from geoeval.broker.coordinator_client import CoordinatorClient
from geoeval.broker.protocol import DRAIN_S
from geoeval.files.private import make_private_folder
from geoeval.local import requirements, served_model
from geoeval.local.children import Child, stop_all
from geoeval.local.private_redis import PrivateRedis
from geoeval.local.redis_binary import redis_server
from geoeval.models.config import Config
from geoeval.models.errors import ServiceError
from geoeval.models.runs import Lane, run_key
from geoeval.services.keys import host_of
from geoeval.terminal.progress_bar import ProgressBar


class LocalStack:
    """A context that leaves no process behind.

    After one Ctrl-C nothing more is started, and after two nothing is waited for.
    """

    def __init__(self, config: Config, database: str, terminal: ProgressBar) -> None:
        self._config = config
        self._database = database
        self._terminal = terminal
        self._logs = config.home / "logs"
        self._redis: PrivateRedis | None = None
        self._models: list[Child] = []
        self._servers: dict[str, str] = {}
        self._workers: list[Child] = []
        self._aggregators: list[Child] = []
        self._exits = ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as exits:
            url = self._config.redis_url
            try:
                make_private_folder(self._config.home)
                make_private_folder(self._logs)
                if url is None:
                    redis = PrivateRedis(self._config.home, redis_server(self._terminal.notify))
                    self._redis = exits.enter_context(redis)
                    url = redis.url
            except OSError as error:
                raise ServiceError(f"Cannot write to {self._config.home}: {error}.") from error
            self.broker = exits.enter_context(CoordinatorClient(url, self._database))
            self.broker.roll_call(first_start=self._redis is not None and self._redis.is_new)
            self._exits = exits.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        """Workers end their calls, then the aggregator stores them, and Redis goes last."""
        with self._exits:
            self.stop_workers()
            stop_all(self._aggregators, 6, self._hurry)
            stop_all(self._models, 2, self._hurry)

    def start_models(self, lanes: Sequence[Lane]) -> None:
        """Serve the `local` models, and wait until they are loaded."""
        endpoints = {lane.endpoint.weights: lane.endpoint for lane in lanes if lane.is_local}
        for endpoint in endpoints.values():
            requirements.require_servable(endpoint)
        for weights, endpoint in endpoints.items():
            model, adapter = endpoint.model, endpoint.adapter
            label = model if adapter is UNSET else f"{model} with the adapter {adapter.folder}"
            self._terminal.notify(served_model.download_notice(model) or f"Loading {label}.")
            port = _free_port()
            server = Child(
                f"server of {label}",
                served_model.server_command(model, port, adapter),
                log=self._logs / "local-model.log",
                environment=served_model.server_environment(),
            )
            self._models.append(server)
            self._servers[weights] = f"http://127.0.0.1:{port}/v1"
            while not (served_model.is_ready(port) or self._terminal.interrupts):
                if not server.alive:
                    raise server.failure("did not start")
                time.sleep(0.2)

    def start_aggregator(self) -> None:
        options = ["--private-redis"] if self._redis else []
        self._aggregators.append(self._child("aggregator", options))

    def start_workers(self, count: int, run_id: int, lanes: Sequence[Lane]) -> None:
        """They serve this run alone, and may send each key where its run file says."""
        options = ["--only-run", run_key(self._database, run_id)]
        options.append(f"--env-file={self._config.env_file}")
        for endpoint in (lane.endpoint for lane in lanes if lane.endpoint.api_key_env):
            options += ["--allow-host", f"{endpoint.api_key_env}={host_of(endpoint.base_url)}"]
        for model, url in self._servers.items():
            options.append(f"--local-server={url}={model}")
        self._workers += [self._child("worker", options) for _ in range(count)]

    def stop_workers(self) -> None:
        stop_all(self._workers, DRAIN_S + 1.5, self._hurry)
        self._workers = []

    def revive(self) -> None:
        """Start again whatever has died."""
        if self._redis:
            self._redis.revive()
        for child in (*self._models, *self._aggregators, *self._workers):
            child.revive()

    def _hurry(self) -> bool:
        return self._terminal.interrupts > 1

    def _child(self, role: str, options: Sequence[str]) -> Child:
        # Addresses go in the environment: they may hold passwords, and arguments are public.
        return Child(
            role,
            [sys.executable, "-P", "-m", "geoeval", role, "--attached", *options],
            log=self._logs / f"{role}.log",
            environment={
                "GEOEVAL_HOME": str(self._config.home),
                "GEOEVAL_REDIS_URL": self.broker.url,
                "GEOEVAL_DATABASE_URL": self._config.database_url or "",
                "OPENBLAS_NUM_THREADS": "1",
            },
            inherit=[self._redis.hold] if self._redis else [],
        )


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])
