import os
from pathlib import Path

import pytest
from hypothesis import settings

from support.needs import missing

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """Real data that belongs to others, and so is not in the repository."""
    folder = os.environ.get("GEOEVAL_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        missing("GEOEVAL_TEST_DATA does not name the folder of real test data")
    return Path(folder).resolve()
