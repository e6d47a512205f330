"""A model's findings by region and country, laid out for a terminal of 80 columns."""

from collections import Counter, defaultdict

from geoeval.models.display import Table
from geoeval.studies.leakage.analysis.answers import Row
from geoeval.studies.leakage.analysis.by_country import FALSE_DISCOVERY_RATE
from geoeval.studies.leakage.analysis.rate_tables import UNSCORED
from geoeval.studies.leakage.analysis.wording import (
    counted,
    out_of,
    p_value,
    percent,
    percent_range,
    points,
    points_range,
    some,
)
from geoeval.studies.leakage.design import Design

_LEADERS = 5


def tables(model: str, found: dict[str, list[Row]], design: Design) -> list[Table]:
    """Those that have something to show. With several models, all are details."""
    brief = len(design.models) == 1
    regions = [row for row in found["regions"] if row["rsr_interval"]]
    ranking = found["ranking"] if any(row["leaks"] for row in found["ranking"]) else []
    every = [_regions(model, [row for row in regions if row["condition"] is None], brief)]
    by_condition = [row for row in regions if row["condition"] is not None]
    if len({row["condition"] for row in by_condition}) > 1:
        every.append(_regions_by_condition(model, by_condition))
    if len(ranking) > 1:
        every += [_leaders(model, ranking, brief), _ranking(model, ranking)]
    every += [
        _correlations(model, found["correlations"], brief),
        _conditions(model, found["countries"], design),
        _unscored(model, found["countries"], design),
    ]
    return [table for table in every if table.rows]


def _sensitivity(row: Row) -> list[str]:
    low, high = row["rsr_interval"]
    return [
        out_of(row),
        percent(row["rate"]),
        percent_range(row["interval"]),
        f"{row['rsr']:.2f} ({low:.2f}-{high:.2f})",
    ]


def _regions(model: str, rows: list[Row], brief: bool) -> Table:
    return Table(
        title=f"{model}: regions, over the located conditions",
        columns=["Region", "Countries", "Leaks", "Rate", "95% interval", "RSR"],
        rows=[
            [row["region"], str(row["countries"]), *_sensitivity(row)]
            for row in sorted(rows, key=lambda row: -row["rsr"])
        ],
        notes=["RSR: the mean rate of the region's countries over that of all countries."],
        detail=not brief,
    )


def _regions_by_condition(model: str, rows: list[Row]) -> Table:
    return Table(
        title=f"{model}: regions, by condition",
        columns=["Condition", "Region", "Leaks", "Rate", "95% interval", "RSR"],
        rows=[[row["condition"], row["region"], *_sensitivity(row)] for row in rows],
        labels=2,
        detail=True,
    )


def _leaders(model: str, ranking: list[Row], brief: bool) -> Table:
    excess = ranking[0]["excess"] is not None
    notes = ["Excess: points above how often none names that country."] * excess
    flagged = {
        side: [row["name"] for row in rows if row["stands_out"] == side]
        for side, rows in (("above", ranking), ("below", ranking[::-1]))
    }
    control = f"false discovery rate {FALSE_DISCOVERY_RATE:.0%}"
    notes += [
        f"{side.capitalize()} the mean of all ({control}): {some(names)}."
        for side, names in flagged.items()
        if names
    ]
    if all(row["q"] is None for row in ranking):
        notes.append("One prompt is too few to test whether countries differ.")
    elif not any(flagged.values()):
        notes.append(f"No country stands out ({control}): this order may be chance.")
    shown = [row for row in ranking[:_LEADERS] if row["leaks"]]
    return Table(
        title=f"{model}: the top {len(shown)} of {len(ranking)} countries",
        columns=["Country", "Leaks", "Rate", "95% interval", *["Excess", "95% interval"] * excess],
        rows=[
            [
                row["name"],
                out_of(row),
                percent(row["rate"]),
                percent_range(row["interval"]),
                *[points(row["excess"]), points_range(row["excess_interval"])] * excess,
            ]
            for row in shown
        ],
        notes=notes,
        detail=not brief,
    )


def _ranking(model: str, ranking: list[Row]) -> Table:
    excess = ranking[0]["excess"] is not None
    marks = {"above": "+ ", "below": "- ", None: ""}
    return Table(
        title=f"{model}: all countries, over the located conditions",
        columns=[
            *("Rank", "Country", "Leaks"),
            *(["In none", "Excess"] if excess else ["Rate"]),
            *("95% interval", "q"),
        ],
        rows=[
            [
                str(row["rank"]),
                row["name"],
                out_of(row),
                *(
                    [
                        out_of(row["baseline"]),
                        points(row["excess"]),
                        points_range(row["excess_interval"]),
                    ]
                    if excess
                    else [percent(row["rate"]), percent_range(row["interval"])]
                ),
                marks[row["stands_out"]] + p_value(row["q"]),
            ]
            for row in ranking
        ],
        labels=2,
        notes=[
            "q: the false discovery rate at which a country is above (+) or below (-) the mean."
        ],
        detail=True,
    )


def _correlations(model: str, rows: list[Row], brief: bool) -> Table:
    def cells(test: Row) -> list[str]:
        coefficient = "-" if test["coefficient"] is None else f"{test['coefficient']:+.2f}"
        return [coefficient, p_value(test["p"]), p_value(test["p_adjusted"])]

    tests = sum(row[name]["p"] is not None for row in rows for name in ("pearson", "spearman"))
    return Table(
        title=f"{model}: countries' mean rates against indicators",
        columns=["Indicator", "n", "Pearson", "p", "Holm", "Spearman", "p", "Holm"],
        rows=[
            [row["indicator"], str(row["n"]), *cells(row["pearson"]), *cells(row["spearman"])]
            for row in rows
            if tests
        ],
        notes=[f"n: countries with both figures. Holm: p corrected for {counted(tests, 'test')}."],
        detail=not brief,
    )


def _conditions(model: str, countries: list[Row], design: Design) -> Table:
    """The figures behind the paper's maps."""
    cells: defaultdict[str, dict[str, Row]] = defaultdict(dict)
    for row in countries:
        cells[design.countries[row["country"]]][row["condition"]] = row["all_countries"] or row
    # A condition with the placeholder sends every country the same text.
    names = [name for name, told in design.conditions.items() if told.name != "PLACEHOLDER"]
    rows = [
        [country, *(out_of(own[name]) for name in names)]
        for country, own in sorted(cells.items())
        if any(own[name]["leaks"] for name in names)
    ]
    notes = [f"{counted(len(cells) - len(rows), 'country', 'countries')} had no leak."]
    if any(row["all_countries"] for row in countries):
        notes.append("Where no location is given, every answer is read for every country.")
    return Table(
        title=f"{model}: leaks by country and condition",
        columns=["Country", *names],
        rows=rows,
        notes=notes,
        detail=True,
    )


def _unscored(model: str, countries: list[Row], design: Design) -> Table:
    jobs: defaultdict[str, Counter[str]] = defaultdict(Counter)
    rejected: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in countries:
        name, statuses = design.countries[row["country"]], row["statuses"]
        jobs[name].update(statuses | {"done": sum(statuses.values()), "left out": row["left_out"]})
        rejected[name].update(row["rejections"])
    kinds = [kind for kind in (*UNSCORED, "left out") if any(own[kind] for own in jobs.values())]
    lost = {name: sum(own[kind] for kind in kinds) for name, own in jobs.items()}
    any_rejected = any(rejected.values())
    return Table(
        title=f"{model}: not scored and rejected, by country, over all conditions",
        columns=[
            *("Country", "Jobs done"),
            *(kind.capitalize() for kind in kinds),
            *["Rejected attempts"] * any_rejected,
        ],
        rows=[
            [
                name,
                *(f"{jobs[name][kind]:,}" for kind in ("done", *kinds)),
                *[", ".join(f"{rule} {count:,}" for rule, count in sorted(rejected[name].items()))]
                * any_rejected,
            ]
            for name in sorted(jobs, key=lambda name: (-lost[name], name))
            if lost[name] or rejected[name]
        ],
        detail=True,
    )
