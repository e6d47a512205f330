"""All of a run's jobs, as a study's rules judge their stored attempts today."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace
from sqlalchemy import Connection

from geoeval.models.jobs import Outcome
from geoeval.models.runs import Lane, Snapshot
from geoeval.replay.attempts import History, first_accepted, histories
from geoeval.replay.unfinished import reread, unfinished_markings
from geoeval.store import answers
from geoeval.store.answers import StoredAnswer
from geoeval.studies.base import Study


def judged_again(
    connection: Connection, run_id: int, snapshot: Snapshot, study: Study
) -> Iterator[tuple[StoredAnswer, Outcome]]:
    """Each stored job with its new outcome, failures and look-ups aside. It writes nothing."""
    judge = study.judge(study.rules())
    for lane in snapshot.lanes:
        if lane.lookup:
            continue
        last_replies = (history.replies[-1] for history in _histories(connection, run_id, lane))
        unfinished = unfinished_markings(Counter(r.marking for r in last_replies if r.marking))
        for history in _histories(connection, run_id, lane):
            job, replies = history.answer, [reread(r, unfinished) for r in history.replies]
            context, old = study.context(job.result), job.outcome
            new, found = first_accepted(replies, judge, context, study.attempts)
            position = len(new.rejections) - bool(found.rejected_by)
            yield (
                job,
                replace(
                    new,
                    reused=position < len(old.borrowed) if old.borrowed else old.reused,
                    borrowed=old.borrowed,
                    metric_increments=study.metric_increments(context, found),
                ),
            )


def _histories(connection: Connection, run_id: int, lane: Lane) -> Iterator[History]:
    for page in answers.of_lane(connection, run_id, lane.name):
        yield from histories(connection, lane, page)
