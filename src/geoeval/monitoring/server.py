"""The aggregator's two pages: /metrics and /health."""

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
from geoeval.monitoring.metrics import Metrics

_PROGRESS_EVERY_S = 1


class _Handler(WSGIRequestHandler):
    timeout = 10
    """A client that sends nothing must not keep its thread."""

    def log_message(self, format: str, *args: Any) -> None:
        pass


def serve(metrics: Metrics, host: str, port: int) -> None:
    """From threads that end with the process. Raises `OSError` if the address cannot be used."""
    family = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0][0]
    server_class = type("Server", (ThreadingWSGIServer,), {"address_family": family})
    server: ThreadingWSGIServer = make_server(host, port, _pages(metrics), server_class, _Handler)
    threading.Thread(target=server.serve_forever, name="web", daemon=True).start()
    threading.Thread(target=_follow, args=(metrics,), name="progress", daemon=True).start()


def _pages(metrics: Metrics) -> WSGIApplication:
    registry = CollectorRegistry()
    registry.register(metrics)
    scrape: WSGIApplication = make_wsgi_app(registry)

    def pages(environ: dict[str, Any], start_response: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"].rstrip("/") != "/health":
            return scrape(environ, start_response)
        state = metrics.health.state()
        status = "200 OK" if state["healthy"] else "503 Service Unavailable"
        start_response(status, [("Content-Type", "application/json")])
        return [json.dumps(state).encode()]

    return pages


def _follow(metrics: Metrics) -> None:
    while True:
        with contextlib.suppress(ServiceError):
            metrics.note_progress()
        time.sleep(_PROGRESS_EVERY_S)
