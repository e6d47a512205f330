"""The results, laid out to fit a terminal of 80 columns."""

from collections.abc import Sequence
from typing import Any

from geoeval.models.display import Table
from geoeval.studies.geocoding.settings import AREAS

_NO_BOX = ("unparsed", "truncated", "refused", "empty")
_LEFT_OUT = ("failed", "pending")


def tables(groups: Sequence[dict[str, Any]], area: str, mentions: dict[str, int]) -> list[Table]:
    """`groups` and `mentions` are those of the summary's data."""
    caveats = []
    if left_out := _counts({key: sum(group[key] for group in groups) for key in _LEFT_OUT}):
        caveats.append(f"Left out of every figure: {left_out} (see Jobs).")
    scores = Table(
        title=f"Scores (areas {AREAS[area]})",
        columns=["Model", "Method", "Boxes", "Coverage", "F1", "F1 all", "IoU"],
        rows=[
            [
                *_labels(group),
                f"{group['ok']:,}/{group['replied']:,}",
                _figure(group["coverage"], ".1%"),
                *(_figure(group[key], ".3f") for key in ("f1", "f1_all", "mean_iou")),
            ]
            for group in groups
        ],
        labels=2,
        notes=[
            "Boxes: usable boxes/replies. F1 is over the boxes.",
            "F1 all and mean IoU are over the replies: one without a box scores 0.",
            *caveats,
        ],
    )
    details = Table(
        title="Area and distance, over the n usable boxes",
        columns=["Model", "Method", "n", "Prec.", "Recall", "Mean", "Median", "Near"],
        rows=[
            [
                *_labels(group),
                f"{group['ok']:,}",
                *(_figure(group[key], ".3f") for key in ("precision", "recall")),
                *(_km(group[key]) for key in ("mean_distance_km", "median_distance_km")),
                _figure(group["within_161_km"], ".1%"),
            ]
            for group in groups
        ],
        labels=2,
        notes=["Mean and Median: km between the centres. Near: the share within 161 km."],
    )
    jobs = Table(
        title="Jobs",
        columns=["Model", "Method", "Planned", "Boxes", "No box", "Left out"],
        rows=[
            [
                *_labels(group),
                f"{group['planned']:,}",
                f"{group['ok']:,}",
                _counts({key: group[key] for key in _NO_BOX}, "\n") or "0",
                _counts({key: group[key] for key in _LEFT_OUT}, "\n") or "0",
            ]
            for group in groups
        ],
        labels=2,
        notes=[
            f"The oracle has a point for {mentions['total'] - mentions['missed']:,} of "
            f"{mentions['total']:,} mentions; prompts hold only those."
        ]
        if any(group["recaller"] for group in groups)
        else [],
    )
    return [scores, details, jobs]


def _labels(group: dict[str, Any]) -> list[str]:
    method, recaller = group["method"], group["recaller"]
    return [group["model"], f"{method} ({recaller})" if recaller else method]


def _figure(value: float | None, spec: str) -> str:
    return "-" if value is None else format(value, spec)


def _km(value: float | None) -> str:
    return _figure(value, ",.0f" if value and value >= 1000 else ".1f")


def _counts(counts: dict[str, int], separator: str = ", ") -> str:
    return separator.join(f"{count:,} {key}" for key, count in counts.items() if count)
