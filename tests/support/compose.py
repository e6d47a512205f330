"""The services of docker-compose.yml as plain processes, with its own commands and settings.

Only what a container would provide is exchanged: host names, ports and mounted paths.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from geoeval.local.redis_binary import redis_server
from support.postgres import PostgresServer
from support.programs import program
from support.redis_server import free_port
from support.waiting import wait_until

ROOT = Path(__file__).parents[2]
FILES = ("docker-compose.yml", "docker-compose.remote.yml")


def read(files, variables):
    """What `docker-compose config` makes of the files."""
    command = [program("docker-compose"), "--env-file", os.devnull]
    command += [*(f"--file={file}" for file in files), "config", "--format", "json"]
    return subprocess.run(command, cwd=ROOT, env=variables, capture_output=True, text=True)


class Deployment:
    def __init__(self, folder, variables):
        self.folder = folder
        self.services = json.loads(read(FILES, variables).stdout.replace("$$", "$"))["services"]
        self.ports = {
            str(port["target"]): str(free_port())
            for service in self.services.values()
            for port in service.get("ports", [])
        }
        self.postgres = None
        self._processes = []
        self._copies = 0
        tools = [Path(sys.executable), Path(redis_server(print))]
        tools += [program("postgres"), program("prometheus")]
        self._path = os.pathsep.join([*(str(tool.parent) for tool in tools), os.defpath])

    def start(self, name):
        """Start one container of the service. Returns a function that waits until it is healthy."""
        service = self.services[name]
        self._copies += 1
        home = self.folder / f"{name}-{self._copies}"
        home.mkdir()
        local = self._translator(service, home)
        command, check = (list(map(local, c)) for c in (service["command"], _check(service)))
        own = {key: local(value) for key, value in service.get("environment", {}).items()}
        options = {"cwd": home, "env": own | {"PATH": self._path}}
        if name == "postgres":
            self.postgres = PostgresServer(own, command[1:], int(self.ports["5432"]))
            process = self.postgres.process
        else:
            if name == "redis":
                command += ["--port", self.ports["6379"], "--bind", "127.0.0.1"]
            command = ["prometheus", *command] if name == "prometheus" else command
            with (home / "log").open("wb") as log:
                process = subprocess.Popen(command, stdout=log, stderr=log, **options)
            self._processes.append(process)
        process.log = home / "log"
        process.environment = options["env"]
        process.is_healthy = lambda: (
            not subprocess.run(check, capture_output=True, **options).returncode
        )
        return process

    def up(self, *names):
        started = [self.start(name) for name in names]
        for process in started:
            wait_until(process.is_healthy, every_s=0.3)
        return started

    def close(self):
        for process in self._processes:
            process.kill()
            process.wait()
        if self.postgres:
            self.postgres.close()

    def _translator(self, service, home):
        mounts = {"/tmp": home}
        for volume in service.get("volumes", []):
            mounts[volume["target"]] = copy = home / volume["target"].strip("/").replace("/", "-")
            if volume["type"] == "bind":
                shutil.copytree(volume["source"], copy)
        paths = re.compile(rf"(?<![\w/.:])(?:{'|'.join(mounts)})(?![\w.-])")
        hosts = re.compile(rf"\b(?:{'|'.join(self.services)}|0\.0\.0\.0)(?=:\d)|^0\.0\.0\.0$")
        ports = re.compile(rf"\b(?:{'|'.join(self.ports)})\b")

        def local(text):
            text = ports.sub(lambda port: self.ports[port[0]], hosts.sub("127.0.0.1", text))
            return paths.sub(lambda path: str(mounts[path[0]]), text)

        for file in home.glob("*/prometheus.yml"):
            file.write_text(local(file.read_text()))
        return local


def _check(service):
    kind, *words = service["healthcheck"]["test"]
    return ["sh", "-c", *words] if kind == "CMD-SHELL" else words
