import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from geoeval.studies.geocoding.answers.place_lists import read_places

DESCRIPTION = "The location is a town between Paris and St. Louis, Missouri, far from Zürich."
PARIS = ("Paris", 48.86, 2.35)
BOTH = [PARIS, ("St. Louis, Missouri", 38.63, -90.2)]
SENTENCE = "Paris lies at longitude 2.35 and latitude 48.86."


def read(text, **options):
    places = read_places(text, description=DESCRIPTION, **options)
    return [(place.name, place.point.lat, place.point.lon) for place in places]


FORMS = [
    "{name} has a longitude of {lon} and latitude of {lat}. ",
    "{name} lies at longitude {lon} and latitude {lat}. ",
    "{name} is located at latitude {lat}, longitude {lon}\n",
    "The coordinates of {name} are approximately ({lat}, {lon}). ",
    "The latitude of {name} is {lat} and its longitude is {lon}. ",
    "- **{name}**: ({lat}, {lon})\n",
    "* {name} - {lat}, {lon}\n",
    "1. {name}: Longitude: {lon}, Latitude: {lat} (a city)\n",
    "{name} ({lat}, {lon}), ",
    "### {name}\n- Latitude: {lat}\n- Longitude: {lon}\n\n",
    "Place: {name}\nLatitude: {lat}\nLongitude: {lon}\n",
    "| {name} | {lat} | {lon} |\n",
    '{{"name": "{name}", "lon": {lon}, "lat": {lat}}},\n',
    '{{"lat": {lat}, "lng": {lon}, "place": "{name}"}},\n',
    '{{"name": "{name}", "country": "X", "point": {{"latitude": {lat}, "longitude": {lon}}}}}, ',
    '"{name}": {{"latitude": {lat}, "longitude": {lon}}},\n',
    '"{name}": [{lat}, {lon}], ',
]


def written(form, places):
    return "".join(form.format(name=name, lat=lat, lon=lon) for name, lat, lon in places)


@pytest.mark.parametrize("opening", ["", "Output: ", "Here are the places:\n\n"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_is_read(form, opening):
    assert read(opening + written(form, BOTH)) == BOTH


@pytest.mark.parametrize(
    ("header", "form"),
    [
        ("| Place | Longitude | Latitude |\n|---|---|---|\n", "| {name} | {lon} | {lat} |\n"),
        ("| # | Place | Kind | Lat | Lon |\n", "| 1 | {name} | city | {lat} | {lon} |\n"),
        ("As (longitude, latitude):\n", "- {name}: ({lon}, {lat})\n"),
    ],
)
def test_a_header_gives_the_order_of_every_row(header, form):
    assert read(header + written(form, BOTH)) == BOTH


@pytest.mark.parametrize(
    ("wording", "name"),
    [
        *((name, name) for name in ["Washington, D.C.", "Córdoba (Spain)", "West Point", "東京"]),
        *((name, name) for name in ["The Hague", "Route 66", "Mt. Hood", "Aix-en-Provence"]),
        ("Trinidad & Tobago", "Trinidad and Tobago"),
        ("Paris, the capital of France,", "Paris"),
        ("I think so. Long Island", "Long Island"),
    ],
)
def test_a_name_is_kept_whole_and_alone(wording, name):
    assert read(f"{wording} lies at longitude 2.5 and latitude 1.5.") == [(name, 1.5, 2.5)]


@pytest.mark.parametrize(
    "other",
    [
        "Lyon lies at longitude 45.7 and latitude 104.8.",
        "Lyon lies at longitude 4.8 or 4.9 and latitude 45.7.",
        "Lyon lies at longitude 4.8 and latitude unknown.",
        "Lyon lies at longitude unknown and latitude 45.7.",
        "Lyon: (45.7, 4.8) or (45.9, 4.1).",
        "Lyon: (45.7, 4.8, 45.9, 4.9).",
        "The location lies at longitude 4.8 and latitude 45.7.",
        "The location itself is at (45.7, 4.8).",
        "It lies at longitude 4.8 and latitude 45.7.",
        "[name] River lies at longitude 4.8 and latitude 45.7.",
        "NAME lies at longitude X and latitude Y.",
        "Lyon lies at latitude 45.7 N.",
        SENTENCE,
    ],
)
def test_an_unusable_or_repeated_entry_is_left_out(other):
    assert read(f"{other} {SENTENCE}") == read(f"{SENTENCE} {other}") == [PARIS]


@pytest.mark.parametrize(
    "run_on",
    ["Input: The location is near Lyon.\nOutput:", "Example 2:", "The location is a lake by Lyon."],
)
def test_made_up_cases_are_left_out(run_on):
    assert read(f"{SENTENCE}\n\n{run_on}\nLyon lies at longitude 4.8 and latitude 45.7.") == [PARIS]


@pytest.mark.parametrize(
    "text",
    [
        f"Lyon is unknown, but {SENTENCE}",
        "- Lyon: unknown\n- (48.86, 2.35)",
        "(45.7, 4.8) - Lyon\n(48.86, 2.35) - Paris",
        "Longitude 4.8 and latitude 45.7 is Lyon. Longitude 2.35 and latitude 48.86 is Paris.",
        "| Lat | Lon | Place |\n|-|-|-|\n| 45.7 | 4.8 | Lyon |\n| 48.86 | 2.35 | Paris |",
    ],
)
def test_a_point_is_not_given_to_another_entrys_name(text):
    assert read(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "Draft:\n- Paris: (1.5, 2.5)\n- St. Louis, Missouri: (3.5, 4.5)\n\nFinal answer:\n{0}\n{1}",
        "**Final answer:** {0} {1}",
        "Antwort: {0} {1}",
        "For reference, here they are:\n{0}\n{1}",
        "Paris lies at (1.5, 2.5). {1}\nCorrection: {0}",
        "Paris lies at (1.5, 2.5). {1} Wait, {0}",
        "{0} {1}\n\nFor comparison, Rome lies at (41.9, 12.5).",
        "{0} {1}\n\nNote: in Texas, another Paris lies at (33.7, -95.6).",
        "{0} {1}\n\nIf you meant the one in Texas:\nParis: (33.7, -95.6)",
        "{0}\nFor reference, {1}",
        "{0} {1}\n\nThe described location lies at (45.7, 4.8).",
        "{0} {1}\n\nTherefore, the location lies at (45.7, 4.8).",
        "{0} {1}\n\n**Best estimate:** (45.7, 4.8)",
    ],
)
def test_corrections_count_and_marks_and_asides_are_no_places(text):
    assert read(text.format(SENTENCE, written(FORMS[1], BOTH[1:]))) == BOTH


def test_only_the_real_question_may_be_repeated():
    assert read(f"Input: {DESCRIPTION}\nOutput: {SENTENCE}") == [PARIS]
    assert read(f"Input: The location is a lake in Mali.\nOutput: {SENTENCE}") == []


def test_the_wording_is_the_descriptions():
    text = written(FORMS[1], [(name, 1, 2) for name in ["PARIS", "Zurich", "Saint Louis", "Par"]])
    places = read_places(text, description=DESCRIPTION)
    assert [place.text for place in places] == ["Paris", "Zürich", "St. Louis", ""]


def test_escapes_in_json_are_decoded():
    assert read(r'{"name": "Z\u00fcrich\u0000", "lat": 1, "lon": 2}') == [("Zürich", 1, 2)]


# Work that grew with the square of the length would pass the suite's time limit.
@pytest.mark.parametrize("unit", ["A", "St. ", '"name": "', "|"])
def test_long_repetition_is_read(unit):
    assert read(f"{SENTENCE}\n" + unit * (2**18 // len(unit))) == [PARIS]


def degrees(limit):
    return st.integers(-limit * 10**4, limit * 10**4).map(lambda n: n / 10**4)


NAMES = st.sampled_from(["Paris", "St. Louis, Missouri", "São Paulo", "Isle of Man", "N'Djamena"])
PLACES = st.lists(st.tuples(NAMES, degrees(90), degrees(180)), max_size=3, unique_by=lambda p: p[0])


@seed(1)
@settings(max_examples=60)
@given(PLACES, st.sampled_from(FORMS))
def test_any_list_survives_any_form(places, form):
    assert read(written(form, places)) == places


@seed(1)
@settings(max_examples=100)
@given(PLACES, st.sampled_from(FORMS), st.floats(0, 1))
def test_a_list_cut_anywhere_loses_only_its_end(places, form, share):
    text = written(form, places)
    found = read(text[: round(share * len(text))], cut_off=True)
    assert found == places[: len(found)]


PIECES = [*'()[]{},:-|"\n .\\', "1", "45.5", "lat", "lon", "Paris", '"name": ', " lies at "]


@seed(1)
@settings(max_examples=100)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=60).map("".join), st.booleans())
def test_any_text_gives_distinct_names(text, cut_off):
    names = [name for name, _, _ in read(text, cut_off=cut_off)]
    assert all(names)
    assert len(set(names)) == len(names)
