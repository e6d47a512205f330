"""The real feeder and store, with the fleet played by a function, one turn at a time."""

import json

from geoeval.broker.coordinator_client import Fleet
from geoeval.models.calls import Failure, Reply
from geoeval.models.jobs import Attempt, Heartbeat, Outcome, TicketResult
from geoeval.models.outcomes import Status
from geoeval.models.runs import Source, State, lane_key, run_key
from geoeval.producer.feeder import Feeder
from geoeval.producer.grid import share_out
from geoeval.replay.unfinished import Recorder
from geoeval.runfile.loader import load
from geoeval.runs import control
from geoeval.services.providers import PROVIDERS
from geoeval.store import runs
from geoeval.store.database import Database
from geoeval.store.lease import Lease
from geoeval.studies import study_class
from support.shapes import chat


class PlayedFleet:
    """`script` takes a lane's name and a job's last message.

    It gives a text, a whole reply in the chat format, or a `Failure`.
    """

    def __init__(self, config, script):
        self.store = Database(config)
        self.database = self.store.id
        self.script = script
        self.asked = []
        self.away = set()
        """The lanes that the worker has withdrawn from."""
        self._lease = Lease(self.store, "test")
        self._queue = []
        self._routes = {}

    def run(self, file, *, limit=None, turns=500, pick=list, retry=False):
        """The run, once it halts or the turns are over. `pick` chooses the jobs that end now."""
        loaded = load(file)
        with self.store.write() as sql:
            run = control.save(sql, loaded)
            if retry:
                runs.forget_failures(sql, run.id)
                run = runs.get(sql, run.name)
            planned = {name: lane.planned for name, lane in run.job_lanes.items()}
            runs.start(sql, run, targets=limit and share_out(limit, planned))
        self._routes = {
            name: lane_key(run.name, name, run_key(self.database, run.id), run.generation + 1)
            for name in run.lanes
        }
        assert self._lease.acquire()
        feeder = Feeder(self, self._lease)
        for _ in range(turns):
            self._lease.keep()
            feeder.feed()
            ending = pick(self._queue)
            self._queue = [each for each in self._queue if all(each is not e for e in ending)]
            reports = [self._report(*each) for each in ending]
            with self.store.write() as sql:
                Recorder().record(sql, reports)
                run = runs.get(sql, run.name)
            feeder.settle(reports)
            if run.state is not State.RUNNING:
                break
        return run

    def roll_call(self):
        withdrawn = {self._routes[name]: "It is away." for name in self.away}
        worker = Heartbeat(worker="w", protocol=0, accepting=True, withdrawn=withdrawn)
        return Fleet(epoch="e", workers=[worker], incompatible=0)

    def send(self, batch):
        self._queue += [(batch, job) for job in batch.jobs]

    def recall(self, tickets):
        return [], []

    def _report(self, batch, job):
        lane, question, study = batch.lane, job.messages[-1].content, study_class(batch.study)
        if lane.source is Source.OFFLINE:
            said = study.answer_offline(lane.endpoint.model, question)
        else:
            self.asked.append((lane.name, question))
            said = self.script(lane.name, question)
        raw, reply, rejections = b"", said, job.rejections
        if isinstance(said, Failure):
            outcome, rejected_by = Outcome(status=Status.FAILED, error=said.reason), None
        else:
            raw, reply = self._read(lane, said)
            found = study.judge(batch.rules)(reply, job.context)
            rejected_by = found.rejected_by
            rejections += (rejected_by,) * bool(rejected_by)
            marks = study.metric_increments(job.context, found)
            outcome = Outcome.of(
                reply, found, rejections=rejections, borrowed=job.borrowed, metric_increments=marks
            )
        billed = not isinstance(said, Failure)
        attempt = Attempt(
            started_at=0,
            latency_s=0,
            request="",
            http_status=200,
            raw_reply=raw.decode(),
            error=None if billed else said.reason,
            rejected_by=rejected_by,
            billed=billed,
            cost_usd=lane.price.cost_usd(100, 10) if lane.price and billed else 0,
        )
        return TicketResult(
            ticket=job.ticket,
            attempts=[] if lane.source is Source.OFFLINE else [attempt],
            outcome=None if rejected_by and len(rejections) < study.attempts else outcome,
        )

    def _read(self, lane, said):
        if lane.source is not Source.MODEL:
            return b"", Reply(text=said)
        raw = json.dumps(chat(said) if isinstance(said, str) else said).encode()
        return raw, PROVIDERS[lane.endpoint.provider].read(lane.endpoint, 200, {}, raw)
