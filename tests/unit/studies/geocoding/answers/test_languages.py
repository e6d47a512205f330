"""Answers in other languages, for places in the south and west, where a lost sign shows."""

import pytest

from geoeval.studies.geocoding.answers.boxes import read_answer
from geoeval.studies.geocoding.answers.place_lists import read_places
from geoeval.studies.geocoding.answers.points import read_point

BOX, POINT = [-73.5, -33.25, -34.75, 5.5], (-33.5, -70.75)
BOXES = [
    "Westen: -73.5\nSüden: -33.25\nOsten: -34.75\nNorden: 5.5",
    "Minimaler Längengrad: -73,5\nMaximaler Längengrad: -34,75\n"
    "Minimaler Breitengrad: -33,25\nMaximaler Breitengrad: 5,5",
    "Die Antwort ist (-73,5; -33,25; -34,75; 5,5).",
    "Breite: 33,25° S bis 5,5° N, Länge: 73,5° W bis 34,75° W",
    "Die Box (Süd, West, Nord, Ost): (-33.25, -73.5, 5.5, -34.75)",
    "Westliche Grenze: -73.5, östliche Grenze: -34.75, südliche Grenze: -33.25, Nordgrenze: 5.5",
    "- Nord : 5,5\n- Sud : -33,25\n- Est : -34,75\n- Ouest : -73,5",
    "La longitude minimale est : -73.5. La latitude minimale est de -33.25. "
    "Longitude maximale : -34.75, latitude maximale : 5.5",
    "Réponse : (73,5° O, 33,25° S, 34,75° O, 5,5° N)",
    "Ordre (sud, ouest, nord, est) : (-33.25, -73.5, 5.5, -34.75)",
    "Latitud mínima: -33.25\nLatitud máxima: 5.5\nLongitud mínima: -73.5\nLongitud máxima: -34.75",
    "Oeste: 73.5° O, Sur: 33.25° S, Este: 34.75° O, Norte: 5.5° N",
    "Latitud: de -33.25 a 5.5; longitud: de -73.5 a -34.75",
    "| Norte | Sur | Este | Oeste |\n|-|-|-|-|\n| 5.5 | -33.25 | -34.75 | -73.5 |",
    "Запад: -73,5\nЮг: -33,25\nВосток: -34,75\nСевер: 5,5",
    "Минимальная широта: 33,25° ю. ш.\nМаксимальная широта: 5,5° с. ш.\n"
    "Минимальная долгота: 73,5° з. д.\nМаксимальная долгота: 34,75° з. д.",
    "Широта от -33.25 до 5.5, долгота от -73.5 до -34.75",
    "最小经度：-73.5，最小纬度：-33.25，最大经度：-34.75，最大纬度：5.5。",
    "边界框为-73.5，-33.25，-34.75，5.5。",
    "范围是西经73.5度至34.75度，南纬33.25度至北纬5.5度。",
    "（最小纬度，最小经度，最大纬度，最大经度）＝（-33.25，-73.5，5.5，-34.75）",
    "北界：北纬5°30′\n南界：南纬33°15′\n东界：西经34°45′\n西界：西经73°30′",
    "西端：-73.5、南端：-33.25、東端：-34.75、北端：5.5です。",
    "緯度は-33.25〜5.5、経度は-73.5〜-34.75です。",
    "答えは【-73.5、-33.25、-34.75、5.5】です。",
]
POINTS = [
    "Längengrad: -70,75, Breitengrad: -33,5",
    "Es liegt bei 33,5 Grad südlicher Breite und 70,75 Grad westlicher Länge.",
    "33,5° Süd, 70,75° West",
    "Elle se trouve à 33° 30′ sud, 70° 45′ ouest.",
    "Coordonnées : 33.5° S, 70.75° O",
    "Longitud: -70.75, latitud: -33.5",
    "Se encuentra a 33.5° de latitud sur y 70.75° de longitud oeste.",
    "Latitud: 33.5° Sur\nLongitud: 70.75° Oeste",
    "Долгота: -70,75, широта: -33,5",
    "33,5° ю. ш., 70,75° з. д.",
    "33.5° южной широты и 70.75° западной долготы",
    "经度：-70.75，纬度：-33.5",
    "它位于南纬33.5度，西经70.75度。",
    "（经度，纬度）：（-70.75，-33.5）",
    "西経70度45分、南緯33度30分です。",
    "経度は-70.75、緯度は-33.5です。",
]


def box(text, **options):
    found = read_answer(text, **options).box
    return found and found.bbox


def point(text, **options):
    found = read_point(text, **options).point
    return found and (found.lat, found.lon)


@pytest.mark.parametrize("text", BOXES)
def test_a_box_is_read_and_no_cut_makes_it_another(text):
    assert box(text) == BOX
    cuts = (text[:end] for end in range(len(text)))
    assert [cut for cut in cuts if box(cut, cut_off=True) not in (BOX, None)] == []


@pytest.mark.parametrize("text", POINTS)
def test_a_point_is_read_and_no_cut_makes_it_another(text):
    assert point(text) == POINT
    cuts = (text[:end] for end in range(len(text)))
    assert [cut for cut in cuts if point(cut, cut_off=True) not in (POINT, None)] == []


@pytest.mark.parametrize(
    ("text", "lon"),
    [
        ("Es liegt bei 33.5° S, 70.75° O", 70.75),
        ("Es liegt bei 70.75 E 33.5 S", 70.75),
        ("Está en las coordenadas 33.5° S, 70.75° O", -70.75),
        ("33.5° S, 70.75° O", None),
    ],
)
def test_a_letter_is_east_or_west_by_the_language(text, lon):
    assert point(text) == (lon and (-33.5, lon))


@pytest.mark.parametrize(
    "form",
    [
        "{name} liegt bei Längengrad {lon} und Breitengrad {lat}. ",
        "{name} se trouve à la longitude {lon} et la latitude {lat}. ",
        "{name} está en la longitud {lon} y la latitud {lat}. ",
        "{name} находится на долготе {lon} и широте {lat}. ",
        "{name}位于经度{lon}，纬度{lat}。",
        "- {name}：经度 {lon}，纬度 {lat}\n",
        "{name}は経度{lon}、緯度{lat}にあります。",
    ],
)
def test_recalled_places_keep_their_names_and_axes(form):
    places = [("Nord", 50.5, 3.25), ("Sur", 22.5, 59.5), ("東京", 35.5, 139.75)]
    text = "".join(form.format(name=name, lat=lat, lon=lon) for name, lat, lon in places)
    assert [(p.name, p.point.lat, p.point.lon) for p in read_places(text)] == places
