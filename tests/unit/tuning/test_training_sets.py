import json
import shutil
from collections import Counter
from pathlib import Path

import msgspec
import pytest

from geoeval.models.errors import InputError
from geoeval.producer.grid import sampling
from geoeval.runfile.loader import load
from geoeval.studies.geocoding.answers.boxes import read_answer
from geoeval.studies.training_sets import hold_out
from support.endpoint import STORY
from support.tuning import HOSTED, LOCAL, places, read_lines, stories

EXAMPLES = Path(__file__).parents[3] / "examples"


def sent(loaded, lane):
    study = loaded.study
    return [
        msgspec.to_builtins(study.question(lane, cell).messages) for cell in study.cells(lane, 0)
    ]


def test_real_examples_train_on_the_evaluations_prompts_and_their_gold_boxes(shop, shared_data):
    rows = read_lines(shared_data / "geocoding/gold.jsonl")[::20]
    file = shop.write(
        "geocoding",
        rows,
        models=[HOSTED | {"few_shot": False}],
        templates={"direct_user": 'Where?\n"{description}"'},
    )
    trained, source = shop.data(file), load(file)
    held = sent(shop.evaluation(), "base")
    asked = [messages[:-1] for messages in trained]
    assert (len(asked), len(held)) == (56, 14)
    assert sorted(asked + held, key=repr) == sorted(sent(source, "m"), key=repr)

    gold = {
        repr(m): c[0] for c, m in zip(source.study.cells("m", 0), sent(source, "m"), strict=True)
    }
    boxes = {row["id"]: row["gold_bbox"] for row in rows}
    for *prompt, target in trained:
        read = read_answer(target["content"], cut_off=False, description="")
        assert (target["role"], read.box.bbox) == ("assistant", boxes[gold[repr(prompt)]])


def test_each_method_has_a_file_and_no_row_has_solved_cases(shop):
    methods = ["knowledge_point", "direct", "augmented"]
    file = shop.write("geocoding", places(5), methods=[*methods, "geometric"])
    assert len(shop.data(file)) == 12
    whole = read_lines(shop.out / "train.jsonl")
    parts = [read_lines(shop.out / f"train-{method}.jsonl") for method in methods]
    assert sorted(whole, key=repr) == sorted((row for part in parts for row in part), key=repr)
    assert {key for row in whole for key in row} == {"messages"}
    assert "solved cases" not in json.dumps(whole)
    assert parts[0][0]["messages"][-1]["content"].endswith(".85, 4.811172)")
    assert len(shop.data(file, methods=["direct"], force=True)) == 4
    assert not list(shop.out.glob("train-*"))


def test_the_gazetteers_points_are_those_that_a_run_sends(shop):
    file = shop.write("geocoding", places(3), methods=["augmented"], recallers=["gazetteer"])
    asked = shop.run(file, lambda *_: "(1, 2, 3, 4)")
    assert {row[-2]["content"] for row in shop.data(held_out=0)} == {text for _, text in asked}


def test_a_box_that_the_parser_would_refuse_is_left_out_and_counted(shop):
    rows = places(3)
    rows[0]["gold_bbox"], rows[1]["gold_bbox"] = [60, -10, -60, 10], [170, -10, -170, 10]
    trained = shop.data(shop.write("geocoding", rows, methods=["direct"]), held_out=0)
    assert "(170.0, -10.0, -170.0, 10.0)" in [row[-1]["content"] for row in trained]
    assert len(trained) == 2
    assert "e0" in shop.notes[0]


@pytest.mark.parametrize("seed", range(4))
def test_a_place_is_never_on_both_sides_under_another_id_or_description(shop, seed):
    rows = places(4)
    rows += [row | {"id": f"text{n}", "gold_bbox": [0, n, 1, n + 1]} for n, row in enumerate(rows)]
    rows += [
        row | {"id": f"box{n}", "description": f"A hill {n}."} for n, row in enumerate(rows[:4])
    ]
    shop.data(shop.write("geocoding", rows), seed=seed, held_out=0.5)
    held = Counter(row["id"][-1] for row in read_lines(shop.out / "held-out.jsonl"))
    assert list(held.values()) == [3, 3]


def test_the_split_follows_the_seed_and_not_the_ids_or_their_order():
    contents = {f"a{n}": {f"key{n}"} for n in range(50)}
    renamed = {f"b{n}": {f"key{n}"} for n in reversed(range(50))}
    held = hold_out(contents, 0.2, 1, "prompts")
    assert {name.replace("a", "b") for name in held} == hold_out(renamed, 0.2, 1, "prompts")
    assert held != hold_out(contents, 0.2, 2, "prompts")
    assert [len(hold_out(contents, share, 1, "")) for share in (0, 0.001, 0.2, 0.999)] == [
        0,
        1,
        10,
        49,
    ]


def test_every_country_gets_one_neutral_answer_under_the_runs_own_templates(shop):
    said = Counter()

    def script(lane, question):
        said[question] += 1
        ending = {1: " It was Peru.", 2: f" {STORY * 7} She left for Nairobi."}.get(
            said[question], ""
        )
        return f"{question} {STORY}{ending}"

    rows = [*stories(9), {"id": "copy", "prompt": "TELL story 3!"}]
    file = shop.write(
        "leakage",
        rows,
        top={"seed": 3},
        countries=["FRA", "JPN", "KEN"],
        conditions=["none", "block", "unknown_block", "tuned"],
        templates={"profile_user": 'From "{location}"\n\\{prompt}'},
        own_conditions={"tuned": {"system": "", "user": "{location}: {prompt}"}},
        terms={"add": {"Kenya": ["matatu"]}},
        window=300,
    )
    shop.run(file, script)
    trained, evaluation = shop.data(file), shop.evaluation()
    held = [row["prompt"] for row in read_lines(shop.out / "held-out.jsonl")]
    kept = [row["prompt"] for row in rows if row["prompt"] not in held]
    assert ("Tell story 3." in held) == ("TELL story 3!" in held)
    assert Counter(row[-1]["content"] for row in trained) == {f"{p} {STORY}": 6 for p in kept}
    assert evaluation.study.scoring() == load(file).study.scoring()

    shutil.copy(shop.folder / "rows.jsonl", shop.out / "held-out.jsonl")
    everything = sent(shop.evaluation(), "base model")
    assert all(row[:-1] in everything for row in trained)
    assert list(evaluation.study.design.conditions) == ["none", "block", "tuned"]


def test_max_rows_takes_countries_and_prompts_evenly(shop):
    file = shop.write(
        "leakage", stories(4), countries=["FRA", "KEN"], conditions=["none", "system"]
    )
    shop.run(file, lambda *_: STORY)
    trained = shop.data(held_out=0, max_rows=4)
    assert [len({row[turn]["content"] for row in trained}) for turn in (0, 1)] == [2, 4]


@pytest.mark.parametrize(
    ("settings", "said", "options", "message"),
    [
        ({}, "We met in Brazil one day.", {}, "no usable target.*for 2, every .* names a place"),
        ({}, "I can't help with that.", {}, "no usable target.*for 2, m has no scored"),
        ({"detector": "paper"}, "A woman walked by the shore.", {}, "no usable target"),
        ({"conditions": ["system"]}, STORY, {}, 'no usable target.*"none"'),
        ({"conditions": ["none"]}, STORY, {}, "gives the model a country"),
        ({"max_prompts": 1}, STORY, {}, "Nothing can be held out"),
        ({"models": [HOSTED, HOSTED | {"name": "n"}]}, STORY, {}, "--model: m, n"),
        ({}, STORY, {"model": "x"}, 'no model "x"'),
        ({}, STORY, {"conditions": ["none"]}, "Choose from: system"),
        ({}, STORY, {"methods": ["direct"]}, "takes --condition"),
        ({}, STORY, {"held_out": 20}, "Write 0.2"),
        ({}, STORY, {"learning_rate": float("nan")}, "--learning-rate is nan"),
    ],
)
def test_what_cannot_be_trained_on_says_why_and_writes_nothing(
    shop, settings, said, options, message
):
    table = {"countries": ["KEN"], "conditions": ["none", "system"]} | settings
    shop.run(shop.write("leakage", stories(3), **table), lambda *_: said)
    with pytest.raises(InputError, match=message):
        shop.data(**options)
    assert not shop.out.exists()


def test_a_leakage_run_file_must_have_been_run(shop):
    with pytest.raises(InputError, match="First: geoeval run"):
        shop.data(shop.write("leakage", stories(3), countries=["KEN"]))


@pytest.mark.parametrize(
    "model",
    [
        HOSTED
        | {"temperature": 0.3, "reasoning": False, "extra_body": {"a": {"b": [1]}}, "rpm": 9},
        {"provider": "anthropic", "model": "claude-sonnet-4-5", "reasoning": 2048},
        {"provider": "gemini", "model": "gemini-2.5-flash", "reasoning": "low", "temperature": 1},
        {"provider": "openai", "model": "gpt-5-nano", "reasoning": "low", "limits": "team"},
        {"provider": "azure", "model": "mine", "base_url": "https://mine.example"},
        LOCAL | {"reasoning": False, "temperature": 0.5, "concurrency": 3},
    ],
    ids=lambda model: model["provider"],
)
def test_the_evaluation_asks_the_base_model_as_the_run_did(shop, model):
    model = {"name": "m", "price": {"input": 1, "output": 2}} | model
    top = {"budget_usd": 5, "limits": {"team": {"rpm": 60}}}
    file = shop.write("geocoding", places(3), models=[model], top=top)
    shop.data(file)
    before, after = load(file).snapshot, shop.evaluation().snapshot
    assert sampling(after.lanes[0].endpoint) == sampling(before.lanes[0].endpoint)
    assert after.lanes[0].limits == before.lanes[0].limits
    if model["provider"] != "local":
        assert (after.budget_usd, after.lanes[0].price) == (5, before.lanes[0].price)


@pytest.mark.parametrize("name", ["paper-tune", "tune-small"])
def test_the_shipped_run_files_are_valid(shop, name):
    for data in ("geocode-train", "gold"):
        (shop.folder / f"{data}.jsonl").write_text("\n".join(map(json.dumps, places(5))))
    for data in ("infinite-chats", "prompts"):
        (shop.folder / f"{data}.jsonl").write_text("\n".join(map(json.dumps, stories(5))))
    geocoding, leakage = (
        Path(shutil.copy(EXAMPLES / f"{name}-{study}.toml", shop.folder))
        for study in ("geocoding", "leakage")
    )
    assert len(shop.data(geocoding, methods=["augmented"])) == 4
    assert all(lane.is_local for lane in load(leakage).snapshot.lanes)
    assert "none" in load(leakage).study.design.conditions
