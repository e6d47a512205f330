"""How much of a run's budget each lane may reserve next."""

import math
import sys
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct


class Demand(Struct, frozen=True, kw_only=True):
    """One lane's standing."""

    target: int
    ended: int
    open_tickets: int
    reserved_usd: float
    open_share: float
    """Of its part of the budget, how much it may have reserved at once."""
    job_usd: float
    """What one more of its jobs is expected to cost."""
    active: bool
    """It has jobs left, and a worker to send them to. A paused lane keeps its share for later."""


class Share(Struct, frozen=True, kw_only=True):
    """What one lane may send now."""

    jobs: int
    reserve_usd: float
    """How much more it may have reserved. With nothing open, it may send one job regardless."""


class TurnBudget:
    """Agrees to what one run's lanes spend in one turn. Without arguments, it agrees to all.

    What was promised to the jobs that wait for look-ups is kept for them and those look-ups.
    """

    def __init__(
        self,
        left_usd: float = math.inf,
        promised_usd: float = 0,
        lookup_usd: Mapping[str, float] | None = None,
    ) -> None:
        self.ran_short = False
        """The lane asked for more than is left, and not just for more than its share."""
        self._left_usd = left_usd
        self._promised_usd = promised_usd
        self._lookup_usd = lookup_usd or {}
        self._reserve_usd = math.inf
        self._has_open = False

    def turn_to(self, share: Share, *, has_open: bool) -> None:
        """The next lane."""
        self.ran_short, self._reserve_usd, self._has_open = False, share.reserve_usd, has_open

    def reserve(self, usd: float, *, promised: bool) -> bool:
        kept_usd = 0 if promised else self._promised_usd
        if not self._covers(usd, kept_usd) or (usd and self._has_open and usd > self._reserve_usd):
            return False
        self._left_usd -= usd
        self._reserve_usd -= usd
        self._has_open = True
        return True

    def buys(self, usd: float) -> int:
        """About how many more reservations of this size it would agree to."""
        free_usd = min(self._left_usd - self._promised_usd, self._reserve_usd)
        return int(min(max(0, free_usd) / usd if usd else math.inf, sys.maxsize))

    def promise(self, call_usd: float, lookup_lanes: Iterable[str]) -> bool:
        """For one job's call, and a look-up in each of these lanes."""
        usd = call_usd + sum(self._lookup_usd.get(lane, 0) for lane in lookup_lanes)
        if not self._covers(usd, self._promised_usd):
            return False
        self._promised_usd += usd
        return True

    def _covers(self, usd: float, kept_usd: float) -> bool:
        covered = usd <= max(0, self._left_usd - kept_usd)
        self.ran_short |= not covered
        return covered


def shares(budget_usd: float, committed_usd: float, demands: Sequence[Demand]) -> list[Share]:
    """Hold every lane to the progress that the money is expected to buy for all of them.

    With enough money, no lane waits for another. The caller must still check each reservation
    against what is left.
    """
    level = _affordable_progress(budget_usd - committed_usd, demands)
    paying = sum(demand.active and demand.job_usd > 0 for demand in demands)
    part_usd = budget_usd / max(1, paying)
    return [
        Share(
            jobs=(math.ceil(level * demand.target) if demand.job_usd else demand.target)
            - demand.ended
            - demand.open_tickets,
            reserve_usd=demand.open_share * part_usd - demand.reserved_usd,
        )
        for demand in demands
    ]


def _affordable_progress(left_usd: float, demands: Sequence[Demand]) -> float:
    """The share of its jobs, from 0 to 1, that each lane can reach with the money left."""

    def cost_usd(level: float) -> float:
        return sum(max(0, level * d.target - d.ended) * d.job_usd for d in demands)

    if cost_usd(1) <= left_usd:
        return 1
    low, high = 0.0, 1.0
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if cost_usd(middle) <= left_usd else (low, middle)
    return low
