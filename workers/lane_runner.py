"""A worker's jobs for one lane: from a ticket, through calls and retries, to a result."""

import asyncio
import logging
import random
from functools import partial
from typing import Protocol

from msgspec import Struct
from tenacity import AsyncRetrying, RetryCallState

from geoeval.models.calls import Failure, Remedy, Reply, likely_input_tokens
from geoeval.models.clock import Clock
from geoeval.models.jobs import Job, JobMessage, Outcome, TicketResult
from geoeval.models.outcomes import Status
from geoeval.models.runs import Source
from geoeval.studies import study_class
from geoeval.workers.callers import Caller
from geoeval.workers.endpoint_health import EndpointHealth
from geoeval.workers.http_call import Call, account
from geoeval.workers.limiter_client import LimiterClient, RecalledError
from geoeval.workers.scorer import FAULT, Scorer, keep_unscored

log = logging.getLogger(__name__)

_CALLS_PER_TICKET = 25
"""After this many the ticket is handed back, so that its attempts get stored."""
_FIRST_ANSWER_S = 3
DOWN_FOR_S, REFUSED_FOR_S = 60, 600
"""How long a worker stays away from an endpoint that is down, and from one that turns it away."""


class Listener(Protocol):
    """Who is told what becomes of a lane's tickets."""

    def hold(self, ticket: str) -> None: ...
    def publish(self, database: str, result: TicketResult) -> None: ...
    def withdraw(self, lane_key: str, reason: str, for_s: float) -> None: ...


def backoff_s(failures: int, retry_after_s: float | None) -> float:
    """Half a second, doubling up to 8 s, with jitter. Never less than the provider asked for."""
    own = 0.5 * 2.0 ** min(failures - 1, 4) * random.uniform(0.75, 1.25)
    return max(own, (retry_after_s or 0) + random.uniform(0, 0.1))


class _Work(Struct, kw_only=True):
    """One ticket's progress."""

    job: Job
    errors: int
    task: asyncio.Task[None] | None = None
    calls: list[Call] = []
    delay_s: float = 0
    extra_tokens: float = 0
    outcome: Outcome | None = None
    released: bool = False


class LaneRunner:
    """Each job is a task of its own, so a slow call holds up no other."""

    def __init__(
        self,
        message: JobMessage,
        caller: Caller,
        limiter: LimiterClient,
        listener: Listener,
        clock: Clock,
    ) -> None:
        self._key = message.lane_key
        self.work: dict[str, _Work] = {}
        self.idle_since = clock.monotonic()
        self._database = message.database
        self._lane = message.lane
        self._caller = caller
        self._clock = clock
        self.limiter = limiter
        self._listener = listener
        self._scorer = Scorer(study_class(message.study), message.rules, message.lane)
        self._run_name = message.lane_key.rpartition("@")[0].removesuffix(f"/{message.lane.name}")
        self.health = EndpointHealth(clock)
        # All tickets share it: what it knows of each is in that ticket's own `RetryCallState`.
        self._retrying = AsyncRetrying(
            retry=self._may_call_again, wait=lambda state: state.args[0].delay_s
        )
        # Until usage is reported, a call is expected to use its whole output cap.
        self._token_offset = float(message.lane.endpoint.output_cap)
        self._usage_seen = 0

    @property
    def in_flight(self) -> int:
        return len(self.limiter.in_flight & self.work.keys())

    def accept(self, message: JobMessage) -> None:
        self.health.answered |= message.answered
        self.limiter.join(self._key, self._lane.limits)
        for job in message.jobs:
            if job.ticket.id not in self.work:
                work = self.work[job.ticket.id] = _Work(job=job, errors=job.errors)
                work.task = asyncio.create_task(self._run(work))
                work.task.add_done_callback(partial(self._publish, work))
                self._listener.hold(job.ticket.id)

    def release(self, *, in_flight_too: bool = False) -> None:
        """Hand back every ticket. A call in flight may end first, but is not repeated."""
        for ticket, work in self.work.items():
            work.released = True
            if work.task and (in_flight_too or ticket not in self.limiter.in_flight):
                work.task.cancel()

    async def close(self) -> None:
        await self._caller.close()

    async def _run(self, work: _Work) -> None:
        if work.job.delay_s:
            await asyncio.sleep(work.job.delay_s)
        try:
            call = await self._call(work)
            if isinstance(call.result, Failure):
                # Not sooner, as tenacity's bookkeeping would be a tenth of an answered job's time.
                call = await self._retrying(self._attempt, work, [call])
        except RecalledError:
            return
        if isinstance(call.result, Reply):
            work.delay_s = 0
            work.outcome = await self._scorer.outcome(work.job, call, call.result)
        elif call.result.remedy is Remedy.GIVE_UP or self._is_last_paid(work, call.result):
            self._fail(work, call.result.reason)
        elif work.errors >= self._lane.max_attempts and not work.released:
            await self._give_up(work, call, call.result)

    def _is_last_paid(self, work: _Work, failure: Failure) -> bool:
        """Whoever is to blame, no job is paid for more than `max_attempts` times without answer."""
        paid = failure.maybe_billed or failure.usage is not None
        return paid and work.job.paid_errors + 1 >= self._lane.max_attempts

    def _may_call_again(self, state: RetryCallState) -> bool:
        """Only a call that cost nothing leaves the ticket good for another."""
        if state.outcome is None or state.outcome.failed:
            return False
        work: _Work = state.args[0]
        failure = work.calls[-1].result
        return (
            isinstance(failure, Failure)
            and failure.remedy in (Remedy.RETRY, Remedy.SLOW_DOWN)
            and not (failure.maybe_billed or failure.usage or work.released)
            and work.errors < self._lane.max_attempts
            and len(work.calls) < _CALLS_PER_TICKET
        )

    async def _attempt(self, work: _Work, made: list[Call]) -> Call:
        return made.pop() if made else await self._call(work)

    async def _call(self, work: _Work) -> Call:
        job, limiter = work.job, self.limiter
        ticket = job.ticket.id
        prompt_tokens = likely_input_tokens(job.messages)
        again = bool(work.calls or job.errors)
        waiter = limiter.enter(
            ticket, self._key, lambda: max(1, prompt_tokens + self._token_offset), first=again
        )
        granted_at = await waiter.turn
        started = self._clock.monotonic()
        call = Call(request=self._caller.encode(job.messages), started_at=granted_at)
        call.waited_s, call.is_retry = started - waiter.since, again or bool(job.rejections)
        work.calls.append(call)
        try:
            await self._caller.make(call)
        finally:
            call.latency_s = self._clock.monotonic() - started

        result, extra_tokens = call.result, 0.0
        if result.usage:
            used = result.usage.input_tokens + result.usage.output_tokens
            extra_tokens = used - waiter.tokens
            self._usage_seen += 1
            weight = max(0.05, 1 / self._usage_seen)
            self._token_offset += weight * (used - prompt_tokens - self._token_offset)
        if isinstance(result, Reply):
            # Its slot is freed with its result. Or a crash could lose this call and the next too.
            work.extra_tokens = extra_tokens
            self.health.note_answer()
        else:
            limiter.leave(ticket, extra_tokens, call.allowance)
            level = logging.DEBUG if result.remedy is Remedy.SLOW_DOWN else logging.INFO
            self._log(level, "call_failed", work, result.reason, http_status=call.http_status)
            if call.unsent:
                self._listener.hold(ticket)
                work.delay_s = backoff_s(len(work.calls), None)
            else:
                self._note_failure(work, result, granted_at)
        return call

    def _note_failure(self, work: _Work, failure: Failure, granted_at: float) -> None:
        too_long = self.health.note_failure(failure, jobs_first=work.errors == 0)
        retry_after_s = failure.retry_after_s or 0
        if not (failure.maybe_billed or failure.usage):
            self._listener.hold(work.job.ticket.id)
        if failure.remedy is Remedy.PAUSE:
            self._withdraw(work, failure.reason, REFUSED_FOR_S)
        elif too_long:
            self._withdraw(work, f"No call gets an answer. {failure.reason}", DOWN_FOR_S)
        elif failure.remedy is Remedy.SLOW_DOWN:
            self.limiter.note_rejection(granted_at, retry_after_s)
            work.delay_s = backoff_s(len(work.calls), retry_after_s)
        else:
            work.errors += 1
            work.delay_s = backoff_s(work.errors, retry_after_s)

    async def _give_up(self, work: _Work, call: Call, failure: Failure) -> None:
        """The job is out of attempts. If the endpoint is to blame, the job stays pending."""
        deadline = self._clock.monotonic() + _FIRST_ANSWER_S
        while not self.health.answered and self._clock.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        if self.health.blames_job() and not call.unreachable:
            self._fail(work, failure.reason)
        else:
            self._withdraw(work, f"No call gets an answer. {failure.reason}", DOWN_FOR_S)

    def _log(self, level: int, action: str, work: _Work, what: str, **fields: object) -> None:
        if log.isEnabledFor(level):
            ticket = work.job.ticket
            fields |= {"action": action, "run": self._run_name, "model": ticket.lane}
            fields |= {"job_id": ticket.job_id, "ticket": ticket.id, "worker": ticket.worker}
            log.log(level, "Job %s: %s", ticket.job_id, what, extra=fields)

    def _fail(self, work: _Work, reason: str, text: str | None = None) -> None:
        self._log(logging.WARNING, "job_failed", work, reason)
        work.outcome = Outcome(
            status=Status.FAILED, error=reason, text=text, rejections=work.job.rejections
        )

    def _withdraw(self, work: _Work, reason: str, for_s: float) -> None:
        work.released = True
        self._listener.withdraw(self._key, reason, for_s)

    def _publish(self, work: _Work, task: asyncio.Task[None]) -> None:
        """Runs once for every ticket, however its task ended."""
        ticket = work.job.ticket
        fault = None if task.cancelled() else task.exception()
        if fault is not None:
            log.error("Job %s hit a fault", ticket.job_id, exc_info=fault)
            reason = FAULT.format(type(fault).__name__)
            self._fail(work, reason, keep_unscored(work.calls[-1], reason) if work.calls else None)
        elif task.cancelled() and work.calls:
            keep_unscored(work.calls[-1], "The worker stopped before it had scored the reply.")
        if ticket.id in self.limiter.in_flight:
            allowance = work.calls[-1].allowance if work.calls else None
            self.limiter.leave(ticket.id, work.extra_tokens, allowance)
        del self.work[ticket.id]
        if not self.work:
            self.limiter.part(self._key)
            self.idle_since = self._clock.monotonic()
        if work.outcome:
            self._log(logging.DEBUG, "job_ended", work, work.outcome.status)
        is_web = self._lane.source is not Source.OFFLINE
        calls = [call for call in work.calls if is_web and not call.unsent]
        result = TicketResult(
            ticket=ticket,
            attempts=[account(call, self._lane, ticket.reserved_usd) for call in calls],
            outcome=work.outcome,
            errors=0 if work.released else work.errors,
            delay_s=0 if work.released else work.delay_s,
        )
        self._listener.publish(self._database, result)
