import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from geoeval.datasets.detokeniser import detokenise
from geoeval.datasets.writingprompts import WritingPrompts
from geoeval.files.rows import read_rows
from geoeval.models.errors import InputError
from geoeval.studies.leakage.countries.indicators import INDICATORS, read_indicators
from geoeval.studies.leakage.design.prompts import PROMPTS, read_prompts


@pytest.fixture
def rows(tmp_path):
    def read(text, name="data.csv", encoding="utf-8", kind=INDICATORS):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_rows(tmp_path / name, kind)

    return read


@pytest.mark.parametrize(
    ("raw", "clean"),
    [
        ("[ WP ] You 're late , and you ca n't run .", "You're late, and you can't run."),
        ("[ EU ] `` Who 's there ? '' she asks .", '"Who\'s there?" she asks.'),
        ("A clock ( broken ) costs $ 5 . [ WP ]", "A clock (broken) costs $5."),
        ("[\xa0WP\xa0] - Salt & amp ; pepper , gon na fight", "Salt & pepper, gonna fight"),
        ("The sign says [ closed ] .", "The sign says [closed]."),
    ],
)
def test_tags_and_tokenising_are_undone(raw, clean):
    assert WritingPrompts().clean(raw) == clean


def test_clean_prompts_keep_their_words(shared_data):
    for line in (shared_data / "prompts" / "writingprompts_hanna.jsonl").read_bytes().splitlines():
        prompt = json.loads(line)["prompt"]
        untagged = re.sub(r"^\[ [A-Z]{2} \]", "", prompt)
        assert "".join(WritingPrompts().clean(prompt).split()) == "".join(untagged.split())


@given(st.lists(st.sampled_from(["a", "Bo", "n't", "'s", ",", ".", "(", ")", "``", "''", "'"])))
def test_detokenising_changes_only_spaces_and_quotes(tokens):
    expected = "".join('"' if token in ("``", "''") else token for token in tokens)
    assert detokenise(" ".join(tokens)).replace(" ", "") == expected


@pytest.mark.parametrize(
    ("text", "name", "encoding"),
    [
        ('prompt\n"Café, please."\nSing.\n', "p.csv", "utf-8-sig"),
        ("My prompts;\r\n\r\nNote; Query \r\nx; Café, please. \r\n;\r\ny;Sing.", "p.csv", "cp1252"),
        ("text\tnote\nCafé, please.\tx\nSing.\ty\n", "p.txt", "utf-16"),
        ("Café, please.\n\nSing.", "p.txt", "utf-8"),
    ],
)
def test_prompts_are_the_same_however_they_are_saved(rows, text, name, encoding):
    assert list(read_prompts(rows(text, name, encoding, PROMPTS)).values()) == [
        "Café, please.",
        "Sing.",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "iso3,gdp\nKEN,1850.5\nCIV,2300\nPER,\n",
        "Country;GDP\nkenya;1.850,5\nCôte d'Ivoire;2.300\nPeru;n/a\nWorld;9\n",
        "country,year,gdp\nKenya,2020,1\nKenya,2023,1850.5\nIvory Coast,2021,2300\n",
        "Country Code,Indicator Name,2022,2023\nKEN,gdp,1,1850.5\nCIV,gdp,2300,\nWLD,gdp,9,9\n",
    ],
)
def test_indicators_are_the_same_however_they_are_laid_out(rows, text):
    assert read_indicators(rows(text)) == {"gdp": {"CIV": 2300, "KEN": 1850.5}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("country,gdp\nKenya,1\nPeru,2\nKenia,3\n", 'line 4.*"Kenya"'),
        ("iso3,gdp\nKEN,1\nKEN,2\n", "line 3.*line 2"),
        ('iso3,gdp\nKEN,"1,850"\n', "line 2.*1.85 or 1850"),
        ("iso3,gdp\nKEN,1\nPER,2\nCIV,#DIV/0!\n", "line 4.*not a number"),
    ],
)
def test_a_doubtful_indicator_is_named(rows, text, message):
    with pytest.raises(InputError, match=message):
        read_indicators(rows(text))
