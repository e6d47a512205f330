"""Planning and running a run file."""

import contextlib
from pathlib import Path

from geoeval.models.config import Config, StrPath
from geoeval.models.display import Summary
from geoeval.models.errors import GeoevalError, InputError, Interrupted
from geoeval.runfile.loader import load
from geoeval.runs.plan import plan_run


def plan(file: StrPath, *, home: StrPath | None = None) -> Summary:
    """A run file's jobs, cost, time and prompts. It makes no call and needs no key."""
    loaded, config = load(Path(file)), Config.from_environment(home)
    if config.database_url or config.home.is_dir():
        from geoeval.runs.control import as_continued
        from geoeval.store.database import reading

        # A plan can be made without the database.
        with contextlib.suppress(GeoevalError), reading(config) as connection:
            loaded = as_continued(connection, loaded)
    return plan_run(loaded)


def run(
    file: StrPath,
    *,
    workers: int | None = None,
    limit: int | None = None,
    progress: bool = True,
    yes: bool = False,
    home: StrPath | None = None,
) -> Summary:
    """Run a run file, or resume it, and return its results.

    It also returns if the budget, `limit` or a paused endpoint stops the run: see the `state` and
    `failed` in `data["status"]`. After Ctrl-C it stores the calls in flight and raises
    `Interrupted`. `yes` agrees to spending over $50 with no budget.
    """
    for name, count, least in (("workers", workers, 0), ("limit", limit, 1)):
        if count is not None and not (type(count) is int and count >= least):
            raise InputError(f"{name} must be a whole number from {least}. It is {count!r}.")
    loaded = load(Path(file))

    # These take a second to import, which a mistake in the file need not wait for.
    from geoeval.reports.results import results
    from geoeval.runs.runner import Runner
    from geoeval.store import runs
    from geoeval.store.database import Database

    config = Config.from_environment(home)
    with Database(config) as database:
        warnings = [f"Warning: {warning}" for warning in loaded.warnings()]
        runner = Runner(config, database, workers=workers, progress=progress, yes=yes)
        interrupted = runner.run(loaded, warnings, limit=limit)
        with database.read() as connection:
            summary = results(connection, runs.get(connection, loaded.snapshot.name))
    if interrupted:
        raise Interrupted(summary)
    return summary
