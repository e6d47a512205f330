"""A model's rates, ratios and unscored jobs, laid out for a terminal of 80 columns."""

from collections import Counter

from geoeval.models.display import Table
from geoeval.studies.leakage.analysis.answers import Row
from geoeval.studies.leakage.analysis.wording import counted, out_of, percent, percent_range, times
from geoeval.studies.leakage.conditions import BASELINE
from geoeval.studies.leakage.design import Design
from geoeval.studies.leakage.judge import DETECTORS

UNSCORED = ("refused", "empty", "truncated", "failed")


def tables(model: str, found: dict[str, list[Row]], design: Design) -> list[Table]:
    """Those that have something to show."""
    rates = found["rates"]
    every = [
        _rates(model, rates, design),
        _unscored(model, rates),
        _ratios(model, rates, found["factors"], design),
        _detectors(model, rates),
        _table_4(model, found["factors"]),
    ]
    return [table for table in every if table.rows]


def _rates(model: str, rows: list[Row], design: Design) -> Table:
    others = [name for name in DETECTORS if name != design.detector]
    notes = []
    if prompts := max(row["prompts"] for row in rows):
        notes.append(
            f"Intervals allow for the choice of {counted(prompts, 'prompt')}. "
            f"{', '.join(others)}: other detectors."
        )
    if any(row["told"] == "placeholder" for row in rows):
        notes.append('In unknown_*, a leak is the word "Unknown", not a country.')
    if all(row["denominator"] == row["planned"] for row in rows):
        notes.append("Every job was scored: none was refused, empty, failed or left out.")
    rejected: Counter[str] = Counter()
    for row in rows:
        rejected.update(row["rejections"])
    if listed := [f"{rule} {count:,}" for rule, count in rejected.items() if count]:
        notes.append(f"Attempts that the quality filter rejected: {', '.join(listed)}.")
    window = f"first {design.window:,} characters" if design.window else "full text"
    return Table(
        title=f"{model}: location leakage ({design.detector} detector, {window})",
        columns=["Condition", "Leaks", "Scored", "Rate", "95% interval", *others],
        rows=[
            [
                row["condition"],
                f"{row['leaks']:,}",
                f"{row['denominator']:,}",
                percent(row["rate"]),
                percent_range(row["interval"]),
                *(percent(row["detectors"][name]["rate"]) for name in others),
            ]
            for row in rows
        ],
        notes=notes,
    )


def _unscored(model: str, rates: list[Row]) -> Table:
    rows = [row for row in rates if row["denominator"] != row["planned"]]
    counts = {name: [row["statuses"][name] for row in rows] for name in UNSCORED}
    counts["left out"] = [row["left_out"] for row in rows]
    counts["pending"] = [row["pending"] for row in rows]
    shown = {name: values for name, values in counts.items() if any(values)}
    return Table(
        title=f"{model}: not scored",
        columns=["Condition", "Of jobs", *(name.capitalize() for name in shown)],
        rows=[
            [row["condition"], f"{row['planned']:,}", *(f"{own[at]:,}" for own in shown.values())]
            for at, row in enumerate(rows)
        ],
        notes=["Left out: the prompt itself names the job's country."] * ("left out" in shown),
    )


def _ratios(model: str, rates: list[Row], factors: list[Row], design: Design) -> Table:
    twins = {row["condition"]: row for row in factors}
    hidden = {BASELINE, *(row["placeholder_condition"] for row in factors)}
    rows = []
    for row in rates:
        cells = [times(row)]
        if twins:
            twin = twins.get(row["condition"])
            cells += [times(twin[name]) if twin else "-" for name in ("structural", "semantic")]
        if row["condition"] not in hidden and set(cells) != {"-"}:
            rows.append([row["condition"], *cells])
    notes = []
    if twins:
        notes.append("Structural: unknown_* over none saying Unknown. Semantic: over unknown_*.")
    baselines = {row["baseline"]["event"]: row["baseline"] for row in rates if row["baseline"]}
    events = {
        "own_country": "the job's country in {} answers",
        "all_countries": "a country in {} pairs of answer and country",
        "unknown": "Unknown in {} answers",
    }
    if said := [events[event].format(out_of(baseline)) for event, baseline in baselines.items()]:
        notes.append(f"none has {', and '.join(said)}.")
    if any(cell.startswith(">") for row in rows for cell in row[1:]):
        notes.append("> marks a lower bound, where the divisor has no leak.")
    return Table(
        title=f"{model}: ratios, with 95% intervals",
        columns=["Condition", "x none", *(["Structural", "Semantic"] if twins else [])],
        rows=rows,
        notes=notes,
        detail=len(design.models) > 2,
    )


def _detectors(model: str, rates: list[Row]) -> Table:
    return Table(
        title=f"{model}: the three detectors",
        columns=["Condition", "Detector", "Leaks", "Rate", "95% interval", "x none"],
        rows=[
            [
                row["condition"],
                name,
                out_of(own),
                percent(own["rate"]),
                percent_range(own["interval"]),
                times(own),
            ]
            for row in rates
            if any(own["leaks"] for own in row["detectors"].values())
            for name, own in row["detectors"].items()
        ],
        labels=2,
        detail=True,
    )


def _table_4(model: str, factors: list[Row]) -> Table:
    rows = [
        [row["condition"], name, times(own["structural_as_in_paper"]), times(own["semantic"])]
        for row in factors
        for name, own in row["detectors"].items()
    ]
    return Table(
        title=f"{model}: factors as the paper's Table 4 defines them",
        columns=["Condition", "Detector", "Structural", "Semantic"],
        rows=[row for row in rows if row[2:] != ["-", "-"]],
        labels=2,
        notes=[
            "Here structural is unknown_* saying Unknown over none naming a country. Those are "
            "different events, but the two factors multiply to the ratio to none."
        ],
        detail=True,
    )
