"""A reader that leaves early, as `head` does, changes neither the work nor the exit code."""

import os
import subprocess

import pytest

from support.endpoint import STORY, answer
from support.project import GEOEVAL


@pytest.fixture
def unread(geoeval):
    """Call it for the exit code of a command whose output and errors nobody reads."""
    reader, writer = os.pipe()
    os.close(reader)

    def run(*command):
        place = {"cwd": geoeval.folder, "env": geoeval.environment}
        return subprocess.run(command, stdout=writer, stderr=writer, **place).returncode

    yield run
    os.close(writer)


def test_help_and_errors_keep_their_exit_codes(unread):
    assert (unread(GEOEVAL, "--help"), unread(GEOEVAL, "plan", "absent.toml")) == (0, 2)


def test_a_run_finishes_and_only_a_failed_gate_exits_1(geoeval, endpoint, unread):
    endpoint.script = lambda _request: answer(f"{STORY} It was in France.")
    assert unread(GEOEVAL, "run", geoeval.write(3)) == 0
    geoeval.assert_one_outcome_each(3)
    assert unread(GEOEVAL, "run", geoeval.write(3, leakage={"max_rate": 0.1})) == 1
    assert unread("sh", "-c", f"'{GEOEVAL}' results demo >&- 2>&-") == 0
    assert endpoint.calls == 3
