"""A run's progress, and Ctrl-C."""

from geoeval.models.clock import Clock
from geoeval.models.formats import money
from geoeval.models.runs import Run, State
from geoeval.monitoring.time_left import TimeLeft
from geoeval.terminal.output import duration, tell
from geoeval.terminal.progress_bar import PLAIN_LINE_EVERY_S, ProgressBar


class ProgressWatcher(ProgressBar):
    """Unless it is `shown`, it prints only warnings and what holds the run up."""

    def __init__(self, clock: Clock, *, shown: bool = True) -> None:
        super().__init__(shown=shown)
        self._shown = shown
        self._clock = clock
        self._time_left = TimeLeft()
        self._printed_at = clock.monotonic()
        self._line = ""
        self._said: set[str] = set()

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        if self._shown and self._line and not self.interrupts:
            tell(self._line)

    def update(self, run: Run) -> None:
        lanes = run.lanes.values()
        ended = sum(lane.ended for lane in run.job_lanes.values())
        target = sum(max(lane.target, lane.ended) for lane in run.job_lanes.values())
        now = self._clock.monotonic()
        self._time_left.note([run], now)
        rate = sum(self._time_left.rates(run).values())
        known = any(lane.priced or lane.cost_usd for lane in lanes)
        cost = money(sum(lane.cost_usd for lane in lanes)) if known else "cost unknown"
        left = duration((target - ended) / rate) if rate else "?"
        self._line = (
            f"{ended:,}/{target:,} jobs | {rate:,.{0 if rate >= 10 else 1}f}/s | {left} left | "
            f"{run.failed:,} failed | {cost}"
        )
        if lookups := [lane.ended for lane in lanes if lane.lookup]:
            self._line += f" | {sum(lookups):,} look-ups"
        self.draw(self._line, ended, target)
        if self._shown and not self.drawn and now - self._printed_at >= PLAIN_LINE_EVERY_S:
            tell(f"{self._line} | {run.reason}" if run.reason else self._line)
            self._printed_at = now
        news = [
            f"{n} is paused: {t.paused_reason}" for n, t in run.lanes.items() if t.paused_reason
        ]
        if run.reason and run.state is State.RUNNING:
            news.append(run.reason)
        for message in news:
            if message not in self._said:
                self._said.add(message)
                self.notify(message)
