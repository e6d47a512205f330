"""Where a worker's calls wait for the fleet's limiter."""

import asyncio
import random
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from itertools import islice

from msgspec import Struct

from geoeval.broker.protocol import Grant, LimitRequest
from geoeval.models.calls import Allowance
from geoeval.models.clock import Clock
from geoeval.models.jobs import Cause
from geoeval.models.runs import Limits

_LONGEST_WAIT_S = 0.2
"""A worker asks again this soon, since another's ended call may have freed tokens."""


class RecalledError(Exception):
    """The ticket is no longer this worker's, so no call may be made for it."""


class Waiter(Struct, eq=False):
    """A call that wants to start."""

    ticket: str
    lane_key: str
    estimate: Callable[[], float]
    """Its tokens. It is asked late, because usage that is reported meanwhile improves it."""
    turn: asyncio.Future[float]
    """Gets the time of the grant, on Redis's clock."""
    since: float
    tokens: float = 0
    """The estimate for which it was granted."""


class LimiterClient:
    """One group of limits in one worker. Lanes take turns, so runs share the group evenly."""

    def __init__(self, group: str, wake: Callable[[], None], clock: Clock) -> None:
        self.group = group
        self.waited_s = 0.0
        self.calls = 0
        self.rate_limited = 0
        self.in_flight: set[str] = set()
        self._wake = wake
        self._clock = clock
        self._limits: dict[str, Limits] = {}
        self._queues: dict[str, deque[Waiter]] = {}
        self._allowance = Allowance()
        self._extra_tokens = 0.0
        self._rejections: list[tuple[float, float]] = []
        self._asked: list[Waiter] = []
        self._ask_for = 8
        self._changed = False
        self._ask_at = 0.0
        self._cause: Cause | None = None
        self._cause_since = clock.monotonic()
        self._held_s: dict[Cause | None, float] = defaultdict(float)

    def join(self, lane_key: str, limits: Limits) -> None:
        """The lane has jobs here, so its limits count."""
        self._limits[lane_key] = limits

    def part(self, lane_key: str) -> None:
        # The limits of the last lane stay, for the news of its last call.
        self._queues.pop(lane_key, None)
        if len(self._limits) > 1:
            del self._limits[lane_key]
        else:
            self._limits = {"": self._limits[lane_key]}

    def enter(
        self, ticket: str, lane_key: str, estimate: Callable[[], float], *, first: bool
    ) -> Waiter:
        """Await its turn, call, then `leave`. The turn raises `RecalledError` for a lost ticket."""
        turn = asyncio.get_running_loop().create_future()
        waiter = Waiter(ticket, lane_key, estimate, turn, since=self._clock.monotonic())
        queue = self._queues.setdefault(lane_key, deque())
        if first:
            queue.appendleft(waiter)
        else:
            queue.append(waiter)
        self._wake()
        return waiter

    def leave(self, ticket: str, extra_tokens: float, allowance: Allowance | None) -> None:
        self.in_flight.discard(ticket)
        self._extra_tokens += extra_tokens
        self._allowance = allowance or self._allowance
        self._changed = True
        self._wake()

    def note_rejection(self, granted_at: float, retry_after_s: float) -> None:
        self.rate_limited += 1
        self._rejections.append((granted_at, retry_after_s))

    def touch(self) -> None:
        """State the calls in flight again with the next exchange."""
        self._changed = bool(self._limits)

    @property
    def waiting(self) -> int:
        return sum(map(len, self._queues.values()))

    def held_by(self) -> Cause | None:
        """What calls have waited for since this was last asked, if for a good part of the time."""
        self._blame(self._cause)
        held_s, self._held_s = self._held_s, defaultdict(float)
        held_s[None] /= 3
        return max(held_s, key=held_s.__getitem__)

    def note_full(self) -> None:
        """The worker has no room for a call, so Redis is not asked for one."""
        self._blame(Cause.WORKERS if self.waiting else None)

    def due_in(self, *, full: bool = False) -> float | None:
        """Seconds until there is something to ask of Redis, or None if there is nothing."""
        if self._changed:
            return 0
        if not full and any(self._queues.values()):
            return max(0, self._ask_at - self._clock.monotonic())
        return None

    def ask(self, room: int | None = None) -> LimitRequest:
        """`room` is how many more calls the worker may start, if it has a limit of its own."""
        limits = [
            each for lane_key, each in self._limits.items() if lane_key or len(self._limits) == 1
        ]
        for queue in self._queues.values():
            while queue and queue[0].turn.done():
                queue.popleft()
        # The others get the slots that this worker could not use.
        waiting = self.waiting if room is None else min(room, self.waiting)
        self._asked = list(islice(self._in_turn(), min(waiting, self._ask_for)))
        for waiter in self._asked:
            waiter.tokens = waiter.estimate()
        ask = LimitRequest(
            group=self.group,
            concurrency=min(each.concurrency for each in limits),
            rpm=min((each.rpm for each in limits if each.rpm), default=None),
            tpm=min((each.tpm for each in limits if each.tpm), default=None),
            header_rpm=self._allowance.rpm,
            header_tpm=self._allowance.tpm,
            in_flight=len(self.in_flight),
            waiting=waiting,
            tickets=[(waiter.ticket, waiter.tokens) for waiter in self._asked],
            extra_tokens=self._extra_tokens,
            rejections=self._rejections,
        )
        self._extra_tokens, self._rejections, self._changed = 0, [], False
        return ask

    def settle(self, grant: Grant, granted_at: float) -> None:
        """Act on the answer to the last `ask`."""
        now = self._clock.monotonic()
        denied = set(grant.denied)
        for waiter in self._asked[: grant.granted + len(denied)]:
            if waiter.turn.done():  # cancelled while Redis was being asked
                self._changed = True
            elif waiter.ticket in denied:
                waiter.turn.set_exception(RecalledError())
            else:
                self.in_flight.add(waiter.ticket)
                self.waited_s += now - waiter.since
                waiter.turn.set_result(granted_at)
                self._queues[waiter.lane_key] = self._queues.pop(waiter.lane_key)  # to the back
        self.calls += grant.granted
        cause = Cause.RATE_LIMIT if grant.paced else Cause.PROVIDER
        self._blame(cause if grant.wait_s else None)
        self._ask_for = 8 + 2 * (grant.granted + len(denied))
        # The jitter keeps one worker from always being first. It is less than the limiter saves up.
        jitter_s = random.uniform(0, 0.01) if grant.wait_s else 0
        self._ask_at = now + min(grant.wait_s, _LONGEST_WAIT_S) + jitter_s

    def _blame(self, cause: Cause | None) -> None:
        now = self._clock.monotonic()
        self._held_s[self._cause] += now - self._cause_since
        self._cause, self._cause_since = cause, now

    def _in_turn(self) -> Iterator[Waiter]:
        queues = deque(iter(queue) for queue in self._queues.values())
        while queues:
            queue = queues.popleft()
            for waiter in queue:
                if not waiter.turn.done():
                    yield waiter
                    queues.append(queue)
                    break
