"""A real Redis on loopback, as a fleet would have."""

import socket
import subprocess

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from geoeval.local.redis_binary import redis_server
from geoeval.models.errors import ServiceError
from support.needs import missing
from support.waiting import wait_until


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class RedisServer:
    def __init__(self, folder, *options):
        try:
            self._program = redis_server(print)
        except ServiceError as error:
            missing(str(error))
        self.folder = folder
        self._options = options
        self._port = free_port()
        self.url = f"redis://127.0.0.1:{self._port}/0"
        self.client = redis.Redis.from_url(self.url, protocol=2, retry=Retry(NoBackoff(), 0))
        self.start()

    def start(self):
        """It loads the last dump, if `client.save()` made one."""
        options = ["--port", str(self._port), "--bind", "127.0.0.1", "--save", ""]
        self._process = subprocess.Popen(
            [self._program, *options, "--rdbcompression", "no", *self._options],
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
        )
        wait_until(self._answers, every_s=0.003)

    def kill(self):
        self.client.close()
        self._process.kill()
        self._process.wait()

    close = kill

    def _answers(self):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", self._port)):
                return False
            probe.sendall(b"PING\r\n")
            return probe.recv(16).startswith(b"+PONG")
