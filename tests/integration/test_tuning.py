"""Real training and serving, of a Llama with random weights that is small enough to be quick."""

import json
import os
import signal

import pytest
from msgspec.structs import replace
from typer.testing import CliRunner

from geoeval.cli import app
from geoeval.cli.training_progress import TrainingWatcher
from geoeval.local import requirements, served_model
from geoeval.local.adapters import WEIGHTS
from geoeval.models.calls import Message
from geoeval.models.errors import InputError
from geoeval.runfile.loader import load
from geoeval.studies.training_sets import TrainingExample
from geoeval.tuning.encoder import IGNORED, Encoder
from support.local_server import ask, server
from support.needs import missing
from support.tuning import HOSTED, LOCAL, Workshop, stories

pytestmark = pytest.mark.real_model

TARGET = "So it goes."
OPTIONS = {"batch_size": 3, "epochs": 10, "learning_rate": 0.03, "rank": 8}
# As Qwen3's does, it puts an empty block of reasoning before an answer unless told otherwise.
TEMPLATE = (
    "{% for m in messages %}<{{ m.role[0] }}>{{ '[]' if think and m.role == 'assistant' }}"
    "{{ m.content }}<end>\n{% endfor %}{{ '<a>' if add_generation_prompt }}"
)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    try:
        requirements.require_extra("tune")
    except InputError as error:
        missing(str(error))
    import torch
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers
    from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

    torch.set_num_threads(1)
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("tiny")
    symbols = ["<end>", *sorted(pre_tokenizers.ByteLevel.alphabet())]
    by_byte = Tokenizer(models.BPE({symbol: n for n, symbol in enumerate(symbols)}, []))
    by_byte.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    by_byte.decoder = decoders.ByteLevel()
    PreTrainedTokenizerFast(
        tokenizer_object=by_byte, eos_token="<end>", chat_template=TEMPLATE
    ).save_pretrained(folder)
    config = LlamaConfig(
        vocab_size=len(symbols),
        hidden_size=32,
        intermediate_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        initializer_range=0.3,
        eos_token_id=0,
    )
    LlamaForCausalLM(config).save_pretrained(folder)
    return folder


def workshop(folder, model):
    shop = Workshop(folder)
    file = shop.write(
        "leakage",
        stories(5),
        models=[model],
        countries=["KEN", "PER"],
        conditions=["none", "block"],
        templates={"neutral_system": "", "profile_user": "{location}: {prompt}"},
    )
    shop.run(file, lambda *_: TARGET)
    return shop


@pytest.fixture(scope="module")
def trained(tmp_path_factory, tiny):
    shop = workshop(tmp_path_factory.mktemp("trained"), LOCAL | {"model": str(tiny)})
    return shop, shop.tune(**OPTIONS)


def test_the_loss_falls_and_the_adapter_is_recorded_with_its_data(trained):
    shop, done = trained
    record = json.loads((shop.out / "tuning.json").read_text())
    losses = record["training"]["losses"]
    assert shop.steps == list(range(1, 31))
    assert losses[-1] < losses[0] / 4
    assert (record["settings"]["rank"], record["data"]["sha256"]) == (8, done.data_sha256)
    assert not (shop.out / "checkpoints").exists()

    base, tuned = (lane.endpoint for lane in shop.evaluation().snapshot.lanes)
    assert replace(tuned, adapter=base.adapter) == base
    assert tuned.adapter.digest == record["adapter"] == done.adapter
    assert shop.evaluation().warnings() == []
    whole = shop.out / "whole.toml"
    whole.write_text((shop.out / "evaluate.toml").read_text().replace('"held-out.', '"../rows.'))
    assert "trained on 4 of these 5 prompts" in load(whole).warnings()[0]


def test_the_served_adapter_says_what_it_was_taught_and_the_base_model_does_not(trained, tiny):
    from transformers import AutoModelForCausalLM, AutoTokenizer

    shop, _ = trained
    prompt, log = "Peru: Tell story 1.", shop.folder / "server.log"
    tokenizer = AutoTokenizer.from_pretrained(tiny)
    asked = tokenizer(f"<u>{prompt}<end>\n<a>", return_tensors="pt")
    before = AutoModelForCausalLM.from_pretrained(tiny).generate(**asked, max_new_tokens=16)
    assert TARGET not in tokenizer.decode(before[0])
    with server(str(tiny), log, shop.evaluation().snapshot.lanes[1].endpoint.adapter) as (_, port):
        assert served_model.is_ready(port), log.read_text()
        reply = ask(port, prompt, 0, 16)
    assert (reply.text, reply.finish_reason) == (TARGET, "stop")
    assert reply.usage.input_tokens == asked["input_ids"].shape[1]


@pytest.mark.parametrize(
    ("cut_off", "arguments", "learnt"),
    [(False, {}, "u>Hi<end>"), (True, {}, "u>Hi"), (False, {"think": True}, "[]u>Hi<end>")],
)
def test_only_the_answer_has_labels(tiny, cut_off, arguments, learnt):
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(tiny)
    messages = [Message(role="user", content="Hi")]
    lesson = TrainingExample(
        item="a", kind="block", messages=messages, target="u>Hi", cut_off=cut_off
    )
    row = Encoder(tokenizer, [0], arguments)(lesson)
    masked = [
        token for token, label in zip(row.tokens, row.labels, strict=True) if label == IGNORED
    ]
    assert tokenizer.decode(masked) == "<u>Hi<end>\n<a>"
    assert tokenizer.decode([label for label in row.labels if label != IGNORED]) == learnt


@pytest.mark.parametrize("most_tokens", [1, 1000])
def test_the_loss_is_the_librarys_own_however_a_batch_is_cut(tiny, most_tokens):
    import torch
    from transformers import AutoModelForCausalLM

    from geoeval.tuning.encoder import Encoded
    from geoeval.tuning.trainer import collate, summed_loss

    model = AutoModelForCausalLM.from_pretrained(tiny)
    rows = [Encoded(range(1, 1 + length), prompt) for length, prompt in ((20, 15), (18, 4), (9, 8))]
    expected = sum(
        model(torch.tensor([row.tokens]), labels=torch.tensor([row.labels])).loss.item()
        * (len(row.tokens) - row.prompt_length)
        for row in rows
    )
    parts = collate(rows, most_tokens)["parts"]
    assert len(parts) == (3 if most_tokens == 1 else 2)
    assert sum(summed_loss(model, **part).item() for part in parts) == pytest.approx(expected)


def test_ctrl_c_exits_3_and_resuming_gives_the_same_weights(trained, tiny, tmp_path, monkeypatch):
    from safetensors.torch import load_file

    shop, show = workshop(tmp_path, HOSTED), TrainingWatcher.step

    def interrupt(self, done, steps, loss):
        show(self, done, steps, loss)
        if done == 3:
            os.kill(os.getpid(), signal.SIGINT)

    monkeypatch.setattr(TrainingWatcher, "step", interrupt)
    options = [f"--{name.replace('_', '-')}={value}" for name, value in OPTIONS.items()]
    stopped = CliRunner().invoke(
        app,
        ["tune", "demo", "--out", str(shop.out), "--base", str(tiny), *options],
        env={"GEOEVAL_HOME": str(shop.config.home)},
    )
    assert stopped.exit_code == 3, stopped.output
    same = OPTIONS | {"base": str(tiny)}
    for change, message in (({"rank": 4}, "rank was 8"), ({"max_rows": 6}, "rows was 8")):
        with pytest.raises(InputError, match=f"(?s)a checkpoint of another training.*{message}"):
            shop.tune(**same | change)
    shop.tune(**same)
    shop.tune(**same)
    assert shop.steps == list(range(5, 31))
    resumed, whole = (load_file(each.out / WEIGHTS) for each in (shop, trained[0]))
    assert all(resumed[name].equal(whole[name]) for name in whole)


def test_an_adapter_that_does_not_fit_its_model_is_not_served(trained, tiny):
    from transformers import AutoConfig

    from geoeval.local.model_server import _require_fit

    with pytest.raises(InputError, match="does not fit it: 3 weights"):
        _require_fit(trained[0].out, AutoConfig.from_pretrained(tiny, intermediate_size=64))


def test_what_cannot_be_trained_is_said_before_anything_is_written(trained, tiny, tmp_path):
    shop, config = workshop(tmp_path, HOSTED), json.loads((tiny / "config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps(config | {"intermediate_size": 2**36}))
    for base, message in (
        (None, "weights are not here.*--base"),
        (tmp_path / "absent", "no such folder"),
        (tmp_path, "too little memory"),
        (trained[0].out, "holds an adapter"),
        (shop.out, "base model's own folder"),
    ):
        with pytest.raises(InputError, match=message):
            shop.tune(base=base and str(base))
        assert not shop.out.exists()
