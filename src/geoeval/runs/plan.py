"""What a run file would do, and what it would cost."""

from collections import defaultdict
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

import msgspec

from geoeval.models.display import Summary
from geoeval.models.runs import Lane, Source
from geoeval.producer.estimate import estimate_lane
from geoeval.producer.grid import job_counts
from geoeval.runfile.loader import LoadedRun
from geoeval.runfile.prices import table_checked_on


def plan_run(loaded: LoadedRun) -> Summary:
    """The whole run, with the data of `plan --json`. A total is None if a price is missing."""
    snapshot, study = loaded.snapshot, loaded.study
    counts = job_counts(snapshot, study)
    models: list[dict[str, Any]] = []
    samples = []
    group_s: dict[str, float] = defaultdict(float)
    for lane in snapshot.lanes:
        jobs, job = counts[lane.name], estimate_lane(snapshot, study, lane)
        group_s[lane.limits.group] += jobs * job.seconds
        models.append(
            {
                "model": lane.name,
                "jobs": jobs,
                "input_tokens": round(jobs * job.input_tokens),
                "output_tokens": round(jobs * job.output_tokens),
                "cost_usd": _times(jobs, job.cost_usd),
                "worst_case_cost_usd": _times(jobs, job.worst_cost_usd),
                "duration_s": jobs * job.seconds,
                "limited_by": job.limited_by,
                "price": _price(lane),
                "parameters": lane.endpoint.parameters,
            }
        )
        samples += [
            {"model": lane.name, "kind": kind, "messages": msgspec.to_builtins(messages)}
            for kind, messages in job.samples.items()
        ]
    summed = ("input_tokens", "output_tokens", "cost_usd", "worst_case_cost_usd")
    totals = {key: _total([model[key] for model in models]) for key in summed}
    lookups = [entry for entry, lane in zip(models, snapshot.lanes, strict=True) if lane.lookup]
    models = [entry for entry in models if entry not in lookups]
    totals["jobs"] = sum(model["jobs"] for model in models)
    warnings = loaded.warnings()
    warnings += [
        f'No price is known for "{lane.name}", so its cost is not counted. Set its '
        f"{'price_per_call' if lane.source is Source.GEOPARSER else 'price'}."
        for lane in snapshot.lanes
        if lane.price is None
    ]
    budget_usd, cost_usd = snapshot.budget_usd, totals["cost_usd"]
    share = min(1, budget_usd / cost_usd) if budget_usd and cost_usd else 1
    if share < 1:
        warnings.append(f"The budget is likely to buy {share:.0%} of the jobs.")
    outlook = study.outlook(snapshot.repeats, share)
    data = {
        "name": snapshot.name,
        "study": snapshot.study,
        **totals,
        "budget_usd": budget_usd,
        "price_table": _price_table(snapshot.lanes),
        "duration_s": max(group_s.values()),
        "models": models,
        "lookups": lookups,
        "samples": samples,
        "warnings": warnings,
    }
    return Summary(data=data | outlook.data, tables=outlook.tables)


def _price_table(lanes: list[Lane]) -> dict[str, Any] | None:
    """None if no cost comes from it."""
    if not any(lane.price and lane.price.from_table and lane.price.output for lane in lanes):
        return None
    today = datetime.now(UTC).date()
    day = table_checked_on(today)
    return {
        "version": version("genai-prices"),
        "checked_on": day.isoformat() if day else None,
        "age_days": (today - day).days if day else None,
    }


def _price(lane: Lane) -> dict[str, float] | None:
    if lane.price is None:
        return None
    if lane.source is Source.GEOPARSER:
        return {"per_call": lane.price.per_call}
    return {"input": lane.price.input, "output": lane.price.output}


def _times(jobs: int, usd: float | None) -> float | None:
    return None if usd is None else jobs * usd


def _total(terms: list[float | None]) -> float | None:
    known = [term for term in terms if term is not None]
    return sum(known) if len(known) == len(terms) else None
