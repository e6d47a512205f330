"""What a lane's jobs ask. A job whose question needs look-ups waits for them here."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from geoeval.models.outcomes import Status, Verdict, job_id
from geoeval.producer.grid import Planned
from geoeval.store.outcomes import lookup_outcomes
from geoeval.studies.base import Dependency, Question, Study

Asked = list[tuple[Planned, Question]]


class Sorted(NamedTuple):
    """What became of some jobs. The rest of them wait."""

    asked: Asked
    failed: list[tuple[Planned, str]]
    """Because a look-up failed, each with its error."""
    unsent: list[Planned]
    """The first that was not allowed to wait, and those after it."""


class Questions:
    """For one lane, in one generation of its run."""

    def __init__(self, run_id: int, study: Study, lane: str, *, has_lookups: bool) -> None:
        self._run_id = run_id
        self._study = study
        self._lane = lane
        self._has_lookups = has_lookups
        self._failed_for: defaultdict[str, list[Planned]] = defaultdict(list)
        """By the look-up whose failure failed them."""

    def sort(
        self,
        connection: Connection,
        jobs: list[Planned],
        admit: Callable[[Planned, dict[str, Dependency]], bool],
    ) -> Sorted:
        """`admit` lets a job wait for the look-ups that it lacks, or refuses that."""
        lane, study = self._lane, self._study
        if not self._has_lookups:
            return Sorted([(job, study.question(lane, job.cell)) for job in jobs], [], [])
        wanted = [_by_id(study.dependencies(lane, job.cell)) for job in jobs]
        keys = list({key for own in wanted for key in own})
        known = lookup_outcomes(connection, self._run_id, keys)
        done = Sorted([], [], [])
        for index, (job, own) in enumerate(zip(jobs, wanted, strict=True)):
            found = {key: known[key] for key in own if key in known}
            if failed := [key for key, each in found.items() if each.status is Status.FAILED]:
                self._failed_for[failed[0]].append(job)
                done.failed.append((job, f"A look-up failed. {known[failed[0]].error}"))
            elif lacking := {key: each for key, each in own.items() if key not in known}:
                if not admit(job, lacking):
                    return done._replace(unsent=jobs[index:])
            else:
                verdicts = [Verdict(status=o.status, scores=o.scores) for o in found.values()]
                done.asked.append((job, study.informed(lane, job.cell, verdicts)))
        return done

    def dependents(self, lookups: Sequence[str]) -> list[Planned]:
        """The jobs that failed with these look-ups. Each is given once."""
        return [job for lookup in lookups for job in self._failed_for.pop(lookup, ())]


def _by_id(dependencies: Sequence[Dependency]) -> dict[str, Dependency]:
    return {job_id(each.lane, each.cell, 0): each for each in dependencies}
