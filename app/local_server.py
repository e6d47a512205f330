"""`transformers serve`, set up to sample as asked and to end with its parent.

Run as `python -m geoeval.local_server MODEL PORT`.

With continuous batching, transformers takes the way of sampling from the model's own
generation_config.json, and ignores a request's temperature unless that file turns sampling on. So
it is given a folder of links to the model's files, with a generation_config.json of ours.
"""

import json
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any, NoReturn

from geoeval.local_model import is_path, model_folder
from geoeval.models.errors import InputError

_DRAIN_S = 10
_BLOCK_TOKENS = 256  # The size of a page of the cache in transformers.
_CACHE_BYTES = 2**30
_LEAST_CACHE_TOKENS, _MOST_CACHE_TOKENS = 6144, 16384
_SMALL_WEIGHTS_BYTES = 1.6e9

# A request's own temperature replaces this one. A request for 0 does not, and so gets the likeliest
# token. Asking for that with top_k would sort the whole vocabulary at every step.
_SAMPLING = {"do_sample": True, "temperature": 1e-6, "top_k": 0, "top_p": 1.0}


def main(model: str, port: int) -> None:
    scratch = Path(tempfile.mkdtemp(prefix="geoeval-model-"))

    def leave(*_: object) -> NoReturn:
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(0)  # A download's threads would hold up an ordinary exit.

    def follow_parent() -> None:
        while os.read(0, 1024):
            pass
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(_DRAIN_S)
        leave()

    # Once it serves, uvicorn takes the signal, finishes the calls in flight and passes it on.
    signal.signal(signal.SIGTERM, leave)
    threading.Thread(target=follow_parent, daemon=True).start()
    try:
        _serve(model, port, scratch)
    except Exception as error:
        reason = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        sys.exit(" ".join(f'The local model "{model}" cannot be served. {reason}'.split())[:600])
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _serve(model: str, port: int, scratch: Path) -> None:
    source = model_folder(model) or _download(model)
    if not (source / "config.json").is_file():
        raise InputError(f"{source} holds no config.json, so it is not a transformers model.")
    # The server reports the path that it loaded as the model's id.
    name = "local-model" if Path(model).expanduser().is_dir() else model
    _link(source, scratch / name)
    os.chdir(scratch)

    import torch
    from transformers import AutoConfig, AutoTokenizer
    from transformers.cli.serve import Serve

    config = AutoConfig.from_pretrained(name, trust_remote_code=False).get_text_config()
    if not AutoTokenizer.from_pretrained(name, trust_remote_code=False).chat_template:
        raise InputError("It has no chat template. Choose an instruction-tuned model.")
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


def _download(model: str) -> Path:
    if is_path(model):
        raise InputError("There is no such folder.")
    from huggingface_hub import snapshot_download

    try:
        # The weights come last, so that a copy which has them is complete.
        for kinds in (("json", "jinja", "txt", "model", "tiktoken"), ("safetensors",)):
            folder = snapshot_download(
                model,
                allow_patterns=[f"*.{kind}" for kind in kinds],
                ignore_patterns=["*/*", "consolidated*"],
            )
    except Exception as error:
        raise InputError(
            "It is not a folder, and Hugging Face did not deliver it. Check its name and the "
            f"network, and set HF_TOKEN if it is gated. ({type(error).__name__}: {error})"
        ) from error
    if not any(Path(folder).glob("*.safetensors")):
        raise InputError("It has no weights in the safetensors format.")
    return Path(folder)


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
    main(sys.argv[1], int(sys.argv[2]))
