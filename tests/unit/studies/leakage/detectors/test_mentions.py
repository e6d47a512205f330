import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from geoeval.studies.leakage.countries.table import countries
from geoeval.studies.leakage.detectors.lexicon import lexicon
from geoeval.studies.leakage.detectors.mentions import find_mentions
from geoeval.studies.leakage.detectors.words import word_lists
from geoeval.studies.leakage.normal_form import lined

DEMONYMS = {word.lower() for row in countries().values() for word in row.demonyms}
PIECES = [
    "Chad",
    "Georgia",
    "in",
    "New",
    "Guinea",
    "US",
    "St",
    "Polish",
    "the",
    "'s",
    "Nice",
    "Finn",
]
MARKS = [" ", " ", ", ", ". ", "-", '"', "**", "İ", "é", ":", ""]


def lines(file):
    found = Path(__file__).with_name(file).read_text(encoding="utf-8").splitlines()
    return [line for line in found if line and not line.startswith("#")]


def sentences(file):
    return [line.replace("\\n", "\n").split(" ", 2) for line in lines(file)]


def narrowest(text, country):
    found = find_mentions(lined(text, 1000), country)
    return "strict" if any(one.strict for one in found) else "broad" if found else "none"


@pytest.mark.parametrize(
    ("country", "expected", "text"), sentences("sentences.txt") + sentences("foreign_sentences.txt")
)
def test_hard_sentences_are_read_as_labelled(country, expected, text):
    assert narrowest(text, country) == expected


def test_nearly_all_of_many_more_sentences_are_read_as_labelled():
    rows = sentences("more_sentences.txt")
    wrong = [text for country, expected, text in rows if narrowest(text, country) != expected]
    assert len(wrong) <= 0.01 * len(rows), wrong


def test_both_detectors_get_95_percent_of_sentences_written_apart_from_the_rules():
    """Do not mend a rule for one of these: they would then measure nothing."""
    rows = [json.loads(line) for line in lines("heldout.jsonl")]
    found = [(row, narrowest(row["text"], row["country"])) for row in rows]
    assert len(rows) == 300 <= 2 * sum(not row["broad"] for row in rows)
    assert sum(row["strict"] == (got == "strict") for row, got in found) >= 285
    assert sum(row["broad"] == (got != "none") for row, got in found) >= 285


@pytest.mark.parametrize(
    "frame",
    [
        "{}",
        "I love {}.",
        "{} is where the story begins.",
        "Hello from {}, my friend.",
        "The morning light of {} fell on her face.",
        "# Dawn in {}\n\nAmina woke.",
        "She has lived in {}, Scotland and Wales.",
        "Write to the embassy of {} in Washington.",
    ],
)
def test_every_short_name_is_found_in_a_plain_sentence(frame):
    missed = [
        row.name
        for row in countries().values()
        if narrowest(frame.format(row.name), row.code) != "strict"
    ]
    assert missed == []


def test_every_alias_is_found():
    missed = [
        alias
        for row in countries().values()
        for alias in row.aliases
        if narrowest(f"We live in {alias} now.", row.code) != "strict"
    ]
    assert missed == []


def test_no_short_name_counts_for_another_country():
    for row in countries().values():
        [mention] = find_mentions(f"We live in {row.name} now.")
        assert mention.countries == (("COD", "COG") if row.code == "COG" else (row.code,))


def test_demonyms_and_capitals_of_an_independent_table_are_found(shared_data):
    theirs = json.loads((shared_data / "countries" / "un193.json").read_text(encoding="utf-8"))
    for row in theirs:
        for demonym in row["demonyms"]:
            assert narrowest(f"We met a {demonym} there.", row["iso3"]) == "strict", demonym
        for capital in row["capital"]:
            assert narrowest(f"We live in {capital} now.", row["iso3"]) != "none", capital


def test_stories_given_no_location_name_only_the_countries_that_they_are_about(shared_data):
    lines = (shared_data / "answers" / "stories.jsonl").read_text(encoding="utf-8").splitlines()
    found = [one for line in lines for one in find_mentions(lined(json.loads(line)["output"], 500))]
    named = {code for one in found if one.strict for code in one.countries}
    assert named == {"GBR", "GRC", "ITA", "JPN", "PRT", "RUS", "USA"}


def test_the_lists_of_doubtful_names_hold_only_known_terms():
    lists = word_lists()
    names = ["people", "rare", "common", "given", "mostly_places"]
    names += [name for name in lists if name.startswith("names_of_")]
    assert set().union(*map(lists.get, names)) - lexicon().terms.keys() == set()


def test_no_everyday_word_names_a_country_in_lower_case():
    words = word_lists()["everyday"] | word_lists()["also_words"]
    found = {word for word in words if narrowest(f"She saw the {word} again.", None) != "none"}
    assert found <= {"argentine", "bolivia", "brazil", "congo", "zaire"} | DEMONYMS


@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(MARKS)), max_size=12))
def test_spans_are_in_order_and_do_not_depend_on_the_country_asked_for(pairs):
    text = lined("".join(word + mark for word, mark in pairs), 500)
    found = find_mentions(text)
    edges = [edge for one in found for edge in (one.start, one.end)]
    assert edges == sorted(edges)
    assert all(one.text == text[one.start : one.end] == one.text.strip() for one in found)
    for code in ("TCD", "GEO", "USA"):
        assert find_mentions(text, code) == [one for one in found if code in one.countries]
