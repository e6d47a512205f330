"""Seeing a lane's batches through, by short tasks for the workers."""

import logging
import secrets
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from geoeval.models.batches import Action, Batch, BatchNews, Obstacle, Phase, Problem, Step
from geoeval.models.jobs import BatchContent, BatchTask, Heartbeat, Job, Ticket, TicketResult
from geoeval.models.runs import Lane, Totals
from geoeval.producer.batch_room import BatchRoom
from geoeval.producer.turn import Turn
from geoeval.store import batches

log = logging.getLogger(__name__)

_TASKS_AT_ONCE = 4
_FIRST_WAIT_S, _SLOWING, _LONGEST_WAIT_S = 1, 1.5, 60
_SEARCH_S = 20
"""A provider may go on creating a batch after the connection is lost, and may list it late."""
_TRIES, _TRIES_TO_CLEAN = 8, 5
_STUCK_S = 600
_NEVER_CAME = Problem(obstacle=Obstacle.PASSING, reason="A batch did not reach the provider.")
_CANCELLED_THERE = Problem(
    obstacle=Obstacle.REFUSED,
    reason="Someone cancelled a batch at the provider, so its jobs are not sent again.",
)
_GIVE_UP = (
    "Check that the key is of the account that has the batch. To give the batch up, use "
    "`geoeval cancel`, and then run it again."
)


class _Watch(Struct, kw_only=True):
    """How the tasks for one batch have gone."""

    due_at: float = 0
    wait_s: float = _FIRST_WAIT_S
    failures: int = 0
    failure: Problem | None = None

    @property
    def is_stuck(self) -> bool:
        refused = self.failure is not None and self.failure.obstacle is Obstacle.REFUSED
        return refused or self.failures >= _TRIES

    def rest(self, now: float) -> None:
        asked_s = (self.failure and self.failure.retry_after_s) or 0
        self.due_at = now + max(self.wait_s, asked_s)
        self.wait_s = min(_LONGEST_WAIT_S, self.wait_s * _SLOWING)


class BatchFeed:
    """For one lane, in one generation of its run. All that matters to money is in SQL."""

    def __init__(self, run_id: int, lane: Lane) -> None:
        self.room = BatchRoom(lane)
        self.tasks: dict[str, Ticket] = {}
        """The open ones, by their batch's token."""
        self.open: list[Batch] = []
        self._run_id = run_id
        self._lane = lane
        self._watches: defaultdict[str, _Watch] = defaultdict(_Watch)
        self._outdated = True
        self._read_at = 0.0

    @property
    def transfers(self) -> int:
        """The tasks that hold a whole batch in memory."""
        return sum(task.action in (Action.SUBMIT, Action.COLLECT) for task in self.tasks.values())

    @property
    def trouble(self) -> str | None:
        """Why some batch cannot be seen to just now."""
        for batch in self.open:
            watch = self._watches[batch.token]
            if batch.jobs_left and watch.failure and (watch.is_stuck or watch.failures > 2):
                remedy = _GIVE_UP if watch.failure.obstacle is Obstacle.GONE else ""
                name = batch.remote_id or batch.token
                return f"Batch {name}: {watch.failure.reason} {remedy}".strip()
        return None

    def is_stuck(self, *, cancelling: bool) -> bool:
        """Whether no batch can be moved on until a user or the provider has mended something."""
        watches = [self._watches[batch.token] for batch in self.open]
        return bool(watches) and all(
            watch.is_stuck and batch.jobs_left and not (cancelling and _is_gone(watch))
            for batch, watch in zip(self.open, watches, strict=True)
        )

    def tend(
        self, turn: Turn, totals: Totals, workers: Sequence[Heartbeat], *, cancelling: bool
    ) -> list[BatchTask]:
        """The tasks that are due."""
        if not totals.batches:
            self.open = []
        elif self._outdated:
            stored = batches.of_run(turn.connection, self._run_id)
            self.open = [batch for batch in stored if batch.lane == self._lane.name]
            self._outdated, self._read_at = False, turn.now
        tasks = []
        for batch in self.open if workers else ():
            if len(self.tasks) >= _TASKS_AT_ONCE:
                break
            if batch.token in self.tasks or turn.now < self._watches[batch.token].due_at:
                continue
            if task := self._next_task(turn, batch, workers, cancelling):
                tasks.append(task)
        return tasks

    def submit(self, turn: Turn, jobs: list[Job], workers: Sequence[Heartbeat]) -> BatchTask:
        token = f"geoeval{secrets.token_hex(8)}"
        jobs = [replace(job, ticket=replace(job.ticket, batch=token)) for job in jobs]
        task = BatchTask(
            ticket=self._ticket(turn, token, Action.SUBMIT, workers),
            jobs=len(jobs),
            content=BatchContent(jobs=jobs, price=self._lane.price).packed(),
        )
        turn.new_batches.append((task, [job.ticket for job in jobs]))
        turn.transfers_left = 0  # Making a batch takes long enough for one turn.
        self.room.note_sent(token)
        self.open.append(
            Batch(token=token, lane=self._lane.name, jobs=len(jobs), jobs_left=len(jobs))
        )
        return task

    def settle(self, result: TicketResult, now: float) -> bool:
        """Take note of a task's result. Returns whether its batch may have let go of its jobs."""
        ticket, news = result.ticket, result.news
        self._outdated = True
        batch = next((batch for batch in self.open if batch.token == ticket.batch), None)
        if ticket.batch not in self.tasks or self.tasks[ticket.batch].id != ticket.id:
            return False
        del self.tasks[ticket.batch]
        if batch:
            self._watch(batch, ticket.action, news, now)
        if batch and news:
            self._learn(batch, ticket.action, news, now)
        unsent = ticket.action is Action.SUBMIT and not (news and news.remote)
        return unsent or bool(news and news.unspent)

    def _watch(
        self, batch: Batch, action: Action | None, news: BatchNews | None, now: float
    ) -> None:
        watch = self._watches[batch.token]
        if news and news.failure and action is not Action.SUBMIT:
            watch.failures, watch.failure = watch.failures + 1, news.failure
            watch.wait_s = _FIRST_WAIT_S * _SLOWING ** min(watch.failures - 1, _TRIES)
            context = {"action": "batch_failure", "batch": batch.remote_id or batch.token}
            log.info("Cannot %s a batch. %s", action, news.failure.reason, extra=context)
            watch.rest(now)
            if watch.is_stuck and batch.jobs_left and not (batch.cancelled and _is_gone(watch)):
                watch.due_at = now + _STUCK_S
        elif news is None:
            watch.due_at = now + _FIRST_WAIT_S
        elif (
            action is Action.CLEAN or news.unspent or (news.remote and news.remote.phase.has_ended)
        ):
            del self._watches[batch.token]
        else:
            watch.failures, watch.failure = 0, None
            watch.rest(now)

    def _learn(self, batch: Batch, action: Action | None, news: BatchNews, now: float) -> None:
        phase, refusal = news.remote and news.remote.phase, news.refusal
        if action is Action.SUBMIT and news.failure:
            refusal = news.failure if news.failure.obstacle is not Obstacle.UNSURE else None
        elif action is Action.FIND and news.unspent:
            refusal = _NEVER_CAME
        elif action is Action.COLLECT and phase is Phase.CANCELLED and not batch.cancelled:
            refusal = _CANCELLED_THERE
        if phase and batch.remote_id is None:
            self.room.note_created()
        if phase is Phase.RUNNING and batch.phase is not Phase.RUNNING:
            self.room.note_accepted(self.open)
        if refusal:
            self.room.note_refusal(batch, refusal, self.open, now)
        elif action is Action.COLLECT and not news.failure:
            self.room.note_answered()

    def _next_task(
        self, turn: Turn, batch: Batch, workers: Sequence[Heartbeat], cancelling: bool
    ) -> BatchTask | None:
        watch, since_s = self._watches[batch.token], turn.now - self._read_at
        more: dict[str, Any] = {}
        giving_up = cancelling and watch.is_stuck and _is_gone(watch)
        if batch.step is Step.UNCONFIRMED:
            action = Action.FIND
            more["known"] = batches.remote_ids(turn.connection)
            more["last_try"] = batch.in_step_s + since_s >= _SEARCH_S
        elif batch.step is Step.ENDED and not batch.jobs_left:
            action = Action.CLEAN
            more["last_try"] = watch.is_stuck or watch.failures + 1 >= _TRIES_TO_CLEAN
        elif batch.step is Step.ENDED or giving_up:
            if turn.transfers_left <= 0 or self.transfers:
                return None
            action = Action.COLLECT
            turn.transfers_left -= 1
            more["content"], more["created_at"] = batches.content(turn.connection, batch.token)
            more["last_try"] = giving_up
        elif batch.step is Step.WAITING:
            unwanted = (cancelling or not batch.jobs_left) and batch.phase is not Phase.CANCELLING
            action = Action.CANCEL if unwanted else Action.POLL
        else:
            return None
        return BatchTask(
            ticket=self._ticket(turn, batch.token, action, workers),
            jobs=batch.jobs,
            remote_id=batch.remote_id,
            age_s=batch.age_s + since_s,
            **more,
        )

    def _ticket(
        self, turn: Turn, token: str, action: Action, workers: Sequence[Heartbeat]
    ) -> Ticket:
        self.tasks[token] = Ticket(
            id=turn.new_ticket_id(),
            run_id=self._run_id,
            lane=self._lane.name,
            job_id=token,
            cell=(action.value,),
            repeat=0,
            call_key="",
            reserved_usd=0,
            worker=secrets.choice(workers).worker,
            epoch=turn.epoch,
            batch=token,
        )
        return self.tasks[token]


def _is_gone(watch: _Watch) -> bool:
    return watch.failure is not None and watch.failure.obstacle is Obstacle.GONE
