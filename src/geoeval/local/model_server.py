"""`transformers serve`, set up to sample as asked and to end with its parent.

Run as `python -m geoeval.local.model_server MODEL PORT [ADAPTER DIGEST]`.

With continuous batching, transformers takes the way of sampling from the model's own
generation_config.json, and ignores a request's temperature unless that file turns sampling on. So
it is given a folder of links to the model's files, with a generation_config.json of ours. An
adapter in that folder is loaded over the model, unmerged: 16-bit weights would round it away.
"""

import contextlib
import json
import os
import shutil
import signal
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NoReturn

from geoeval.local import adapters
from geoeval.local.children import when_parent_dies
from geoeval.local.served_model import download, model_folder
from geoeval.models.calls import Adapter
from geoeval.models.errors import InputError

_DRAIN_S = 10
_BLOCK_TOKENS = 256  # The size of a page of the cache in transformers.
_CACHE_BYTES = 2**30
_LEAST_CACHE_TOKENS, _MOST_CACHE_TOKENS = 6144, 16384
_SMALL_WEIGHTS_BYTES = 1.6e9

# A request's own temperature replaces this one. A request for 0 does not, and so gets the likeliest
# token. Asking for that with top_k would sort the whole vocabulary at every step.
_SAMPLING = {"do_sample": True, "temperature": 1e-6, "top_k": 0, "top_p": 1.0}


def main(model: str, port: int, adapter: Adapter | None) -> None:
    scratch = Path(tempfile.mkdtemp(prefix="geoeval-model-"))

    def leave(*_: object) -> NoReturn:
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(0)  # A download's threads would hold up an ordinary exit.

    def follow_parent() -> None:
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(_DRAIN_S)
        leave()

    # Once it serves, uvicorn takes the signal, finishes the calls in flight and passes it on.
    signal.signal(signal.SIGTERM, leave)
    when_parent_dies(follow_parent)
    try:
        _serve(model, port, adapter, scratch)
    except Exception as error:
        reason = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        sys.exit(" ".join(f'The local model "{model}" cannot be served. {reason}'.split())[:600])
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _serve(model: str, port: int, adapter: Adapter | None, scratch: Path) -> None:
    source = model_folder(model) or download(model)
    adapters.require_plain_model(source)
    # The server reports the path that it loaded as the model's id.
    name = "local-model" if Path(model).expanduser().is_dir() else model
    name += f"+{adapter.digest}" if adapter else ""
    _link(source, scratch / name)
    if adapter:
        _add_adapter(adapter, scratch / name)
    os.chdir(scratch)

    import torch
    from transformers import AutoConfig, AutoTokenizer
    from transformers.cli.serve import Serve

    config = AutoConfig.from_pretrained(name, trust_remote_code=False).get_text_config()
    if not AutoTokenizer.from_pretrained(name, trust_remote_code=False).chat_template:
        raise InputError("It has no chat template. Choose an instruction-tuned model.")
    if adapter:
        _require_fit(scratch / name, AutoConfig.from_pretrained(name, trust_remote_code=False))
    # In 16 bits, rounding changes greedy answers from call to call, and most CPUs are far slower.
    # Large models keep their own precision, so that they fit in memory.
    weights_bytes = sum(file.stat().st_size for file in source.glob("*.safetensors"))
    small = weights_bytes <= _SMALL_WEIGHTS_BYTES
    Serve(
        name,
        continuous_batching=True,
        device="cuda" if torch.cuda.is_available() else "cpu",
        dtype="float32" if small else "auto",
        cb_num_blocks=_cache_tokens(config, 4 if small else 2) // _BLOCK_TOKENS,
        cb_max_batch_tokens=256,
        host="127.0.0.1",
        port=port,
    )


def _add_adapter(adapter: Adapter, target: Path) -> None:
    """A copy is checked and served, so that training into its folder meanwhile changes nothing."""
    for name in (adapters.CONFIG, adapters.WEIGHTS):
        (target / name).unlink(missing_ok=True)  # Or the copy would go through a link.
        with contextlib.suppress(FileNotFoundError):
            shutil.copyfile(Path(adapter.folder, name), target / name)
    adapters.require_unchanged(adapter, target)


def _require_fit(folder: Path, config: Any) -> None:
    """transformers only logs weights that fit no layer, and would then answer as the base model."""
    import torch
    from peft import LoraConfig, get_peft_model, get_peft_model_state_dict
    from transformers import AutoModelForCausalLM

    with torch.device("meta"):
        base = AutoModelForCausalLM.from_config(config, trust_remote_code=False)
        model = get_peft_model(base, LoraConfig.from_pretrained(str(folder)))
    wanted = get_peft_model_state_dict(model, save_embedding_layers=False)
    given = adapters.header(folder)
    unfit = [key for key in wanted if given.get(key, {}).get("shape") != list(wanted[key].shape)]
    unfit += [key for key in given if ".lora_" in key and key not in wanted]
    if unfit:
        raise InputError(
            f"The adapter does not fit it: {len(unfit)} weights are missing, spare or of another "
            f"shape, such as {unfit[0]}. Set model to the one that it was trained on."
        )


def _link(source: Path, target: Path) -> None:
    target.mkdir(parents=True)
    settings = "generation_config.json"
    for file in source.iterdir():
        if file.name != settings:
            (target / file.name).symlink_to(file.absolute())
    own = source / settings if (source / settings).is_file() else source / "config.json"
    # The maker's top_k, top_p and penalties are dropped: temperature 1 is the model's distribution.
    token_ids = {k: v for k, v in json.loads(own.read_bytes()).items() if k.endswith("_token_id")}
    (target / settings).write_text(json.dumps({**token_ids, **_SAMPLING}))


def _cache_tokens(config: Any, value_bytes: int) -> int:
    """The size of the attention cache. Left alone, transformers gives it most of the memory."""
    heads = getattr(config, "num_key_value_heads", None) or config.num_attention_heads
    width = getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
    token_bytes = int(2 * config.num_hidden_layers * heads * width * value_bytes)
    return max(_LEAST_CACHE_TOKENS, min(_MOST_CACHE_TOKENS, _CACHE_BYTES // token_bytes))


if __name__ == "__main__":
    _given = Adapter(folder=sys.argv[3], digest=sys.argv[4]) if sys.argv[3:] else None
    main(sys.argv[1], int(sys.argv[2]), _given)
