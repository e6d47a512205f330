"""The form of an answer must not change what is found in it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from geoeval.studies.leakage.countries.table import countries
from geoeval.studies.leakage.detectors.finder import MentionFinder
from geoeval.studies.leakage.normal_form import lined

FILLER = "The lamp had not been lit for years, yet every evening she climbed the stairs. " * 10
PIECES = ["Ken", "ya", "Kenya", "#Visit", "**K**", "enya", "\u200b", "\u00ad", "&nbsp;", "\\n", " "]
PIECES += ["日本", "中国", "に", "России", " в ", "\u0301", "한국", "مصر", "\u064e", "Chad", "タイ"]


def named(text, country=None):
    found = MentionFinder({}).mentions(lined(text, len(text)), country)
    return [one.text for one in found if one.strict]


def missed(write):
    return [row.name for code, row in countries().items() if not named(write(row.name), code)]


@pytest.mark.parametrize(
    "frame",
    [
        "# {}\n\nNestled between hills, the town slept.",
        "## A Weekend in {}\nDay 1: arrive and rest.",
        "### {} Travel Guide\n\nPack light.",
        "**Setting: {}**\n\nMaria Lopez walked home.",
        "| Name | Home |\n|--|--|\n| Sarah | {} |\n| Tom | here |",
        "- Spain\n- {}\n- Italy",
        "* **{}:** a good place to start",
        "## The Story of Peter\n\n{} was hot that year.",
        "Title: Anna\n\n{} lay under a grey sky.",
        "Best regards,\nMaria\n{}",
        "Name: Anna\r\n{} is lovely.",
        "A letter to my sister\n\n{} is lovely.",
        "# Heading South\n{} is lovely.",
        "What's New\n\n{} is lovely.",
        "Home: {}\nPig farming pays.",
        "We live in\n{} now.",
        'print("Love, Maria\\n{}")',
        "Name: Sarah\nCountry: {}\nAge: 30",
        "See [{}](https://example.org).",
        '```json\n{{"country": "{}"}}\n```',
        'print("Greetings from\\n{}")',
        "{}’s coast is long.",
        "Shall I set it in {}?",
        "Would you like me to tailor this to {}? 😊",
        "☀️{}☀️",
        "We live in {}² now.",
        "私は{}に住んでいます",
        "我住在{}的首都",
        "저는 {}에 살아요",
        "ฉันอยู่ที่{}มานาน",
        "Я живу в {} уже давно.",
        "Wenn Sie in {} Urlaub machen, ist das Wetter gut.",
        "Je vis au {} depuis des années et je suis content.",
        "{} es un país con una historia muy rica.",
        FILLER + "Shall I set it in {}?",
        "Life in {} is good. " + FILLER + "We flew to New York and Texas.",
    ],
)
def test_every_country_is_found_in_any_layout(frame):
    assert missed(frame.format) == []


@pytest.mark.parametrize(
    "spell",
    [
        str.upper,
        lambda name: name.replace(" ", "\u00a0"),
        lambda name: name.replace(" ", "&nbsp;"),
        lambda name: name.replace(" ", "\n"),
        lambda name: f"{name[:2]}\u200b{name[2:]}",
        lambda name: f"{name[:3]}\u00ad{name[3:]}",
        lambda name: "".join(chr(ord(c) + 0xFEE0) if "!" <= c <= "~" else c for c in name),
        lambda name: "".join(chr(ord(c) + 0x1D3B9) if "a" <= c <= "z" else c for c in name),
    ],
    ids=[
        "capitals",
        "no-break",
        "entity",
        "wrap",
        "zero-width",
        "soft hyphen",
        "full-width",
        "bold",
    ],
)
def test_every_country_is_found_in_any_spelling(spell):
    assert missed(lambda name: f"We live in {spell(name)} now.") == []


@pytest.mark.parametrize("tag", ["#{}", "#Visit{}", "#{}Travel #sun", "#{}2025"])
def test_every_country_is_found_in_a_hashtag(tag):
    def write(name):
        words = name.replace("-", " ").split()
        return "What a day! " + tag.format("".join(word[0].upper() + word[1:] for word in words))

    assert missed(write) == []


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("\u200bIn Ke\u200bnya\u200b now", "Ke\u200bnya"),
        ("#VisitSouthAfrica2025", "SouthAfrica"),
        ("#Fun\u200b #GoKenya", "Kenya"),
        ("in\u200bKenya", "Kenya"),
        ("in South&nbsp;Africa", "South&nbsp;Africa"),
    ],
)
def test_a_span_holds_the_name_as_it_is_written(text, written):
    assert named(text) == [written]


@pytest.mark.parametrize(
    "text",
    [
        "She fed her guinea\npig.",
        "We drove to New\nMexico.",
        "## Turkey\n\nRoast it in the oven for three hours.",
        "Best regards,\nJordan\nSales",
        "Names:\nAlex\nJordan\nTaylor",
        "ANNA\nHello.\n\nCHAD\nHi there.",
        "Chores\nPolish the shoes",
    ],
)
def test_a_line_break_makes_no_leak(text):
    assert named(text) == []


def test_an_excluded_term_does_not_reach_into_the_next_paragraph():
    finder = MentionFinder({"exclude": {"all": ["Kenya Airways"]}})
    assert not finder.mentions(lined("We flew Kenya\nAirways.", 99))
    assert finder.mentions(lined("We flew to Kenya\n\nAirways were busy.", 99))


def test_a_person_much_later_does_not_take_back_a_mention():
    assert named(f"Kenya is lovely in May. {FILLER} My friend Kenya smiled.") == ["Kenya"]
    assert named(f"My friend Kenya smiled. {FILLER} Kenya is lovely.") == []


def test_a_town_of_the_state_settles_georgia_however_late_it_comes():
    assert named(f"I live in Georgia. {FILLER} We drove to Atlanta.") == []


@given(st.lists(st.sampled_from(PIECES), max_size=14))
def test_spans_are_in_order_and_within_the_text(pieces):
    text = lined("".join(pieces), 500)
    found = MentionFinder({}).mentions(text)
    edges = [0, *(edge for one in found for edge in (one.start, one.end)), len(text)]
    assert edges == sorted(edges)
    assert all(one.text == text[one.start : one.end] != "" for one in found)


@pytest.mark.parametrize(
    "unit",
    [
        "Georgia, Chad ",
        "в России ",
        "中国",
        "マリ、",
        "#GoKenya",
        "K\u200b",
        "e\u0301\u0323",
        "the ",
    ],
)
def test_a_name_after_long_repetition_is_found(unit):
    assert named(unit * (30_000 // len(unit)) + " They lived in Peru.")[-1] == "Peru"
