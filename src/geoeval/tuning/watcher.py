"""How training reports its progress, and learns that it should stop."""

from typing import Protocol


class TuningWatcher(Protocol):
    """Who is told how training goes."""

    def notify(self, message: str) -> None: ...
    def step(self, done: int, steps: int, loss: float) -> None: ...
    def stop_wanted(self) -> bool:
        """It is asked after each step, and training then ends with a checkpoint."""
