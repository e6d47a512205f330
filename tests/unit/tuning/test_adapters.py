import json

import msgspec
import pytest

from geoeval.local import local_stack, requirements, served_model
from geoeval.local.adapters import CONFIG, WEIGHTS
from geoeval.models.errors import InputError
from geoeval.runfile.loader import load
from geoeval.studies.training_sets import tuner_of
from geoeval.terminal.progress_bar import ProgressBar
from support.tuning import HOSTED, LOCAL, places, stories, write_adapter

TUNED = LOCAL | {"name": "tuned", "adapter": "out"}


def box(*_):
    return "(1, 2, 3, 4)"


def both(shop, name="demo", tuned=TUNED):
    models = [LOCAL, tuned]
    return shop.write(
        "geocoding", places(2), models=models, top={"name": name, "reuse": True}, methods=["direct"]
    )


def test_answers_are_reused_for_the_same_weights_alone_wherever_they_lie(shop):
    def asked(file):
        return sorted(lane for lane, _ in shop.run(file, box))

    assert (
        asked(shop.write("geocoding", places(2), models=[LOCAL], methods=["direct"])) == ["m"] * 2
    )
    write_adapter(shop.out)
    assert asked(both(shop, "first")) == ["tuned"] * 2
    write_adapter(shop.out, b"5678")
    assert asked(both(shop, "second")) == ["tuned"] * 2
    with pytest.raises(InputError, match=r'adapter of the model "tuned" was \w+, and is now'):
        asked(both(shop, "first"))
    shop.out.rename(shop.folder / "moved")
    for name in ("second", "third"):
        assert asked(both(shop, name, TUNED | {"adapter": "moved"})) == []


def test_a_snapshot_without_an_adapter_does_not_mention_one(shop):
    snapshot = load(shop.write("geocoding", places(2), models=[LOCAL])).snapshot
    assert b"adapter" not in msgspec.json.encode(snapshot)


class Started:
    """In place of a child process."""

    alive = True

    def __init__(self, name, command, **_):
        self.command = command


def test_each_adapter_gets_a_server_and_a_retrained_one_none(shop, monkeypatch):
    monkeypatch.setattr(local_stack, "Child", Started)
    monkeypatch.setattr(requirements, "require_extra", lambda *_: None)
    for name, value in (("download_notice", None), ("is_ready", True)):
        monkeypatch.setattr(served_model, name, lambda *_, value=value: value)
    write_adapter(shop.out)
    lanes = load(both(shop)).snapshot.lanes
    stack = local_stack.LocalStack(shop.config, "db", ProgressBar(shown=False))
    stack.start_models([*lanes, *lanes])
    assert [str(shop.out) in server.command for server in stack._models] == [False, True]
    assert list(stack._servers) == [lane.endpoint.weights for lane in lanes]

    write_adapter(shop.out, b"5678")
    with pytest.raises(InputError, match="has changed since the run began"):
        stack.start_models(lanes)
    (shop.out / WEIGHTS).unlink()
    with pytest.raises(InputError, match="adapter is gone"):
        stack.start_models(lanes)
    assert len(stack._models) == 2


@pytest.mark.parametrize(
    ("entry", "files", "message"),
    [
        ({"adapter": "absent"}, {}, "there is no folder"),
        ({"adapter": "."}, {}, "holds no adapter_config.json"),
        ({"model": "maker/large"}, {}, 'trained on "maker/tiny"'),
        (HOSTED | {"name": "tuned"}, {}, 'only the provider "local"'),
        ({}, {CONFIG: json.dumps({"peft_type": "IA3"})}, "not describe a LoRA adapter"),
        ({}, {CONFIG: "{"}, "not describe a LoRA adapter"),
        ({}, {WEIGHTS: "version https://git-lfs"}, "not a whole safetensors file"),
    ],
)
def test_a_wrong_adapter_is_refused_with_its_line(shop, entry, files, message):
    write_adapter(shop.out)
    for name, text in files.items():
        (shop.out / name).write_text(text)
    file = both(shop, tuned=TUNED | entry)
    line = next(
        n for n, t in enumerate(file.read_text().splitlines(), 1) if t.startswith("adapter")
    )
    with pytest.raises(InputError, match=rf"line {line}, models\[2\]\.adapter: .*{message}"):
        load(file)


@pytest.mark.parametrize(
    ("study", "rows", "disguise"),
    [
        ("leakage", stories(4), {"prompt": "  tell STORY 0"}),
        ("geocoding", places(4), {"gold_bbox": [0, 0, 1, 1]}),
        ("geocoding", places(4), {"description": "A town by a river."}),
    ],
)
def test_training_data_is_known_by_its_content_and_not_its_id(shop, study, rows, disguise):
    def warnings(evaluated):
        found = load(shop.write(study, evaluated, models=[LOCAL, TUNED])).warnings()
        return [warning for warning in found if "trained on" in warning]

    trained = tuner_of(load(shop.write(study, rows[:2])).study).contents()
    write_adapter(shop.out, trained_on=set().union(*trained.values()))
    assert warnings([rows[2] | {"id": rows[0]["id"]}, rows[3]]) == []
    [warning] = warnings([rows[0] | disguise | {"id": "new"}, rows[3]])
    assert 'of "tuned" was trained on 1 of these 2' in warning
    assert "(new)" in warning
