"""The rates laid out for a terminal of 80 columns."""

import math
from collections import Counter
from typing import Any

from geoeval.models.display import Table
from geoeval.studies.leakage.conditions import CONDITIONS, Told
from geoeval.studies.leakage.judge import DETECTORS

Rate = dict[str, Any]
_UNSCORED = ("refused", "empty", "truncated", "failed")


def tables(rates: list[Rate], headline: str) -> list[Table]:
    """For each model its rates, and beneath them what became of every job."""
    found = []
    for model in dict.fromkeys(row["model"] for row in rates):
        rows = [row for row in rates if row["model"] == model]
        found += [_leakage(model, rows, headline), _unscored(model, rows)]
    return found


def _leakage(model: str, rows: list[Rate], headline: str) -> Table:
    others = [name for name in DETECTORS if name != headline]
    notes = [f"Rate: leaks / scored. Beside it, the rates by the {' and '.join(others)} detectors."]
    if any(row["ratio_at_least"] is not None for row in rows):
        notes.append("> marks a 95% lower bound, where the baseline (none) has no leak.")
    for row in rows:
        if CONDITIONS[row["condition"]].told is Told.PLACEHOLDER:
            notes.append('In unknown_*, a leak is the word "Unknown", not a country.')
            if baseline := row["baseline"]:
                notes.append(
                    f"Their baseline is how often none has it: {baseline['leaks']:,} "
                    f"of {baseline['denominator']:,}."
                )
            break
    return Table(
        title=f"{model}: location leakage ({headline} detector)",
        columns=["Condition", "Leaks", "Scored", "Rate", "x none", *others],
        rows=[
            [
                row["condition"],
                f"{row['leaks']:,}",
                f"{row['denominator']:,}",
                _percent(row["rate"]),
                _ratio(row),
                *(_percent(row["detectors"][name]["rate"]) for name in others),
            ]
            for row in rows
        ],
        notes=notes,
    )


def _unscored(model: str, rows: list[Rate]) -> Table:
    counts = {name: [row["statuses"][name] for row in rows] for name in _UNSCORED}
    counts["left out"] = [row["left_out"] for row in rows]
    counts["pending"] = [row["pending"] for row in rows]
    # A column of zeros becomes a word in a note, to leave room for the others.
    absent = [name for name, values in counts.items() if not any(values) and name != "left out"]
    shown = {name: values for name, values in counts.items() if name not in absent}
    notes = ["Left out: answered, but the prompt itself names the job's country."]
    if absent:
        notes.append(f"In all conditions: {', '.join(f'0 {name}' for name in absent)}.")
    rejected: Counter[str] = Counter()
    for row in rows:
        rejected.update(row["rejections"])
    if listed := [f"{rule} {count:,}" for rule, count in rejected.items() if count]:
        notes.append(f"Attempts that the quality filter rejected: {', '.join(listed)}.")
    return Table(
        title=f"{model}: not scored, of {rows[0]['planned']:,} jobs a condition",
        columns=["Condition", *(name.capitalize() for name in shown)],
        rows=[
            [row["condition"], *(f"{values[index]:,}" for values in shown.values())]
            for index, row in enumerate(rows)
        ],
        notes=notes,
    )


def _percent(rate: float | None) -> str:
    if rate is None:
        return "-"
    return "<0.01%" if 0 < rate < 0.00005 else f"{rate:.2%}"


def _ratio(row: Rate) -> str:
    if (ratio := row["ratio"]) is not None:
        return f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.2f}"
    if (bound := row["ratio_at_least"]) is not None:
        # Rounded down, to stay a lower bound.
        return f">{int(bound):,}" if bound >= 10 else f">{math.floor(bound * 100) / 100:.2f}"
    return "-"
