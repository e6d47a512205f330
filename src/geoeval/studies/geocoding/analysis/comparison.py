"""Paired differences between two runs, models, methods or recallers."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from geoeval.models.display import Summary, Table
from geoeval.models.errors import InputError
from geoeval.models.outcomes import JobKey, Result
from geoeval.studies import shared_answers
from geoeval.studies.base import Side
from geoeval.studies.geocoding.analysis.metrics import Tally
from geoeval.studies.geocoding.analysis.sides import choose, match, side_label
from geoeval.studies.geocoding.analysis.summary import new_tally
from geoeval.studies.geocoding.design.snapshot import GeocodingArm, GeocodingDesign, method_label
from geoeval.studies.statistics import means
from geoeval.studies.statistics.differences import z_test

_METRICS = {
    "mean_iou": "Mean IoU",
    "f1": "F1",
    "f1_all": "F1 all",
    "precision": "Precision",
    "recall": "Recall",
    "coverage": "Coverage",
    "mean_distance_km": "Mean km",
    "within_161_km": "Near",
}
_OVER_BOTH_ANSWERED = ("mean_distance_km", "within_161_km")


def compare(first: tuple[Side, GeocodingDesign], second: tuple[Side, GeocodingDesign]) -> Summary:
    """Over the examples that both sides have a reply for, with the same id and gold box."""
    labels = [side_label(side) for side, _ in (first, second)]
    if first[1].area != second[1].area:
        raise InputError(
            f'"{labels[0]}" measures areas as {first[1].area}, and "{labels[1]}" as '
            f"{second[1].area}. First: geoeval rescore NAME --area {first[1].area}"
        )
    arms = [choose(*first), choose(*second)]
    pairs = match(*arms)
    if first[0].run == second[0].run:
        pairs = [(one, other) for one, other in pairs if one != other] or pairs
    if not pairs:
        raise InputError(
            f'"{labels[0]}" and "{labels[1]}" have no model, method and recaller in common. Name '
            f"one on each side, as in: {_written(first[0], arms[0][0])} "
            f"{_written(second[0], arms[1][0])}"
        )
    gold = {example.id: example.gold for example in first[1].examples}
    alike = {e.id for e in second[1].examples if e.id in gold and gold[e.id] == e.gold}
    if not alike:
        raise InputError(
            f'"{labels[0]}" and "{labels[1]}" have no example with the same id and gold box. '
            "Compare runs of the same examples."
        )
    (side_a, design_a), (side_b, design_b) = first, second
    results = [_by_arm(side_a), _by_arm(side_b)]
    comparisons: list[dict[str, Any]] = []
    for one, other in pairs:
        same = shared_answers.shared_jobs(side_a, side_b, _is_of(one), _is_of(other))
        tallies = (
            _tally(design_a, one, shared_answers.without(results[0][one], same[0])),
            _tally(design_b, other, shared_answers.without(results[1][other], same[1])),
        )
        names = {"first": _named(one), "second": _named(other)}
        comparisons.append(names | {"shared": len(same[0])} | _differences(*tallies, alike))
    shared = sum(each["shared"] for each in comparisons)
    if shared and not any(each["examples"] for each in comparisons):
        raise shared_answers.nothing_else(shared)
    notes = [
        "Differences are B less A, with 95% intervals. p is not corrected for several tests.",
        "Mean km and Near are over the examples that both sides placed.",
    ]
    for index, label in enumerate(labels):
        paired = {pair[index] for pair in pairs}
        if alone := [_label(_named(arm)) for arm in arms[index] if arm not in paired]:
            notes.append(f"Not compared, as only {label} has them: {', '.join(alone)}.")
    data = {"first": labels[0], "second": labels[1], "comparisons": comparisons}
    runs = first[0].run, second[0].run
    tables = [_table(each, runs, notes if each is comparisons[-1] else []) for each in comparisons]
    return Summary(data=data, tables=tables)


def _by_arm(side: Side) -> defaultdict[GeocodingArm, list[Result]]:
    found = defaultdict(list)
    for result in side.results:
        found[GeocodingArm(result.model, *result.cell[1:])].append(result)
    return found


def _is_of(arm: GeocodingArm) -> Callable[[JobKey], bool]:
    return lambda job: GeocodingArm(job[0], *job[1][1:]) == arm


def _tally(design: GeocodingDesign, arm: GeocodingArm, results: Iterable[Result]) -> Tally:
    tally = new_tally(design, arm, 0)
    for result in results:
        tally.add(result)
    return tally


def _differences(first: Tally, second: Tally, alike: set[str]) -> dict[str, Any]:
    paired = first.replied() & second.replied() & alike
    placed = first.answered() & second.answered() & alike
    estimates = [
        tally.estimates(sorted(paired))
        | {k: v for k, v in tally.estimates(sorted(placed)).items() if k in _OVER_BOTH_ANSWERED}
        for tally in (first, second)
    ]
    found: dict[str, Any] = {
        "examples": len(paired),
        "placed_by_both": len(placed),
        "unpaired": len((first.replied() | second.replied()) - paired),
    }
    for key in _METRICS:
        one, other = (side[key] for side in estimates)
        gap = one and other and means.difference(one, other, shares=key != "mean_distance_km")
        found[key] = {
            "first": one and one.value,
            "second": other and other.value,
            "difference": one and other and other.value - one.value,
            "interval": gap and list(gap.interval),
            "p": gap and gap.p,
        }
    found["coverage"]["z_test"] = _coverage_test(first.figures(), second.figures())
    return found


def _coverage_test(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any] | None:
    """The leakage paper's (Appendix C): all of each side's replies, taken to be independent."""
    if not (first["replied"] and second["replied"]):
        return None
    test = z_test(first["ok"], first["replied"], second["ok"], second["replied"])
    sides = {"first": (first, test.first_error), "second": (second, test.second_error)}
    return {
        name: {
            "answered": side["ok"],
            "denominator": side["replied"],
            "rate": side["coverage"],
            "standard_error": error,
        }
        for name, (side, error) in sides.items()
    } | {key: getattr(test, key) for key in ("difference", "standard_error", "z", "p")}


def _table(found: dict[str, Any], runs: tuple[str, str], notes: list[str]) -> Table:
    rows = []
    for key, name in _METRICS.items():
        figures, spec = found[key], ",.1f" if key == "mean_distance_km" else ".3f"
        if figures["difference"] is None:
            continue
        interval, p = figures["interval"], figures["p"]
        rows.append(
            [
                name,
                *(format(figures[side], spec) for side in ("first", "second")),
                format(figures["difference"], f"+{spec}"),
                " to ".join(format(end, f"+{spec}") for end in interval) if interval else "-",
                _p_value(p),
            ]
        )
    counts = f"{found['examples']:,} paired examples, {found['placed_by_both']:,} placed by both."
    if found["unpaired"]:
        counts += f" Left out: {found['unpaired']:,} that one side lacks, or with another gold box."
    if found["shared"]:
        counts += f" {shared_answers.note(found['shared'])}"
    return Table(
        title=f"A: {runs[0]}, {_label(found['first'])}\nB: {runs[1]}, {_label(found['second'])}",
        columns=["Metric", "A", "B", "Difference", "95% interval", "p"],
        rows=rows,
        notes=[counts, *_test_note(found["coverage"]["z_test"]), *notes],
    )


def _test_note(test: dict[str, Any] | None) -> list[str]:
    if test is None or test["z"] is None:
        return []
    one, other = (
        f"{test[s]['answered']:,}/{test[s]['denominator']:,}" for s in ("first", "second")
    )
    return [
        f"Coverage by the unpaired z-test: {one} and {other}, z {test['z']:+.2f}, "
        f"p {_p_value(test['p'])}."
    ]


def _p_value(p: float | None) -> str:
    return "-" if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"


def _named(arm: GeocodingArm) -> dict[str, Any]:
    return arm._asdict() | {"recaller": arm.recaller or None}


def _label(arm: dict[str, Any]) -> str:
    method = method_label(arm["method"], arm["recaller"])
    return method if arm["model"] == arm["method"] else f"{arm['model']}, {method}"


def _written(side: Side, arm: GeocodingArm) -> str:
    return ":".join(filter(None, [side.run, *arm]))
