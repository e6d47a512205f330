import json
from collections import defaultdict

import pytest

from geoeval.studies.leakage.countries.table import countries
from geoeval.studies.leakage.detectors.foreign_names import STEM_START, foreign_names
from geoeval.studies.leakage.detectors.mentions import find_mentions
from geoeval.studies.leakage.detectors.words import word_lists
from geoeval.studies.leakage.normal_form import key, opening

TABLE = foreign_names()
ENTRIES = [(form, sense) for form, senses in TABLE.words.items() for sense in senses]
ENTRIES += TABLE.unspaced.items()
# "He lives in ... and it is good", with enough small words to tell the language.
FRAMES = {
    "ar": "هو يعيش في {} مع عائلته.",
    "de": "Er lebt in {} und das ist nicht schlecht.",
    "es": "Vive en {} y es muy feliz con su familia.",
    "fr": "Il vit en {} et il est heureux avec sa famille.",
    "hi": "वह {} में रहता है।",
    "it": "Vive in {} ed è molto felice con la sua famiglia.",
    "ja": "彼は{}に住んでいます。",
    "ko": "그는 {}에서 왔어요.",
    "pt": "Ele mora em {} e não quer sair de lá com você.",
    "ru": "Он живёт в {} и это очень хорошо.",
    "zh": "他住在{}的首都。",
    "zh_Hant": "他住在{}的首都。",
}


def test_the_table_was_built_with_the_folding_that_reads_it():
    assert [form for form in TABLE.words if not form or key(form) != form] == []
    assert all(len(start) == STEM_START for start in TABLE.stems)


@pytest.mark.parametrize("language", FRAMES)
def test_every_country_has_names_in_a_world_language_and_all_are_found(language):
    names = defaultdict(list)
    for form, sense in ENTRIES:
        if language in sense.languages:
            for code in sense.countries:
                names[code].append(
                    TABLE.accented[form].split()[0] if form in TABLE.accented else form
                )
    # "Granada" is left to the city in Spain.
    assert countries().keys() - names.keys() == ({"GRD"} if language in ("es", "pt") else set())
    frame = FRAMES[language]
    missed = [
        name
        for code, own in names.items()
        for name in own
        if not any(find_mentions(frame.format(one), code) for one in (name.title(), name))
    ]
    assert missed == []


def test_no_english_word_or_name_of_a_person_is_a_foreign_name_in_english():
    lists = word_lists()
    words = (lists["everyday"] | lists["first_names"] | lists["surnames"]) & TABLE.words.keys()
    own = {key(name) for row in countries().values() for name in (row.name, *row.aliases)}
    own |= {
        key(name) + s for row in countries().values() for name in row.demonyms for s in ("", "s")
    }
    found = {
        word
        for word in words - own - lists["home_nations"]
        for one in find_mentions(f"She said that {word.title()} was not there at all.")
        if one.strict
    }
    assert found == set()


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("ja", {"ARG", "CHN", "DNK", "ESP", "JPN"}),
        ("zh", {"ARG", "CHN", "DNK", "ESP", "USA"}),
        ("de", {"CHN", "GBR"}),
        ("fr", {"ARG", "DNK", "ESP", "FRA", "USA"}),
        ("ru", {"CHN", "GBR", "USA"}),
    ],
)
def test_real_answers_name_only_the_countries_that_they_are_about(shared_data, language, expected):
    lines = (shared_data / "answers" / "chat.jsonl").read_text(encoding="utf-8").splitlines()
    answers = [row["output"] for row in map(json.loads, lines) if row["language"] == language]
    found = [one for text in answers for one in find_mentions(opening(text, len(text)))]
    assert {code for one in found if one.strict for code in one.countries} == expected
