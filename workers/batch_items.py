"""The results of an ended batch's jobs, by the rules of ordinary calls."""

import logging

import msgspec
from msgspec.structs import replace

from geoeval.models.batches import Obstacle, Phase, Problem
from geoeval.models.calls import Failure, Remedy, Reply
from geoeval.models.jobs import BatchContent, BatchTask, Job, JobMessage, Outcome, TicketResult
from geoeval.models.outcomes import Status
from geoeval.services.batches.base import BatchResults
from geoeval.services.providers import PROVIDERS
from geoeval.studies import study_class
from geoeval.workers import long_texts
from geoeval.workers.http_call import Call, account, believable
from geoeval.workers.scorer import FAULT, Scorer, keep_unscored

log = logging.getLogger(__name__)

_FEW_JOBS = 12
"""So few may all fail by their own fault. If more do, and none is answered, the endpoint has."""
_UNRUN = {
    Phase.EXPIRED: "Its batch expired before it was run.",
    Phase.CANCELLED: "Its batch was cancelled, and no result was kept.",
}


def item_id(job: Job) -> str:
    return f"{job.ticket.batch}-{job.ticket.id}"


class BatchItems:
    """First `read` every job's reply, and then take each one's `result`."""

    def __init__(
        self, message: JobMessage, task: BatchTask, content: BatchContent, found: BatchResults
    ) -> None:
        self._lane = replace(message.lane, price=content.price)
        self._provider = PROVIDERS.require(message.lane.endpoint.provider)
        self._scorer = Scorer(study_class(message.study), message.rules, message.lane)
        self._lane_answered = message.answered
        self._task = task
        self._found = found
        self._calls: dict[str, Call] = {}
        self._failure: Failure | None = None
        self._answered = False
        self._weights = 0.0

    @property
    def refusal(self) -> Problem | None:
        """What the items show to be wrong with the whole lane, if anything."""
        failure, paused = self._failure, self._failure and self._failure.remedy is Remedy.PAUSE
        if failure is None or (self._answered and not paused):
            return self._found.problem
        if paused:
            return Problem(obstacle=Obstacle.REFUSED, reason=failure.reason)
        if self._found.problem or not (self._blames_endpoint or failure.remedy is Remedy.SLOW_DOWN):
            return self._found.problem
        reason = f"A batch brought no answer. {failure.reason}"
        return Problem(obstacle=Obstacle.PASSING, reason=reason)

    async def read(self, job: Job) -> None:
        endpoint, task = self._lane.endpoint, self._task
        request = msgspec.json.encode(self._provider.body(endpoint, job.messages))
        call = Call(request=request, started_at=task.created_at, latency_s=task.age_s)
        call.is_retry = bool(job.errors or job.rejections)
        if reply := self._found.replies.pop(item_id(job), None):
            call.http_status, call.raw_reply = reply.status, reply.body
            result = await long_texts.process(
                len(reply.body), self._provider.read, endpoint, reply.status, {}, reply.body
            )
            call.result = believable(result, len(request) + endpoint.output_cap)
        elif failure := self._unanswered(job):
            call.result = failure
        else:
            return
        self._calls[job.ticket.id] = call
        self._weights += self._weight(call)
        if isinstance(call.result, Reply):
            self._answered = True
        elif call.result.remedy is Remedy.PAUSE or (
            self._failure is None and call.result.remedy is not Remedy.GIVE_UP
        ):
            self._failure = call.result

    async def result(self, job: Job) -> TicketResult:
        call = self._calls.pop(job.ticket.id, None)
        if call is None:
            return TicketResult(ticket=job.ticket, errors=job.errors)
        self._share_cost(call)
        outcome, errors = None, job.errors
        if isinstance(call.result, Reply):
            outcome = await self._score(job, call, call.result)
        else:
            failure, most = call.result, self._lane.max_attempts
            is_own = self._found.phase is not Phase.CANCELLED and (
                errors or not self._blames_endpoint
            )
            errors += failure.remedy is Remedy.RETRY and bool(is_own)
            paid = failure.maybe_billed or failure.usage is not None
            if (
                failure.remedy is Remedy.GIVE_UP
                or max(errors, paid * (job.paid_errors + 1)) >= most
            ):
                outcome = _failed(job, failure.reason)
        attempt = account(call, self._lane, job.ticket.reserved_usd)
        return TicketResult(ticket=job.ticket, attempts=[attempt], outcome=outcome, errors=errors)

    @property
    def _blames_endpoint(self) -> bool:
        is_sound = self._lane_answered and self._task.jobs < _FEW_JOBS
        return not (self._answered or is_sound)

    def _unanswered(self, job: Job) -> Failure | None:
        """None if it was not tried, through no fault of its own."""
        found = self._found
        billed = found.rest_maybe_billed and item_id(job) not in found.unrun
        if not billed and found.phase in (Phase.CANCELLED, Phase.FAILED):
            return None
        reason = _UNRUN.get(found.phase, "Its batch ended with no result for it.")
        return Failure(remedy=Remedy.RETRY, reason=reason, maybe_billed=billed)

    async def _score(self, job: Job, call: Call, reply: Reply) -> Outcome | None:
        try:
            return await self._scorer.outcome(job, call, reply)
        except Exception as error:
            log.exception("Job %s hit a fault", job.ticket.job_id)
            reason = FAULT.format(type(error).__name__)
            return _failed(job, reason, keep_unscored(call, reason))

    def _weight(self, call: Call) -> float:
        usage, price = call.result.usage, self._lane.price
        if usage is None:
            return 0
        listed_usd = price.cost_usd(usage.input_tokens, usage.output_tokens) if price else 0
        return listed_usd or usage.input_tokens + usage.output_tokens

    def _share_cost(self, call: Call) -> None:
        """Where the provider states only what the whole batch cost."""
        usage, whole_usd = call.result.usage, self._found.cost_usd
        if usage and whole_usd is not None and self._weights:
            usage = replace(usage, cost_usd=whole_usd * self._weight(call) / self._weights)
            call.result = replace(call.result, usage=usage)


def _failed(job: Job, reason: str, text: str | None = None) -> Outcome:
    return Outcome(status=Status.FAILED, error=reason, text=text, rejections=job.rejections)
