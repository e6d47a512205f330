"""A run's analysis."""

from sqlalchemy import Connection

from geoeval.models.display import Summary, Table
from geoeval.models.runs import Run
from geoeval.reports.status import status
from geoeval.store import outcomes, runs
from geoeval.studies import study_class


def results(connection: Connection, run: Run) -> Summary:
    """The study's findings from the outcomes so far, with the run's status and its failures."""
    snapshot = runs.snapshot(connection, run.id)
    study = study_class(snapshot.study)(snapshot.design)
    found = study.summarise(outcomes.results(connection, run.id), snapshot.repeats)
    errors = outcomes.commonest_errors(connection, run.id) if run.failed else []
    tables = list(found.tables)
    if errors:
        tables.append(
            Table(
                title="Why jobs failed",
                columns=["Model", "Error", "Jobs"],
                rows=[[model, error, f"{jobs:,}"] for model, error, jobs in errors],
                labels=2,
            )
        )
    data = {
        "run": run.name,
        "study": run.study,
        "status": status(connection, run),
        "errors": [{"model": model, "error": error, "jobs": jobs} for model, error, jobs in errors],
    }
    return Summary(data=data | found.data, tables=tables)
