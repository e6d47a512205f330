import pytest

from geoeval.models.errors import InputError
from geoeval.studies.base import Side
from support.geocoding import ROW, answer, prepare

ROWS = [ROW | {"id": n, "gold_bbox": [0, 0, 10, 1]} for n in range(30)]


def side(run="r", part="", rows=ROWS, skip=(), **settings):
    """Example n gets an IoU of n / 100 under direct, and 0.1 more under augmented."""
    study = prepare(rows, **{"models": {"m": {}, "n": {}}} | settings)
    results = [
        answer(study, cell, f"(0, 0, {int(cell[0]) / 10 + (cell[1] != 'direct')}, 1)", model.name)
        for model in study.design.models
        for cell in study.cells(model.name, 0)
        if cell[0] not in skip
    ]
    return Side(run=run, part=part, study=study, results=iter(results))


def compare(first, second):
    return first.study.compare(first, second).data["comparisons"]


def test_pairing_finds_a_difference_that_the_examples_spread_would_hide():
    found = compare(side(part="m:direct"), side(part="m:augmented"))[0]
    iou = found["mean_iou"]
    assert (found["examples"], iou["difference"]) == (30, pytest.approx(0.1))
    assert 0.06 < iou["interval"][0] < 0.1 < iou["interval"][1] < 0.14
    assert iou["p"] < 0.001
    assert (found["coverage"]["difference"], found["coverage"]["p"]) == (0, 1)


@pytest.mark.parametrize(
    ("parts", "pairs"),
    [
        (("direct", "augmented"), ["m direct m augmented", "n direct n augmented"]),
        (("m", "n"), ["m direct n direct", "m augmented n augmented"]),
        (("m:direct", "oracle"), ["m direct m augmented"]),
        (("m:augmented:oracle", "n:augmented (oracle)"), ["m augmented n augmented"]),
    ],
)
def test_parts_go_together_by_what_they_share(parts, pairs):
    found = compare(side(part=parts[0]), side(part=parts[1]))
    assert [
        " ".join(each[s][key] for s in ("first", "second") for key in ("model", "method"))
        for each in found
    ] == pairs


def test_only_examples_with_a_reply_and_the_same_gold_on_both_sides_are_paired():
    moved = [ROWS[0] | {"gold_bbox": [0, 0, 5, 1]}, *ROWS[1:]]
    found = compare(side(), side("other", rows=moved, skip={"1", "2"}))
    assert {(each["examples"], each["unpaired"]) for each in found} == {(27, 3)}
    assert {each["mean_iou"]["difference"] for each in found} == {0}


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ({"part": "drect"}, 'Did you mean "direct"'),
        ({"area": "planar"}, "rescore NAME --area sphere"),
        ({"rows": [ROW | {"id": 99}]}, "no example with the same id"),
        ({"models": {"x": {}, "y": {}}}, "r:m:direct other:x:direct"),
        ({"part": "direct", "models": {"direct": {}}}, "two meanings"),
    ],
)
def test_what_cannot_be_compared_is_refused_with_a_remedy(other, message):
    with pytest.raises(InputError, match=message):
        compare(side(), side("other", **other))
