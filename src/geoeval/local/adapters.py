"""A LoRA adapter's folder, as PEFT writes it. Reading one needs neither PEFT nor torch."""

import hashlib
import json
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from geoeval.local.served_model import model_folder
from geoeval.models.calls import Adapter
from geoeval.models.errors import InputError

CONFIG, WEIGHTS = "adapter_config.json", "adapter_model.safetensors"
TRAINED_ON = "geoeval.trained_on"
"""A key of the weights' metadata, so that it goes wherever the adapter is copied."""
_LONGEST_HEADER = 100_000_000


def read_adapter(folder: Path, model: str) -> Adapter:
    """Raises `InputError` unless the folder holds a LoRA adapter for `model`."""
    if not folder.is_dir():
        raise InputError(
            f"there is no folder {folder}. Name the one that `geoeval tune` wrote. "
            "Paths start at the run file."
        )
    for name in (CONFIG, WEIGHTS):
        if not (folder / name).is_file():
            raise InputError(
                f"{folder} holds no {name}, so it is not an adapter. If `geoeval tune` was "
                "stopped, or had --data-only, run it to its end."
            )
    config = _config(folder)
    header(folder)
    base = config.get("base_model_name_or_path")
    if base and not _same_model(str(base), model):
        raise InputError(
            f'this adapter was trained on "{base}", and model is "{model}". Set model = "{base}". '
            f"If both are the same weights, correct base_model_name_or_path in {folder / CONFIG}."
        )
    return Adapter(folder=str(folder.resolve()), digest=digest(folder))


def require_plain_model(folder: Path) -> None:
    """Raises `InputError`. transformers loads an adapter that lies beside a model, unasked."""
    if (folder / CONFIG).exists():
        raise InputError(
            f"{folder} holds an adapter. Keep that in a folder of its own, and name it with the "
            'setting adapter = "DIR", beside its base model as model.'
        )
    if not (folder / "config.json").is_file():
        raise InputError(f"{folder} holds no config.json, so it is not a transformers model.")


def digest(folder: Path) -> str:
    """Of all that decides an adapter's answers. Raises `InputError`."""
    whole = hashlib.sha256()
    for name in (CONFIG, WEIGHTS):
        try:
            with (folder / name).open("rb") as file:
                whole.update(hashlib.file_digest(file, "sha256").digest())
        except OSError as error:
            raise InputError(f"{folder / name} cannot be read: {error.strerror}.") from error
    return whole.hexdigest()[:32]


def require_unchanged(adapter: Adapter, copy: Path | None = None) -> None:
    """Raises `InputError` if the folder, or this copy of it, is not what the run began with."""
    remedy = "Put that adapter back, or run the run file under a new name."
    try:
        now = digest(copy or Path(adapter.folder))
    except InputError as error:
        raise InputError(
            f"The run's adapter is gone. {error} Put it back, or if it has moved, correct the "
            "run file and run that."
        ) from error
    if now != adapter.digest:
        raise InputError(
            f"The adapter in {adapter.folder} has changed since the run began: it was "
            f"{adapter.digest}, and is now {now}. One run cannot mix the answers of two. {remedy}"
        )


def trained_on(folder: Path) -> set[str]:
    """The content keys of its training data. Empty for an adapter that geoeval did not train."""
    metadata = header(folder).get("__metadata__") or {}
    return set(str(metadata.get(TRAINED_ON, "")).split())


def header(folder: Path) -> dict[str, Any]:
    """The weights' table of contents. Raises `InputError` if the file is damaged or cut short."""
    path = folder / WEIGHTS
    try:
        with path.open("rb") as file:
            length = int.from_bytes(file.read(8), "little")
            found: dict[str, Any] = json.loads(file.read(min(length, _LONGEST_HEADER)))
        end = max(entry["data_offsets"][1] for key, entry in found.items() if key != "__metadata__")
        if 8 + length + end == path.stat().st_size:
            return found
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    except (ValueError, LookupError, TypeError, AttributeError):
        pass
    raise InputError(f"{path} is not a whole safetensors file. Copy or train the adapter again.")


def _config(folder: Path) -> dict[str, Any]:
    try:
        config = json.loads((folder / CONFIG).read_bytes())
    except OSError as error:
        raise InputError(f"{folder / CONFIG} cannot be read: {error.strerror}.") from error
    except ValueError:
        config = None
    if not isinstance(config, dict) or config.get("peft_type") != "LORA":
        raise InputError(
            f'{folder / CONFIG} does not describe a LoRA adapter: it needs JSON with "peft_type": '
            '"LORA". Merge another kind into its model, and name that folder as model.'
        )
    return config


def _same_model(one: str, other: str) -> bool:
    if one == other:
        return True
    if not any(Path(name).expanduser().is_dir() for name in (one, other)):
        return one.casefold() == other.casefold()
    if find_spec("huggingface_hub") is None:
        return Path(one).expanduser().resolve() == Path(other).expanduser().resolve()
    first, second = model_folder(one), model_folder(other)
    return first is not None and second is not None and first.samefile(second)
