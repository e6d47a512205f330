import pytest

from support.tuning import Workshop


@pytest.fixture
def shop(tmp_path):
    return Workshop(tmp_path)
