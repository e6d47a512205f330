"""The headline figures of a run that is under way, from sums that each verdict adds to."""

from collections.abc import Iterator, Mapping

from geoeval.models.display import LiveFigure
from geoeval.models.outcomes import Verdict


def metric_increments(arm: str, found: Verdict) -> dict[str, float]:
    """`arm` is METHOD/RECALLER."""
    scores: dict[str, float] = {
        key: found.scores[key] for key in ("precision", "recall", "iou") if key in found.scores
    }
    parts = {"replied": 1, "boxes": int(bool(scores)), **scores}
    return {f"{part}:{arm}": value for part, value in parts.items()}


def live_figures(sums: Mapping[str, float]) -> Iterator[LiveFigure]:
    for arm in [key.removeprefix("replied:") for key in sums if key.startswith("replied:")]:
        replied, boxes, precision, recall, iou = (
            sums.get(f"{part}:{arm}", 0)
            for part in ("replied", "boxes", "precision", "recall", "iou")
        )
        labels = dict(zip(("method", "recaller"), arm.split("/", 1), strict=True))
        meaning = "Mean IoU over the replies. One without a box scores 0."
        yield LiveFigure(name="mean_iou", meaning=meaning, labels=labels, value=iou / replied)
        if boxes:
            f1 = 2 * precision * recall / (precision + recall) / boxes if precision + recall else 0
            meaning = "F1 of the mean precision and mean recall of the usable boxes."
            yield LiveFigure(name="f1", meaning=meaning, labels=labels, value=f1)
