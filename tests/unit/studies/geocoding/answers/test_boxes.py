import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from geoeval.studies.geocoding.answers.boxes import read_answer

BOX = [-73.5, -33.25, -34.75, 5.5]
TEXT = "(-73.5, -33.25, -34.75, 5.5)"
OTHER = "(1.5, 2.5, 3.5, 4.5)"
DESCRIPTION = "The location is a country east of Peru. It is large."


def read(text, **options):
    box = read_answer(text, description=DESCRIPTION, **options).box
    return box and box.bbox


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        "[-73.5,-33.25,-34.75,5.5]",
        "{-73.5, -33.25, -34.75, +5.5}",
        "-73.5 -33.25 -34.75 5.5",
        "-73.5; -33.25; -34.75; 5.5.",
        "-73.5\n-33.25\n-34.75\n5.5",
        "- -73.5\n- -33.25\n- -34.75\n- 5.5",
        "I would say -73.5, -33.25, -34.75, and 5.5 or so.",
        "(−73.5, –33.25, —34.75, 5.5)",
        "(- 73.5, - 33.25, - 34.75, 5.5)",
        "（－73.5，－33.25，－34.75，5.5）",
        "(-7.35e1, -33.25, -34.75, 5.5)",
        "(-73.5°, -33.25°, -34.75°, 5.5°)",
        f"### Answer\n**{TEXT}",
        "(**-73.5**, **-33.25**, `-34.75`, *5.5*)",
        f"_{TEXT}_",
        "__-73.5, -33.25, -34.75, 5.5__",
        '```json\n{"bbox": [\n    -73.5,\n    -33.25,\n    -34.75,\n    5.5\n]}\n```',
        '["-73.5", "-33.25", "-34.75", "5.5"]',
        "[[-73.5, -33.25], [-34.75, 5.5]]",
        '{"north": 5.5, "south": -33.25, "east": -34.75, "west": -73.5}',
        '{"min_lat": -33.25, "max_lat": 5.5, "min_lon": -73.5, "max_lon": "-34.75"}',
        '{"minLng": -73.5, "minLat": -33.25, "maxLng": -34.75, "maxLat": 5.5}',
        "xmin=-73.5 xmax=-34.75 ymin=-33.25 ymax=5.5",
        '{"northeast": {"lat": 5.5, "lng": -34.75}, "southwest": {"lat": -33.25, "lng": -73.5}}',
        '{"lat": {"min": -33.25, "max": 5.5}, "lon": {"min": -73.5, "max": -34.75}}',
        '{"min": {"lat": -33.25, "lon": -73.5}, "max": {"lat": 5.5, "lon": -34.75}}',
        '{"latitude": [-33.25, 5.5], "longitude": [-73.5, -34.75]}',
        r"$$\boxed{\left(-73.5,\ -33.25,\; -34.75,\, 5.5\right)}$$",
        r"\[ \boxed{-73.5, -33.25, -34.75, 5.5} \]",
        r"\(({-}73.5^\circ, -33.25^{\circ}, \mathbf{-34.75}, 5.5)\)",
        r"(73.5^\circ\text{W}, 33.25^\circ \text{ S}, 34.75^\circ\mathrm{W}, 5.5^\circ N)",
        r"\text{lon}_{\min} = -73.5, lat_{min} = -33.25, lon_{max} = -34.75, lat_{max} = 5.5",
        "- **Min longitude**: -73.5\n- **Max longitude**: -34.75\n"
        "- **Min latitude**: -33.25\n- **Max latitude**: 5.5",
        "1. Minimum longitude (western edge): ~-73.5\n2. Minimum latitude (south): -33.25\n"
        "3. Maximum longitude (east): -34.75\n4. Maximum latitude (north): 5.5",
        "The minimum longitude is about -73.5 (Peru) and the maximum longitude is -34.75. "
        "The southernmost latitude is -33.25, and the northern boundary is at 5.5.",
        "West: 73.5°W South: 33.25°S East: 34.75°W North: 5.5°N",
        "west -73.5 south -33.25 east -34.75 north 5.5",
        "W: -73.5, S: -33.25, E: -34.75, N: 5.5",
        "West - 73.5° W\nSouth - 33.25° S\nEast - 34.75° W\nNorth - 5.5° N",
        "min lon = -73 - 0.5 = -73.5\nmin lat = -33.25\nmax lon = -34.75\nmax lat = 5 + 0.5 = 5.5",
        "Latitude: -33.25 to 5.5, longitude: -73.5 to -34.75",
        "Longitude from 34.75°W to 73.5°W; latitude between 5.5°N and 33.25°S",
        "(73.5°W, 33.25°S, 34.75°W, 5.5°N)",
        "(33.25 S, 73.5 W, 5.5 N, 34.75 W)",
        "(73.5° W longitude, 33.25° S latitude, 34.75° W longitude, 5.5° N latitude)",
        "In (latitude, longitude) order: (-33.25, -73.5, 5.5, -34.75)",
        "(-33.25, -73.5, 5.5, -34.75) (lat, lon)",
        "73.5W 33.25S 34.75W 5.5N",
        "(73.5 degrees west, 33.25 degrees south, 34.75° West, 5.5° North)",
        "(73°30′W, 33°15'00\"S, 34° 45' W, 5°30′N)",
        "(73 degrees 30 minutes W, 33 degrees 15 minutes S, 34°45' 0W, 5°30' 0 seconds N)",
        "The box: 73.5°W–34.75°W, 33.25°S to 5.5°N",
        "The box runs from (33.25°S, 73.5°W) to (5.5°N, 34.75°W).",
        "Southwest corner: (33.25°S, 73.5°W)\nNortheast corner: (5.5°N, 34.75°W)",
        "Top left (lat, lon): (5.5, -73.5)\nBottom right (lat, lon): (-33.25, -34.75)",
        f"(min longitude, min latitude, max longitude, max latitude) = {TEXT}",
        "(min lat, min lon, max lat, max lon): (-33.25, -73.5, 5.5, -34.75)",
        "(-33.25, -73.5, 5.5, -34.75) (south, west, north, east)",
        "(lat, lon, lat, lon): (-33.25, -73.5, 5.5, -34.75)",
        "| North | South | East | West |\n|---|---|---|---|\n| 5.5 | -33.25 | -34.75 | -73.5 |",
        "| Side | Value |\n|-|-|\n| North | 5.5 |\n| South | -33.25 |\n| East | -34.75 |\n"
        "| West | -73.5 |",
    ],
)
def test_every_form_is_read(text):
    assert read(text) == BOX


@pytest.mark.parametrize(
    "text",
    [
        f"A first guess is {OTHER}. On reflection: {TEXT}",
        f"West: 1, South: 2, East: 3, North: 4. Better: {TEXT}",
        f"{OTHER} is too small. West: -73.5, South: -33.25, East: -34.75, North: 5.5",
        f"{OTHER}. On reflection I prefer -73.5, -33.25, -34.75, 5.5",
        f"{OTHER}\nDescription: it is large.\nFinal answer: {TEXT}",
        f"{TEXT}\nLocation: Mali\nBox: {OTHER}",
        f"{TEXT}\nValid values range over (-180, -90, 180, 90).",
        f"{TEXT}\nLongitudes run from -180 to 180 and latitudes from -90 to 90.",
        f"{TEXT}\nPeru spans latitude -18 to 0 and longitude -81 to -68.",
        f"It has sea to the north, south, east, west. So: {TEXT}",
        f"I need min lon, max lon, min lat, max lat. They are {TEXT}",
        f"I use [min_lon, min_lat, max_lon, max_lat].\n\nBox: {TEXT}",
        f"{TEXT}. Its centre is (-14.2, -53.1).",
        f"{TEXT}. It held censuses in 1991, 2000, 2010, 2022 (1991, 2000, 2010, 2022).",
        f"{TEXT}. See steps 1, 2, 3, 4 above.",
        f"{TEXT}, as the longitudes were (1.5, 2.5, 3.5, 4.5).",
        f"{TEXT} lies between (10.5°S, 75°W) and (8°S, 35°W).",
        f"{TEXT}\nTo the west is 10 km of sea, south 20 km, east 30 km, north 40 km.",
        "-73.5, -33.25, -34.75, 5.5\n2. Check it.",
        f"{TEXT}\n\nInput: The location is a lake in Mali.\nOutput: {OTHER}",
        f"{TEXT} Input: The location is a lake in Mali. Output: {OTHER}",
        f"{TEXT}\n\n**Input:** A lake.\n**Output:** {OTHER}",
        f"{TEXT}\n\nExample 2: a lake.\n{OTHER}",
        f"{TEXT}\n\nHere is another example:\n{OTHER}",
        f"{TEXT}\n\nThe location is a lake in Mali.\nOutput: {OTHER}",
        f"Output: {TEXT}\n\nThe location is a lake in Mali.\nOutput: {OTHER}",
        f"Input: {DESCRIPTION}\nOutput: {TEXT}\nInput: The location is a lake.\nOutput: {OTHER}",
        f"Input: The location is a lake.\nOutput: {OTHER}\nInput: {DESCRIPTION}\nOutput: {TEXT}",
        f"Let me check the input: a large country. So {TEXT}",
        f"Input: a big country bordering Peru\nSo the box is {TEXT}",
    ],
)
def test_the_last_box_of_the_answer_proper_counts(text):
    assert read(text) == BOX


@pytest.mark.parametrize(
    "text",
    [
        "",
        "It is in Brazil.",
        "(-14.2, -53.1)",
        "(1.5, 2.5, 3.5)",
        "(1.5, 2.5, 3.5, 4.5, 5.5)",
        "(1.5, 2.5, 3.5, 4.5 km)",
        "(1.5, 2.5, 3.5, 4.5 + 0.1)",
        "(10, 95, 20, 96)",
        "(181, 10, 182, 20)",
        "(10, 20, 30, 10)",
        "(30, 10, 20, 20)",
        "(1e999, 10, 20, 20)",
        "box-73.5, -33.25, 80, 5.5",
        "(nan, 10, 20, 20)",
        "(10,5, 45,2)",
        "(10,5, 45,2, 11,0, 46,1)",
        "About 1,234,567,890 people",
        f"{TEXT} was wrong. It is (10, 95, 20, 96).",
        f"Either {TEXT} or {OTHER}.",
        "(10.5, 20.5) to (11.5, 21.5)",
        "Southwest: (10.5, 20.5), northeast: (11.5, 21.5)",
        "(73.5, 33.25, 34.75 W, 5.5 N)",
        "(1°N, 2°N, 3°N, 4°E)",
        "(-73.5°E, 10°N, 20°E, 20°N)",
        "(10°75′E, 10°N, 20°E, 20°N)",
        "West: 10°N, South: 10, East: 20, North: 20",
        "West - 10, South: 10, East: 20, North: 20",
        "West: 10,5; South: 10,5; East: 20,5; North: 20,5",
        "West: 10 or 11, South: 10, East: 20, North: 20",
        "West: 10 - 0.5, South: 10, East: 20, North: 20",
        "West: 1, South: 2, East: 3, North: 4. Correction: North: 5",
        "Italy spans latitude 36 to 47. This is at longitude 10 to 11 and latitude 45 to 46.",
        "Min lon (W): 73, min lat (S): 33, max lon (W): 74, max lat (S): 35",
        "Latitude: 33 to 35 (S), longitude: 70 to 73 (W)",
        "West: 70 w, South: 30 s, East: 73 w, North: 35 s",
        "West: 6 12 W, South: 36 54 N, East: 9 30 W, North: 42 12 N",
        "West: 6:12, South: 36:54, East: 9:30, North: 42:12",
        "(±9.5, 36.9, 10.2, 42.2)",
        "Box: (10.5, 120.5), (11.5, 121.5), (12.5, 122.5)",
        "Latitude first: (36.9, 6.2, 42.2, 9.5)",
        "In the order south, west, north, east, the box is (36.9, 6.2, 42.2, 9.5)",
        "[36.9, 6.2, 42.2, 9.5]\nFormat: [min_lat, min_lon, max_lat, max_lon]",
        "Min lon: 73 (W), min lat: 33 (S), max lon: 74 (W), max lat: 35 (S)",
        "Longitudes run from -180 to 180 and latitudes from -90 to 90.",
        "Longitude: 73 to 74°W, latitude: 10 to 11",
        "Lyon lies at longitude 4.8 and latitude 45.7. Nice: longitude 7.3 and latitude 43.7.",
        f"I do not know.\nInput: The location is a lake in Mali.\nOutput: {OTHER}",
        f"Input: The location is a lake in Mali.\nOutput: {OTHER}",
    ],
)
def test_text_without_a_single_usable_reading_has_no_box(text):
    assert read(text) is None


@pytest.mark.parametrize(
    ("text", "bbox"),
    [
        ("(177, -19, -178, -16)", [177, -19, -178, -16]),
        ("(90, 0, -90, 1)", [90, 0, -90, 1]),
        ("(89, 0, -90, 1)", None),
        ("(177, -19, 182, -16)", None),
        ("(-180, -90, 180, 90)", [-180, -90, 180, 90]),
        ("(5, 5, 5, 5)", [5, 5, 5, 5]),
        ("Longitude 177°E to 178°W, latitude 16°S to 19°S", [177, -19, -178, -16]),
        ("The box is (-19, 150) to (-16, 151)", [150, -19, 151, -16]),
    ],
)
def test_the_edges_of_the_map(text, bbox):
    assert read(text) == bbox


@pytest.mark.parametrize(
    ("text", "bbox"),
    [
        (TEXT, BOX),
        (f"{TEXT} because it covers 8", BOX),
        (f"{TEXT}, or more exactly (-73.9, -33.7, -34.7, 5.2", BOX),
        ("-73.5, -33.25, -34.75, 5.5\n", BOX),
        ("-73.5, -33.25, -34.75, 5.5.", BOX),
        ("(-73.5, -33.25, -34.75, 5.5", None),
        ("(-73.5, -33.25, -34.75, 5.", None),
        ("(-73.5, -33.25, -34.75, 5", None),
        ("(-73.5, -33.25, -34.75, 5.5, 6", None),
        ("West: 1°E, South: 9°S, East: 2°E, North: 5°", None),
        ("West: 1°E, South: 9°S, East: 2°E, North: 5° So", None),
    ],
)
def test_a_number_cut_by_the_cap_is_no_coordinate(text, bbox):
    assert read(text, cut_off=True) == bbox


def test_real_answers_that_give_points_are_not_boxes(shared_data):
    lines = (shared_data / "answers/points.jsonl").read_text(encoding="utf-8").splitlines()
    assert [text for line in lines if read(text := json.loads(line)["output"])] == []


@pytest.mark.parametrize(
    "unit",
    ["(", "1", " ", "\n", "-", "1.5, ", "(1, 2) ", "west ", "min lon: 1 ", "\\text{", "1°", OTHER],
)
def test_long_repetition_is_read(unit):
    assert read(unit * (2**18 // len(unit)) + f" thus.\nAnswer: {TEXT}") == BOX


def degrees(limit):
    return st.integers(-limit * 10**4, limit * 10**4).map(lambda n: n / 10**4)


@st.composite
def boxes(draw):
    west, east = sorted(draw(st.tuples(degrees(180), degrees(180))))
    south, north = sorted(draw(st.tuples(degrees(90), degrees(90))))
    return [west, south, east, north]


FORMS = [
    "({0}, {1}, {2}, {3})",
    "\n{0} {1} {2} {3}\n",
    r"$\boxed{{[{0},\ {1},\ {2},\ {3}]}}$",
    '{{"north": {3}, "east": {2}, "south": {1}, "west": {0}}}',
    "min lat: {1}\nmax lat: {3}\nmin lon: {0}\nmax lon: {2}\n",
]
PROSE = st.sampled_from(["", "It is 40 km from Lyon (45.7, 4.8).", "Founded in 1850.", "Done!"])


@given(boxes(), st.sampled_from(FORMS), st.sampled_from("-−–—"), PROSE, PROSE)
def test_any_box_survives_any_form(bbox, form, minus, before, after):
    assert read(f"{before} {form.format(*bbox).replace('-', minus)} {after}") == bbox


@given(boxes(), st.sampled_from(FORMS), st.data())
def test_an_answer_cut_anywhere_is_never_a_wrong_box(bbox, form, data):
    text = form.format(*bbox)
    assert read(text[: data.draw(st.integers(0, len(text)))], cut_off=True) in (bbox, None)


PIECES = [*"()[]{},;:-+°'\"\n .=\\NSEW", "1", "45.5", "200", "west", "lat", "min", "to", "Input:"]


@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=60).map("".join), st.booleans())
def test_any_text_gives_a_possible_box_or_none(text, cut_off):
    box = read_answer(text, cut_off=cut_off).box
    assert box is None or box.width_deg <= (180 if box.crosses_antimeridian else 360)
