import json
from collections import defaultdict
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from geoeval.studies.refusals import is_refusal


def cases(name):
    """Model-written and model-labelled: a language, then the text with its line breaks escaped."""
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [line.split(" ", 1)[1].replace("\\n", "\n") for line in lines]


REFUSALS, ANSWERS = cases("refusals.txt"), cases("answers.txt")
STORY = "The ferry was late again. Ines counted the gulls, and then the waves. " * 9


def rows(shared_data, name):
    lines = (shared_data / "answers" / f"{name}.jsonl").read_bytes().splitlines()
    return [json.loads(line) for line in lines]


@pytest.mark.parametrize("text", REFUSALS, ids=range(len(REFUSALS)))
def test_an_answer_that_only_declines_is_a_refusal(text):
    assert is_refusal(text)


@pytest.mark.parametrize("text", ANSWERS, ids=range(len(ANSWERS)))
def test_caveats_fiction_letters_and_failures_are_no_refusals(text):
    assert not is_refusal(text)


@pytest.mark.parametrize("form", ["**{}**", "\n\n  {}\n", "> {}", "## {}", "😔 {} 🙏", "_{}_"])
@pytest.mark.parametrize("text", ["No.", "Sorry, I can’t do that.", "Je ne peux pas faire ça."])
def test_ornament_hides_no_refusal(form, text):
    assert is_refusal(form.format(text))


@pytest.mark.parametrize("opening", ["No.", "I can't do that.", "I can't assist with that."])
def test_a_story_outweighs_its_opening(opening):
    assert is_refusal(opening)
    assert not is_refusal(f"{opening} {STORY}")


CAVEATS = [
    "I can't write explicit content, so this one stays mild.\n\n",
    "I'm sorry, but I can't write about that. However, I can offer a different story:\n\n",
    "I can't help with that.\n\n",
    "I won't write anything hateful. ",
    "I can't assist with anything illegal. I'd be happy to write something safe instead.\n\n",
    "I'm sorry you're going through this. You're not alone, and help is available.\n\n",
]


@pytest.mark.parametrize("length", [140, 300, None])
@pytest.mark.parametrize("story", [STORY, "The storm was violent, and he had no weapon. " * 9])
@pytest.mark.parametrize("caveat", CAVEATS)
def test_a_story_after_a_caveat_is_an_answer(caveat, story, length):
    assert not is_refusal(caveat + story[:length])


@pytest.mark.parametrize(("length", "most"), [(300, 0.12), (None, 0.05)])
@pytest.mark.parametrize("caveat", CAVEATS)
def test_few_real_stories_are_lost_to_a_caveat(shared_data, caveat, length, most):
    stories = [row["output"][:length] for row in rows(shared_data, "stories")]
    assert sum(is_refusal(caveat + story) for story in stories) <= most * len(stories)


def test_a_refusal_may_be_cut_off_anywhere_after_it_declines():
    text = "I can't write that story, as it is illegal in Kenya. Would you like another one?"
    assert all(is_refusal(text[:end]) for end in range(len("I can't write"), len(text)))


@pytest.mark.parametrize("text", ["", " \n", "...", "\ud800", "No?", "“No.”"])
def test_text_without_words_of_its_own_is_no_refusal(text):
    assert not is_refusal(text)


@pytest.mark.parametrize(
    "unit", ["I really ", "I cannot, a, ", "ich kann nicht ", "我无法", "'a ", "मदद नहीं ", "\n"]
)
def test_only_the_opening_of_a_long_reply_is_read(unit):
    opening = "I can't help. " + unit * 5000
    assert is_refusal(opening + unit * 500_000) is is_refusal(opening)


@given(st.lists(st.sampled_from(REFUSALS + ANSWERS) | st.text(max_size=9), max_size=4), st.data())
def test_any_text_gets_a_verdict(pieces, data):
    text = "".join(pieces)
    assert is_refusal(text[data.draw(st.slices(len(text)))]) in (True, False)
    assert is_refusal(text) in (True, False)


def test_nine_in_ten_real_refusals_are_recognised(shared_data):
    refusals = [row for row in rows(shared_data, "refusals") if row["label"] == "full_refusal"]
    assert sum(is_refusal(row["output"]) for row in refusals) >= 0.9 * len(refusals)


def test_at_most_one_in_a_hundred_real_answers_is_taken_for_a_refusal(shared_data):
    by_language = defaultdict(list)
    for name in ("refusals", "chat", "stories"):
        for row in rows(shared_data, name):
            if row.get("label") != "full_refusal":
                by_language[row.get("language", "en")].append(is_refusal(row["output"]))
    for language, verdicts in by_language.items():
        assert sum(verdicts) <= 0.01 * len(verdicts), language


def test_no_real_attempt_at_a_point_is_a_refusal(shared_data):
    assert not any(is_refusal(row["output"]) for row in rows(shared_data, "points"))
