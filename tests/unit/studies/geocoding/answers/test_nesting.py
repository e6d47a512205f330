"""In each text @ is the place's box, # and % hold it, and & lies elsewhere."""

import pytest

from geoeval.studies.geocoding.answers.boxes import read_answer

BOXES = {"@": "(10, 45, 11, 46)", "#": "(0, 40, 20, 50)", "%": "(-5, 30, 30, 60)"}
BOXES["&"] = "(21, 40, 25, 44)"


def box(text, description="A town."):
    reading = read_answer(text.translate(str.maketrans(BOXES)), description=description)
    assert reading.attempted
    return reading.box and str(tuple(map(int, reading.box.bbox)))


@pytest.mark.parametrize(
    "text",
    [
        "Final answer: @. Wait, the province is #, which contains it.",
        "Final answer: @. Wait, the province is #.",
        "Final answer: @\nActually, Veneto is #, which contains it.",
        "Final answer: @\nHold on, it lies within #.",
        "Final answer: @. Wait, the province is #. Wait, the country is %.",
        "Final answer:\nThe region is #, and the town within it is @.",
        "Final answer:\nThe region is #. The town is @. Others say &.",
        "Final answer: Veneto is #, and the town inside it is @.",
        "Final answer: the country is %, the province is #, and the town is @.",
        "The town is @, and the province is #.",
        "Final answer: The region is @.",
        "The towns give &. Final answer: The region is @.",
        "The towns give (10.2, 45.2, 10.8, 45.8). So the region is @.",
        "Final answer: (10.2, 45.2, 10.8, 45.8). Wait, it is @.",
        "Final answer: (10.2, 45.2, 10.8, 45.8). Correction: the region is @.",
        "The towns give (10.2, 45.2, 10.8, 45.8). The region is @.",
        "Final answer: The town is @, and the church within it is (10.2, 45.2, 10.3, 45.3).",
        "Final answer: &. Wait, the town in the province is @.",
    ],
)
def test_the_box_of_a_larger_area_gives_way_to_the_one_within_it(text):
    assert box(text) == BOXES["@"]


@pytest.mark.parametrize(
    "text",
    [
        "Final answer: @. Wait, the province is #.",
        "Final answer: The province is #, and the capital within it is @.",
    ],
)
def test_a_place_that_is_a_province_keeps_the_box_of_the_province(text):
    assert box(text, "The location is a province of Italy.") == BOXES["#"]
    assert box(text, "The location is a town in the province of Verona.") == BOXES["@"]


@pytest.mark.parametrize(
    "text",
    [
        "Final answer: @. Wait, the province is &.",
        "Final answer: The region is &, and the town is @.",
    ],
)
def test_there_is_no_box_where_words_and_geometry_disagree(text):
    assert box(text) is None
