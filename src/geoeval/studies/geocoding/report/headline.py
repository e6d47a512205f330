"""What a geocoding report opens with."""

from geoeval.models.columns import JsonRow
from geoeval.models.formats import counted
from geoeval.page.content import Tile
from geoeval.studies import savings
from geoeval.studies.geocoding.analysis.columns import COVERAGE, F1, IOU, MEDIAN_KM
from geoeval.studies.geocoding.design.snapshot import AREAS, GEOMETRIC, method_label

_TILES = {
    "Mean IoU": (IOU, "replied"),
    "F1": (F1, "ok"),
    "Median error, km": (MEDIAN_KM, "ok"),
    "Usable answers": (COVERAGE, "replied"),
}


def name(arm: JsonRow) -> str:
    label = method_label(arm["method"], arm["recaller"])
    return label if arm["method"] == GEOMETRIC else f"{arm['model']} / {label}"


def best(arms: list[JsonRow]) -> JsonRow | None:
    """By mean IoU, which cannot be gamed as F1 can. Without any box, by median distance."""
    replied = [arm for arm in arms if arm["replied"]]
    boxes = [arm for arm in replied if arm["mean_iou"] is not None]
    placed = [arm for arm in replied if arm["median_distance_km"] is not None]
    if boxes and (any(arm["ok"] for arm in boxes) or not placed):
        return max(boxes, key=lambda arm: (arm["mean_iou"], arm["ok"]))
    if placed:
        return min(placed, key=lambda arm: arm["median_distance_km"])
    return max(replied, key=lambda arm: arm["coverage"], default=None)


def sentence(data: JsonRow) -> str:
    arms = data["results"]
    top = best(arms)
    if top is None:
        planned = sum(arm["planned"] for arm in arms)
        return f"There is no finding: no job has a reply, of {planned:,} planned."
    who, replies = name(top), counted(top["replied"], "reply", "replies")
    if top["mean_iou"] is not None:
        iou = IOU.of(top)
        found = f"For {who}, mean IoU is {iou.text}{_within(iou.spread)} over {replies}"
        if not top["ok"]:
            return f"{found}: none held a usable box."
        middle = MEDIAN_KM.of(top).text
        return f"{found}, and the median error is {middle} km over the {top['ok']:,} with a box."
    if top["median_distance_km"] is not None:
        median = MEDIAN_KM.of(top)
        return (
            f"For {who}, the median error is {median.text} km{_within(median.spread)} over the "
            f"{top['ok']:,} of {replies} that held a point."
        )
    coverage = COVERAGE.of(top)
    return (
        f"For {who}, {top['ok']:,} of {replies} had a usable answer, which is "
        f"{coverage.text}{_within(coverage.spread)}."
    )


def remarks(data: JsonRow) -> list[str]:
    arms, found = data["results"], []
    top = best(arms)
    if top:
        key, words = "coverage", "highest coverage"
        if top["mean_iou"] is not None:
            key, words = "mean_iou", "highest mean IoU"
        elif top["median_distance_km"] is not None:
            key, words = "median_distance_km", "lowest median error"
        if (rivals := sum(arm[key] is not None for arm in arms)) > 1:
            found.append(f"That is the {words} of {rivals} methods.")
    if data["stopping"]:
        found.append(savings.sentence(data["stopping"]))
    if not data["scored"]:
        return [
            *found,
            "The examples have no gold boxes, so no answer is scored as right or wrong.",
        ]
    return [
        *found,
        f"IoU is {IOU.meaning} Areas are measured {AREAS[data['area']]}. Error is the distance "
        f"between the centres. The run has {counted(data['examples'], 'example')}. An interval "
        "shows what to expect from other examples like these.",
    ]


def tiles(top: JsonRow | None) -> list[Tile]:
    found = []
    for label, (column, over) in _TILES.items():
        if top and (cell := column.of(top)).value is not None:
            detail = " · ".join(filter(None, [f"n = {top[over]:,}", cell.spread]))
            found.append(Tile(label=label, value=cell.text, detail=detail))
    return found if len(found) > 1 else []


def _within(spread: str) -> str:
    return f" (95% interval {spread})" if spread else " (too few for an interval)"
