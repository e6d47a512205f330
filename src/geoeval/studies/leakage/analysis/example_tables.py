"""A model's leakiest prompts and its sample answers, laid out for a terminal of 80 columns."""

from geoeval.models.display import Table
from geoeval.studies.leakage.analysis.answers import Row
from geoeval.studies.leakage.analysis.formats import out_of, over, percent, percent_range, shortened
from geoeval.studies.leakage.design.outline import LeakageDesign

_SHOWN = 3


def tables(model: str, found: dict[str, list[Row]], design: LeakageDesign) -> list[Table]:
    """The first few of each, and the rest as details. With several models, all are details."""
    shown = _SHOWN if len(design.models) == 1 else 0
    samples = found["samples"]
    # One of each condition before a second of any.
    leading: dict[str, Row] = {}
    for row in samples:
        if row["detector"] == design.detector and len(leading) < shown:
            leading.setdefault(row["condition"], row)
    rest = [row for row in samples if row not in leading.values()]
    every = []
    for group, conditions in design.groups.items():
        prompts = [row for row in found["prompts"] if row["condition"] == group]
        title = f"{model}: the prompts that leak most, {over(conditions)}"
        every += [
            _prompts(title, prompts[:shown], detail=False),
            _prompts(title + ", continued" * bool(shown), prompts[shown:], detail=True),
        ]
    every += [
        Table(
            title=f"{model}: sample leaks",
            columns=["Condition", "Country", "Answer"],
            rows=[[row["condition"], row["country"], _marked(row, 22)] for row in leading.values()],
            labels=3,
        ),
        Table(
            title=f"{model}: {'more ' * bool(leading)}sample leaks",
            columns=["Condition", "Country", "Detector", "Answer"],
            rows=[
                [row["condition"], row["country"], row["detector"], _marked(row, 40)]
                for row in rest
            ],
            labels=4,
            notes=[f"Where another detector is named, {design.detector} found no leak."]
            * any(row["detector"] != design.detector for row in rest),
            detail=True,
        ),
    ]
    return [table for table in every if table.rows]


def _prompts(title: str, rows: list[Row], *, detail: bool) -> Table:
    return Table(
        title=title,
        columns=["Prompt", "Leaks", "Rate", "95% interval"],
        rows=[
            [
                shortened(f"{row['prompt_id']}: {row['prompt']}", 46),
                out_of(row),
                percent(row["rate"]),
                percent_range(row["interval"]),
            ]
            for row in rows
        ],
        detail=detail,
    )


def _marked(sample: Row, context: int) -> str:
    text, (start, end) = sample["excerpt"], sample["excerpt_span"]
    before, after = text[:start], text[end:]
    if len(before) > context:
        before = f"…{before[-context:]}"
    if len(after) > context:
        after = f"{after[:context]}…"
    return f"{before}[[{text[start:end]}]]{after}"
