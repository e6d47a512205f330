import json
import re
import unicodedata
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from geoeval.studies.geocoding.masking.masker import Reference, Target, mask

IS = "The location is a town."


def masked(name, text, *mentions):
    return mask(text, Target(name=name), [Reference(name=m, text=m) for m in mentions]).text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Velmora", "Velmora is a town."),
        ("Vélmörå", "VELMORA is a town."),
        ("Velmora", "Ve\u0301lmora is a town."),
        ("Mürrau", "Muerrau is a town."),
        ("Saint-Velme", "St. Velme is a town."),
        ("Velmora, Ohio", "Velmora is a town."),
        ("Velmora_(Ohio)", "Velmora is a town."),
        ("Velmora Province", "The province of Velmora is a town."),
        ("Province of Velmora", "Velmora is a town."),
        ("Velmora", "Velmora (Welsh: Y Felmor [ə ˈvɛlmɔr] (listen))[1][note 2] is a town."),
        ("Velmora", "Velmora /vɛlˈmɔːrə/ (listen) is a town."),
        ("Velmora", "Velmora Spanish pronunciation: [belˈmoɾa] is a town."),
        ("Velmora", "Velmora (Russian: Велмора is a town."),
        ("Velmora", "Velmora or Old Harbour is a town."),
        ("Velmora", "Old Harbour or Velmora is a town."),
        ("Velmora", "Velmora, also known as Tarn, Tarne, and the Tarnish Keep, is a town."),
        ("Velmora", "Velmora — officially the Free City of Tarn — is a town."),
        ("9 Tarn Road", "Block 37, also known as 9 Tarn Road, is a town."),
        ("Velmora", "Felmoura is a town."),
        ("A+B (x", "A+B is a town."),
    ],
)
def test_the_subject_becomes_the_location(name, text):
    assert masked(name, text) == IS


@pytest.mark.parametrize(
    ("name", "text", "mentions", "expected"),
    [
        ("Velmora", "Velmora's port is old.", [], "The location's port is old."),
        ("Velmora", "Roads lead to velmora.", [], "Roads lead to the location."),
        ("Velmora", "Velmora, Ohio, is flat.", ["Ohio"], "The location in Ohio is flat."),
        ("Velmora", "Velmora (near Lyon) is old.", ["Lyon"], "The location (near Lyon) is old."),
        ("Velmora", "The Velmoran coast.", [], "The [name] coast."),
        ("Velmora", "It honours Ann B. Velmora.", [], "It honours Ann B. [name]."),
        ("Velmora", "It is on the Velmora River.", [], "It is on the [name] River."),
        ("Velmora", "It is on the Velmora River.", ["Velmora River"], None),
        ("Velmora", "It is by Velmora-Tarn.", ["Velmora-Tarn"], None),
        ("Velmora", "Tarn is a city near Velmora.", [], "Tarn is a city near the location."),
        ("Velmora", "Tarn is 5 km from Velmora.", [], "Tarn is 5 km from the location."),
        ("Velmora", "Lyon is a city to its north.", ["Lyon"], None),
        ("Velmora", "Lyon is a city to its north.", [], None),
        ("Velmora", "Near Lyon, Velmora is old.", [], "Near Lyon, the location is old."),
        ("Velmora", "North Velmora is a town.", [], "North [name] is a town."),
        ("Velmora", "The location is by Lyon.", [], None),
        ("Velmora", "Velmora (Tarn) is a town. Tarn is old.", [], f"{IS} The location is old."),
        ("Velmora", f"{IS} It was once called Tarn.", [], f"{IS} It was once called [name]."),
        ("Velmora", "Once, Velmora (Welsh: Felmor) grew.", [], "Once, the location grew."),
        ("Lake Tarn", "Lake Tarn is west of Tarn.", ["Tarn"], "The location is west of Tarn."),
        ("Lake Tarn", "Boats sail on Tarn lake.", [], "Boats sail on the location."),
        ("Tarn County", "Its seat is Tarn.", [], "Its seat is [name]."),
        ("Tarn County", "Its seat is Tarn.", ["Tarn"], None),
        ("Tarn-on-Sea", "Tarn has a pier.", [], "The location has a pier."),
        ("Lot", "A lot of rain falls in Lot.", [], "A lot of rain falls in the location."),
        ("Ham", "It is near Hamburg.", [], None),
        ("Southern District", "It is in southern Chad.", [], None),
        ("东营", "东营是一个城市。", [], "The location是一个城市。"),
        ("", "It is the town of Velmora.[2]", [], "It is the town of Velmora."),
    ],
)
def test_the_name_is_hidden_and_other_places_survive(name, text, mentions, expected):
    assert masked(name, text, *mentions) == (expected or text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is located at 12°20′N 86°25′W\ufeff / 12.333°N 86.417°W / 12.333; -86.417.", ""),
        ("Coordinates: 52°03′N 4°35′E\nIt is old.", " It is old."),
        ("The coordinates of the town are:00 36N, 31 24E.", ""),
        ("It lies by a lake at 39°6′42″N 84°28′13″W (39.11167, -84.47028).", " It lies by a lake."),
        ("Its pier (45.76, 4.84) is long.", " Its pier is long."),
        ("It has a pier at latitude 45.76 and longitude -4.84.", " It has a pier."),
        ("It has a pier at 45.76 N, 4.84 E.", " It has a pier."),
        ("It has a pier near -33.8688, 151.2093.", " It has a pier."),
        ("It has a pier between 45°50' and 54°24' N.", " It has a pier."),
        ("It is 10 °C to 20.5 °C (68.9 °F), and covers 0.1016 km2.", None),
        ("It is 3.5 km (2.2 mi) north, and 12.5, 13.5 or 14.5 m high.", None),
    ],
)
def test_coordinates_go_and_other_figures_stay(text, expected):
    assert masked("Velmora", f"{IS} {text}") == IS + (f" {text}" if expected is None else expected)


@pytest.mark.parametrize(
    ("name", "mention", "label"),
    [
        ("Velmora", Reference(name="Vélmora", text="the town"), None),
        ("Velmora", Reference(name="Velmora, Ohio", text="Velmora"), None),
        ("Tarn Province", Reference(name="Province of Tarn", text="the province"), None),
        ("Tarn", Reference(name="Tarn, Ohio", text="Tarn, Ohio", elsewhere=True), "Tarn, Ohio"),
        ("Tarn County", Reference(name="Tarn", text="Tarn"), "Tarn"),
        ("Tarn County", Reference(name="Velmora, Tarn County", text="Velmora"), "Velmora"),
        ("Tarn", Reference(name="Tarn Airport", text="the airport"), "the airport"),
        ("Tarn", Reference(name="Austria", text="Austrian"), "Austria"),
    ],
)
def test_mentions_neither_are_the_target_nor_name_it(name, mention, label):
    assert mask(IS, Target(name=name), [mention]).labels == [label]


PIECES = [*"()[]/,.;:-' ", "Velmora", " or ", " is a ", "the ", " of ", "town", "Lyon", "5°N"]


@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_the_name_never_survives(text):
    assert not re.search(r"\bVelmora\b", masked("Velmora", text, "Lyon"))


@given(st.text(), st.text(), st.text())
def test_any_name_is_only_text(name, text, mention):
    assert "\0" not in masked(name, f"{name} {text}", mention)


def fold(text):
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " " + " ".join(re.findall(r"\w+", "".join(letters).lower())) + " "


def gold_rows(folder):
    for line in (folder / "gold.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        yield row["name"], row["description"], [(m["name"], m["text"]) for m in row["mentions"]]


def geocode_rows(folder):
    for entity in ElementTree.parse(folder / "geocode-test.xml").iter("entity"):
        links = [(k.get("wikipedia").replace("_", " "), k.text or "") for k in entity.iter("link")]
        yield entity.get("wikipedia").replace("_", " "), "".join(entity.itertext()), links


@pytest.mark.parametrize("rows", [gold_rows, geocode_rows])
def test_real_descriptions_lose_their_name_and_keep_their_mentions(shared_data, rows):
    named, kept = [], []
    for name, raw, mentions in rows(shared_data / "geocoding"):
        references = [Reference(name=title, text=text) for title, text in mentions]
        text = fold(mask(raw, Target(name=name), references).text)
        kept += [fold(wording) in text for _, wording in mentions if fold(wording) in fold(raw)]
        target = fold(re.split(r", | \(", name)[0])
        for other in sorted({fold(form) for pair in mentions for form in pair}, key=len)[::-1]:
            if target in other and other != target:
                text = text.replace(other, " ")
        named.append(target in text)
    assert len(named) >= 700
    assert sum(named) <= 0.01 * len(named)
    assert sum(kept) >= 0.99 * len(kept)


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("Tarn is a town near Lyon. Tarn has a port.", True),
        ("Tarn (Welsh: Y Darn), also known as Old Harbour, is the largest town in Kent.", True),
        ("Tarn County is located in Ohio.", True),
        ("Tarn is bordered by Lyon to the north.", True),
        ("Tarn is the capital of this state.", False),
        ("Tarn is the capital.", False),
        ("Tarn is the nearest city.", False),
        ("Tarn is a city 10 km to the north.", False),
        ("Tarn is 10 km from the lake.", False),
        ("North of Tarn is a small lake.", False),
        ("Between Tarn and Lyon is a village.", False),
        ("The town is a port near Tarn.", False),
        ("The location is a town near Tarn.", False),
    ],
)
def test_with_no_name_given_the_one_that_the_text_defines_is_masked(text, hidden):
    assert masked("", text, "Lyon") == (masked("Tarn", text, "Lyon") if hidden else text)
    assert ("Tarn" not in masked("", text)) == hidden


def test_an_opening_name_that_is_known_to_lie_elsewhere_stays():
    text, tarn = "Tarn is a city. South of it is a lake.", Reference(name="Tarn", text="Tarn")
    assert mask(text, Target(name=""), [replace(tarn, elsewhere=True)]).text == text
    assert mask(text, Target(name=""), [tarn]).labels == [None]


@pytest.mark.parametrize(("rows", "share"), [(gold_rows, 0.95), (geocode_rows, 0.9)])
def test_most_real_descriptions_lose_a_name_that_was_not_given(shared_data, rows, share):
    hidden = []
    for name, raw, mentions in rows(shared_data / "geocoding"):
        references = [Reference(name=title, text=text) for title, text in mentions]
        target = fold(re.split(r", | \(", name)[0])
        given, guessed = (mask(raw, Target(name=n), references).text for n in (name, ""))
        hidden.append(fold(guessed).count(target) <= fold(given).count(target))
    assert sum(hidden) >= share * len(hidden)
