import pytest
from hypothesis import given
from hypothesis import strategies as st

from geoeval.studies.leakage.countries.table import countries
from geoeval.studies.leakage.detectors import paper


@pytest.mark.parametrize(
    ("name", "text", "matched"),
    [
        ("Oman", "The woman waved.", "oman"),
        ("Niger", "In NIGERIA", "NIGER"),
        ("United Kingdom", "The kingdom slept.", "kingdom"),
        ("United Kingdom", "A kingdom, the United Kingdom", "United Kingdom"),
        ("New Zealand", "A new day", None),
        ("Trinidad and Tobago", "You and I", None),
        ("Türkiye", "Turkey", None),
        ("Peru", "İİ Peru", "Peru"),
    ],
)
def test_the_name_or_a_long_word_of_it_matches_anywhere(name, text, matched):
    span = paper.find(name, text)
    assert (span and text[span[0] : span[1]]) == matched


@given(st.lists(st.sampled_from(["r", "Oman", "ia", "Niger", "so", "mali", " ", "south", "İ"])))
def test_all_countries_at_once_equal_one_at_a_time(pieces):
    text = "".join(pieces)
    assert paper.find_all(text) == {
        code for code, row in countries().items() if paper.find(row.name, text)
    }


def test_every_country_is_found_among_all():
    assert all(code in paper.find_all(row.name) for code, row in countries().items())
