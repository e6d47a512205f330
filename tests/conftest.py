import contextlib
import os
import ssl
from pathlib import Path

import pytest
import trustme
from hypothesis import settings

from geoeval.models.config import Config
from support.endpoint import Endpoint
from support.engine import Engine
from support.needs import missing
from support.postgres import PostgresServer
from support.project import Project
from support.redis_server import RedisServer

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The longest tests go first, so that none of them is left to run alone at the end."""
    items.sort(key=lambda item: not item.get_closest_marker("real_model"))


@pytest.fixture(scope="session")
def shared_data():
    """Real data that belongs to others, and so is not in the repository."""
    folder = os.environ.get("GEOEVAL_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        missing("GEOEVAL_TEST_DATA does not name the folder of real test data")
    return Path(folder).resolve()


@pytest.fixture
def redis(tmp_path_factory):
    server = RedisServer(tmp_path_factory.mktemp("redis"))
    yield server
    server.kill()


@pytest.fixture(scope="session")
def postgres():
    server = PostgresServer()
    yield server
    server.close()


@pytest.fixture(params=["sqlite", "postgres"])
def config(request, tmp_path):
    """Of an empty database of each kind."""
    url = request.getfixturevalue("postgres").new_url() if request.param == "postgres" else None
    return Config(home=tmp_path / ".geoeval", redis_url=None, database_url=url)


@pytest.fixture
def endpoint():
    server = Endpoint()
    yield server
    server.close()


@pytest.fixture
def authority(tmp_path):
    """Of certificates. Its own is in `authority.pem`."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    return authority


@pytest.fixture
def secure(authority):
    """An endpoint with TLS."""
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1", "llm.invalid").configure_cert(context)
    with contextlib.closing(Endpoint(tls=context)) as endpoint:
        yield endpoint


@pytest.fixture
def geoeval(tmp_path, endpoint):
    """Call it to run the command in an empty folder."""
    project = Project(tmp_path.resolve(), endpoint)
    yield project
    project.close()


@pytest.fixture
def engine(request, tmp_path, redis):
    """The same in this process and in virtual time. Its parameter may be "postgres"."""
    made = Engine(tmp_path.resolve(), redis)
    if getattr(request, "param", None) == "postgres":
        made.environment["GEOEVAL_DATABASE_URL"] = request.getfixturevalue("postgres").new_url()
    yield made
    made.close()


@pytest.fixture
def here(geoeval, monkeypatch):
    """The same folder, with this process working in it."""
    for name in [name for name in os.environ if name.startswith("GEOEVAL_")]:
        monkeypatch.delenv(name)
    monkeypatch.chdir(geoeval.folder)
    return geoeval
