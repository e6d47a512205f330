"""Celery's settings.

Celery carries the jobs and nothing else. Its acknowledgements, redelivery and results are off:
tickets recover lost work sooner, and know what was paid for.
"""

import ssl
from typing import Any
from urllib.parse import parse_qs, urlsplit

from celery import Celery
from kombu import Exchange, Queue, serialization

from geoeval.broker.connection import TIMEOUT_S
from geoeval.broker.protocol import queue_key

_CONTENT_TYPE = "application/x-geoeval"

# A task's one argument is a job message that msgspec has encoded already.
serialization.register(
    "geoeval",
    encoder=lambda body: body[0][0],
    decoder=lambda data: ((data,), {}, {}),
    content_type=_CONTENT_TYPE,
    content_encoding="binary",
)


def queue(worker: str) -> Queue:
    """Each worker has its own. It needs no binding, which a wipe of Redis would remove."""
    name = queue_key(worker)
    return Queue(name, Exchange(""), routing_key=name, no_declare=True)


def celery_app(url: str) -> Celery:
    app = Celery("geoeval", set_as_current=False, fixups=[])
    address = _kombu_url(url)
    tls: dict[str, Any] | None = None
    if url.startswith("rediss://") and "ssl_" not in url:
        tls = {"ssl_cert_reqs": ssl.CERT_REQUIRED}
    elif url.startswith("rediss://") and "ssl_cert_reqs" not in url:
        # With any TLS option in the address, Celery takes all of them from there.
        address += "&ssl_cert_reqs=required"
    app.conf.update(
        # Unlike broker_url, these two outrank a CELERY_BROKER_URL meant for another program.
        broker_read_url=address,
        broker_write_url=address,
        broker_use_ssl=tls,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        broker_transport_options={
            "ack_emulation": False,
            "priority_steps": [0],
            "socket_timeout": TIMEOUT_S,
            "socket_connect_timeout": TIMEOUT_S,
            "socket_keepalive": True,
            "max_retries": 0,
        },
        accept_content=[_CONTENT_TYPE],
        task_serializer="geoeval",
        task_ignore_result=True,
        task_publish_retry=False,
        worker_enable_remote_control=False,
        worker_disable_rate_limits=True,
        worker_prefetch_multiplier=1,
    )
    return app


def _kombu_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme != "unix":
        return url
    database = parse_qs(parts.query).get("db", ["0"])[0]
    return f"redis+socket://{parts.netloc}{parts.path}?virtual_host={database}"
