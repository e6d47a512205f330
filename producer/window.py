"""How many tickets a lane may have open."""

from collections import deque

_LEAST_AHEAD = 128
_AHEAD_S = 0.4
"""A ticket is replaced only at the aggregator's next turn, and the workers need jobs until then."""
_MOST_AHEAD_PER_CALL = 3


class Window:
    """The calls in flight, and enough jobs to follow them. Quick answers need more of those."""

    def __init__(self, concurrency: int) -> None:
        self._concurrency = concurrency
        self._answered_at: deque[float] = deque(maxlen=_MOST_AHEAD_PER_CALL * concurrency)

    def note_answer(self, now: float) -> None:
        self._answered_at.append(now)

    def forget_old(self, now: float) -> None:
        while self._answered_at and self._answered_at[0] < now - _AHEAD_S:
            self._answered_at.popleft()

    @property
    def size(self) -> int:
        return self._concurrency + max(self._concurrency, _LEAST_AHEAD, len(self._answered_at))
