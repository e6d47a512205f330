import pytest
from hypothesis import given
from hypothesis import strategies as st

from geoeval.studies.leakage.normal_form import bare, lined, opening, unaccented, unlined


@pytest.mark.parametrize(
    ("text", "length", "expected"),
    [
        ("  a\n\n b\t\u00a0c ", 50, "a b c"),
        ("a b c d", 3, "a b"),
        ("Peru\u0301 is", 4, "Perú"),
        (" \n", 5, ""),
    ],
)
def test_the_opening_is_folded_before_it_is_cut(text, length, expected):
    assert opening(text, length) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ｋｅｎｙａ", "Kenya"),
        ("Kenya²", "Kenya;"),
        ("Kenya에", "Kenya;"),
        ("Türkiye’de", "Turkiye'de"),
        ("भारत में", "भारत में"),
    ],
)
def test_letters_are_made_plain_and_other_characters_part_words(text, expected):
    assert unaccented(text) == expected


def test_a_character_is_folded_alike_among_few_and_among_many_of_its_kind():
    characters = [chr(code) for code in range(0x80, 0xE00)]
    assert [unaccented(one + " " * 20)[0] for one in characters] == list(
        unaccented("".join(characters))
    )


@given(st.text(st.characters()))
def test_folding_keeps_every_position(text):
    assert len(bare(unaccented(text))) == len(text)


@given(st.text("aB#e\u0301\u2000\u2028\x1c\x1f\x85 \t\r\n\f") | st.text(), st.integers(1, 30))
def test_marking_the_breaks_moves_no_offset(text, length):
    assert unlined(lined(text, length)) == opening(text, length)
