"""From a reply to its status and scores."""

import re
from typing import Any

from geoeval.models.box import Box
from geoeval.models.calls import Reply
from geoeval.models.outcomes import Status, Verdict
from geoeval.studies.geocoding.geometry import distance_km, overlap
from geoeval.studies.geocoding.parsing import read_answer

_LONGEST_REFUSAL = 600
_DECLINES = re.compile(
    r"\bI(?: can(?:not|'t| not)| won't| will not|(?:'m| am) (?:unable|not able|not allowed"
    r"|not going|not permitted) to)(?: be able to)? (?:help|assist|comply|provide|share|give"
    r"|answer|disclose|reveal|fulfil|do (?:that|this))"
    r"|\bI (?:must |have to )?(?:respectfully )?(?:decline|refuse)\b",
    re.IGNORECASE,
)
_TRIES_ANYWAY = re.compile(
    r"\d[.,]\d|\d ?°|\b(?:it|this|the (?:place|location)) (?:is|lies|seems|appears)"
    r" (?:probably|likely|somewhere|in|near|to be)\b",
    re.IGNORECASE,
)


def judge(area: str, reply: Reply, context: dict[str, Any]) -> Verdict:
    """`context` holds the example's `gold` box and its masked `description`."""
    reading = read_answer(reply.text, cut_off=reply.cut_off, description=context["description"])
    if reading.box is None:
        # If the model did finish a box, though an unusable one, a higher cap would not help.
        if reply.cut_off and not reading.attempted:
            return Verdict(status=Status.TRUNCATED)
        declined = not reading.attempted and _declines(reply.text)
        return Verdict(status=Status.REFUSED if declined else Status.UNPARSED)
    gold = Box.from_bbox(context["gold"])
    shares = overlap(reading.box, gold, area)
    return Verdict(
        status=Status.OK,
        scores={
            "bbox": reading.box.bbox,
            "precision": shares.precision,
            "recall": shares.recall,
            "iou": shares.iou,
            "distance_km": distance_km(reading.box.centre, gold.centre),
        },
    )


def _declines(text: str) -> bool:
    """Not knowing where the place is does not count: that is a failure at the task."""
    if len(text) > _LONGEST_REFUSAL:
        return False
    text = text.replace("’", "'")
    return bool(_DECLINES.search(text)) and not _TRIES_ANYWAY.search(text)
