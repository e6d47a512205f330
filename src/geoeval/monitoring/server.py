"""The aggregator's two routes: /metrics and /health."""

import contextlib
import json
import socket
import threading
import time
from collections.abc import Iterable
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler, make_server
from wsgiref.types import StartResponse, WSGIApplication

from prometheus_client import CollectorRegistry, make_wsgi_app
from prometheus_client.exposition import ThreadingWSGIServer

from geoeval.models.errors import ServiceError
from geoeval.monitoring.loop_health import LoopHealth
from geoeval.monitoring.metrics import Metrics

_HEALTH_PATHS = ("/health", "/healthz")
_PROGRESS_EVERY_S = 1


class _Handler(WSGIRequestHandler):
    timeout = 10
    """A client that sends nothing must not keep its thread."""

    def log_message(self, format: str, *args: Any) -> None:
        pass


def serve(metrics: Metrics, pulse: LoopHealth, host: str, port: int) -> None:
    """From threads that end with the process. Raises `OSError` if the address cannot be used."""
    family = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0][0]
    server_class = type("Server", (ThreadingWSGIServer,), {"address_family": family})
    server: ThreadingWSGIServer = make_server(
        host, port, _routes(metrics, pulse), server_class, _Handler
    )
    threading.Thread(target=server.serve_forever, name="web", daemon=True).start()
    threading.Thread(target=_follow, args=(metrics,), name="pace", daemon=True).start()


def _routes(metrics: Metrics, pulse: LoopHealth) -> WSGIApplication:
    registry = CollectorRegistry()
    registry.register(metrics)
    scrape: WSGIApplication = make_wsgi_app(registry)

    def routes(environ: dict[str, Any], start_response: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"].rstrip("/") not in _HEALTH_PATHS:
            return scrape(environ, start_response)
        health = pulse.health()
        status = "200 OK" if health["healthy"] else "503 Service Unavailable"
        start_response(status, [("Content-Type", "application/json")])
        return [json.dumps(health).encode()]

    return routes


def _follow(metrics: Metrics) -> None:
    while True:
        with contextlib.suppress(ServiceError):
            metrics.note_progress()
        time.sleep(_PROGRESS_EVERY_S)
