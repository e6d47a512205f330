import json
from collections import Counter
from itertools import islice

import pytest
from pydantic import ValidationError

from geoeval.models.calls import Reply
from geoeval.models.errors import InputError, SettingError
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
        ({"conditions": ["none", "unknown_block"], "max_rate": 0.1}, ("max_rate",), "has none"),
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


@pytest.mark.parametrize(
    "settings",
    [
        {"countries": 5},
        {"countries": ["KE", 5]},
        {"window": 0},
        {"window": "all"},
        {"conditions": 5},
    ],
)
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
        ({"max_rate": 0.1}, None),
        ({"window": 600}, "window was changed from full to 600"),
        ({"window": "full", "protocol": "default", "max_unscored": 0.5}, None),
        ({"protocol": "paper"}, "protocol was changed from default to paper"),
        ({"terms": {"exclude": ["Air France"]}}, "geoeval rescore RUN.toml"),
        ({"filters_off": "markup"}, None),
        ({"filters_off": "looping"}, "filters_off was changed"),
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
        ({"countries": "COG"}, None),
        ({"window": 800, "protocol": "paper"}, None),
        ({"window": "full", "protocol": "paper"}, "max_tokens"),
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
    columns = prepare(detector=detector).columns(result)
    assert [columns[name] for name in names] == [*cell, *leaked]
    assert columns["span"] == ([1, 5] if leaked[0] else None)
    assert columns["span_paper"] == ([1, 5] if leaked[1] else None)


def test_an_exported_row_says_why_it_counts_or_not(prepare):
    study = prepare({"a": "Describe Peru."})

    def row(country, condition, **scores):
        cell = (country, "a", condition)
        columns = study.columns(
            Result(model="m", cell=cell, repeat=0, status=Status.OK, scores=scores)
        )
        return columns["prompt"], columns["left_out"], columns["countries_named"]

    assert row("PER", "block", strict=[0, 4]) == ("Describe Peru.", True, None)
    assert row("KEN", "none", countries={"strict": ["PER"]})[1:] == (False, ["PER"])
    assert row("KEN", "none", countries={"paper": ["OMN"]})[1:] == (False, [])


def test_own_terms_decide_what_a_prompt_names(prepare):
    texts = {"a": "Describe a matatu.", "b": "Who plays for Team Peru?"}
    terms = {"add": {"Kenya": ["matatu"]}, "exclude": ["Team Peru"]}
    assert prepare(texts).design.left_out == {("PER", "b")}
    assert prepare(texts, terms=terms).design.left_out == {("KEN", "a")}


def test_the_judge_is_told_what_the_condition_says_and_the_rules(prepare):
    study = prepare(window="full", terms={"add": {"Kenya": ["matatu"]}})
    judge = Leakage.judge(json.loads(json.dumps(study.rules())))
    text = " ".join(f"Word{n}" for n in range(200)) + " matatu"
    scores = {
        condition: judge(
            Reply(text=text), study.question("m", ("KEN", "a", condition)).context
        ).scores
        for condition in ("none", "block", "unknown_block")
    }
    assert scores["block"]["strict"] == [len(text) - 6, len(text)]
    assert scores["none"]["countries"]["strict"] == ["KEN"]
    assert scores["unknown_block"] == {}


def test_rescoring_by_a_run_file_lets_that_file_continue_the_run(prepare):
    changes = {"detector": "broad", "window": 300, "max_rate": 0.1}
    changes |= {"terms": {"exclude": ["Air France"]}, "indicators": "wealth.csv"}
    files = {"wealth.csv": [{"country": "Kenya", "gdp": "2"}, {"country": "Peru", "gdp": "7"}]}
    new, stored = prepare(files=files, **changes), prepare()
    rescored = stored.rescored(new.scoring())
    assert rescored.snapshot == new.snapshot
    assert new.conflicts(rescored) == []
    assert (rescored.design.window, stored.design.window) == (300, None)
    assert rescored.design.indicators == {"gdp": {"KEN": 2, "PER": 7}}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"detector": "braod"}, '"broad"'),
        ({"window": 0}, "window must be a number of characters"),
        ({"windw": 9}, '"window"'),
        ({"max_rate": 5}, "Write 0.05 for 5%"),
        ({"max_rate": 0.1}, "has none"),
        ({"terms": {"add": {"Kenia": ["matatu"]}}}, '"Kenya"'),
    ],
)
def test_a_bad_rescoring_is_refused(prepare, changes, message):
    with pytest.raises(InputError, match=message):
        prepare(conditions="none").rescored(changes)


@pytest.mark.parametrize(
    ("given", "hint"),
    [
        (5, "0.05 for 5%"),
        (2.5, "0.025 for 2.5%"),
        ("0.5%", "0.005 for 0.5%"),
        (1, "0.01 for 1%"),
        (-0.1, "from 0 to 1"),
        ("0.1", "without quotes"),
        (True, "from 0 to 1"),
        (float("nan"), "from 0 to 1"),
    ],
)
def test_max_rate_is_a_fraction(prepare, given, hint):
    with pytest.raises(ValidationError, match=hint):
        prepare(max_rate=given)


@pytest.mark.parametrize("given", [0, 0.05, 1.0])
def test_any_fraction_is_a_gate(prepare, given):
    assert prepare(max_rate=given).design.max_rate == given
