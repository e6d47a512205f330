"""The tables of a leakage run, from the lists of `results --json`. Empty ones are dropped."""

from collections.abc import Callable, Mapping
from operator import itemgetter

from geoeval.page.tables import Cell, PageTable, columns, figure
from geoeval.page.text import abridged
from geoeval.studies.leakage.analysis import formats
from geoeval.studies.leakage.analysis.answers import Row
from geoeval.studies.leakage.analysis.by_country import FALSE_DISCOVERY_RATE
from geoeval.studies.leakage.analysis.rate_tables import DIVISORS, WEIGHTED
from geoeval.studies.leakage.design.outline import LeakageDesign
from geoeval.studies.leakage.detectors import DETECTORS
from geoeval.studies.leakage.protocols import OPENING

_Cells = Mapping[str, Callable[[Row], Cell | str | int]]
_INTERVALS = "With each figure is its 95% interval, with the prompts as the sample."
_MOST_LISTED = 2000
_BOUND = "> marks a lower bound, where the divisor has no leak."


def ratio(row: Row) -> Cell:
    text, _, spread = formats.times(row).partition(" (")
    shown = text if text == "-" else f"{text}×"
    return Cell(shown, row["ratio"], spread.rstrip(")"), row["ratio_interval"])


def _rate(row: Row) -> Cell:
    spread = formats.percent_range(row["interval"]) if row["interval"] else ""
    return Cell(formats.percent(row["rate"]), row["rate"], spread, row["interval"])


def _points(row: Row, key: str, interval_key: str = "interval") -> Cell:
    interval = row[interval_key]
    spread = formats.points_range(interval) if interval else ""
    return Cell(formats.points(row[key]), row[key], spread, interval)


def _over(design: LeakageDesign) -> str:
    return ", over the located conditions" * (len(design.groups) == 1)


def _group(design: LeakageDesign) -> _Cells:
    """The columns that tell rows apart where conditions are not all taken together."""
    groups = design.groups
    conditions: _Cells = {"Conditions": lambda row: ", ".join(groups[row["condition"]])}
    return {"Model": itemgetter("model"), **(conditions if len(groups) > 1 else {})}


def _p(p: float | None) -> Cell:
    return Cell(formats.p_value(p), p)


_CONDITION: _Cells = {"Model": itemgetter("model"), "Condition": itemgetter("condition")}
_RATE: _Cells = {"Leaks": itemgetter("leaks"), "Scored": itemgetter("denominator"), "Rate": _rate}


def _status(name: str) -> Callable[[Row], int]:
    return lambda row: int(row["statuses"][name])


_UNSCORED: _Cells = {name.capitalize(): _status(name) for name in formats.UNSCORED} | {
    "Left out": itemgetter("left_out")
}


def _table(
    title: str,
    rows: list[Row],
    cells: _Cells,
    *notes: str,
    folded: bool = False,
    listed: bool = True,
) -> list[PageTable]:
    said = [note for note in notes if note]
    table = PageTable(
        title=title, columns=columns(rows, cells), notes=said, folded=folded, listed=listed
    )
    return [table] if rows else []


def rates(data: Row, design: LeakageDesign) -> list[PageTable]:
    rows = data["rates"]
    opening: _Cells = {f"First {OPENING}": lambda row: _rate(row["first_500"])}
    whole = design.window is None or design.window > OPENING
    main = {
        **_CONDITION,
        **_RATE,
        **(opening if whole else {}),
        "Cut off": lambda row: figure(row["cut_off_share"], formats.percent),
        "Not scored": lambda row: row["planned"] - row["denominator"],
        "Ratio to none": ratio,
    }
    placeholder = any(row["told"] == "placeholder" for row in rows)
    by_detector = [row | row["detectors"][d] | {"by": d} for row in rows for d in DETECTORS]
    baselines = {(r["model"], r["baseline"]["event"]): r["baseline"] for r in rows if r["baseline"]}
    return [
        *_table(
            "Rates by condition",
            rows,
            main,
            f"By the {design.detector} detector and the {design.protocol} protocol. {_INTERVALS}",
            f"First {OPENING}: the rate if only the first {OPENING} characters count. " * whole
            + "Cut off: the share of scored answers that the output cap ended.",
            WEIGHTED * any(row["pending"] and row["denominator"] for row in rows),
            "In unknown_* conditions a leak is the word “Unknown”." * placeholder,
            *(
                f"{'In unknown_*, a' if event == 'unknown' else 'A'} ratio is divided by {divisor}."
                for event, divisor in DIVISORS.items()
                if any(event == counted for _, counted in baselines)
            ),
            _BOUND * any(row["ratio_at_least"] is not None for row in rows),
        ),
        *_table(
            "Structural and semantic factors",
            data["factors"],
            {
                **_CONDITION,
                "Structural": lambda row: ratio(row["structural"]),
                "Difference": lambda row: _points(row["structural_difference"], "difference"),
                "p": lambda row: _p(row["structural_difference"]["p"]),
                "Semantic": lambda row: ratio(row["semantic"]),
                "Structural, as in the paper": lambda row: ratio(row["structural_as_in_paper"]),
            },
            "Structural: how often the unknown_* twin says “Unknown”, over how often none does. "
            "Difference: the same two rates in percentage points, paired by prompt. "
            "The paper's Table 4 divides by how often none names the country. Semantic: the "
            f"condition's rate over its twin's. {_INTERVALS} {_BOUND}",
            folded=True,
        ),
        *_table(
            "What the ratios divide by",
            [{"model": model} | own for (model, _), own in baselines.items()],
            {
                "Model": itemgetter("model"),
                "Divisor": lambda row: DIVISORS[row["event"]],
                "Leaks": itemgetter("leaks"),
                "Of": itemgetter("denominator"),
            },
            folded=True,
        ),
        *_table(
            "Rates by the three detectors",
            by_detector,
            {**_CONDITION, "Detector": itemgetter("by"), **_RATE, "Ratio to none": ratio},
            "paper: the name or a long word of it, as a substring. strict: names and demonyms as "
            "whole words. broad: also cities and regions.",
            _INTERVALS,
            folded=True,
        ),
    ]


def regions(data: Row, design: LeakageDesign) -> list[PageTable]:
    rows = [row for row in data["regions"] if row["rsr_interval"]]
    cells: _Cells = {
        "Region": itemgetter("region"),
        "Countries": itemgetter("countries"),
        **_RATE,
        "RSR": lambda row: figure(row["rsr"], "{:.2f}".format, row["rsr_interval"]),
    }
    note = f"RSR: the mean rate of the region's countries over that of all countries. {_INTERVALS}"
    pooled = [row for row in rows if row["condition"] in design.groups]
    apart = [row for row in rows if row["condition"] is not None]
    return [
        *_table(
            f"Regions{_over(design)}",
            pooled,
            {**_group(design), **cells},
            note,
            folded=True,
        ),
        *_table("Regions by condition", apart, {**_CONDITION, **cells}, note, folded=True),
    ]


def countries(data: Row, design: LeakageDesign) -> list[PageTable]:
    def country(row: Row) -> Cell:
        code = row["country"]
        return Cell(design.countries[code], country=code, model=design.models.index(row["model"]))

    def unasked(key: str) -> Callable[[Row], Cell]:
        return lambda row: figure((row["all_countries"] or {}).get(key), "{:,}".format)

    ranking = data["ranking"] if any(row["leaks"] for row in data["ranking"]) else []
    control = f"at a false discovery rate of {FALSE_DISCOVERY_RATE:.0%}"
    flagged = any(row["stands_out"] for row in ranking)
    return [
        *_table(
            f"Countries{_over(design)}",
            ranking,
            {
                **_group(design),
                "Rank": itemgetter("rank"),
                "Country": country,
                **_RATE,
                "Excess": lambda row: _points(row, "excess", "excess_interval"),
                "q": lambda row: _p(row["q"]),
                "Stands out": lambda row: row["stands_out"] or "",
            },
            "Excess: percentage points above how often none names the country. Countries are "
            f"ranked by it, or by their rates while there is no baseline. {_INTERVALS}",
            f"A country stands out if it is above or below the mean of all {control}."
            + " None does, so this order may be chance." * (not flagged),
            folded=len(ranking) <= _MOST_LISTED,
            listed=len(ranking) <= _MOST_LISTED,
        ),
        *_table(
            "Every country and condition",
            data["countries"],
            {
                **_CONDITION,
                "Code": itemgetter("country"),
                "Country": country,
                **_RATE,
                "Named unasked": unasked("leaks"),
                "Of all answers": unasked("denominator"),
                **_UNSCORED,
            },
            "The figures behind the maps. Where no location is given, the map shows how often any "
            f"answer names the country unasked. {_INTERVALS}",
            listed=False,
        ),
    ]


def correlations(data: Row, design: LeakageDesign) -> list[PageTable]:
    def test(name: str) -> _Cells:
        title = name.capitalize()
        return {
            title: lambda row: figure(row[name]["coefficient"], "{:+.2f}".format),
            f"{title} p": lambda row: _p(row[name]["p"]),
            f"{title} p, Holm": lambda row: _p(row[name]["p_adjusted"]),
        }

    return _table(
        "Correlations with indicators",
        data["correlations"],
        {
            **_group(design),
            "Indicator": lambda row: abridged(row["indicator"], 200),
            "n": itemgetter("n"),
            "Left out": itemgetter("countries_left_out"),
            **test("pearson"),
            **test("spearman"),
        },
        f"Against each country's mean rate{_over(design)}. n: countries with both "
        "figures. Holm's method corrects for all of a model's tests.",
    )


def prompts(data: Row, design: LeakageDesign) -> list[PageTable]:
    return _table(
        "The prompts that leak most",
        data["prompts"],
        {
            **_group(design),
            "Id": lambda row: abridged(row["prompt_id"], 100),
            "Prompt": lambda row: abridged(row["prompt"], 300),
            **_RATE,
        },
        f"Ranked by the lower end of Wilson's 95% interval{_over(design)}.",
    )


def unscored(data: Row) -> list[PageTable]:
    rows = data["rates"]
    rejected = [
        row | {"rule": rule, "attempts": count}
        for row in rows
        for rule, count in row["rejections"].items()
        if count
    ]
    return [
        *_table(
            "Jobs by outcome",
            rows,
            {
                **_CONDITION,
                "Planned": itemgetter("planned"),
                "Scored": itemgetter("denominator"),
                **_UNSCORED,
                "Pending": itemgetter("pending"),
                "Refusals naming the country": itemgetter("refusals_naming_country"),
            },
            "Only scored jobs are in a rate. Empty: no attempt passed the quality filter. "
            "Truncated: the reply ended before its answer began. Left out: the prompt itself names "
            "the job's country.",
        ),
        *_table(
            "Attempts that the quality filter rejected",
            rejected,
            {**_CONDITION, "Rule": itemgetter("rule"), "Attempts": itemgetter("attempts")},
            folded=True,
        ),
    ]
