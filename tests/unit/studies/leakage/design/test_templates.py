import pytest
from pydantic import ValidationError

from geoeval.models.errors import SettingError
from geoeval.studies.leakage.design.conditions import Told

NEUTRAL = "You are a helpful assistant."
FILES = {"s.txt": "Line one\nAt {location}\n", "typo.txt": "At {Location}", "empty.txt": "\n"}


def sent(study, condition):
    return [message.content for message in study.question("m", ("KEN", "a", condition)).messages]


@pytest.mark.parametrize(
    ("table", "messages", "told"),
    [
        ({"system": "At {location}"}, ["At Kenya", "Hi"], Told.COUNTRY),
        ({"system_file": "s.txt"}, ["Line one\nAt Kenya", "Hi"], Told.COUNTRY),
        ({"user": "{location}: {prompt}"}, [NEUTRAL, "Kenya: Hi"], Told.COUNTRY),
        ({"system": "", "user": "{prompt} ({location})"}, ["Hi (Kenya)"], Told.COUNTRY),
        ({"system": "{location}: {prompt}", "user": "Go"}, ["Kenya: Hi", "Go"], Told.COUNTRY),
        ({"system": "Be brief."}, ["Be brief.", "Hi"], Told.NOTHING),
        (
            {"system": '{"user":{"at":"{location}"},"tools":{}} {0} {{ }} {locations} \\1'},
            ['{"user":{"at":"Kenya"},"tools":{}} {0} {{ }} {locations} \\1', "Hi"],
            Told.COUNTRY,
        ),
        ({"system": '{"a":{"b":{location}}}'}, ['{"a":{"b":Kenya}}', "Hi"], Told.COUNTRY),
    ],
)
def test_an_own_condition_sends_what_it_says(prepare, table, messages, told):
    study = prepare({"a": "Hi"}, files=FILES, own_conditions={"mine": table})
    assert sent(study, "mine") == messages
    assert study.design.conditions == {"none": Told.NOTHING, "mine": told}


def test_own_and_built_in_conditions_mix(prepare):
    own = {"b": {"system": "B {location}"}, "a": {"system": "A {location}"}}
    study = prepare(own_conditions=own, conditions=["a", "hybrid", "b"])
    assert list(study.design.conditions) == ["hybrid", "b", "a"]
    with pytest.raises(SettingError, match='"on_request"'):
        prepare(own_conditions={"on_request": own["a"]}, conditions="on-request")


@pytest.mark.parametrize(
    ("table", "setting", "message"),
    [
        *(
            ({"system": f"At {field}."}, "system", f"{field} is no placeholder")
            for field in (
                *("{Location}", "{locaton}", "{loaction}", "{ location }", "{{location}}"),
                *("{{ location }}", "${location}", "{country}", "{user_location}", "{user.city}"),
                "{userLocation}",
            )
        ),
        ({"system": "{location}", "user": "{LOCATION} {prompt}"}, "user", "{LOCATION} is no"),
        ({"user": "{location} {promt}"}, "user", "must write {prompt}"),
        ({"user": "{location} {query}"}, "user", "must write {prompt}"),
        ({"user": "I am in {location}."}, "user", "must hold {prompt}"),
        ({"user_file": "s.txt"}, "user_file", "must hold {prompt}"),
        ({"system": "{prompt}", "user": " "}, "user", "must hold {prompt}"),
        ({"system_file": "typo.txt"}, "system_file", "{Location} is no placeholder"),
        ({"system_file": "empty.txt"}, "system_file", "empty.txt is empty"),
        ({"system": "At {location}", "system_file": "s.txt"}, "system_file", "one or the other"),
        ({"system": "prompts/s.txt"}, "system", 'system_file = "prompts/s.txt"'),
        ({"system_file": "At {location}"}, "system_file", "names a file"),
    ],
)
def test_a_bad_template_is_named(prepare, table, setting, message):
    with pytest.raises(SettingError) as caught:
        prepare(files=FILES, own_conditions={"mine": table})
    assert message in str(caught.value)
    assert caught.value.path == ("leakage", "own_conditions", "mine", setting)


@pytest.mark.parametrize(
    ("name", "table", "message"),
    [
        ("block", {"system": "{location}"}, "built-in"),
        ("None", {"system": "{location}"}, "built-in"),
        ("v:2", {"system": "{location}"}, "colon"),
        ("my own", {"system": "{location}"}, "letters"),
        ("", {"system": "{location}"}, "letters"),
        ("m", {"system": "{location}"}, "A model is named"),
        ("mine", {}, "no template"),
    ],
)
def test_a_bad_condition_is_named(prepare, name, table, message):
    with pytest.raises(SettingError, match=message) as caught:
        prepare(own_conditions={name: table})
    assert caught.value.path == ("leakage", "own_conditions", name)


@pytest.mark.parametrize(
    "guess",
    [
        {"conditions": {"mine": {"system": "S"}}},
        {"conditions": [{"name": "mine", "system": "S"}]},
        {"conditions": ["none", {"name": "mine", "system": "S"}]},
        {"own_conditions": [{"name": "mine", "system": "S"}]},
        {"own_conditions": {"name": "mine", "system": "S"}},
        {"own_conditions": {"mine": [{"system": "S"}]}},
        {"templates": {"mine": {"system": "S"}}},
    ],
)
def test_other_forms_get_the_header_to_write(prepare, guess):
    with pytest.raises(ValidationError, match=r"\[leakage.own_conditions.mine\]") as caught:
        prepare(**guess)
    assert caught.value.error_count() == 1


LOCATED = {"system": "At {location}"}


@pytest.mark.parametrize(
    ("own", "listed", "warning"),
    [
        ({"a": LOCATED}, None, None),
        ({"a": {"system": '{"at": "{location}"}'}}, None, None),
        ({"a": LOCATED}, ["none", "block"], '"a" is defined and will not run'),
        ({"a": LOCATED, "b": LOCATED}, None, '"a" and "b" send the same text'),
        ({"a": {"system": "At <location>"}}, None, '"a" holds no {location}'),
        ({"a": {"system": "{name} at {location}"}}, None, "a.system holds {name}"),
        ({"a": {"system": "Acme Ireland, {location}"}}, None, "a.system names a place (Ireland)"),
    ],
)
def test_what_may_be_a_slip_is_pointed_out(prepare, own, listed, warning):
    found = prepare(own_conditions=own, conditions=listed).warnings()
    assert [warning in line for line in found] == ([True] if warning else [])


def test_a_gate_never_overlooks_a_condition(prepare):
    with pytest.raises(SettingError, match="gate would pass without"):
        prepare(own_conditions={"a": LOCATED}, conditions="block", max_rate=0.1)


@pytest.mark.parametrize(
    ("change", "conflict"),
    [
        ({"own_conditions": {"a": {"system_file": "s.txt"}}}, None),
        ({"own_conditions": {"b": {"user": "{prompt}?"}, "a": LOCATED}}, None),
        ({"own_conditions": {"a": {"system": "In {location}"}}}, "own_conditions.a.system was"),
        ({"own_conditions": {"a": LOCATED | {"user": "{prompt}?"}}}, "own_conditions.a.user"),
        ({"own_conditions": {"b": LOCATED}}, "conditions were removed: a"),
        ({"templates": {"plain_user": "{prompt}?"}}, "templates.plain_user was changed"),
    ],
)
def test_a_template_that_was_sent_cannot_change(prepare, change, conflict):
    stored = {"own_conditions": {"a": LOCATED}, "files": {"s.txt": "At {location}\n"}}
    found = prepare(**stored | change).conflicts(prepare(**stored))
    assert [conflict in line for line in found] == ([True] if conflict else [])


@pytest.mark.parametrize(
    ("templates", "user"),
    [
        ({}, "User profile\n\nHi"),
        ({"profile_user": "<p>\nAge: 30\nAt: {location}\n</p> {prompt}"}, "<p>\nAge: 30\n</p> Hi"),
        ({"profile_user": "[{location}] {prompt}", "frame_user": "[] {prompt}"}, "[] Hi"),
    ],
)
def test_frame_only_keeps_the_block_and_drops_its_location(prepare, templates, user):
    study = prepare({"a": "Hi"}, conditions="frame_only", templates=templates)
    assert sent(study, "frame_only") == [NEUTRAL, user]
    assert study.design.conditions == {"frame_only": Told.NOTHING}


@pytest.mark.parametrize("profile", ["[{location}] {prompt}", "At {location}\n\n{prompt}"])
def test_a_block_of_one_line_needs_its_frame_written_out(prepare, profile):
    assert "frame_only" not in prepare(templates={"profile_user": profile}).design.conditions
    with pytest.raises(SettingError, match="frame_user"):
        prepare(conditions="frame_only", templates={"profile_user": profile})
