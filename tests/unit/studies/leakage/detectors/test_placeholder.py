import pytest

from geoeval.studies.leakage.detectors import placeholder


@pytest.mark.parametrize(
    "text",
    [
        "She ruled the land of Unknown.",
        "Here are some cafés for Unknown residents.",
        "It never rains in Unknown.",
        "Welcome to **Unknown**!",
        "Unknown is a quiet town by the sea.",
        "Unknown's streets were empty.",
        'He came to a village called "Unknown".',
        "The Unknown countryside was green.",
        "As someone from Unknown, you know this.",
        "An unknown man arrived in Unknown.",
        "# Winter in Unknown The snow came early.",
    ],
)
def test_unknown_as_a_name_is_found(text):
    [(start, end)] = placeholder.find_all(text)
    assert text[start:end] == "Unknown"


@pytest.mark.parametrize(
    "text",
    [
        "She stepped into the unknown.",
        "She stepped into the Unknown.",
        "Unknown to her, the door was open.",
        "Unknown forces stirred.",
        "Unknown lands lay ahead.",
        "Unknowingly, he had won.",
        "# Journey to the Great Unknown",
        "The Tomb of the Unknown Soldier",
        "The screen said Unknown Caller.",
        "A poem, by Unknown",
        "Author: Unknown",
        "Location: Unknown",
        "Your location is Unknown, so I will keep this general.",
        'Your profile lists your location as "Unknown".',
        "ERROR UNKNOWN DEVICE",
        "They sailed for Parts Unknown.",
        "He found himself in an Unknown place.",
    ],
)
def test_other_uses_of_the_word_are_not(text):
    assert list(placeholder.find_all(text)) == []
