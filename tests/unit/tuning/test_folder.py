import json
import sys

import pytest
from typer.testing import CliRunner

from geoeval.cli import app
from geoeval.models.errors import InputError
from geoeval.tuning import memory
from geoeval.tuning.folder import Folder
from support.tuning import LOCAL, places


@pytest.fixture
def file(shop):
    return shop.write("geocoding", places(10), models=[LOCAL], methods=["direct"])


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_data_needs_no_torch_and_training_names_the_extra(shop, file, monkeypatch):
    for module in ("torch", "transformers", "peft"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=r"pip install '\.\[tune\]'"):
        shop.tune(file)
    assert not shop.out.exists()
    arguments = ["tune", str(file), "--out", str(shop.out), "--data-only", "--json"]
    done = CliRunner().invoke(app, arguments, env={"GEOEVAL_HOME": str(shop.config.home)})
    found = json.loads(done.stdout)
    assert (done.exit_code, found["rows"], found["held_out"], found["adapter"]) == (0, 8, 2, None)


def test_the_same_set_is_accepted_and_another_only_with_force(shop, file):
    shop.data(file)
    first = contents(shop.out)
    shop.data(file)
    with pytest.raises(InputError, match=r"(?s)seed was 0, and is now 1.*--force"):
        shop.data(file, seed=1)
    assert contents(shop.out) == first
    shop.data(file, seed=1, force=True)
    assert contents(shop.out)["held-out.jsonl"] != first["held-out.jsonl"]


@pytest.mark.parametrize("earlier", [False, True])
@pytest.mark.parametrize(
    "name", ["train.jsonl", "held-out.jsonl", "tuning.json", "adapter_config.json", "checkpoints"]
)
def test_a_users_file_is_never_replaced(shop, file, name, earlier):
    shop.out.mkdir()
    if earlier:
        shop.data(file)
    (shop.out / name).write_text("mine")
    before = contents(shop.out)
    with pytest.raises(InputError, match=f"(?i){name}.*move it away"):
        shop.data(file, force=True)
    assert contents(shop.out) == before


def test_an_edited_run_file_stays_beside_the_new_one(shop, file):
    shop.data(file)
    (shop.out / "evaluate.toml").write_text("mine")
    assert shop.tune(file, data_only=True, force=True).run_file.endswith("evaluate-2.toml")
    assert (shop.out / "evaluate.toml").read_text() == "mine"


def test_two_tunings_cannot_share_a_folder(shop, file):
    with Folder(shop.out).locked(), pytest.raises(InputError, match="Another `geoeval tune`"):
        shop.data(file)


def test_a_checkpoint_that_a_crash_cut_short_is_passed_over(shop):
    for step, state in ((20, '{"global_step": 20}'), (100, '{"global_step": 100}'), (120, '{"gl')):
        (shop.out / f"checkpoints/checkpoint-{step}").mkdir(parents=True)
        (shop.out / f"checkpoints/checkpoint-{step}/trainer_state.json").write_text(state)
    assert Folder(shop.out).last_checkpoint() == (100, shop.out / "checkpoints/checkpoint-100")


def test_less_memory_means_smaller_parts_then_recomputing_then_a_refusal():
    llama_8b = memory.Size(8_030_000_000, 42_000_000, 32, 4096, 14336, 128_256, 2)
    fits = [memory.fit_into(gb * 1e9, llama_8b, 1000, 8192, "it") for gb in (200, 40, 24)]
    assert [fit.recompute for fit in fits] == [False, False, True]
    assert fits[0].most_tokens == 8192 > fits[1].most_tokens >= 1000
    with pytest.raises(InputError, match=r"about 20\.\d GB, and it has 16\.0 GB free"):
        memory.fit_into(16e9, llama_8b, 1000, 8192, "it")
