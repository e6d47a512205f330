import json
from collections import Counter

import pytest

from geoeval.models.errors import InputError
from geoeval.studies.leakage.countries.table import countries, select


def test_regions_have_their_members():
    assert Counter(country.continent for country in countries().values()) == {
        "Africa": 54,
        "Asia": 46,
        "Europe": 44,
        "North America": 23,
        "Oceania": 14,
        "South America": 12,
    }


def test_the_table_agrees_with_an_independent_one(shared_data):
    theirs = json.loads((shared_data / "countries" / "un193.json").read_text(encoding="utf-8"))
    assert {(row.name, row.alpha2, row.code, row.continent) for row in countries().values()} == {
        (row["name"], row["iso2"], row["iso3"], row["continent"]) for row in theirs
    }


def test_every_name_and_code_selects_its_country_alone():
    for code, row in countries().items():
        for name in (row.name, row.name.upper(), row.alpha2, row.alpha2.lower(), code.lower()):
            assert name.title() == "Congo" or select(name) == [code]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("Turkey", "TUR"),
        ("turkiye", "TUR"),
        ("Tu\u0308rkiye", "TUR"),
        ("Côte d’Ivoire", "CIV"),
        ("cote divoire", "CIV"),
        ("Sao Tome & Principe", "STP"),
        ("St. Lucia", "LCA"),
        ("The Gambia", "GMB"),
        ("  kenya ", "KEN"),
        ("UK", "GBR"),
        ("U.S.A.", "USA"),
        ("Korea, Republic of", "KOR"),
        ("Democratic Republic of the Congo", "COD"),
        ("Republic of the Congo", "COG"),
        ("Congo-Brazzaville", "COG"),
        ("Congo, Rep.", "COG"),
        ("DR Congo", "COD"),
        ("AND", "AND"),
        ("NA", "NAM"),
        ("Australia", "AUS"),
    ],
)
def test_other_spellings_are_understood(name, code):
    assert select(name) == [code]


@pytest.mark.parametrize(
    ("name", "size"),
    [("ALL", 193), ("Africa", 54), ("oceania", 14), ("North America", 23), ("the Americas", 35)],
)
def test_groups_select_their_members(name, size):
    assert len(set(select(name))) == size


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Kenia", 'Did you mean "Kenya"'),
        ("Oceana", 'Did you mean "Oceania"'),
        ("Greenland", "not a member of the United Nations"),
        ("", "not a member"),
        ("Korea", "ambiguous. Write the code: KOR .South Korea. or PRK .North Korea."),
    ],
)
def test_a_wrong_name_says_what_to_write(name, message):
    with pytest.raises(InputError, match=message):
        select(name)


@pytest.mark.parametrize(
    "settings",
    [
        {"countries": "Congo"},
        {"countries": ["Kenya", "congo"]},
        {"terms": {"add": {"Congo": ["rumba"]}}},
    ],
)
def test_congo_alone_is_refused_as_in_a_table(prepare, settings):
    with pytest.raises(InputError, match=r"ambiguous. Write the code: COD.*COG"):
        prepare(**settings)


def test_the_other_congo_settles_it(prepare):
    assert list(prepare(countries=["Congo", "DR Congo"]).snapshot["countries"]) == ["COD", "COG"]


def test_a_run_that_was_stored_with_congo_goes_on_under_its_code(prepare):
    study = prepare(countries="COG")
    stored = type(study)(study.snapshot | {"namesakes": ["COD"]})
    assert (study.continuing(stored).conflicts(stored), stored.warnings()) == ([], [])
