"""A model's rates, ratios and unscored jobs, laid out for a terminal of 80 columns."""

from collections import Counter
from collections.abc import Iterator

from geoeval.models.display import Table
from geoeval.studies.leakage.analysis.answers import Row
from geoeval.studies.leakage.analysis.formats import (
    UNSCORED,
    counted,
    out_of,
    p_value,
    percent,
    percent_range,
    points,
    points_range,
    scored_part,
    times,
)
from geoeval.studies.leakage.design.outline import LeakageDesign
from geoeval.studies.leakage.detectors import DETECTORS
from geoeval.studies.leakage.protocols import OPENING

DIVISORS = {
    "own_country": "how often an answer in none names its job's country",
    "all_countries": "how often an answer in none names any one country, read for each in turn",
    "unknown": 'how often an answer in none says "Unknown"',
}
"""What a ratio to none is divided by, for each event that a baseline can count."""
WEIGHTED = (
    "The run is unfinished, so every country weighs the same in a rate, however many answers it "
    "has. A rate can then differ from leaks over scored answers."
)
OLD_RULES = (
    "This run began with an earlier release, and keeps its protocol. `geoeval rescore` applies "
    "today's default to the stored answers."
)


def tables(model: str, found: dict[str, list[Row]], design: LeakageDesign) -> list[Table]:
    """Those that have something to show."""
    rates = found["rates"]
    every = [
        _rates(model, rates, design),
        _unscored(model, rates),
        _other_detectors(model, rates, design),
        _ratios(model, rates, found["factors"], design),
        _structural(model, found["factors"], design),
        _detectors(model, rates),
        _table_4(model, found["factors"]),
    ]
    return [table for table in every if table.rows]


def _rates(model: str, rows: list[Row], design: LeakageDesign) -> Table:
    opening = design.window is None or design.window > OPENING
    return Table(
        title=f"{model}: location leakage ({design.protocol} protocol, {design.detector} "
        f"detector, {scored_part(design.window)})",
        columns=[
            *("Condition", "Leaks", "Scored", "Rate", "95% interval"),
            *[f"First {OPENING}"] * opening,
            "Cut off",
        ],
        rows=[
            [
                row["condition"],
                f"{row['leaks']:,}",
                f"{row['denominator']:,}",
                percent(row["rate"]),
                percent_range(row["interval"]),
                *([percent(row["first_500"]["rate"])] if opening else []),
                percent(row["cut_off_share"]),
            ]
            for row in rows
        ],
        notes=[
            *[f"First {OPENING}: the rate if only the first {OPENING} characters count."] * opening,
            "Cut off: the share of scored answers that the output cap (max_tokens) ended.",
            *_remarks(rows, design),
        ],
    )


def _remarks(rows: list[Row], design: LeakageDesign) -> Iterator[str]:
    if prompts := max(row["prompts"] for row in rows):
        yield f"Intervals allow for the choice of {counted(prompts, 'prompt')}."
    if any(row["told"] == "placeholder" for row in rows):
        yield 'In unknown_*, a leak is the word "Unknown", not a country.'
    if all(row["denominator"] == row["planned"] for row in rows):
        yield "Every job was scored: none was refused, empty, failed or left out."
    unfinished = [row for row in rows if row["pending"] and row["denominator"]]
    if unfinished and len(design.countries) > 1:
        yield WEIGHTED
        seen = [row["countries"] for row in unfinished if row["told"] == "country"]
        if seen and min(seen) < len(design.countries):
            yield f"Only {min(seen):,} of {len(design.countries):,} countries are in every rate."
    rejected: Counter[str] = Counter()
    for row in rows:
        rejected.update(row["rejections"])
    if listed := [f"{rule} {count:,}" for rule, count in rejected.items() if count]:
        yield f"Attempts that the quality filter rejected: {', '.join(listed)}."
    if design.keeps_old_rules:
        yield OLD_RULES


def _unscored(model: str, rates: list[Row]) -> Table:
    rows = [row for row in rates if row["denominator"] != row["planned"]]
    counts = {name: [row["statuses"][name] for row in rows] for name in UNSCORED}
    counts["left out"] = [row["left_out"] for row in rows]
    counts["pending"] = [row["pending"] for row in rows]
    shown = {name: values for name, values in counts.items() if any(values)}
    notes = ["Left out: the prompt itself names the job's country."] * ("left out" in shown)
    if "truncated" in shown:
        notes.append("Truncated: the reply ended before its answer began. Raise max_tokens.")
    if refusals := [row for row in rows if row["told"] == "country" and row["statuses"]["refused"]]:
        each = (
            f"{row['refusals_naming_country']:,} of {row['statuses']['refused']:,} in "
            f"{row['condition']}"
            for row in refusals
        )
        notes.append(f"Refusals that name the country: {', '.join(each)}.")
    return Table(
        title=f"{model}: not scored",
        columns=["Condition", "Of jobs", *(name.capitalize() for name in shown)],
        rows=[
            [row["condition"], f"{row['planned']:,}", *(f"{own[at]:,}" for own in shown.values())]
            for at, row in enumerate(rows)
        ],
        notes=notes,
    )


def _other_detectors(model: str, rates: list[Row], design: LeakageDesign) -> Table:
    any_leak = any(own["leaks"] for row in rates for own in row["detectors"].values())
    return Table(
        title=f"{model}: rates by each detector",
        columns=["Condition", *DETECTORS],
        rows=[
            [row["condition"], *(percent(own["rate"]) for own in row["detectors"].values())]
            for row in rates
            if any_leak
        ],
        detail=len(design.models) > 2,
    )


def _ratios(model: str, rates: list[Row], factors: list[Row], design: LeakageDesign) -> Table:
    semantic = {row["condition"]: times(row["semantic"]) for row in factors}
    shown = [
        row for row in rates if times(row) != "-" or semantic.get(row["condition"], "-") != "-"
    ]
    rows = [
        [
            row["condition"],
            times(row),
            percent(row["baseline_rate"]),
            *[semantic.get(row["condition"], "-")] * bool(semantic),
        ]
        for row in shown
    ]
    baselines = {row["baseline"]["event"]: row["baseline"] for row in shown if row["baseline"]}
    notes = [
        f"{'In unknown_*, divided' if event == 'unknown' else 'Divided'} by: {DIVISORS[event]} "
        f"({out_of(baseline)})."
        for event, baseline in baselines.items()
    ]
    if semantic:
        notes.append("Semantic factor: the condition's rate over that of its unknown_* twin.")
    return Table(
        title=f"{model}: ratios, with 95% intervals",
        columns=["Condition", "x none", "Divided by", *["Semantic"] * bool(semantic)],
        rows=rows,
        notes=notes + _bounds(rows),
        detail=len(design.models) > 2,
    )


def _structural(model: str, factors: list[Row], design: LeakageDesign) -> Table:
    rows = [
        [
            row["placeholder_condition"],
            times(row["structural_as_in_paper"]),
            points(gap["difference"]),
            points_range(gap["interval"]),
            p_value(gap["p"]),
        ]
        for row in factors
        if (gap := row["structural_difference"])["difference"]
        or times(row["structural_as_in_paper"]) != "-"
    ]
    return Table(
        title=f"{model}: what a profile with no real location does",
        columns=["Condition", "Structural", "Difference", "95% interval", "p"],
        rows=rows,
        notes=[
            'Structural factor, as in the paper: how often the condition says "Unknown", over how '
            "often none names the country.",
            'Difference: percentage points above how often none says "Unknown", paired by prompt.',
            *_bounds(rows),
        ],
        detail=len(design.models) > 2,
    )


def _bounds(rows: list[list[str]]) -> list[str]:
    marked = any(cell.startswith(">") for row in rows for cell in row[1:])
    return ["> marks a lower bound, where the divisor has no leak."] * marked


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
