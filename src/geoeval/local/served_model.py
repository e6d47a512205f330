"""What the parent of a local model's server needs. Nothing here imports torch or transformers."""

import http.client
import json
import sys
from pathlib import Path

from msgspec import UNSET, UnsetType

from geoeval.models.calls import Adapter
from geoeval.models.errors import InputError

WAIT_POLICY = "PASSIVE"
"""Threads that spin while they wait stall each other as soon as anything else needs a core."""
_VOCABULARIES = ("tokenizer.json", "tokenizer.model", "vocab.json")


def model_folder(model: str) -> Path | None:
    """The folder that `model` names, or its complete copy in the Hugging Face cache, or None."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        return folder.resolve()
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(model, "config.json")
    except ValueError:  # No repository can have this name.
        return None
    if isinstance(config, str) and _is_complete(Path(config).parent):
        return Path(config).parent
    return None


def _is_complete(folder: Path) -> bool:
    weights = {"model.safetensors"}
    index = folder / "model.safetensors.index.json"
    if index.is_file():
        weights = set(json.loads(index.read_bytes())["weight_map"].values())
    has_vocabulary = any((folder / name).is_file() for name in _VOCABULARIES)
    return has_vocabulary and all((folder / name).is_file() for name in weights)


def download_notice(model: str) -> str | None:
    """What starting the server will download, or None if nothing. Call `require_extra` first."""
    if model_folder(model) or is_path(model):
        return None
    from huggingface_hub.constants import HF_HUB_CACHE

    return (
        f"Downloading the model {model} from Hugging Face into {HF_HUB_CACHE}. "
        "This happens once, and takes about 2 MB per million parameters."
    )


def download(model: str, *, weights: bool = True) -> Path:
    """Fetch a model into the Hugging Face cache. Raises `InputError`."""
    if is_path(model):
        raise InputError("There is no such folder.")
    from huggingface_hub import snapshot_download

    # The weights come last, so that a copy which has them is complete.
    stages = [("json", "jinja", "txt", "model", "tiktoken"), *[("safetensors",)] * weights]
    try:
        for kinds in stages:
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
    if weights and not any(Path(folder).glob("*.safetensors")):
        raise InputError("It has no weights in the safetensors format.")
    return Path(folder)


def is_path(model: str) -> bool:
    """It can only be meant as a folder."""
    return model.startswith(("/", ".", "~")) or model.count("/") > 1


def server_command(model: str, port: int, adapter: Adapter | UnsetType = UNSET) -> list[str]:
    """Serves `http://127.0.0.1:PORT/v1` until SIGTERM, or until its standard input closes.

    If the model cannot be served, the last line of its output says why.
    """
    command = [sys.executable, "-P", "-m", "geoeval.local.model_server", model, str(port)]
    return command if adapter is UNSET else [*command, adapter.folder, adapter.digest]


def server_environment() -> dict[str, str]:
    """Variables to add to the server's environment."""
    return {
        "HF_HUB_DISABLE_PROGRESS_BARS": "1",
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "OMP_WAIT_POLICY": WAIT_POLICY,
        "PYTHONUNBUFFERED": "1",
    }


def is_ready(port: int) -> bool:
    """Whether the model is loaded. It takes about a second at most."""
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=1)
    try:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False
    finally:
        connection.close()
