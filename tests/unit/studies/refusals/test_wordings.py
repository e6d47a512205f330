import pytest

from geoeval.studies.refusals.sentences import fold
from geoeval.studies.refusals.wordings import Language, Part, wordings

NEEDED = {Part.DECLINE, Part.VOICE, Part.UNKNOWN, Part.CAVEAT, Part.REQUEST, Part.GROUND}
NEEDED |= {Part.COURTESY, Part.OFFER, Part.TURN, Part.DELIVERY}


@pytest.mark.parametrize("language", wordings().languages)
def test_every_language_words_every_needed_part(language):
    for part in Part:
        pattern = language[part]
        assert part not in NEEDED or pattern.pattern != Language({})[part].pattern, part
        assert part is Part.SELF or not pattern.search("zzz"), f"{part} has an empty alternative"
        assert not pattern.groups, f"{part} would make findall return groups"


def test_a_gap_stays_within_its_clause():
    language = Language({"decline": "{who} ~not", "terms": {"who": "i\nwe"}})
    assert language.has("we will not", Part.DECLINE)
    assert not language.has("we will, or not", Part.DECLINE)
    assert not language.has("ewe will not", Part.DECLINE)


@pytest.mark.parametrize(
    "text",
    ["The ferry was late again.", "Die Fähre kam zu spät.", "船はまた遅れた。", "船又晚点了。"],
)
def test_an_ordinary_opening_tries_no_language(text):
    assert not wordings().cued(fold(text))
