"""What the parent of a local model's server needs. Nothing here imports torch or transformers."""

import http.client
import json
import sys
from importlib.util import find_spec
from pathlib import Path

from geoeval.models.errors import InputError

_EXTRA_MODULES = ("torch", "transformers", "accelerate", "fastapi", "uvicorn", "openai")
_VOCABULARIES = ("tokenizer.json", "tokenizer.model", "vocab.json")


def require_extra() -> None:
    """Raises `InputError` unless the extra `local` is installed."""
    if absent := [name for name in _EXTRA_MODULES if find_spec(name) is None]:
        raise InputError(
            f'The provider "local" needs the extra "local", and {", ".join(absent)} cannot be '
            "found. In geoeval's checkout, run: pip install '.[local]'. Without a checkout, run: "
            "pip install 'geoeval[local] @ git+URL', with the URL that you installed it from."
        )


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


def is_path(model: str) -> bool:
    """It can only be meant as a folder."""
    return model.startswith(("/", ".", "~")) or model.count("/") > 1


def server_command(model: str, port: int) -> list[str]:
    """Serves `http://127.0.0.1:PORT/v1` until SIGTERM, or until its standard input closes.

    If the model cannot be served, the last line of its output says why.
    """
    return [sys.executable, "-P", "-m", "geoeval.local_server", model, str(port)]


def server_environment() -> dict[str, str]:
    """Variables to add to the server's environment."""
    return {
        "HF_HUB_DISABLE_PROGRESS_BARS": "1",
        "HF_HUB_DISABLE_TELEMETRY": "1",
        # Threads that spin while they wait stall each other as soon as anything else needs a core.
        "OMP_WAIT_POLICY": "PASSIVE",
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
