import pytest


@pytest.fixture
def endpoint(engine):
    return engine.endpoint
