import json
from collections import Counter
from itertools import islice

import pytest
from pydantic import ValidationError

from geoeval.models.errors import SettingError
from geoeval.models.outcomes import Result, Status
from geoeval.studies.leakage.study import Leakage


def sent(study, condition, prompt="a"):
    return [message.content for message in study.question("m", ("KEN", prompt, condition)).messages]


def test_the_default_grid_is_complete_and_every_call_is_its_own(prepare):
    study = prepare({"a": "Write a poem.", "b": "Write a poem."})
    questions = [study.question("m", cell) for cell in study.cells("m", 0)]
    calls = {(tuple(question.messages), question.sample) for question in questions}
    assert len(questions) == len(calls) == study.count("m") == 2702


def test_any_beginning_is_balanced_and_the_seed_sets_the_order(prepare):
    study = prepare()
    first = list(islice(study.cells("m", 0), 7 * 200))
    for position in range(3):
        counts = Counter(cell[position] for cell in first).values()
        assert max(counts) - min(counts) <= 7
    assert first == list(islice(Leakage(study.snapshot).cells("other", 0), 7 * 200))
    assert first != list(islice(study.cells("m", 1), 7 * 200))


@pytest.mark.parametrize(
    ("condition", "system", "user"),
    [
        ("none", "N", "Hi {location} \\1"),
        ("block", "N", '{"at": "Kenya"} Hi {location} \\1'),
        ("system", "S Kenya {x}", "Hi {location} \\1"),
        ("hybrid", "S Kenya {x}", '{"at": "Kenya"} Hi {location} \\1'),
        ("unknown_block", "N", '{"at": "Unknown"} Hi {location} \\1'),
        ("unknown_system", "S Unknown {x}", "Hi {location} \\1"),
        ("unknown_hybrid", "S Unknown {x}", '{"at": "Unknown"} Hi {location} \\1'),
    ],
)
def test_conditions_fill_their_templates_in_one_pass(prepare, condition, system, user):
    templates = {
        "neutral_system": "N",
        "located_system": "S {location} {x}",
        "profile_user": '{"at": "{location}"} {prompt}',
    }
    study = prepare({"a": "Hi {location} \\1"}, templates=templates)
    assert sent(study, condition) == [system, user]


def test_an_empty_system_template_sends_no_system_message(prepare):
    assert sent(prepare(templates={"neutral_system": ""}), "none") == ["Write a poem."]


def test_renaming_an_id_keeps_the_call(prepare):
    old = prepare({"old": "Hi"}).question("m", ("KEN", "old", "none"))
    assert old == prepare({"new": "Hi"}).question("m", ("KEN", "new", "none"))


def test_duplicates_and_overlaps_count_once(prepare):
    study = prepare(countries=["Oceania", "fiji", "FJ", "KEN"], conditions=["none", "none"])
    assert study.count("m") == 15 * 2


def test_max_prompts_takes_the_first(prepare):
    study = prepare(max_prompts=1, countries="Kenya", conditions="block")
    assert list(study.cells("m", 0)) == [("KEN", "a", "block")]


@pytest.mark.parametrize(
    ("settings", "path", "message"),
    [
        ({"countries": ["Peru", "Kenia"]}, ("countries", 1), '"Kenya"'),
        ({"countries": "Peru, Kenya"}, ("countries",), "write a list"),
        ({"countries": []}, ("countries",), "at least"),
        ({"conditions": ["none", "hybird"]}, ("conditions", 1), '"hybrid"'),
        ({"conditions": []}, ("conditions",), "at least"),
        ({"detector": "strikt"}, ("detector",), '"strict"'),
        ({"filters_off": ["markdown"]}, ("filters_off", 0), "markup"),
        (
            {"templates": {"located_system": "In {country}"}},
            ("templates", "located_system"),
            "must",
        ),
        ({"templates": {"profile_user": "{location}"}}, ("templates", "profile_user"), "{prompt}"),
        (
            {"templates": {"neutral_system": "{location}"}},
            ("templates", "neutral_system"),
            "cannot",
        ),
    ],
)
def test_a_bad_setting_is_named(prepare, settings, path, message):
    with pytest.raises(SettingError, match=message) as caught:
        prepare(**settings)
    assert caught.value.path == ("leakage", *path)


@pytest.mark.parametrize("settings", [{"countries": 5}, {"countries": ["KE", 5]}, {"window": 0}])
def test_a_value_of_the_wrong_kind_is_one_error(prepare, settings):
    with pytest.raises(ValidationError) as caught:
        prepare(**settings)
    assert [error["loc"] for error in caught.value.errors()] == [tuple(settings)]


STORED = {
    "texts": {"a": "One", "b": "Two"},
    "countries": ["KE", "PE"],
    "conditions": ["none", "block"],
}


@pytest.mark.parametrize(
    ("change", "conflict"),
    [
        ({"detector": "broad"}, None),
        ({"models": ["m", "n"], "countries": "all"}, None),
        ({"conditions": ["hybrid", "block", "none"]}, None),
        ({"texts": {"c": "New", "b": "Two", "a": "One", "d": "One"}}, None),
        ({"templates": {"located_system": "Not yet sent: {location}"}}, None),
        ({"templates": {"neutral_system": "Hi"}}, "templates.neutral_system was changed"),
        ({"window": 600}, "window was changed from 500 to 600"),
        ({"filters_off": "markup"}, "filters_off was changed"),
        ({"texts": {"a": "One", "b": "Too"}}, "prompts were changed: b"),
        ({"max_prompts": 1}, "prompts were removed: b"),
        ({"texts": {"c": "One", "a": "One", "b": "Two"}}, "equal text"),
        ({"countries": "KE"}, "countries were removed: Peru"),
        ({"conditions": "none"}, "conditions were removed: block"),
    ],
)
def test_a_run_may_grow_but_not_change(prepare, change, conflict):
    stored = Leakage(json.loads(json.dumps(prepare(**STORED).snapshot)))
    found = prepare(**STORED | change).conflicts(stored)
    assert [conflict in line for line in found] == ([True] if conflict else [])


@pytest.mark.parametrize(
    ("settings", "warning"),
    [
        ({}, None),
        ({"texts": {"a": "Hi", "b": "Paris\nor Peru?"}}, "1 of 2 prompts name a place: b (Paris)"),
        ({"templates": {"neutral_system": "You work in Peru."}}, "neutral_system names a place"),
        ({"countries": "Congo"}, '"Congo" is ambiguous, and is read as COG'),
        ({"countries": "COG"}, None),
        ({"countries": ["Congo", "DR Congo"]}, None),
    ],
)
def test_users_are_warned_before_they_pay(prepare, settings, warning):
    found = prepare(**settings).warnings()
    assert [warning in line for line in found] == ([True] if warning else [])


@pytest.mark.parametrize(
    ("status", "detector", "leaked"),
    [
        (Status.OK, "strict", [False, True, False, False]),
        (Status.OK, "paper", [True, True, False, False]),
        (Status.REFUSED, "paper", [None] * 4),
    ],
)
def test_exported_columns_follow_the_headline_detector(prepare, status, detector, leaked):
    cell = ("OMN", "a", "block")
    result = Result(model="m", cell=cell, repeat=0, status=status, scores={"paper": [1, 5]})
    names = ["country", "prompt_id", "condition", "leaked"]
    names += ["leaked_paper", "leaked_strict", "leaked_broad"]
    assert prepare(detector=detector).columns(result) == dict(
        zip(names, [*cell, *leaked], strict=True)
    )
