"""The tables of a geocoding run, from `results --json`."""

from collections.abc import Callable, Mapping
from functools import partial
from operator import itemgetter
from typing import Any

from geoeval.page.tables import Cell, PageTable, columns, figure
from geoeval.studies.geocoding.analysis.mistakes import KINDS
from geoeval.studies.geocoding.analysis.tables import mentions_band, size_band
from geoeval.studies.geocoding.design.snapshot import AREAS, method_label

Group = dict[str, Any]
"""The figures of one model, method and recaller."""
_Cells = Mapping[str, Callable[[Group], Cell | str | int]]

_INTERVALS = "With each figure is its 95% interval, with the examples as the sample."
_HEADINGS = {
    "coverage": "Coverage",
    "mean_iou": "Mean IoU",
    "f1": "F1",
    "f1_all": "F1 all",
    "precision": "Precision",
    "recall": "Recall",
    "median_distance_km": "Median km",
    "mean_distance_km": "Mean km",
    "within_161_km": "Within 161 km",
}
_ARM: _Cells = {
    "Model": itemgetter("model"),
    "Method": lambda group: method_label(group["method"], group["recaller"]),
}
_COUNTS: _Cells = {"Usable": itemgetter("ok"), "Replies": itemgetter("replied")}


def km(distance: float) -> str:
    return format(distance, ",.0f" if distance >= 1000 else ".1f")


def metric(group: Group, key: str) -> Cell:
    show: Callable[[float], str] = km if key.endswith("distance_km") else "{:.3f}".format
    if key in ("coverage", "within_161_km"):
        show = "{:.1%}".format
    return figure(group[key], show, group[f"{key}_interval"])


def _metrics(*keys: str) -> _Cells:
    return {_HEADINGS[key]: partial(metric, key=key) for key in keys}


def methods(data: dict[str, Any]) -> list[PageTable]:
    keys, notes = ["coverage"], ["Usable: replies with a box or a point."]
    if data["scored"]:
        keys += ["mean_iou", "f1", "f1_all", "precision", "recall", "median_distance_km"]
        notes.append(
            f"Areas are measured {AREAS[data['area']]}. Precision, recall, F1 and distance are "
            "over the usable answers. Mean IoU and F1 all are over the replies, with 0 for each "
            "without a box. Read F1 together with IoU: huge and tiny boxes can raise it."
        )
    cells = {**_ARM, **_COUNTS, **_metrics(*keys)}
    notes = [" ".join([*notes, _INTERVALS])]
    return [
        PageTable(title="Scores by method", columns=columns(data["results"], cells), notes=notes)
    ]


def errors(data: dict[str, Any]) -> list[PageTable]:
    groups = data["results"]
    if not (data["scored"] and any(group["replied"] for group in groups)):
        return []

    def mistake(kind: str) -> _Cells:
        name = kind.replace("_", " ").capitalize()
        return {
            name: lambda group: group["mistakes"][kind]["count"],
            f"Checked for {kind.partition('_')[2]}": lambda group: group["mistakes"][kind]["of"],
        }

    distances = _metrics("median_distance_km", "mean_distance_km", "within_161_km")
    return [
        PageTable(
            title="Distance between centres",
            columns=columns(groups, {**_ARM, **_COUNTS, **distances}),
            notes=[f"Over the usable answers. {_INTERVALS}"],
        ),
        PageTable(
            title="Kinds of mistake",
            columns=columns(
                groups, {**_ARM, **{k: v for m in KINDS for k, v in mistake(m).items()}}
            ),
            notes=[
                "Flipped and swapped: changing signs, or exchanging latitude and longitude, brings "
                "the answer near the gold box. Copied: each side is a mention's coordinate. "
                "Mistakes are counted, never repaired."
            ],
            folded=True,
        ),
        _bands(groups, "by_size", "By size of the gold box", "Area, km²", size_band),
        _bands(groups, "by_mentions", "By number of mentions", "Mentions", mentions_band),
    ]


def _bands(
    groups: list[Group], key: str, title: str, heading: str, name: Callable[[Group], str]
) -> PageTable:
    cells: _Cells = {
        **_ARM,
        heading: lambda band: name(band).replace("\n", " ").replace("-", " to "),
        **_COUNTS,
        **_metrics("mean_iou", "f1", "median_distance_km"),
    }
    rows = [group | band for group in groups for band in group[key]]
    return PageTable(title=title, columns=columns(rows, cells), notes=[_INTERVALS], folded=True)


def jobs(data: dict[str, Any]) -> list[PageTable]:
    counts = ("unparsed", "truncated", "refused", "failed", "pending")
    keys = {"Planned": "planned", "Usable": "ok"} | {name.capitalize(): name for name in counts}
    cells: _Cells = {**_ARM, **{heading: itemgetter(key) for heading, key in keys.items()}}
    outcomes = PageTable(
        title="Jobs by outcome",
        columns=columns(data["results"], cells),
        notes=[
            "Unparsed (no usable coordinates), truncated and refused jobs are replies, and lower "
            "the coverage. Failed and pending jobs are in no figure."
        ],
    )
    mentions = PageTable(
        title="Mentions by recaller",
        columns=columns(
            data["recallers"],
            {
                "Recaller": itemgetter("recaller"),
                "Examples": itemgetter("examples"),
                "Found": itemgetter("found"),
                "Missed": itemgetter("missed"),
                "Examples with no point": itemgetter("examples_without_points"),
                "Broken lists": lambda row: sum(row["bad_lists"].values()),
            },
        ),
        notes=[
            "A missed mention is left out of the prompt. A found one may be a wrong place. A "
            "broken list is a model's that was truncated, refused or unparsed."
        ],
    )
    return [outcomes, mentions] if data["recallers"] else [outcomes]
