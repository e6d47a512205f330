import pytest

from support.reported import Store


@pytest.fixture(scope="package")
def store(tmp_path_factory):
    made = Store(tmp_path_factory.mktemp("reports"))
    yield made
    made.database.close()
