"""Exit codes."""

from enum import IntEnum


class Exit(IntEnum):
    FINISHED = 0
    CHECK_FAILED = 1
    BAD_INPUT = 2
    """Nothing was started."""
    INCOMPLETE = 3
    """Stopped early or with failed jobs, and resumable."""
