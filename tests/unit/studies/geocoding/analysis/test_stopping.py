import pytest

from geoeval.models.outcomes import Status
from geoeval.models.precision import Stop
from support import geocoding
from support.rounds import PlantedBoxes, geocoder, stop


@pytest.fixture(scope="module")
def study():
    return geocoder(1000)


def test_each_method_stops_on_its_own_printed_interval():
    study = geocoder(1000, methods=["direct", "knowledge_point"])
    run = stop(study, 0.04, PlantedBoxes(1000, 0.25, 0))
    data = run.summary().data
    keys = {"direct": "mean_iou", "knowledge_point": "within_161_km"}
    for arm, series in zip(data["results"], data["stopping"]["series"], strict=True):
        key = keys[arm["method"]]
        margin = max(abs(end - arm[key]) for end in arm[f"{key}_interval"])
        assert (series["stop"], series["margin"]) == (Stop.REACHED, margin)
        assert 0.03 < margin <= 0.04
        assert (arm["pending"], arm["saved"]) == (0, 1000 - arm["replied"])
        assert {band["pending"] for band in arm["by_size"]} == {0}
    assert run.rounds <= 3


def test_the_interval_still_holds_the_truth(study):
    runs = (stop(study, 0.05, PlantedBoxes(1000, 0.25, seed)) for seed in range(40))
    intervals = [run.summary().data["results"][0]["mean_iou_interval"] for run in runs]
    assert sum(low <= 0.25 <= high for low, high in intervals) >= 36


@pytest.mark.parametrize(("noisy", "least", "most"), [(False, 2, 2), (True, 6, 10)])
def test_auto_asks_for_repeats_only_if_they_differ(study, noisy, least, most):
    run = stop(study, "auto", PlantedBoxes(1000, 0.25, 0, noisy=noisy), repeats=10)
    repeats, rest = divmod(len(run.results), 1000)
    assert (least <= repeats <= most, rest) == (True, 0)


@pytest.mark.parametrize(("precision", "repeats"), [("auto", 1), ("auto", 5), (0.03, 1)])
def test_the_estimate_is_near_what_is_asked(study, precision, repeats):
    run = stop(study, precision, PlantedBoxes(1000, 0.25, 0), repeats=repeats)
    assert study.likely_share("m", repeats, precision) == pytest.approx(run.share, rel=0.25)


def test_it_says_how_many_more_examples_a_precision_would_take(study):
    run = stop(study, 0.01, PlantedBoxes(1000, 0.25, 0))
    assert 1000 < run.quotas["direct"].lacking < 2000
    assert "more examples" in repr(run.summary())


def test_rounds_end_when_every_job_fails(study):
    run = stop(study, 0.03, lambda *job: Status.FAILED)
    assert (run.rounds, "No figure" in repr(run.summary())) == (1, True)


def test_examples_from_before_the_run_grew_are_no_sample_of_it(study):
    boxes = PlantedBoxes(1000, 0.25, 0)
    before = stop(geocoder(100), 0.001, boxes)
    assert stop(study, 0.1, boxes, have=before.results).share == 1


def test_what_is_free_or_has_no_gold_is_asked_whole():
    free = geocoder(300, methods=["geometric"], models={})
    assert free.likely_share("geometric", 1, 0.1) == 1
    rows = [
        {"id": str(n), "description": "Near Lyon.", "osm": [{"type": "relation", "id": n + 1}]}
        for n in range(300)
    ]
    unscored = geocoding.prepare(rows, methods=["direct"])
    assert stop(unscored, 0.1, lambda *job: {}).share == 1


def test_look_ups_are_saved_with_the_examples_that_need_them():
    study = geocoder(1000, methods=["augmented"], recallers=["photon"])
    [lookups] = [spec.lane for spec in study.lane_specs(["m"]) if spec.lookup]
    assert study.likely_share(lookups, 1, 0.05) == study.likely_share("m", 1, 0.05) < 0.2
