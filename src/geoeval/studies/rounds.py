"""Stopping on precision: the size of each round of one series, and when there is no other."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace

from geoeval.models.precision import Precision, Quota, Stop
from geoeval.studies.statistics.scatter import Scatter

_LEVEL = 0.1
"""More jobs no longer help once all of them would narrow the interval by less than this share."""
_AIM, _SPARE = 0.07, 1.2
"""A round goes a little past its prediction, since one more round can take a day."""
_MOST_GROWTH = 8
"""A prediction from a small sample is too rough to spend more on."""
_MOST_CLUSTERS = 10**15


@dataclass(frozen=True, kw_only=True)
class Series:
    """Its jobs go through all its clusters, such as prompts, before any has a second one."""

    planned: int
    clusters: int
    step: int
    """Until every cluster has a job, the multiples of this are its balanced sizes."""
    least: int
    """The smallest first round."""
    assumed: Scatter
    """What is expected of one job in each cluster, before any is asked."""
    beside: float = 0
    """The width of an interval that it is only there to be set against. Under "auto", it then
    stops by the interval of their difference."""

    def first(self, precision: Precision, have: int) -> Quota:
        jobs = self._balanced(max(self.least, have))
        if precision == "auto":
            jobs = self._level_at(self.expected(jobs), jobs, _AIM, self.beside)
        return Quota(jobs=jobs)

    def after(self, precision: Precision, asked: int, seen: Scatter | None, needed: float) -> Quota:
        """`seen` is None if there is no figure. It may not stop short of `needed` jobs."""
        if seen is None:
            return Quota(jobs=asked, stop=Stop.OUT_OF_REACH)
        stop, wanted = self._verdict(precision, asked, seen)
        if asked >= self.planned or (stop and needed <= asked):
            stop = stop or Stop.OUT_OF_REACH
            short = precision != "auto" and stop is Stop.OUT_OF_REACH
            lacking = self._lacking(float(precision), asked, seen) if short else 0
            return Quota(jobs=asked, stop=stop, lacking=lacking)
        wanted = min(max(wanted, _SPARE * needed, _SPARE * asked), _MOST_GROWTH * asked)
        if asked <= self.clusters:  # Two jobs in each cluster will show whether more would help.
            wanted = min(wanted, 2 * self.clusters)
        return Quota(jobs=self._balanced(wanted))

    def likely(self, precision: Precision) -> Quota:
        """Where it will stop if all goes as assumed."""
        quota = self.first(precision, 0)
        while not quota.stop:
            seen = self.expected(quota.jobs)
            if quota.jobs <= self.clusters:
                seen = replace(seen, noise=None)
            quota = self.after(precision, quota.jobs, seen, 0)
        return quota

    def expected(self, jobs: int) -> Scatter:
        return self._grown(self.assumed, self.clusters, jobs)

    def _verdict(
        self, precision: Precision, asked: int, seen: Scatter
    ) -> tuple[Stop | None, float]:
        """Why it may stop, or else how many jobs it wants."""
        if precision != "auto":
            if seen.margin <= precision:
                return Stop.REACHED, asked

            def is_reached(jobs: int) -> bool:
                return self._grown(seen, asked, jobs).margin <= precision

            if is_reached(self.planned):
                return None, _SPARE * self._first(asked, is_reached)
        stop, beside = Stop.OUT_OF_REACH, 0.0
        if precision == "auto":
            stop, beside = Stop.LEVELLED, self.beside
        if self._level_at(seen, asked, _LEVEL, beside) == asked:
            return stop, asked
        return None, self._level_at(seen, asked, _AIM, beside)

    def _level_at(self, seen: Scatter, asked: int, share: float, beside: float) -> int:
        """The size from which all other jobs would narrow the interval by less than `share`."""

        def width(jobs: int) -> float:
            return math.hypot(self._grown(seen, asked, jobs).width, beside)

        in_the_end = width(self.planned)
        return self._first(asked, lambda jobs: (1 - share) * width(jobs) <= in_the_end)

    def _lacking(self, precision: float, asked: int, seen: Scatter) -> int:
        """How many more clusters it would take, each with as many jobs as now."""
        present = min(asked, self.clusters)

        def is_enough(more: int) -> bool:
            return seen.grown(clusters=(self.clusters + more) / present).margin <= precision

        return bisect_left(range(_MOST_CLUSTERS), True, key=is_enough)

    def _grown(self, seen: Scatter, asked: int, jobs: int) -> Scatter:
        before, then = min(asked, self.clusters), min(jobs, self.clusters)
        return seen.grown(clusters=then / before, each=jobs * before / (asked * then))

    def _first(self, asked: int, is_enough: Callable[[int], bool]) -> int:
        return self._balanced(asked + bisect_left(range(asked, self.planned), True, key=is_enough))

    def _balanced(self, jobs: float) -> int:
        step = self.step if jobs <= self.clusters else self.clusters
        return min(self.planned, math.ceil(jobs / step) * step)
