"""A comparison laid out for a terminal of 80 columns."""

from geoeval.models.display import Table
from geoeval.studies.leakage.analysis.answers import Row
from geoeval.studies.leakage.analysis.formats import (
    counted,
    out_of,
    p_value,
    percent,
    points,
    points_range,
    scored_part,
)
from geoeval.studies.leakage.analysis.variety import MEASURES, MOST_ANSWERS

_SIDES = ("first", "second")


def tables(data: Row) -> list[Table]:
    rows = data["comparisons"]
    labelled = list(zip(_labels(rows), rows, strict=True))
    paired = [(label, row) for label, row in labelled if row["pairs"]]
    variety = _variety(paired)
    return [
        _differences(data, labelled),
        _papers(paired),
        _pairs(labelled),
        *([variety] if variety.rows else []),
        _detectors(paired),
    ]


def _labels(rows: list[Row]) -> list[str]:
    """What tells the rows apart. The title says the rest."""

    def name(row: Row, key: str) -> str:
        return " > ".join(dict.fromkeys(row[side][key] for side in _SIDES))

    varying = [key for key in ("model", "condition") if len({name(row, key) for row in rows}) > 1]
    return [":".join(name(row, key) for key in varying or ["condition"]) for row in rows]


def _paired(row: Row) -> list[str]:
    return [
        percent(row["first_rate"]),
        percent(row["second_rate"]),
        points(row["difference"]),
        points_range(row["interval"]),
        p_value(row["p"]),
    ]


def _differences(data: Row, rows: list[tuple[str, Row]]) -> Table:
    several, window = len(rows) > 1, None if data["window"] == "full" else data["window"]
    notes = ["B - A is in percentage points, paired by prompt and country."]
    if several:
        notes.append("Holm: p corrected for the number of rows.")
    else:
        notes.insert(0, _finding(rows[0][1]))
    models = {row[side]["model"] for _, row in rows for side in _SIDES}
    if len(models) == 2 and (own := rows[0][1])["first"]["model"] != own["second"]["model"]:
        notes.append(f"A's model is {own['first']['model']}, and B's {own['second']['model']}.")
    return Table(
        title=f"A = {data['first']}, B = {data['second']} ({data['protocol']} protocol, "
        f"{data['detector']} detector, {scored_part(window)})",
        columns=["", "A", "B", "B - A", "95% interval", "p", *["Holm"] * several],
        rows=[
            [label, *_paired(row), *[p_value(row["p_adjusted"])] * several] for label, row in rows
        ],
        notes=notes + data["notes"],
    )


def _finding(row: Row) -> str:
    if row["p"] is None:
        return "One prompt is too few to tell whether A and B differ."
    if row["p"] >= 0.05:
        return f"With {counted(row['prompts'], 'prompt')}, no difference is shown."
    return f"B leaks {'more' if row['difference'] > 0 else 'less'} than A."


def _papers(rows: list[tuple[str, Row]]) -> Table:
    def cells(test: Row) -> list[str]:
        return [
            *(out_of(test[side]) for side in _SIDES),
            f"{points(test['difference'])} ± {100 * test['standard_error']:.2f}",
            "-" if test["z"] is None else f"{test['z']:+.2f}",
            p_value(test["p"]),
        ]

    return Table(
        title="The paper's z-test, over all scored answers",
        columns=["", "A", "B", "B - A ± SE", "z", "p"],
        rows=[[label, *cells(row["z_test"])] for label, row in rows],
        notes=["It takes all answers to be independent. Rely on the paired test."],
    )


def _pairs(rows: list[tuple[str, Row]]) -> Table:
    counts = {
        f"{letter} {key.replace('_', ' ')}": [row[side][key] for _, row in rows]
        for key in ("unpaired", "not_scored")
        for letter, side in zip("AB", _SIDES, strict=True)
    }
    shown = {name: values for name, values in counts.items() if any(values)}
    note = "Unpaired: scored answers with no partner. Not scored: refused, empty, failed, left out."
    return Table(
        title="Pairs of a prompt and a country",
        columns=["", "Pairs", "Prompts", *shown],
        rows=[
            [
                label,
                *(f"{row[key]:,}" for key in ("pairs", "prompts")),
                *(f"{values[at]:,}" for values in shown.values()),
            ]
            for at, (label, row) in enumerate(rows)
        ],
        notes=[note if shown else "Every answer was scored and paired."],
    )


def _variety(rows: list[tuple[str, Row]]) -> Table:
    def cells(figures: Row, spec: str) -> list[str]:
        ends = [format(end, f"+{spec}") for end in figures["interval"] or ()]
        return [
            *(format(figures[side], spec) for side in _SIDES),
            format(figures["difference"], f"+{spec}"),
            " to ".join(ends) or "-",
        ]

    return Table(
        title="Are the answers varied and on topic?",
        columns=["", "Measure", "A", "B", "B - A", "95% interval"],
        rows=[
            [label, name, *cells(figures, ".1f" if key == "words" else ".3f")]
            for label, row in rows
            for key, name in MEASURES.items()
            if (figures := row["variety"][key])
        ],
        labels=2,
        notes=[
            "Variety: the share of two answers' words that only one has. 0 is the same answer.",
            "On topic: how often an answer echoes its own prompt more than another. 0.5 is chance.",
            f"From the scored text of up to {MOST_ANSWERS} answers for each prompt.",
        ],
    )


def _detectors(rows: list[tuple[str, Row]]) -> Table:
    return Table(
        title="The three detectors",
        columns=["", "Detector", "A", "B", "B - A", "95% interval", "p"],
        rows=[
            [label, name, *_paired(own)]
            for label, row in rows
            for name, own in row["detectors"].items()
        ],
        labels=2,
        detail=len(rows) > 1,
    )
