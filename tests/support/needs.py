import os

import pytest


def missing(reason):
    """Something that a test needs is not here: a failure in CI, and a skip elsewhere."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)
