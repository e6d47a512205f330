"""A model's findings by region and country, laid out for a terminal of 80 columns."""

from collections import Counter, defaultdict
from typing import NamedTuple

from geoeval.models.display import Table
from geoeval.studies.leakage.analysis.answers import Row
from geoeval.studies.leakage.analysis.by_country import FALSE_DISCOVERY_RATE
from geoeval.studies.leakage.analysis.formats import (
    UNSCORED,
    counted,
    out_of,
    over,
    p_value,
    percent,
    percent_range,
    points,
    points_range,
    some,
)
from geoeval.studies.leakage.design.outline import LeakageDesign

_LEADERS = 5


class Scope(NamedTuple):
    """What a table is about."""

    model: str
    conditions: str
    detail: bool


def tables(model: str, found: dict[str, list[Row]], design: LeakageDesign) -> list[Table]:
    """Those that have something to show. With several models, all are details."""
    every = []
    regions = [row for row in found["regions"] if row["rsr_interval"]]
    for group, conditions in design.groups.items():
        scope = Scope(model, over(conditions), detail=len(design.models) > 1)
        ranking, own_regions, correlations = (
            [row for row in rows if row["condition"] == group]
            for rows in (found["ranking"], regions, found["correlations"])
        )
        every.append(_regions(scope, own_regions))
        if len(ranking) > 1 and any(row["leaks"] for row in ranking):
            every += [_leaders(scope, ranking), _ranking(scope, ranking)]
        every.append(_correlations(scope, correlations, found["correlations"]))
    if len(pooled := design.groups.get(None, [])) > 1:
        every.append(_regions_by_condition(model, [r for r in regions if r["condition"] in pooled]))
    every += [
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


def _regions(scope: Scope, rows: list[Row]) -> Table:
    return Table(
        title=f"{scope.model}: regions, {scope.conditions}",
        columns=["Region", "Countries", "Leaks", "Rate", "95% interval", "RSR"],
        rows=[
            [row["region"], str(row["countries"]), *_sensitivity(row)]
            for row in sorted(rows, key=lambda row: -row["rsr"])
        ],
        notes=["RSR: the mean rate of the region's countries over that of all countries."],
        detail=scope.detail,
    )


def _regions_by_condition(model: str, rows: list[Row]) -> Table:
    return Table(
        title=f"{model}: regions, by condition",
        columns=["Condition", "Region", "Leaks", "Rate", "95% interval", "RSR"],
        rows=[[row["condition"], row["region"], *_sensitivity(row)] for row in rows],
        labels=2,
        detail=True,
    )


def _leaders(scope: Scope, ranking: list[Row]) -> Table:
    excess = ranking[0]["excess"] is not None
    notes = ["Excess: percentage points above the rate with no location given."] * excess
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
        title=f"{scope.model}: the top {len(shown)} of {len(ranking)} countries, "
        f"{scope.conditions}",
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
        detail=scope.detail,
    )


def _ranking(scope: Scope, ranking: list[Row]) -> Table:
    excess = ranking[0]["excess"] is not None
    marks = {"above": "+ ", "below": "- ", None: ""}
    return Table(
        title=f"{scope.model}: all countries, {scope.conditions}",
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


def _correlations(scope: Scope, rows: list[Row], every: list[Row]) -> Table:
    def cells(test: Row) -> list[str]:
        coefficient = "-" if test["coefficient"] is None else f"{test['coefficient']:+.2f}"
        return [coefficient, p_value(test["p"]), p_value(test["p_adjusted"])]

    tests = sum(row[name]["p"] is not None for row in every for name in ("pearson", "spearman"))
    return Table(
        title=f"{scope.model}: countries' rates against indicators, {scope.conditions}",
        columns=["Indicator", "n", "Pearson", "p", "Holm", "Spearman", "p", "Holm"],
        rows=[
            [row["indicator"], str(row["n"]), *cells(row["pearson"]), *cells(row["spearman"])]
            for row in rows
            if tests
        ],
        notes=[f"n: countries with both figures. Holm: p corrected for {counted(tests, 'test')}."],
        detail=scope.detail,
    )


def _conditions(model: str, countries: list[Row], design: LeakageDesign) -> Table:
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


def _unscored(model: str, countries: list[Row], design: LeakageDesign) -> Table:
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
