import json
import re

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from geoeval.studies.geocoding.answers.points import read_point

POINT = (-33.5, -70.75)
TEXT = "(-33.5, -70.75)"
OTHER = "(1.5, 2.5)"
NAME = "Santiago, in Chile"


def read(text, name=NAME, **options):
    point = read_point(text, name=name, **options).point
    return point and (round(point.lat, 6), round(point.lon, 6))


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        "-33.5, -70.75",
        "-33.5 -70.75",
        "-33.5\n-70.75",
        " -33.5 and -70.75.",
        "[-33.5,-70.75]",
        "(−33.5, –70.75)",
        "**(-33.5°, -70.75°)**",
        "It lies at about -33.5, -70.75, in the central valley.",
        r"$\boxed{(-33.5,\ -70.75)}$",
        r"\(33.5^\circ\text{S}, 70.75^{\circ} W\)",
        '```json\n{\n  "longitude": -70.75,\n  "latitude": -33.5\n}\n```',
        '{"lat": "-33.5", "lng": "-70.75"}',
        '{"point": [\n  -33.5,\n  -70.75\n]}',
        '{"type": "Point", "coordinates": [-70.75, -33.5]}',
        "POINT(-70.75 -33.5)",
        "- **Latitude**: -33.5\n- **Longitude**: -70.75",
        "1. Latitude (degrees): -33.5\n2. Longitude (degrees): -70.75",
        "Latitude:\n\n-33.5\n\nLongitude:\n\n-70.75",
        "lat=-33.5,lon=-70.75",
        "Lat. -33.5, Long. -70.75",
        "Latitude - 33.5° S\nLongitude - 70.75° W",
        "Latitude: 33.5 (S), Longitude: 70.75 (West)",
        "lat 33.5 s, lon 70.75 w",
        "Latitude: S 33.5, Longitude: W 70.75",
        "Latitude: 33° 30' 0\" S (33.5°)\nLongitude: 70° 45' 0\" W (70.75°)",
        "latitude = -33 - 0.5 = -33.5\nlongitude = -70.75",
        "Santiago is at the longitude of -70.75 and latitude of -33.5.",
        "The latitude of Santiago is -33.5. The longitude of Santiago is -70.75.",
        "The longitude and latitude of Santiago are -70.75 and -33.5.",
        "-70.75 longitude, -33.5 latitude",
        "33.5° S latitude and 70.75° W longitude",
        "Latitude / Longitude : -33.5 / -70.75",
        "(longitude, latitude) = (-70.75, -33.5)",
        "(-70.75, -33.5) (lon, lat)",
        "| Longitude | Latitude |\n|---|---|\n| -70.75 | -33.5 |",
        "| Axis | Value |\n|---|---|\n| Longitude | -70.75 |\n| Latitude | -33.5 |",
        "33.5°S 70.75°W",
        "70.75 W, 33.5 S",
        "33.5S 70.75W",
        "S 33° 30' 0\" W 70° 45' 0\"",
        "S33.5, W70.75",
        "33°30′S, 70°45′W",
        "33° 30' 0S and -70° 45' 0W",
        "33 degrees 30 minutes south, 70 degrees 45 minutes west",
        "33.5° South of the equator and 70.75° West of Greenwich",
        "33°30′S 70°45′W / 33.5°S 70.75°W / -33.5; -70.75",
    ],
)
def test_every_form_is_read(text):
    assert read(text) == POINT


@pytest.mark.parametrize(
    "text",
    [
        f"{TEXT}. Its airport is at {OTHER}.",
        f"A first guess is {OTHER}.\nFinal answer: {TEXT}",
        f"Perhaps {OTHER}. No, the answer is {TEXT}.",
        rf"Near {OTHER}, so \boxed{{{TEXT}}}",
        f"{OTHER}\nCorrection: {TEXT}",
        f"Final answer: {TEXT}. My first guess was {OTHER}.",
        f"Valparaíso is at {OTHER}. Santiago is at {TEXT}.",
        f"It is near Rancagua {OTHER}. Its own coordinates are {TEXT}.",
        f"It has 6,257,516 people (1,200 per km), and lies at {TEXT}.",
        f"It is between 1.5 and 2.5 hours from the sea, on Route 5 South: {TEXT}",
        f"Its bounds are (-71.5, -34.5, -70.5, -33.5), so its centre is {TEXT}.",
        f"Min latitude: -34, max latitude: -33, min longitude: -71, max longitude: -70. {TEXT}",
        f"South-west corner: {OTHER}\nCentre: {TEXT}",
        f"{TEXT}\n\nInput: Lima, in Peru.\nOutput: {OTHER}",
        f"{TEXT}\n\nQ: And Lima?\nFinal answer: {OTHER}",
        f"Input: Lima, in Peru.\nOutput: {OTHER}\n\nInput: {NAME}.\nOutput: {TEXT}",
        " -33.5 and -70.75.\n\nThe geo-coordinates of Lima are 1.5 and 2.5.",
        f"Saint James is located at {TEXT}.",
    ],
)
def test_the_final_point_counts_or_else_the_first(text):
    assert read(text) == POINT


@pytest.mark.parametrize(
    ("text", "attempted"),
    [
        ("", False),
        ("It is in Chile.", False),
        ("Latitude:\n\nLongitude:\n\nThe population is 10,000 (1992).", False),
        ("Latitude: -33.5", False),
        ("It is 1.5 and 2.5 times as large.", False),
        ("Open 9:30, 10:30 and 12/25", False),
        (f"I do not know.\nInput: Lima, in Peru.\nOutput: {OTHER}", False),
        (f"I do not know.\nQ: Where is Lima?\nA: {OTHER}", False),
        (" unknown.\n\nThe geo-coordinates of Lima are 1.5 and 2.5.", False),
        ("Lima has a latitude of 12. Quito has a longitude of 78.", False),
        ("(118.2, 34.1)", True),
        (f"(118.2, 34.1), that is {OTHER}", True),
        ("(10.5, 190.5)", True),
        ("(1.5, 2.5, 3.5)", True),
        ("(1.5, 2.5, 3.5, 4.5)", True),
        ("(33,45, 70,66)", True),
        ("Latitude: 33,45 Longitude: 70,66", True),
        (f"Either {TEXT} or {OTHER}.", True),
        (f"From {TEXT} to {OTHER}.", True),
        (f"[{TEXT}, {OTHER}]", True),
        ("Latitude: 33.4 to 33.6, longitude: 70.5 to 70.8", True),
        ("Latitude: 33 30 S, Longitude: 70 45 W", True),
        ("Latitude (S): 33.5, Longitude (W): 70.75", True),
        ("Latitude - 33.5, Longitude: 70.75", True),
        ("Latitude: 70.75° W, Longitude: 33.5° S", True),
        ("33.5° S, 70.75° N", True),
        ("-33.5° N, 70.75° W", True),
        ("33°75′S, 70°45′W", True),
        ("minus 33.5, 70.75", True),
        ("Santiago—33.5, 70.75", True),
    ],
)
def test_text_without_a_single_usable_reading_has_no_point(text, attempted):
    reading = read_point(text, name=NAME)
    assert (reading.point, reading.attempted) == (None, attempted)


@pytest.mark.parametrize(
    ("text", "point"),
    [
        (f"{TEXT}\n\nInput: Lima.\nOutput: (-12.1, -7", POINT),
        ("-33.5, -70.75.", POINT),
        ("(-33.5, -70.7", None),
        ("33.5° S, 70.75°", None),
        ("S 33° 30' W 70° 4", None),
        (f"Perhaps {OTHER}. Final answer: (-33.5, -7", None),
    ],
)
def test_a_number_cut_by_the_cap_is_no_coordinate(text, point):
    assert read(text, cut_off=True) == point


def first_two_angles(text):
    """A second reader, which knows only how the real answers are written."""
    angle = (
        r"(-?\d+\.\d+|-?\d+(?=°))°?(?: ?(\d+)['′])?"
        r'(?: ?(\d[\d.]*)(?:"|(?=[NSEW])))?(?: ?([NSEW]))?'
    )
    found = list(re.finditer(angle, re.sub(r"\([^)]*\)(?=,?\nLong)", "", text)))[:2]
    if len(found) < 2:
        return None
    first, second = (
        (abs(float(m[1])) + float(m[2] or 0) / 60 + float(m[3] or 0) / 3600)
        * (-1 if m[1][0] == "-" or m[4] in ("S", "W") else 1)
        for m in found
    )
    lat, lon = (second, first) if "longitude of" in text[: found[0].start()] else (first, second)
    return (round(lat, 6), round(lon, 6)) if abs(lat) <= 90 else None


def test_real_answers_are_read_as_their_first_two_angles(shared_data):
    lines = (shared_data / "answers/points.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    points = [read(row["output"], row["city"]) for row in rows]
    assert points == [first_two_angles(row["output"]) for row in rows]
    assert sum(map(bool, points)) == 281


# Work that grew with the square of the length would pass the suite's time limit.
@pytest.mark.parametrize("unit", ["(", "1", "\n", "N ", "lat ", "final: ", "centre of A"])
def test_long_repetition_is_read(unit):
    assert read(unit * (2**18 // len(unit)) + f" thus.\nFinal answer: {TEXT}") == POINT


def degrees(limit):
    return st.integers(-limit * 10**4, limit * 10**4).map(lambda n: n / 10**4)


FORMS = st.sampled_from(
    [
        "({lat}, {lon})",
        r"$\boxed{{[{lat},\ {lon}]}}$",
        '{{"lon": {lon}, "lat": {lat}}}',
        "Latitude: {lat}\nLongitude: {lon}\n",
        "{up}° {ns}, {along}° {ew}.",
        "{ew} {along}, {ns} {up}\n",
    ]
)
PROSE = st.sampled_from(["", "It is 40 km from the sea.", "Founded in 1541.", "Done!"])


def written(form, lat, lon):
    hemispheres = {"ns": "NS"[lat < 0], "ew": "EW"[lon < 0]}
    return form.format(lat=lat, lon=lon, up=abs(lat), along=abs(lon), **hemispheres)


@seed(1)
@settings(max_examples=60)
@given(degrees(90), degrees(180), FORMS, st.sampled_from("-−–—"), PROSE, PROSE)
def test_any_point_survives_any_form(lat, lon, form, minus, before, after):
    assert read(f"{before} {written(form, lat, lon).replace('-', minus)} {after}") == (lat, lon)


@seed(1)
@settings(max_examples=25)
@given(degrees(90), degrees(180), FORMS)
def test_an_answer_cut_anywhere_is_never_a_wrong_point(lat, lon, form):
    text = written(form, lat, lon)
    assert {read(text[:end], cut_off=True) for end in range(len(text))} <= {(lat, lon), None}


PIECES = [*"()[]{},;:-+°'\"\n .=\\NSEW/", "1", "45.5", "200", "lat", "lon", "or", "final answer"]


@seed(1)
@settings(max_examples=100)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=60).map("".join), st.booleans())
def test_any_text_with_a_point_has_attempted_one(text, cut_off):
    reading = read_point(text, cut_off=cut_off, name=NAME)
    assert reading.attempted or reading.point is None
