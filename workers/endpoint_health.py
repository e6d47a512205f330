"""Telling a job that keeps failing from an endpoint that is down."""

from geoeval.models.calls import Failure, Remedy
from geoeval.models.clock import Clock

_FEW_JOBS = 10
_DOWN_AFTER_S = 20
_THROTTLED_AFTER_S = 90
"""Longer than a limit that is counted by the minute can last."""
_TELL_AFTER_S = 1


class EndpointHealth:
    """What one worker has seen of one lane since its last answer."""

    def __init__(self, clock: Clock) -> None:
        self.answered = False
        """Whether any worker has ever had an answer here."""
        self._clock = clock
        self._failing_since: float | None = None
        self._newly_failing = 0
        self._first_reason = ""

    @property
    def problem(self) -> str | None:
        """Why calls fail, once that has lasted."""
        since = self._failing_since
        lasts = since is not None and self._clock.monotonic() - since >= _TELL_AFTER_S
        return self._first_reason if lasts else None

    def note_answer(self) -> None:
        self.answered = True
        self._failing_since = None
        self._newly_failing = 0

    def note_failure(self, failure: Failure, *, jobs_first: bool) -> bool:
        """Returns whether the endpoint should be paused for failing so long."""
        if failure.remedy is Remedy.GIVE_UP:
            return False  # It is not tried again, and the feeder's breaker counts such jobs.
        now = self._clock.monotonic()
        if self._failing_since is None:
            self._failing_since, self._first_reason = now, failure.reason
        if failure.remedy is Remedy.SLOW_DOWN:
            return now - self._failing_since >= _THROTTLED_AFTER_S
        self._newly_failing += jobs_first
        return self._newly_failing > _FEW_JOBS and now - self._failing_since >= _DOWN_AFTER_S

    def blames_job(self) -> bool:
        """Whether a job that is out of attempts has failed by itself: others get answers."""
        return self.answered and self._newly_failing <= _FEW_JOBS
