"""One task for one batch, on a worker."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator

from geoeval.models.batches import Action, BatchNews, Obstacle, Phase, Problem, RemoteBatch
from geoeval.models.jobs import BatchContent, BatchTask, Job, JobMessage, Outcome, TicketResult
from geoeval.models.outcomes import Status
from geoeval.models.runs import Limits
from geoeval.services.batches.base import BatchError, BatchResults
from geoeval.services.providers import PROVIDERS
from geoeval.workers.batch_http import BatchCaller
from geoeval.workers.batch_items import BatchItems, item_id
from geoeval.workers.lane_runner import Listener
from geoeval.workers.limiter_client import LimiterClient, RecalledError
from geoeval.workers.scorer import FAULT

log = logging.getLogger(__name__)

CREATION_LIMITS = Limits(group="batches", rpm=600, tpm=None, concurrency=1024)
"""A model's own limits are for ordinary calls. The limiter is asked only for the ticket."""
_JOBS_AT_ONCE = 100
_STOPPED = Problem(obstacle=Obstacle.UNSURE, reason="The worker stopped while sending a batch.")


class BatchRunner:
    """It publishes one result for the task's ticket, after those of the batch's jobs."""

    def __init__(
        self,
        message: JobMessage,
        task: BatchTask,
        caller: BatchCaller,
        limiter: LimiterClient,
        listener: Listener,
    ) -> None:
        self._message = message
        self._task = task
        self._caller = caller
        self._api = caller.api
        self._limiter = limiter
        self._listener = listener
        self._news: BatchNews | None = None
        self._creating = False
        self.running = asyncio.create_task(self._run())
        self.running.add_done_callback(self._publish)
        listener.hold(task.ticket.id)

    def release(self, *, in_flight_too: bool = False) -> None:
        """Only a creation is worth waiting for. Anything else can be done again for nothing."""
        if in_flight_too or not self._creating:
            self.running.cancel()

    async def _run(self) -> None:
        try:
            self._news = await self._act()
        except BatchError as error:
            self._news = BatchNews(failure=error.problem)
        except Exception as error:
            log.exception("A task for the batch %s hit a fault", self._task.ticket.batch)
            obstacle = Obstacle.UNSURE if self._creating else Obstacle.REFUSED
            reason = FAULT.format(type(error).__name__)
            self._news = BatchNews(failure=Problem(obstacle=obstacle, reason=reason))
        finally:
            await self._caller.close()

    async def _act(self) -> BatchNews | None:
        task, api = self._task, self._api
        match task.ticket.action:
            case Action.SUBMIT:
                return await self._submit()
            case Action.FIND:
                search = await api.find(task.ticket.batch, task.jobs, task.age_s, set(task.known))
                absent = task.last_try and not (search.found or search.undecided)
                return BatchNews(remote=search.found, unspent=absent)
            case Action.POLL:
                return BatchNews(remote=await api.poll(task.remote_id or ""))
            case Action.CANCEL:
                return BatchNews(remote=await api.cancel(task.remote_id or ""))
            case Action.COLLECT:
                return await self._collect(task.remote_id or "")
            case _:
                return await self._clean()

    async def _submit(self) -> BatchNews | None:
        try:
            return BatchNews(remote=await self._create(await self._prepare()))
        except RecalledError:
            # The feeder may have had its files deleted before this upload ended.
            with contextlib.suppress(BatchError):
                await self._api.delete_files(self._task.ticket.batch, None)
            return None
        except BatchError as error:
            problem = error.problem
        if problem.obstacle is Obstacle.INVALID:
            await self._hand_back(BatchContent.unpacked(self._task.content).jobs, problem)
        elif problem.obstacle is Obstacle.UNSURE and not self._creating:
            problem = Problem(obstacle=Obstacle.PASSING, reason=problem.reason)
        return BatchNews(failure=problem)

    async def _prepare(self) -> bytes:
        endpoint = self._message.lane.endpoint
        body = PROVIDERS.require(endpoint.provider).body
        jobs = BatchContent.unpacked(self._task.content).jobs
        bodies = {item_id(job): body(endpoint, job.messages) for job in jobs}
        return await self._api.prepare(self._task.ticket.batch, bodies)

    async def _create(self, prepared: bytes) -> RemoteBatch:
        """From the claim on, the feeder takes silence to mean that the batch may exist."""
        ticket, limiter = self._task.ticket.id, self._limiter
        limiter.join(ticket, CREATION_LIMITS)
        try:
            await limiter.enter(ticket, ticket, lambda: 1, first=False).turn
            self._creating = True
            return await self._api.create(prepared)
        finally:
            limiter.leave(ticket, 0, None)
            limiter.part(ticket)

    async def _collect(self, batch_id: str) -> BatchNews:
        content = BatchContent.unpacked(self._task.content)
        jobs = content.jobs
        try:
            found = await self._api.results(batch_id, [item_id(job) for job in jobs])
        except BatchError as error:
            if not (self._task.last_try and error.problem.obstacle is Obstacle.GONE):
                raise
            found = BatchResults(phase=Phase.CANCELLED, rest_maybe_billed=True)
        remote, problem = RemoteBatch(id=batch_id, phase=found.phase), found.problem
        if problem and not (found.replies or found.rest_maybe_billed):
            if problem.obstacle is Obstacle.INVALID:
                await self._hand_back(jobs, problem)
            return BatchNews(remote=remote, refusal=problem, unspent=True)
        items = BatchItems(self._message, self._task, content, found)
        async for job in _paced(jobs):
            await items.read(job)
        # In the order in which they were sent, as the breaker reads a streak as a fault.
        async for job in _paced(jobs):
            self._listener.publish(self._message.database, await items.result(job))
        return BatchNews(remote=remote, refusal=items.refusal)

    async def _hand_back(self, jobs: list[Job], problem: Problem) -> None:
        """One by one, so that other jobs go next. A job that is turned down alone has failed."""
        outcome = None
        if len(jobs) == 1 and self._message.answered:
            outcome = Outcome(
                status=Status.FAILED, error=problem.reason, rejections=jobs[0].rejections
            )
        async for job in _paced(jobs):
            result = TicketResult(ticket=job.ticket, outcome=outcome, errors=job.errors)
            self._listener.publish(self._message.database, result)

    async def _clean(self) -> BatchNews:
        token = self._task.ticket.batch
        try:
            await self._api.delete_files(token, self._task.remote_id)
        except Exception as error:
            if not self._task.last_try:
                raise
            log.warning("The files of %s stay at the provider. %s", token, error)
        return BatchNews()

    def _publish(self, _: asyncio.Task[None]) -> None:
        news = self._news or (BatchNews(failure=_STOPPED) if self._creating else None)
        result = TicketResult(ticket=self._task.ticket, news=news)
        self._listener.publish(self._message.database, result)


async def _paced(jobs: list[Job]) -> AsyncIterator[Job]:
    """The worker's heartbeat and its other calls go on in between."""
    for number, job in enumerate(jobs, 1):
        yield job
        if not number % _JOBS_AT_ONCE:
            await asyncio.sleep(0.001)
