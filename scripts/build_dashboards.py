"""Write grafana/dashboards/geoeval.json with Grafana's own SDK, in its release for Grafana 11.5.

Run it after any change, and commit the result:

    pip install 'grafana-foundation-sdk==1769699452!11.5.0'
    python scripts/build_dashboards.py
"""

import itertools
import json
from pathlib import Path

from dashboard_panels import (
    BLUE,
    ORANGE,
    SOURCE,
    VERMILION,
    Panel,
    graph,
    in_words,
    listing,
    matrix,
    tile,
    when_nan,
    words,
)
from dashboard_queries import FINDINGS, RUN, current, holding_back, level, rate, relabel
from grafana_foundation_sdk.builders import dashboard
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from grafana_foundation_sdk.models import dashboard as model

TARGET = Path(__file__).parents[1] / "grafana" / "dashboards" / "geoeval.json"

ENDPOINT = "{{run}} / {{model}}"
CALLS_PER_S = "suffix: calls/s"
JOBS_PER_S = "suffix: jobs/s"
STATUSES = ["pending", "ok", "refused", "empty", "truncated", "unparsed", "failed"]


def overview() -> list[Panel]:
    pending = f'sum by (run) (max by (run, model) (geoeval_jobs{{{RUN}, status="pending"}}))'
    jobs = f"sum by (run) ({level('jobs', 'run, model, status')})"
    cost = f"sum by (run) ({level('cost_usd_total')})"
    possibly_spent = f"sum by (run) ({level('possibly_spent_usd')})"
    budget = level("budget_usd", "run")
    return [
        tile(
            "How far is it?",
            "The share of jobs that have an outcome.",
            current(f"1 - {pending} / {jobs}"),
            "percentunit",
        ).decimals(1),
        tile(
            "How fast?",
            "Jobs ended each second, over the last minute.",
            current(f"sum by (run) ({rate('outcomes_total')})"),
            JOBS_PER_S,
        ).decimals(1),
        tile(
            "What has it cost?",
            "The known cost of calls and look-ups, in US dollars.",
            current(cost),
            "currencyUSD",
        ).decimals(2),
        in_words(
            tile(
                "What is holding it back?",
                "Each cause that holds back an endpoint now.",
                current(holding_back()),
                name="{{run}}: {{cause}}",
                colours=((None, BLUE), (1, ORANGE)),
            )
        ),
        tile(
            "Time left", "At the present rate.", current(level("time_left_seconds", "run")), "s"
        ).mappings([words({"0": "Done"}), when_nan("Unknown")]),
        tile(
            "Calls",
            "Calls each second, with retries and look-ups, over the last minute.",
            current(f"sum by (run) ({rate('calls_total')})"),
            CALLS_PER_S,
        ).decimals(1),
        tile("Budget", "The run's budget_usd.", current(budget), "currencyUSD", width=3)
        .decimals(2)
        .mappings([words({"Infinity": "No budget"})]),
        # Zero times an infinite budget is NaN, which tells "no budget" from "nothing spent".
        tile(
            "Budget used",
            "The known cost and what was possibly spent, as a share of the budget.",
            current(f"({cost} + {possibly_spent}) / {budget} + 0 * {budget}"),
            "percentunit",
            colours=((None, BLUE), (0.9, VERMILION)),
            width=3,
        )
        .decimals(1)
        .mappings([when_nan("No budget")]),
        in_words(
            tile(
                "State",
                "While a selected run is running or paused, this row shows only such runs.",
                current(f"{level('run_state', 'run, state')} == 1"),
                name="{{run}}: {{state}}",
            )
        ),
    ]


def endpoints() -> list[Panel]:
    jobs = f'label_join({level("jobs", "run, model, status")}, "endpoint", " / ", "run", "model")'
    buckets = rate("call_duration_seconds_bucket", "run, model, le")
    tokens = rate("tokens_total", "run, model, kind")
    latencies = [
        graph(
            f"Latency, {name}",
            "Of the calls that ended in the last minute.",
            f"histogram_quantile({quantile}, {buckets})",
            "s",
            ENDPOINT,
        )
        for name, quantile in [
            ("median", 0.5),
            ("95th percentile", 0.95),
            ("99th percentile", 0.99),
        ]
    ]
    lines = [
        ("Jobs ended", "Whatever their status.", rate("outcomes_total"), JOBS_PER_S),
        ("Calls made", "Retries included.", rate("calls_total"), CALLS_PER_S),
        ("Cost", "The known cost so far.", level("cost_usd_total"), "currencyUSD"),
        ("Retries", "Calls that repeat an earlier one.", rate("retries_total"), CALLS_PER_S),
        (
            "Rate limited (429)",
            "Calls that the provider turned away.",
            rate("rate_limited_total"),
            CALLS_PER_S,
        ),
        ("Errors", "Failed calls, other than rate limits.", rate("call_errors_total"), CALLS_PER_S),
        (
            "Limiter waits",
            "Seconds waited each second: the mean number of calls waiting.",
            rate("limiter_wait_seconds_total"),
            "short",
        ),
        ("Calls in flight", "Sent, and not yet answered.", level("calls_in_flight"), "short"),
        ("Queue depth", "Jobs sent to workers, and not yet called.", level("queue_depth"), "short"),
    ]
    return [
        matrix(
            "Jobs by status",
            "Look-ups are not jobs.",
            jobs,
            row="endpoint",
            column="status",
            order=STATUSES,
            width=16,
        ).unit("locale"),
        tile(
            "Paused",
            "`geoeval status` says why an endpoint is paused.",
            current(level("endpoint_paused")),
            name=ENDPOINT,
            colours=((None, BLUE), (1, VERMILION)),
            width=8,
        )
        .height(8)
        .mappings([words({"0": "No", "1": "Paused"})]),
        *(graph(*line, ENDPOINT) for line in lines),
        *latencies,
        graph("Tokens", "Billed tokens.", tokens, "suffix: tokens/s", ENDPOINT + ": {{kind}}", 24),
    ]


def findings() -> list[Panel]:
    # One selector serves both studies, each of which has only its own metrics.
    named = relabel(f'{{__name__=~"{"|".join(FINDINGS)}", {RUN}}}', "finding", "__name__", FINDINGS)
    labels = ["run", "model", "finding", "condition", "method", "recaller"]
    return [
        listing(
            "Findings",
            "From 0 to 1, over the jobs ended so far. `geoeval results` gives the full analysis.",
            f"max by ({', '.join(labels)}) ({named})",
            {name: name.capitalize() for name in [*labels, "Value"]},
        ).override_by_field_type("number", [model.DynamicConfigValue("decimals", 3)])
    ]


def workers() -> list[Panel]:
    def per_second(metric: str) -> str:
        return f"max by (worker) (rate(geoeval_worker_{metric}_total[1m]))"

    lines = [
        ("Worker calls", "Retries included.", per_second("calls"), CALLS_PER_S),
        (
            "Worker calls in flight",
            "Sent, and not yet answered.",
            "max by (worker) (geoeval_worker_calls_in_flight)",
            "short",
        ),
        (
            "Worker CPU",
            "Of one core. Near 100%, add workers.",
            per_second("cpu_seconds"),
            "percentunit",
        ),
        (
            "Worker rate limited (429)",
            "Calls that a provider turned away.",
            per_second("rate_limited"),
            CALLS_PER_S,
        ),
        (
            "Worker limiter waits",
            "Seconds waited each second: the mean number of calls waiting.",
            per_second("limiter_wait_seconds"),
            "short",
        ),
    ]
    return [
        graph(
            "Live workers",
            "Workers that the aggregator hears from.",
            "max(geoeval_workers)",
            "short",
            "Workers",
        ).decimals(0),
        *(graph(*line, "{{worker}}") for line in lines),
    ]


def pipeline() -> list[Panel]:
    return [
        graph(
            "Stream lag",
            "How long ticket results wait in Redis to be stored.",
            "max(geoeval_stream_lag_seconds)",
            "s",
            "Lag",
            6,
        ),
        graph(
            "Stream entries",
            "Entries in the Redis stream of ticket results.",
            "max(geoeval_stream_entries)",
            "short",
            "Entries",
            6,
        ),
        graph(
            "Aggregator load",
            "The share of time that it is busy. Near 100%, more workers will not help.",
            "max(rate(geoeval_aggregator_busy_seconds_total[1m]))",
            "percentunit",
            "Busy",
            6,
        ).axis_soft_max(1),
        tile(
            "Services",
            "Whether every aggregator can reach them.",
            "min by (service) (geoeval_service_up)",
            name="{{service}}",
            colours=((None, VERMILION), (1, BLUE)),
        )
        .height(8)
        .mappings([words({"0": "Down", "1": "Up"})]),
    ]


def build() -> model.Dashboard:
    run = (
        dashboard.QueryVariable("run")
        .label("Run")
        .datasource(SOURCE)
        .query("label_values(geoeval_run_state, run)")
        .refresh(model.VariableRefresh.ON_TIME_RANGE_CHANGED)
        .sort(model.VariableSort.ALPHABETICAL_ASC)
        .multi(True)
        .include_all(True)
        .all_value(".*")
        .current(model.VariableOption(selected=True, text=["All"], value=["$__all"]))
    )
    board = (
        dashboard.Dashboard("geoeval")
        .uid("geoeval")
        .description("Progress, speed and cost of runs, and the fleet that makes their calls.")
        .time("now-30m", "now")
        .refresh("5s")
        .tooltip(model.DashboardCursorSync.CROSSHAIR)
        .with_variable(run)
    )
    rows = {
        "At a glance": overview(),
        "Endpoints": endpoints(),
        "Findings so far": findings(),
        "Workers (all runs)": workers(),
        "Pipeline (all runs)": pipeline(),
    }
    ids = itertools.count(1)
    for title, panels in rows.items():
        board.with_row(dashboard.Row(title).id(next(ids)))
        for panel in panels:
            board.with_panel(panel.id(next(ids)))
    return board.build()


if __name__ == "__main__":
    TARGET.write_text(json.dumps(build(), cls=JSONEncoder, indent=2, sort_keys=True) + "\n")
