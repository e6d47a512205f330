"""Turning one lane's backlog into tickets and job messages."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from geoeval.models.calls import most_input_tokens
from geoeval.models.jobs import NO_CALL, Heartbeat, Job, JobMessage, Outcome, Ticket, TicketResult
from geoeval.models.outcomes import Status, Verdict, job_id
from geoeval.models.runs import Lane, Run, Snapshot, Totals, lane_key, run_key
from geoeval.producer.backlog import Backlog, RetryState
from geoeval.producer.breaker import Breaker
from geoeval.producer.budget import Demand, TurnBudget
from geoeval.producer.estimate import estimate_lane
from geoeval.producer.grid import CallKeys, Planned, planned_jobs
from geoeval.producer.lookups import Requests, WaitingJobs
from geoeval.producer.worker_slots import WorkerSlots
from geoeval.replay.attempts import History, first_accepted, lendable
from geoeval.store.attempts import paid_failures
from geoeval.store.outcomes import lookup_outcomes, pending_rejections
from geoeval.studies.base import Dependency, Judge, Question, Study

_JOBS_PER_MESSAGE = 256
_FIRST_WAITING = 8
"""Until a lane has had an answer, look-ups are bought for only these few of its jobs."""
_FIRST_TRY = RetryState()


class Turn(Struct, kw_only=True):
    """What the feeder lends a lane for one turn, and what the lane adds to it."""

    connection: Connection
    now: float
    """In the feeder's own seconds."""
    epoch: str
    new_ticket_id: Callable[[], str]
    open_calls: set[str] | None = None
    """The call keys of the open tickets, if several runs have some or may get some."""
    messages: list[JobMessage] = []
    reused: list[TicketResult] = []
    """The jobs that ended with no call."""
    scanning: bool = False


class LaneFeed:
    """Lives as long as its run's generation."""

    def __init__(
        self,
        connection: Connection,
        database: str,
        run: Run,
        snapshot: Snapshot,
        study: Study,
        lane: Lane,
        requests: dict[str, Requests],
    ) -> None:
        self.lane = lane
        self.key = lane_key(run.name, lane.name, run_key(database, run.id), run.generation)
        self.open: dict[str, Ticket] = {}
        """By job id."""
        totals = run.lanes[lane.name]
        paid_errors, retried = paid_failures(connection, run.id)
        self.breaker = Breaker(lane, totals, retried)
        self.backlog = Backlog(
            run.id,
            requests[lane.name] if lane.lookup else planned_jobs(snapshot, study, lane.name),
            pending_rejections(connection, run.id),
            paid_errors,
        )
        self.waiting = WaitingJobs(requests)
        self.starved = False
        """In the last turn, all the jobs that it could take waited for look-ups."""
        self.may_pass_over = False
        """Some look-ups are paused, so any number of jobs may wait, to let the others go on."""
        self._requests = requests
        self._failed_for: defaultdict[str, list[Planned]] = defaultdict(list)
        """By the look-up whose failure failed them."""
        self._window = lane.limits.concurrency + max(lane.limits.concurrency, 128)
        self._database = database
        self._run_id = run.id
        self._snapshot = snapshot
        self._study = study
        self._call_keys = CallKeys(lane.endpoint)

    def room(self, totals: Totals, workers: Sequence[Heartbeat], now: float) -> int:
        """How many more tickets fit the window: the calls in flight, and enough to follow them."""
        room = self._window - len(self.open)
        if room < self._window // 8:  # Wait, and send fewer, fuller messages.
            return 0
        calling = any(load.in_flight for w in workers if (load := w.loads.get(self.key)))
        room = int(min(room, self.breaker.room(len(self.open), now, calling=calling)))
        return min(room, self.left(totals) - len(self.open), self._slots(workers).free)

    def settle(self, result: TicketResult, now: float) -> list[Ticket]:
        """Close a ticket. If that trips the breaker, returns the others, to be taken back."""
        del self.open[result.ticket.job_id]
        was_tripped = self.breaker.tripped
        self.breaker.note_result(result, now)
        self.backlog.settle(result)
        return list(self.open.values()) if self.breaker.tripped and not was_tripped else []

    def take_back_failures(self) -> list[str]:
        """The jobs that failed by their endpoint's fault. They are in the backlog again."""
        tickets, self.breaker.wrongly_failed = self.breaker.wrongly_failed, []
        for ticket in tickets:
            self.backlog.ask_again(ticket)
        return [ticket.job_id for ticket in tickets]

    def take_back_dependents(self, lookups: Sequence[str]) -> list[str]:
        """The same for the jobs that failed with these look-ups."""
        jobs = [job for lookup in lookups for job in self._failed_for.pop(lookup, ())]
        self.backlog.put_back(jobs)
        return [job.job_id for job in jobs]

    def left(self, totals: Totals) -> int:
        """How many more outcomes are wanted of it now."""
        if self.lane.lookup:
            return len(self._requests[self.lane.name].wanted)
        return totals.target - totals.ended

    def job_usd(self, totals: Totals) -> float:
        """What one more of its jobs is expected to cost, without its look-ups."""
        paid_jobs = totals.ended - totals.reused
        # The estimate counts as one job, so that what is really billed soon outweighs it.
        return (totals.cost_usd + self._likely_job_usd) / (paid_jobs + 1)

    def demand(self, totals: Totals, lookups_usd: float, *, active: bool) -> Demand:
        """`lookups_usd` is each job's part of the look-ups, which so claim nothing themselves."""
        return Demand(
            target=0 if self.lane.lookup else totals.target,
            ended=totals.ended,
            open_tickets=len(self.open),
            reserved_usd=sum(ticket.reserved_usd for ticket in self.open.values()),
            job_usd=self.job_usd(totals) + (0 if self.lane.lookup else lookups_usd),
            active=active and self.left(totals) > 0,
        )

    def feed(
        self,
        turn: Turn,
        totals: Totals,
        workers: Sequence[Heartbeat],
        count: int,
        budget: TurnBudget,
        most_new: int | None = None,
    ) -> None:
        """Issue up to `count` tickets, each of which `budget` agrees to reserve for.

        Jobs whose look-ups have come go first. At most `most_new` others are taken.
        """
        woken = self.waiting.take(count)
        new = min(count, self.left(totals) - len(self.open) - len(self.waiting)) - len(woken)
        jobs = [*woken, *self._take(turn, max(0, new if most_new is None else min(new, most_new)))]
        asked, unsent = self._questions(turn, totals, jobs, budget)
        self.starved = bool(self.waiting) and len(unsent) == len(jobs) and not self.backlog.scanning
        unsent = [*self._issue(turn, totals, workers, asked, budget, woken), *unsent]
        self.waiting.put_back({job: woken[job] for job in unsent if job in woken})
        self.backlog.put_back([job for job in unsent if job not in woken])

    def _slots(self, workers: Sequence[Heartbeat]) -> WorkerSlots:
        return WorkerSlots(
            workers, Counter(ticket.worker for ticket in self.open.values()), self._window
        )

    def _take(self, turn: Turn, count: int) -> list[Planned]:
        jobs = self.backlog.take_suspects(turn.connection, self.open)
        self.backlog.put_back(jobs[count:])
        jobs = jobs[:count]
        jobs += self.backlog.take(
            turn.connection, count - len(jobs), self.open, new_first=self.breaker.tripped
        )
        turn.scanning |= self.backlog.scanning
        return jobs

    def _questions(
        self, turn: Turn, totals: Totals, jobs: list[Planned], budget: TurnBudget
    ) -> tuple[list[tuple[Planned, Question]], list[Planned]]:
        """The jobs that can be asked now, and those from the first that may not wait.

        The rest wait for their look-ups, or fail because one of those did.
        """
        name, study = self.lane.name, self._study
        if not self._requests:
            return [(job, study.question(name, job.cell)) for job in jobs], []
        wanted = [_by_id(study.dependencies(name, job.cell)) for job in jobs]
        keys = list({key for own in wanted for key in own})
        known = lookup_outcomes(turn.connection, self._run_id, keys)
        most_waiting = self._window if totals.answered else _FIRST_WAITING
        asked: list[tuple[Planned, Question]] = []
        for index, (job, own) in enumerate(zip(jobs, wanted, strict=True)):
            found = [known[key] for key in own if key in known]
            if failed := [
                key for key in own if key in known and known[key].status is Status.FAILED
            ]:
                self._failed_for[failed[0]].append(job)
                error = f"A look-up failed. {known[failed[0]].error}"
                failure = Outcome(status=Status.FAILED, error=error)
                ticket = self._ticket(turn, job, NO_CALL, 0, "")
                turn.reused.append(TicketResult(ticket=ticket, outcome=failure))
            elif lacking := {key: each for key, each in own.items() if key not in known}:
                call_usd = self._worst_usd(study.question(name, job.cell), totals)
                full = len(self.waiting) >= most_waiting and not self.may_pass_over
                if full or not self.waiting.admit(job, lacking, call_usd, budget):
                    return asked, jobs[index:]
            else:
                verdicts = [Verdict(status=each.status, scores=each.scores) for each in found]
                asked.append((job, study.informed(name, job.cell, verdicts)))
        return asked, []

    def _issue(
        self,
        turn: Turn,
        totals: Totals,
        workers: Sequence[Heartbeat],
        asked: list[tuple[Planned, Question]],
        budget: TurnBudget,
        promised: Container[Planned],
    ) -> list[Planned]:
        """Reuse an answer or send a ticket for each job. Returns those that got neither."""
        keys = [self._call_keys.of(question, job.repeat) for job, question in asked]
        stored: dict[str, History] = {}
        reusing = self._snapshot.reuses(self.lane)
        if reusing:
            stored = lendable(turn.connection, self._run_id, self.lane, keys)

        slots = self._slots(workers)
        issued: dict[str, list[Job]] = defaultdict(list)
        unsent: list[Planned] = []
        refused = False
        for (job, question), key in zip(asked, keys, strict=True):
            replayed = self._replay(stored[key], question) if key in stored else None
            if replayed and replayed.reused:
                ticket = self._ticket(turn, job, key, 0, "")
                turn.reused.append(TicketResult(ticket=ticket, outcome=replayed))
                continue
            # Another run is making this very call, and its answer can then be reused.
            if reusing and turn.open_calls and key in turn.open_calls:
                unsent.append(job)
                continue
            worst_usd = self._worst_usd(question, totals)
            is_promised = self.lane.lookup or job in promised
            if refused := refused or not budget.reserve(worst_usd, promised=is_promised):
                unsent.append(job)
                continue
            worker = slots.take()
            ticket = self.open[job.job_id] = self._ticket(turn, job, key, worst_usd, worker)
            self.breaker.note_ticket(ticket)
            issued[worker].append(self._job(ticket, question, replayed))
            if turn.open_calls is not None:
                turn.open_calls.add(key)
        for group in issued.values():
            for start in range(0, len(group), _JOBS_PER_MESSAGE):
                turn.messages.append(
                    self._message(group[start : start + _JOBS_PER_MESSAGE], totals)
                )
        return unsent

    def _worst_usd(self, question: Question, totals: Totals) -> float:
        price = self.lane.price
        if price is None:
            return 0
        bound = price.most_usd(most_input_tokens(question.messages), self.lane.endpoint.output_cap)
        # Some providers bill for a hidden prompt, or for reasoning beyond the cap.
        return bound if totals.peak_call_usd <= bound else 1.25 * totals.peak_call_usd

    def _replay(self, history: History, question: Question) -> Outcome:
        """Another run's attempts by this run's rules. Not `reused` if they would ask again."""
        most, context = self._study.attempts, question.context
        outcome, found = first_accepted(history.replies, self._judge, context, most)
        return replace(
            outcome,
            reused=not found.rejected_by or len(outcome.rejections) == most,
            borrowed=history.tickets,
            expires_at=history.answer.outcome.expires_at,
            metric_increments=self._study.metric_increments(context, found),
        )

    def _ticket(self, turn: Turn, job: Planned, key: str, usd: float, worker: str) -> Ticket:
        return Ticket(
            id=turn.new_ticket_id(),
            run_id=self._run_id,
            lane=self.lane.name,
            job_id=job.job_id,
            cell=job.cell,
            repeat=job.repeat,
            call_key=key,
            reserved_usd=usd,
            worker=worker,
            epoch=turn.epoch,
        )

    def _job(self, ticket: Ticket, question: Question, replayed: Outcome | None) -> Job:
        retry_state = self.backlog.retry_states.get(ticket.job_id, _FIRST_TRY)
        return Job(
            ticket=ticket,
            messages=question.messages,
            context=question.context,
            rejections=(replayed.rejections if replayed else ()) + retry_state.rejections,
            borrowed=replayed.borrowed if replayed else (),
            errors=retry_state.errors,
            paid_errors=retry_state.paid_errors,
            delay_s=retry_state.delay_s,
        )

    def _message(self, jobs: list[Job], totals: Totals) -> JobMessage:
        return JobMessage(
            database=self._database,
            lane_key=self.key,
            lane=self.lane,
            study=self._snapshot.study,
            rules=self._study.rules(),
            answered=totals.answered > totals.reused,
            jobs=jobs,
        )

    @cached_property
    def _judge(self) -> Judge:
        return self._study.judge(self._study.rules())

    @cached_property
    def _likely_job_usd(self) -> float:
        return estimate_lane(self._snapshot, self._study, self.lane, sample=100).cost_usd or 0


def _by_id(dependencies: Sequence[Dependency]) -> dict[str, Dependency]:
    return {job_id(each.lane, each.cell, 0): each for each in dependencies}
