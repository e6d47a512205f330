"""A local model's server, without the rest of a run."""

import json
import os
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager

from msgspec import UNSET

from geoeval.local import served_model
from geoeval.models.calls import Message
from geoeval.models.settings import ModelSettings
from geoeval.services.providers import PROVIDERS


@contextmanager
def server(model, log, adapter=UNSET, **environment):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with (
        log.open("w") as output,
        subprocess.Popen(
            served_model.server_command(model, port, adapter),
            env={**os.environ, **served_model.server_environment(), **environment},
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
        ) as process,
    ):
        try:
            while process.poll() is None and not served_model.is_ready(port):
                time.sleep(0.1)
            yield process, port
        finally:
            process.kill()


def ask(port, prompt, temperature, tokens):
    provider = PROVIDERS["local"]
    settings = ModelSettings(name="tiny", provider="local", model="tiny")
    endpoint = provider.endpoint(settings, answer_tokens=tokens, temperature=temperature)
    request = urllib.request.Request(
        f"http://127.0.0.1:{port}/v1/chat/completions",
        json.dumps(provider.body(endpoint, [Message(role="user", content=prompt)])).encode(),
        provider.headers(endpoint, None),
    )
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        return provider.read(endpoint, response.status, {}, response.read())
