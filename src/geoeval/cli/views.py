"""Plans, status and results as people read them."""

import json
import shlex
from typing import Any

from geoeval.models.display import Summary, Table, money
from geoeval.producer.estimate import TOKENS_PER_S
from geoeval.terminal.output import duration, say, show_tables


def _counts(entry: dict[str, Any]) -> list[str]:
    counts = [f"{entry[key]:,}" for key in ("planned", "done", "failed", "pending")]
    return [*counts, money(entry["cost_usd"])]


_COUNTS = ["Planned", "Done", "Failed", "Pending", "Cost"]


def show_runs(statuses: list[dict[str, Any]]) -> None:
    rows = [[s["name"], s["study"], s["state"], *_counts(s)] for s in statuses]
    show_tables([Table(title="", columns=["Run", "Study", "State", *_COUNTS], rows=rows, labels=3)])


def show_status(status: dict[str, Any]) -> None:
    rows = [[model["model"], *_counts(model), f"{model['calls']:,}"] for model in status["models"]]
    show_tables([Table(title="", columns=["Model", *_COUNTS, "Calls"], rows=rows)])
    rows = [
        [
            lane["model"],
            *(f"{lane[key]:,}" for key in ("planned", "done", "failed", "calls")),
            money(lane["cost_usd"]),
        ]
        for lane in status["lookups"]
    ]
    columns = ["Look-ups by", "Distinct", "Stored", "Failed", "Calls", "Cost"]
    show_tables([Table(title="", columns=columns, rows=rows)] if rows else [])
    _show_standing(status)


def show_results(summary: Summary, *, everything: bool = False, advice: str = "") -> None:
    """A gate's verdict is the last line, for scripts to read."""
    shown = [table for table in summary.tables if everything or not table.detail]
    show_tables(shown)
    if hidden := len(summary.tables) - len(shown):
        name = shlex.quote(summary.data["run"])
        say(f"For {hidden} more table{'s' * (hidden > 1)}: geoeval results {name} --all")
    _show_standing(summary.data["status"])
    if advice:
        say(advice)
    if summary.gate:
        say(summary.gate.verdict)


def show_comparison(summary: Summary) -> None:
    show_tables(summary.tables)
    for status in summary.data["runs"]:
        _show_jobs(status)


def _show_jobs(status: dict[str, Any]) -> None:
    counts = [f"{status['done']:,} of {status['planned']:,} jobs done"]
    counts += [f"{status[key]:,} {key}" for key in ("failed", "pending") if status[key]]
    if status["reused"]:
        counts.append(f"{status['reused']:,} answers reused from earlier runs")
    say(f'Run "{status["name"]}" is {status["state"]}: {", ".join(counts)}.')


def _show_standing(status: dict[str, Any]) -> None:
    name = status["name"]
    _show_jobs(status)
    lanes = status["models"] + status["lookups"]
    unpriced = [lane["model"] for lane in lanes if lane["cost_usd"] is None]
    cost = f"Cost: {money(status['cost_usd'])}"
    if status["budget_usd"] is not None:
        cost += f" of a budget of {money(status['budget_usd'])}"
    if status["possibly_spent_usd"]:
        cost += f", and up to {money(status['possibly_spent_usd'])} possibly spent on calls"
        cost += " that reported no usage"
    say(f"{cost}." + (f" No price is known for {', '.join(unpriced)}." if unpriced else ""))

    if len(status["versions"]) > 1:
        say(f"The calls were made by geoeval {' and '.join(status['versions'])}.")

    reason = status["reason"] or ""
    if reason:
        say(reason)
    for model in lanes:
        if model["paused_reason"] and model["paused_reason"] not in reason:
            say(f"{model['model']} is paused: {model['paused_reason']}")
    if status["state"] == "paused":
        say(f"To go on: geoeval resume {shlex.quote(name)}")
    if status["failed"]:
        say(f"To send the failed jobs again: geoeval retry {shlex.quote(name)}")


def show_plan(planned: Summary) -> None:
    plan = planned.data
    shown = set()
    for sample in plan["samples"]:
        text = "\n".join(
            f"  {message['role'] + ':':8}" + message["content"].replace("\n", "\n" + " " * 10)
            for message in sample["messages"]
        )
        if (sample["kind"], text) not in shown:
            shown.add((sample["kind"], text))
            say(f"Prompt for {sample['kind']} ({sample['model']})\n{text}\n")
    lanes = plan["models"] + plan["lookups"]
    for lane in lanes:
        if lane["input_tokens"]:
            say(f"Parameters for {lane['model']}: {json.dumps(lane['parameters'])}")
    say()
    entries = lanes + ([plan | {"model": "all"}] if len(lanes) > 1 else [])
    rows = [
        [
            entry["model"],
            *(f"{entry[key]:,}" for key in ("jobs", "input_tokens", "output_tokens")),
            money(entry["cost_usd"]),
            money(entry["worst_case_cost_usd"]),
            duration(entry["duration_s"]),
        ]
        for entry in entries
    ]
    notes = [
        "Worst case: every answer fills its output cap and is asked for as often as allowed.",
        f"Time: from the limits, and a guess of {TOKENS_PER_S} tokens a second for each call.",
    ]
    if plan["lookups"]:
        notes.append("A recaller's row counts look-ups, which add to the cost but not to the jobs.")
    if plan["budget_usd"] is not None:
        notes.append(f"Spending stops at the budget of {money(plan['budget_usd'])}.")
    columns = ["Model", "Jobs", "Tokens in", "Tokens out", "Likely", "Worst case", "Time"]
    costs = Table(title=f'Plan for "{plan["name"]}"', columns=columns, rows=rows, notes=notes)
    show_tables([costs, *planned.tables])
    for warning in plan["warnings"]:
        say(f"Warning: {warning}")
