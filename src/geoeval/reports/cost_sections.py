"""What a run cost, and what became of the jobs that gave no result."""

from operator import itemgetter
from typing import Any

from geoeval.models.display import money
from geoeval.page.content import Section
from geoeval.page.tables import Cell, PageTable, columns
from geoeval.page.text import abridged, without_secrets

_Status = dict[str, Any]
"""As `status --json` gives it."""


def cautions(status: _Status) -> list[str]:
    """What readers must know before they quote a figure."""
    found, planned = [], f"{status['planned']:,}"
    if status["pending"]:
        found.append(
            f"This run is not finished: {status['pending']:,} of {planned} jobs have no outcome "
            "yet. Every figure is of the answers so far, and may change."
        )
    if status["failed"]:
        found.append(f"{status['failed']:,} of {planned} jobs failed, and are in no figure.")
    if status["reused"]:
        found.append(f"{status['reused']:,} of {planned} answers were reused from earlier runs.")
    return found


def left_out(
    status: _Status, errors: list[tuple[str, str, int]], tables: list[PageTable]
) -> Section:
    counts = status["statuses"] | {"pending": status["pending"]}
    listed = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
    paragraphs = [f"The run is {status['state']}. Of {status['planned']:,} jobs: {listed}."]
    reason = status["reason"] or ""
    paragraphs += [reason] * bool(reason)
    paragraphs += [
        f"{lane['model']} is paused: {lane['paused_reason']}"
        for lane in status["models"] + status["lookups"]
        if lane["paused_reason"] and lane["paused_reason"] not in reason
    ]
    why = PageTable(
        title="Why jobs failed",
        columns=columns(
            errors,
            {
                "Model": itemgetter(0),
                "Error": lambda row: abridged(without_secrets(row[1] or ""), 600),
                "Jobs": itemgetter(2),
            },
        ),
        notes=[
            f"The commonest errors, which account for {sum(row[2] for row in errors):,} of the "
            f"{status['failed']:,} failed jobs."
        ],
    )
    return Section(
        title="Failed or left out",
        paragraphs=without_secrets(paragraphs),
        tables=[*[why] * bool(errors), *tables],
    )


def spending(status: _Status) -> Section:
    lanes = status["models"] + status["lookups"]
    unpriced = [lane["model"] for lane in lanes if lane["cost_usd"] is None]
    if status["cost_usd"] is None:
        sentences = ["The cost is not known."]
    else:
        sentences = [f"The run cost {'at least ' * bool(unpriced)}{money(status['cost_usd'])}."]
    if unpriced:
        sentences.append(f"No price is known for {', '.join(unpriced)}.")
    if status["possibly_spent_usd"]:
        sentences.append(
            f"Up to {money(status['possibly_spent_usd'])} more was possibly spent on calls "
            "that reported no usage."
        )
    if status["budget_usd"] is not None:
        sentences.append(f"The budget was {money(status['budget_usd'])}.")
    if status["reused"]:
        sentences.append("Reused answers were paid for by earlier runs, and are not counted here.")
    table = PageTable(
        title="Calls, tokens and cost",
        columns=columns(
            lanes,
            {
                "Model": itemgetter("model"),
                "Done": itemgetter("done"),
                "Failed": itemgetter("failed"),
                "Reused": itemgetter("reused"),
                "Calls": itemgetter("calls"),
                "Tokens in": itemgetter("input_tokens"),
                "Tokens out": itemgetter("output_tokens"),
                "Cost": lambda lane: _usd(lane["cost_usd"]),
                "Possibly spent": lambda lane: _usd(lane["possibly_spent_usd"]),
            },
        ),
        notes=["In US dollars. Calls include retries."]
        + ["A recaller's row counts look-ups, which are not jobs."] * bool(status["lookups"]),
    )
    return Section(title="Cost", paragraphs=[" ".join(sentences)], tables=[table])


def _usd(usd: float | None) -> Cell:
    return Cell(money(usd), usd)
