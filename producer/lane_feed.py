"""Turning one lane's backlog into tickets and batches."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from geoeval.models.calls import Reply, most_input_tokens
from geoeval.models.jobs import Batch, Job, Outcome, Report, Ticket
from geoeval.models.outcomes import Status
from geoeval.models.runs import Lane, Snapshot, Totals
from geoeval.producer.backlog import Backlog, Setbacks
from geoeval.producer.budget import Demand
from geoeval.producer.estimate import likely_job_usd
from geoeval.producer.grid import CallKeys, Planned, planned_jobs
from geoeval.store.outcomes import pending_rejections, stored_answers
from geoeval.studies.base import Judge, Question, Study, verdict

_JOBS_PER_MESSAGE = 256
_NO_SETBACKS = Setbacks()


class Turn(Struct, kw_only=True):
    """What the feeder lends a lane for one turn, and what the lane adds to it."""

    connection: Connection
    epoch: str
    new_ticket_id: Callable[[], str]
    others_exist: bool
    """Whether the database holds another run, whose answers could be reused."""
    batches: list[Batch] = []
    reused: list[Report] = []
    scanning: bool = False


class LaneFeed:
    """Lives as long as its run's generation."""

    def __init__(
        self,
        connection: Connection,
        *,
        database: str,
        run_id: int,
        route: str,
        snapshot: Snapshot,
        study: Study,
        lane: Lane,
    ) -> None:
        self.lane = lane
        self.route = route
        self.open: dict[str, Ticket] = {}
        """By job id."""
        self.backlog = Backlog(
            run_id,
            planned_jobs(snapshot, study, lane.name),
            pending_rejections(connection, run_id),
        )
        self.next_usd: float | None = None
        """The reservation that the budget could not cover in the last turn."""
        self._database = database
        self._run_id = run_id
        self._snapshot = snapshot
        self._study = study
        self._call_keys = CallKeys(lane.endpoint)

    def room(self, totals: Totals) -> int:
        """How many more tickets fit the window: the calls in flight, and enough to follow them."""
        concurrency = self.lane.limits.concurrency
        window = concurrency + max(concurrency, 128)
        room = window - len(self.open)
        if room < window // 8:  # Wait, and send fewer, fuller messages.
            return 0
        return min(room, totals.target - totals.ended - len(self.open))

    def demand(self, totals: Totals, *, active: bool) -> Demand:
        paid_jobs = totals.ended - totals.reused
        # The estimate counts as one job, so that what is really billed soon outweighs it.
        job_usd = (totals.cost_usd + self._likely_job_usd) / (paid_jobs + 1)
        return Demand(
            target=totals.target,
            ended=totals.ended,
            open_tickets=len(self.open),
            reserved_usd=sum(ticket.reserved_usd for ticket in self.open.values()),
            job_usd=job_usd,
            active=active and totals.ended < totals.target,
        )

    def feed(
        self,
        turn: Turn,
        totals: Totals,
        workers: Sequence[str],
        count: int,
        afford: Callable[[float], bool],
    ) -> None:
        """Issue up to `count` tickets, each of which `afford` agrees to reserve for."""
        jobs = self.backlog.take_suspects(turn.connection, self.open)
        self.backlog.put_back(jobs[count:])
        jobs = jobs[:count]
        jobs += self.backlog.take(turn.connection, count - len(jobs), self.open)
        turn.scanning |= self.backlog.scanning
        questions = [self._study.question(self.lane.name, job.cell) for job in jobs]
        keys = [self._call_keys.of(q, job.repeat) for q, job in zip(questions, jobs, strict=True)]
        stored: dict[str, Outcome] = {}
        if turn.others_exist and self._snapshot.reuse:
            stored = stored_answers(turn.connection, self._run_id, keys)

        held = Counter(ticket.worker for ticket in self.open.values())
        loads = sorted((held[worker], worker) for worker in workers)
        issued: dict[str, list[Job]] = defaultdict(list)
        unsent: list[Planned] = []
        self.next_usd = None
        for job, question, key in zip(jobs, questions, keys, strict=True):
            if key in stored and (outcome := self._reuse(stored[key], question)):
                ticket = self._ticket(turn, job, key, 0, "")
                turn.reused.append(Report(ticket=ticket, outcome=outcome))
                continue
            worst_usd = self._worst_usd(question, totals)
            if unsent or not loads or not afford(worst_usd):
                self.next_usd = self.next_usd or (worst_usd if loads else None)
                unsent.append(job)
                continue
            load, worker = loads[0]
            heapq.heapreplace(loads, (load + 1, worker))
            ticket = self.open[job.job_id] = self._ticket(turn, job, key, worst_usd, worker)
            issued[worker].append(self._job(ticket, question))
        self.backlog.put_back(unsent)
        for group in issued.values():
            for start in range(0, len(group), _JOBS_PER_MESSAGE):
                turn.batches.append(self._batch(group[start : start + _JOBS_PER_MESSAGE], totals))

    def _worst_usd(self, question: Question, totals: Totals) -> float:
        price = self.lane.price
        if price is None:
            return 0
        bound = price.cost_usd(most_input_tokens(question.messages), self.lane.endpoint.output_cap)
        # Some providers bill for a hidden prompt, or for reasoning beyond the cap.
        return bound if totals.peak_call_usd <= bound else 1.25 * totals.peak_call_usd

    def _reuse(self, stored: Outcome, question: Question) -> Outcome | None:
        """The stored answer, judged by this run's rules, unless they would ask again."""
        reply = Reply(
            text=stored.text or "",
            finish_reason=stored.finish_reason,
            cut_off=stored.cut_off,
            refused=stored.blocked,
        )
        found = verdict(self._judge, reply, question.context)
        if found.rejected_by and stored.status is not found.status:
            return None
        return replace(stored, status=found.status, scores=found.scores, reused=True)

    def _ticket(self, turn: Turn, job: Planned, key: str, usd: float, worker: str) -> Ticket:
        return Ticket(
            id=turn.new_ticket_id(),
            run_id=self._run_id,
            model=self.lane.name,
            job_id=job.job_id,
            cell=job.cell,
            repeat=job.repeat,
            call_key=key,
            reserved_usd=usd,
            worker=worker,
            epoch=turn.epoch,
        )

    def _job(self, ticket: Ticket, question: Question) -> Job:
        setbacks = self.backlog.setbacks.get(ticket.job_id, _NO_SETBACKS)
        return Job(
            ticket=ticket,
            messages=question.messages,
            context=question.context,
            rejections=setbacks.rejections,
            errors=setbacks.errors,
            delay_s=setbacks.delay_s,
        )

    def _batch(self, jobs: list[Job], totals: Totals) -> Batch:
        return Batch(
            database=self._database,
            route=self.route,
            lane=self.lane,
            study=self._snapshot.study,
            rules=self._study.rules(),
            answered=totals.ended - totals.statuses[Status.FAILED] > totals.reused,
            jobs=jobs,
        )

    @cached_property
    def _judge(self) -> Judge:
        return self._study.judge(self._study.rules())

    @cached_property
    def _likely_job_usd(self) -> float:
        return likely_job_usd(self._snapshot, self._study, self.lane)
