"""The progress bar of training, and Ctrl-C."""

import contextlib
import os
import time
from collections import deque
from statistics import fmean

from geoeval.terminal.output import duration
from geoeval.terminal.progress_bar import PLAIN_LINE_EVERY_S, ProgressBar

_STOPPING = b"Stopping after this step, with a checkpoint. Ctrl-C again stops at once.\n"


class TrainingWatcher(ProgressBar):
    """A context. Before training begins, and the second time, Ctrl-C raises `KeyboardInterrupt`."""

    def __init__(self) -> None:
        super().__init__()
        self._recent: deque[tuple[float, float]] = deque(maxlen=10)
        self._printed_at = -float("inf")
        self._training = self._stopping = False

    def step(self, done: int, steps: int, loss: float) -> None:
        now = time.monotonic()
        self._training = True
        self._recent.append((now, loss))
        line = f"step {done:,}/{steps:,} | loss {fmean(each for _, each in self._recent):.3f}"
        if len(self._recent) > 1:
            step_s = (now - self._recent[0][0]) / (len(self._recent) - 1)
            line += f" | {step_s:.1f} s a step | {duration((steps - done) * step_s)} left"
        self.draw(line, done, steps)
        if done == steps or (not self.drawn and now - self._printed_at >= PLAIN_LINE_EVERY_S):
            self.notify(line)
            self._printed_at = now

    def stop_wanted(self) -> bool:
        return self._stopping

    def _interrupt(self, *_: object) -> None:
        if self._stopping or not self._training:
            raise KeyboardInterrupt
        self._stopping = True
        # The signal may have come in the middle of a print, which cannot be entered twice.
        with contextlib.suppress(OSError):
            os.write(2, _STOPPING)
