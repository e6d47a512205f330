"""A real PostgreSQL on loopback, set up as its container image would set it up."""

import itertools
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import quote

import psycopg

from support.programs import program
from support.redis_server import free_port
from support.waiting import wait_until

# It refuses to run as root.
_USER = {"user": "nobody", "extra_groups": []} if os.getuid() == 0 else {}


class PostgresServer:
    """`environment` has the image's variables, and `options` are those of `postgres`."""

    def __init__(self, environment=None, options=("-c", "fsync=off"), port=None):
        usual = {"POSTGRES_USER": "me", "POSTGRES_DB": "first", "POSTGRES_PASSWORD": "p@ss/word"}
        self._settings = settings = environment or usual
        self.programs = program("postgres").parent
        self.port = port or free_port()
        self._options = options
        self._numbers = itertools.count()
        self._folder = Path(tempfile.mkdtemp(prefix="geoeval-postgres-"))
        (self._folder / "password").write_text(settings["POSTGRES_PASSWORD"])
        if _USER:
            shutil.chown(self._folder, "nobody")
        own = settings.get("POSTGRES_INITDB_ARGS", "--encoding=UTF8 --auth-host=scram-sha-256")
        command = [self.programs / "initdb", "--no-sync", "--pwfile=password", *own.split()]
        command += ["-U", settings["POSTGRES_USER"], "data"]
        subprocess.run(command, cwd=self._folder, check=True, capture_output=True, **_USER)
        self.start()
        self.url = self._create(settings["POSTGRES_DB"])

    def new_url(self):
        """Of an empty schema, which is made and deleted far sooner than a database."""
        name = f"test{next(self._numbers)}"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE SCHEMA {name}")
        return f"{self.url}?options=-csearch_path%3D{name}"

    def latin1_url(self):
        name = f"latin{next(self._numbers)}"
        return self._create(name, "ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0")

    def start(self):
        place = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        self.process = subprocess.Popen(
            [self.programs / "postgres", *place, *self._options],
            cwd=self._folder,
            stderr=subprocess.DEVNULL,
            **_USER,
        )
        ready = [self.programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(self.port)]
        wait_until(lambda: subprocess.run(ready).returncode == 0, every_s=0.05)

    def crash(self):
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def close(self):
        self.crash()
        shutil.rmtree(self._folder)

    def _create(self, name, options=""):
        user, password = self._settings["POSTGRES_USER"], self._settings["POSTGRES_PASSWORD"]
        server = f"postgresql://{user}:{quote(password, safe='')}@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return f"{server}/{name}"
