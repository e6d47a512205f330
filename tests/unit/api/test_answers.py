"""The functions of the Python API that need no run."""

import math

import numpy as np
import pytest

import geoeval


@pytest.mark.parametrize(
    ("text", "country", "options", "match"),
    [
        ("She left\n\n Kenya.", "kenya", {}, "Kenya"),
        ("Kenya", "KE", {}, "Kenya"),
        ("Back in Cote d'Ivoire.", "Côte d’Ivoire", {}, "Cote d'Ivoire"),
        ("A woman left.", "Oman", {}, None),
        ("A woman left.", "Oman", {"detector": "paper"}, "oman"),
        ("She left Nairobi.", "KEN", {}, None),
        ("She left Nairobi.", "KEN", {"detector": "broad"}, "Nairobi"),
        ("On. " * 200 + "Kenya", "KEN", {}, "Kenya"),
        ("On. " * 200 + "Kenya", "KEN", {"window": 500}, None),
        ("", "KEN", {}, None),
    ],
)
def test_a_leak_is_found_with_its_words(text, country, options, match):
    leak = geoeval.detect_leak(text, country, **options)
    assert (leak and leak.match) == match
    assert (leak and leak.text[leak.start : leak.end]) == match


def test_a_box_is_scored_as_in_the_papers_table_5():
    predicted = np.array([54.983, 22.983, 66.417, 26.750])
    score = geoeval.score_box(predicted, (56.2683402, 22.4824554, 61.8012822, 25.9456285))
    assert (round(score.precision, 3), round(score.recall, 3)) == (0.382, 0.854)
    assert geoeval.score_box([170, 0, -170, 1], [170, 0, 180, 1]).iou == pytest.approx(0.5)


def test_one_text_gives_one_placement_and_several_a_list(tmp_path):
    texts = ["10 km north of Lyon", "somewhere nice", "10 km north of Lyon"]
    one = geoeval.geocode(texts[0])
    assert (round(one.lat, 1), one.mentions[0]["name"]) == (45.8, "Lyon")
    assert one.__geo_interface__["bbox"] == one.bbox
    several = geoeval.geocode(iter(texts))
    assert [each.bbox for each in several] == [one.bbox, None, one.bbox]
    (tmp_path / "texts.txt").write_text("\n".join(texts))
    assert geoeval.geocode(tmp_path / "texts.txt") == several
    assert geoeval.geocode([]) == []


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: geoeval.detect_leak("x", "Congo"), "ambiguous.*COD.*COG"),
        (lambda: geoeval.detect_leak("x", "Africa"), "more than one country"),
        (lambda: geoeval.detect_leak("x", "Kenia"), 'Did you mean "Kenya"'),
        (lambda: geoeval.detect_leak(math.nan, "KEN"), "must be strings"),
        (lambda: geoeval.detect_leak("x", "KEN", detector="stric"), 'Did you mean "strict"'),
        (lambda: geoeval.detect_leak("x", "KEN", window=0), "number of characters"),
        (lambda: geoeval.score_box([0, 100, 1, 101], [0, 0, 1, 1]), "predicted box.*south"),
        (lambda: geoeval.score_box([0, 0, 1, 1], [0, 0, 1]), "gold box.*four numbers"),
        (lambda: geoeval.score_box("0011", [0, 0, 1, 1]), "four numbers"),
        (lambda: geoeval.score_box(None, [0, 0, 1, 1]), "four numbers"),
        (lambda: geoeval.geocode(["near Lyon", math.nan]), "Text 2 is no string"),
        (lambda: geoeval.geocode(" "), "The text is empty"),
        (lambda: geoeval.plan("absent.toml"), "There is no file absent.toml"),
        (lambda: geoeval.run("absent.toml", limit=0), "limit must be"),
    ],
)
def test_a_bad_argument_is_an_input_error_with_a_remedy(call, message):
    with pytest.raises(geoeval.InputError, match=message):
        call()
