"""What a geocoding report opens with."""

from typing import Any

from geoeval.page.content import Tile
from geoeval.studies.geocoding.design.snapshot import AREAS, GEOMETRIC, method_label
from geoeval.studies.geocoding.report.tables import Group, km, metric

_TILES = {
    "mean_iou": ("Mean IoU", "replied"),
    "f1": ("F1", "ok"),
    "median_distance_km": ("Median error, km", "ok"),
    "coverage": ("Usable answers", "replied"),
}


def name(group: Group) -> str:
    label = method_label(group["method"], group["recaller"])
    return label if group["method"] == GEOMETRIC else f"{group['model']} / {label}"


def best(groups: list[Group]) -> Group | None:
    """By mean IoU, which cannot be gamed as F1 can. Without any box, by median distance."""
    replied = [group for group in groups if group["replied"]]
    boxes = [group for group in replied if group["mean_iou"] is not None]
    placed = [group for group in replied if group["median_distance_km"] is not None]
    if boxes and (any(group["ok"] for group in boxes) or not placed):
        return max(boxes, key=lambda group: (group["mean_iou"], group["ok"]))
    if placed:
        return min(placed, key=lambda group: group["median_distance_km"])
    return max(replied, key=lambda group: group["coverage"], default=None)


def sentence(data: dict[str, Any]) -> str:
    groups = data["results"]
    top = best(groups)
    if top is None:
        planned = sum(group["planned"] for group in groups)
        return f"There is no finding: no job has a reply, of {planned:,} planned."
    who, replies = name(top), f"{top['replied']:,} {'reply' if top['replied'] == 1 else 'replies'}"
    if top["mean_iou"] is not None:
        iou = metric(top, "mean_iou")
        found = f"For {who}, mean IoU is {iou.text}{_within(iou.spread)} over {replies}"
        if not top["ok"]:
            return f"{found}: none held a usable box."
        middle = km(top["median_distance_km"])
        return f"{found}, and the median error is {middle} km over the {top['ok']:,} with a box."
    if top["median_distance_km"] is not None:
        median = metric(top, "median_distance_km")
        return (
            f"For {who}, the median error is {median.text} km{_within(median.spread)} over the "
            f"{top['ok']:,} of {replies} that held a point."
        )
    coverage = metric(top, "coverage")
    return (
        f"For {who}, {top['ok']:,} of {replies} had a usable answer, which is "
        f"{coverage.text}{_within(coverage.spread)}."
    )


def remarks(data: dict[str, Any]) -> list[str]:
    groups, found = data["results"], []
    top = best(groups)
    if top:
        key, words = "coverage", "highest coverage"
        if top["mean_iou"] is not None:
            key, words = "mean_iou", "highest mean IoU"
        elif top["median_distance_km"] is not None:
            key, words = "median_distance_km", "lowest median error"
        if (rivals := sum(group[key] is not None for group in groups)) > 1:
            found.append(f"That is the {words} of {rivals} methods.")
    if not data["scored"]:
        return [
            *found,
            "The examples have no gold boxes, so no answer is scored as right or wrong.",
        ]
    examples = f"{data['examples']:,} example{'s' * (data['examples'] != 1)}"
    return [
        *found,
        f"IoU is the area that a box shares with the gold box, over their union, measured "
        f"{AREAS[data['area']]}. A reply without a box scores 0. Error is the distance between "
        f"the centres. The run has {examples}, and intervals take them as the sample.",
    ]


def tiles(top: Group | None) -> list[Tile]:
    found = []
    for key, (label, over) in _TILES.items():
        if top and top[key] is not None:
            cell = metric(top, key)
            detail = " · ".join(filter(None, [f"n = {top[over]:,}", cell.spread]))
            found.append(Tile(label=label, value=cell.text, detail=detail))
    return found if len(found) > 1 else []


def _within(spread: str) -> str:
    return f" (95% interval {spread})" if spread else " (too few for an interval)"
