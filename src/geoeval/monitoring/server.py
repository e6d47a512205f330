"""The aggregator's two pages: /metrics and /health."""

import contextlib
import json
import logging
import socket
import threading
import time
from collections.abc import Iterable
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler, make_server
from wsgiref.types import StartResponse, WSGIApplication

from prometheus_client import CollectorRegistry, make_wsgi_app
from prometheus_client.exposition import ThreadingWSGIServer

from geoeval.models.errors import InputError, ServiceError
from geoeval.monitoring.metrics import Metrics

log = logging.getLogger("geoeval.aggregator")

_PROGRESS_EVERY_S = 1


class _Handler(WSGIRequestHandler):
    timeout = 10
    """A client that sends nothing must not keep its thread."""

    def log_message(self, format: str, *args: Any) -> None:
        pass


def serve(metrics: Metrics, host: str, port: int, *, required: bool) -> None:
    """From threads that end with the process.

    An address that cannot be used raises `InputError` if it is `required`. Otherwise it is only a
    warning, as a standby on the same machine must still start.
    """
    try:
        family = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0][0]
        kind = type("Server", (ThreadingWSGIServer,), {"address_family": family})
        server: ThreadingWSGIServer = make_server(host, port, _pages(metrics), kind, _Handler)
    except (OSError, UnicodeError) as error:
        why = getattr(error, "strerror", None) or "that is no address"
        problem = f"Cannot serve metrics on {host}, port {port}: {why}."
        problem += " Choose another with --host or --port."
        if required:
            raise InputError(problem) from error
        log.warning(problem, extra={"action": "no_metrics"})
        return
    log.info("Serving /metrics and /health on %s, port %d.", host, port, extra={"action": "serve"})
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
