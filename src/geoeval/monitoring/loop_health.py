"""How the aggregator's own loop is doing. The loop writes it, and the web server reads it."""

from collections import deque

from geoeval.models.clock import Clock

_HEALTHY_WITHIN_S = 15
_RECENT_S = 5


class LoopHealth:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.busy_s = 0.0
        """The time that it has spent storing and feeding, and not waiting for results."""
        self._state, self._problem = "starting", "It has not finished its first turn."
        self._at = self._clock.monotonic()
        self._recent = deque([(self._at, 0.0)])
        self._load = 0.0

    @property
    def load(self) -> float:
        """The share of the last few seconds for which it was busy."""
        return 1 if self._clock.monotonic() - self._at > _RECENT_S else self._load

    def note_turn(self, state: str, busy_s: float = 0, problem: str = "") -> None:
        now = self._at = self._clock.monotonic()
        self._state, self._problem = state, problem
        self.busy_s += busy_s
        while len(self._recent) > 1 and now - self._recent[0][0] > _RECENT_S:
            self._recent.popleft()
        then, before_s = self._recent[0]
        self._load = (self.busy_s - before_s) / max(1, now - then)
        self._recent.append((now, self.busy_s))

    def state(self) -> dict[str, str | bool | None]:
        silent_s = self._clock.monotonic() - self._at
        state, problem = self._state, self._problem
        if silent_s > _HEALTHY_WITHIN_S:
            state, problem = "stuck", f"It has finished no turn for {silent_s:.0f} s."
        return {"healthy": not problem, "state": state, "problem": problem or None}
