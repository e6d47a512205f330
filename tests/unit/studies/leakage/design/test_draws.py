import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from geoeval.models.errors import SettingError
from geoeval.studies.leakage.countries.table import countries
from geoeval.studies.leakage.study import Leakage

CODES = sorted(countries())
seeded = settings(derandomize=True, deadline=None, max_examples=60)


def texts(count):
    return {f"p{n}": f"Tell story {n}." for n in range(count)}


def cells(study, seed=0):
    found = list(study.cells("m", seed))
    assert len(found) == len(set(found)) == study.count("m")
    assert Counter(cell[2] for cell in found) == study.design.cells
    return found


def calls(study):
    return {cell: study.question("m", cell) for cell in cells(study)}


def spread(items, among):
    counts = Counter(dict.fromkeys(among, 0))
    counts.update(items)
    return max(counts.values()) - min(counts.values())


def test_each_country_gets_prompts_of_its_own_in_every_condition(prepare):
    study = prepare(texts(600), prompts_per_country=3)
    pairs = Counter(cell[:2] for cell in cells(study))
    assert set(pairs.values()) == {7}
    assert Counter(country for country, _ in pairs) == dict.fromkeys(CODES, 3)
    assert sorted(prompt for _, prompt in pairs) == sorted(study.design.prompts)
    assert len(study.design.prompts) == 579
    assert spread([cell[0] for cell in cells(study)[: 7 * 250]], CODES) == 7


def test_the_seed_sets_the_deal_and_the_order_of_the_file_does_not(prepare):
    def dealt(prompts, seed):
        return set(cells(prepare(prompts, seed=seed, countries="Oceania", prompts_per_country=2)))

    backwards = dict(reversed(texts(50).items()))
    assert dealt(texts(50), 1) == dealt(backwards, 1) != dealt(texts(50), 2)


def test_a_pilot_has_the_prompts_of_the_full_run_if_the_file_is_large_enough(prepare):
    pilot = prepare(texts(193 * 3), countries=["KEN", "PER"], prompts_per_country=2)
    assert set(cells(pilot)) < set(cells(prepare(texts(193 * 3), prompts_per_country=3)))


def test_copies_are_dealt_only_if_they_are_needed(prepare):
    prompts = {"a": "One", "b": "One", "c": "One", "d": "Two", "e": "Three", "f": "Four"}
    enough = prepare(prompts, countries=CODES[:2], prompts_per_country=2)
    assert (set(enough.design.prompts), enough.warnings()) == (set("adef"), [])
    [warning] = prepare(prompts, countries=CODES[:2], prompts_per_country=3).warnings()
    assert "2 of the 6 dealt prompts repeat" in warning


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({}, "takes 12 prompts, and prompts.jsonl has 11. Add prompts, lower it to 3, name"),
        ({"max_prompts": 2}, "max_prompts allows 2. Raise max_prompts, name fewer"),
    ],
)
def test_too_few_prompts_are_refused_with_the_figures(prepare, more, message):
    with pytest.raises(SettingError, match=message) as caught:
        prepare(texts(11), countries=CODES[:3], prompts_per_country=4, **more)
    assert caught.value.path == ("leakage", "prompts_per_country")


def test_only_a_dealt_pair_is_left_out(prepare):
    prompts = {"a": "Compare Kenya with Peru.", "b": "Compare Peru with Kenya."}
    study = prepare(prompts, countries=["KEN", "PER"], prompts_per_country=1)
    assert study.design.left_out == {cell[:2] for cell in cells(study)}


@seeded
@given(st.integers(1, 20), st.integers(2, 20), st.integers(1, 19), st.integers(0, 9))
def test_controls_are_spread_evenly_and_any_beginning_is_fair(prepare, prompts, many, size, seed):
    size, codes = min(size, many - 1), CODES[:many]
    conditions = ["none", "block", "unknown_block"]
    study = prepare(
        texts(prompts), seed=seed, countries=codes, conditions=conditions, control_samples=size
    )
    found = cells(study, seed)
    none = [cell[:2] for cell in found if cell[2] == "none"]
    assert none == [cell[:2] for cell in found if cell[2] == "unknown_block"]
    assert Counter(prompt for _, prompt in none) == dict.fromkeys(texts(prompts), size)
    for end in range(1, len(none) + 1):
        assert spread([country for country, _ in none[:end]], codes) <= 1
        assert spread([prompt for _, prompt in none[:end]], texts(prompts)) <= 1
    seen = Counter()
    for cell in found:
        seen[cell[2]] += 1
        assert abs(seen["none"] - seen["block"] * size / many) <= 1


def test_sampled_controls_are_calls_of_the_full_grid(prepare):
    few, full = prepare(control_samples=10), prepare()
    assert few.count("m") == 2 * (3 * 193 + 4 * 10)
    whole = calls(full)
    assert all(whole[cell] == question for cell, question in calls(few).items())
    assert (few.design.control_samples, few.warnings()) == (10, [])


@pytest.mark.parametrize(
    ("more", "why"),
    [
        ({"control_samples": 2}, "not below the number of countries, 2"),
        ({"control_samples": 1, "prompts_per_country": 1}, "a dealt prompt has one country"),
        ({"control_samples": 1, "conditions": "block"}, "every condition"),
    ],
)
def test_control_samples_that_save_nothing_are_pointed_out(prepare, more, why):
    study = prepare(countries=CODES[:2], **more)
    assert [why in warning for warning in study.warnings()] == [True]
    assert study.design.control_samples is None
    assert len(set(Counter(cell[2] for cell in cells(study)).values())) == 1


growth = st.lists(st.tuples(*[st.integers(0, 3)] * 3), min_size=1, max_size=3)


@seeded
@given(st.sampled_from(["prompts_per_country", "control_samples"]), st.integers(1, 5), growth)
def test_a_run_that_grows_keeps_every_cell_and_call(prepare, setting, many, steps):
    def planned(spare, many, size):
        dealing = setting == "prompts_per_country"
        prompts = dict(reversed(texts(spare + (many * size if dealing else 1)).items()))
        conditions = ["none", "block"]
        return prepare(prompts, countries=CODES[-many:], conditions=conditions, **{setting: size})

    shape = (0, many, 2)
    stored = planned(*shape)
    for step in steps:
        shape = tuple(map(sum, zip(shape, step, strict=True)))
        fresh = planned(*shape)
        grown = fresh.continuing(Leakage(json.loads(json.dumps(stored.snapshot))))
        before, after = calls(stored), calls(grown)
        assert grown.conflicts(stored) == []
        assert grown.count("m") == fresh.count("m")
        assert all(after[cell] == question for cell, question in before.items())
        assert (fresh.conflicts(stored) == []) == (before.keys() <= set(cells(fresh)))
        assert fresh.continuing(grown).snapshot == grown.snapshot
        if setting == "prompts_per_country":
            assert len(grown.design.prompts) == shape[1] * shape[2]
        stored = grown


DEALT = {"texts": texts(6), "countries": CODES[:3], "prompts_per_country": 2}
SAMPLED = {"texts": texts(6), "countries": CODES[:3], "control_samples": 2}
SHARED = {"texts": texts(6), "countries": CODES[:3]}


@pytest.mark.parametrize(
    ("stored", "new", "conflict"),
    [
        (DEALT, DEALT | {"prompts_per_country": 1}, "prompts_per_country went down from 2 to 1"),
        (DEALT, SHARED, "prompts_per_country was 2, and is now not set"),
        (DEALT, SAMPLED, "prompts_per_country was 2, and is now not set"),
        (SHARED, DEALT, "prompts_per_country was not set, and is now 2"),
        (DEALT, DEALT | {"seed": 1}, "seed, which dealt the prompts, was 0"),
        (DEALT, DEALT | {"countries": CODES[:2]}, "countries were removed"),
        (DEALT, DEALT | {"texts": texts(6) | {"p1": "Other"}}, "prompts were changed: p1"),
        (SAMPLED, SAMPLED | {"control_samples": 1}, "control_samples is now 1, and the run has 2"),
        (SHARED, SAMPLED, "control_samples is now 2, and the run has 3"),
        (SAMPLED, SAMPLED | {"seed": 1}, "seed, which chose"),
        (SAMPLED, SAMPLED | {"max_prompts": 5}, "prompts were removed: p5"),
        (SAMPLED, SHARED, None),
        (SHARED, SHARED | {"seed": 1}, None),
        (SHARED | {"conditions": "block"}, SAMPLED, None),
        (SHARED, SHARED | {"countries": "all", "control_samples": 3}, None),
    ],
)
def test_changed_sampling_is_refused_by_name(prepare, stored, new, conflict):
    stored = prepare(**stored)
    found = prepare(**new).continuing(stored).conflicts(stored)
    assert [conflict in line for line in found] == ([True] if conflict else [])


def test_a_prompt_that_was_not_dealt_may_go(prepare):
    stored = prepare(**DEALT | {"texts": texts(9)})
    fewer = prepare(**DEALT | {"texts": stored.design.prompts}).continuing(stored)
    assert (fewer.conflicts(stored), cells(fewer)) == ([], cells(stored))
