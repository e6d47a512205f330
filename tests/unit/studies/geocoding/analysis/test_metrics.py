import pytest

from geoeval.models.outcomes import Result, Status
from geoeval.studies.geocoding.analysis.metrics import Tally

# Precision, recall and F1 of every distinct row of the paper's Tables 6 to 9.
PRINTED = [
    (0.086, 0.087, 0.087), (0.199, 0.105, 0.137), (0.361, 0.134, 0.195), (0.191, 0.368, 0.251),
    (0.166, 0.428, 0.239), (0.164, 0.413, 0.235), (0.000, 0.000, 0.000), (0.006, 0.037, 0.010),
    (0.200, 0.171, 0.184), (0.305, 0.205, 0.245), (0.132, 0.094, 0.110), (0.237, 0.186, 0.208),
    (0.231, 0.170, 0.196), (0.058, 0.050, 0.054), (0.134, 0.498, 0.211), (0.113, 0.162, 0.133),
    (0.037, 0.122, 0.057), (0.165, 0.499, 0.248), (0.203, 0.384, 0.266), (0.100, 0.496, 0.167),
    (0.213, 0.276, 0.240),
]  # fmt: skip


@pytest.mark.parametrize(("precision", "recall", "printed"), PRINTED)
def test_the_papers_f1_is_reproduced_within_rounding(precision, recall, printed):
    assert figures(1, (precision, recall, 0, 0))["f1"] == pytest.approx(printed, abs=0.001)


def figures(planned, *outcomes):
    tally = Tally()
    for number, outcome in enumerate(outcomes):
        scored = isinstance(outcome, tuple)
        keys = ("precision", "recall", "iou", "distance_km")
        scores = dict(zip(keys, outcome, strict=True)) if scored else {}
        status = Status.OK if scored else outcome
        tally.add(Result(model="m", cell=(str(number),), repeat=0, status=status, scores=scores))
    found = tally.figures([str(number) for number in range(planned)])
    return {key: value for key, value in found.items() if "interval" not in key}


def test_replies_without_a_box_score_0_but_failed_and_pending_jobs_are_left_out():
    boxes = [(1, 0.2, 0.2, 10), (0.2, 1, 0.2, 161), (0, 0, 0, 729)]
    others = [Status.UNPARSED, Status.REFUSED, Status.TRUNCATED, Status.FAILED]
    assert figures(10, *boxes, *others) == pytest.approx(
        {"planned": 10, "pending": 3, "replied": 6, "ok": 3, "empty": 0}
        | {status.value: 1 for status in others}
        | {"coverage": 0.5, "precision": 0.4, "recall": 0.4, "f1": 0.4, "f1_all": 0.2}
        | {"mean_iou": 0.4 / 6, "mean_distance_km": 300, "median_distance_km": 161}
        | {"within_161_km": 2 / 3}
    )


def test_undefined_metrics_are_none():
    unheard, boxless = figures(2, Status.FAILED), figures(2, Status.UNPARSED)
    assert [unheard[key] for key in ("coverage", "f1_all", "mean_iou")] == [None] * 3
    assert [boxless[key] for key in ("coverage", "f1_all", "mean_iou")] == [0] * 3
    assert {boxless[key] for key in ("precision", "f1", "median_distance_km")} == {None}
