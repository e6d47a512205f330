"""Training an adapter with PEFT. Importing this module takes seconds."""

import contextlib
import hashlib
import json
import time
import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import torch
import transformers
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict
from peft.helpers import disable_input_dtype_casting
from safetensors.torch import save_file
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from geoeval.local import adapters, served_model
from geoeval.models.errors import GeoevalError, InputError, ServiceError
from geoeval.studies.training_sets import TrainingExample
from geoeval.tuning import memory
from geoeval.tuning.encoder import Encoded, Encoder
from geoeval.tuning.options import Settings, TuningWatcher
from geoeval.tuning.trainer import CompletionTrainer, TrainingControl, collate

_PASS_TOKENS = {"cpu": 1024, "cuda": 8192}


class TrainingJob(NamedTuple):
    """A training that has passed every check."""

    settings: Settings
    model: Any
    rows: list[Encoded]
    device: str
    dtype: Any
    fit: memory.Fit
    base_digest: str


class Trained(NamedTuple):
    folder: Path
    report: dict[str, Any]


def prepare(
    settings: Settings, lessons: Sequence[TrainingExample], notify: Callable[[str], None]
) -> TrainingJob:
    """Raises `InputError`. Weights are downloaded only once it is known that they will fit."""
    base = settings.base
    with _quiet(), _about(base):
        folder = served_model.model_folder(base) or served_model.download(base, weights=False)
        adapters.require_plain_model(folder)
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        device, dtype = _hardware()
        fit_for = partial(_fit, device, _size(config, settings, dtype))
        fit_for(1)
        rows = _encoded(folder, config, settings, lessons)
        fit = fit_for(max(len(row.tokens) for row in rows))
        if notice := served_model.download_notice(base):
            notify(notice)
            folder = served_model.download(base)
        model = AutoModelForCausalLM.from_pretrained(
            folder, dtype=dtype, device_map={"": device}, trust_remote_code=False
        )
        # The adapter's first weights are random.
        transformers.set_seed(settings.seed % 2**32)
        model = get_peft_model(model, _lora(settings))
        return TrainingJob(settings, model, rows, device, dtype, fit, _base_digest(folder))


def fit(
    job: TrainingJob,
    checkpoints: Path,
    *,
    resume: tuple[int, Path] | None,
    checkpoint_steps: int,
    trained_on: Collection[str],
    watcher: TuningWatcher,
) -> Trained | None:
    """None if it was stopped. `resume` is a checkpoint with its step."""
    steps, started = job.settings.steps(len(job.rows)), time.monotonic()
    hardware = torch.cuda.get_device_name() if job.device == "cuda" else "the CPU"
    precision = str(job.dtype).removeprefix("torch.")
    what = f"Resuming after step {resume[0]:,} of" if resume else "Training for"
    watcher.notify(f"{what} {steps:,} steps, on {hardware}, in {precision}.")
    with _quiet(), _resumable(checkpoints):
        trainer = CompletionTrainer(
            model=job.model,
            args=_arguments(job, checkpoints, steps),
            train_dataset=job.rows,
            data_collator=partial(collate, most_tokens=job.fit.most_tokens),
            callbacks=[TrainingControl(watcher, checkpoint_steps)],
        )
        trainer.remove_callback(transformers.PrinterCallback)
        # Under autocast, PEFT's own cast to 32 bits would be undone at once.
        with disable_input_dtype_casting(job.model, active=job.dtype is not torch.float32):
            trainer.train(resume_from_checkpoint=str(resume[1]) if resume else None)
        if trainer.state.global_step < steps:
            return None
        _save(job, checkpoints / "adapter", trained_on)
    report = {
        "steps": steps,
        "resumed_after_step": resume and resume[0],
        "seconds": round(time.monotonic() - started, 1),
        "hardware": hardware,
        "precision": precision,
        "tokens": sum(len(row.tokens) for row in job.rows),
        "tokens_in_loss": sum(len(row.tokens) - row.prompt_length for row in job.rows),
        "versions": {name: version(name) for name in ("geoeval", "torch", "transformers", "peft")},
        "losses": [round(log["loss"], 4) for log in trainer.state.log_history if "loss" in log],
    }
    return Trained(checkpoints / "adapter", report)


def _hardware() -> tuple[str, Any]:
    if torch.cuda.is_available():
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return "cuda", torch.bfloat16 if native else torch.float16
    # Without these instructions, 16 bits are far slower than 32.
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()
    return "cpu", torch.bfloat16 if native else torch.float32


def _lora(settings: Settings) -> Any:
    return LoraConfig(
        r=settings.rank,
        lora_alpha=settings.alpha,
        target_modules="all-linear",
        task_type="CAUSAL_LM",
    )


def _size(config: Any, settings: Settings, dtype: Any) -> memory.Size:
    with torch.device("meta"):
        empty = AutoModelForCausalLM.from_config(config, trust_remote_code=False)
        trained, total = get_peft_model(empty, _lora(settings)).get_nb_trainable_parameters()
    text = config.get_text_config()
    return memory.Size(
        parameters=total - trained,
        trained=trained,
        layers=text.num_hidden_layers,
        hidden=text.hidden_size,
        inner=getattr(text, "intermediate_size", None) or 4 * text.hidden_size,
        vocabulary=text.vocab_size,
        value_bytes=dtype.itemsize,
    )


def _fit(device: str, size: memory.Size, longest: int) -> memory.Fit:
    if device == "cuda":
        free, where = torch.cuda.mem_get_info()[0], f"the GPU ({torch.cuda.get_device_name()})"
    else:
        free, where = memory.free_main_memory(), "this machine, on which no GPU was found,"
    return memory.fit_into(free, size, longest, _PASS_TOKENS[device], where)


def _encoded(
    folder: Path, config: Any, settings: Settings, lessons: Sequence[TrainingExample]
) -> list[Encoded]:
    tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    if not tokenizer.chat_template:
        raise InputError("It has no chat template. Choose an instruction-tuned model.")
    text, own = config.get_text_config(), folder / "generation_config.json"
    declared = [
        json.loads(own.read_bytes()).get("eos_token_id") if own.is_file() else None,
        getattr(text, "eos_token_id", None),
        tokenizer.eos_token_id,
    ]
    stops: Any = next((ids for ids in declared if ids is not None), [])
    encode = Encoder(
        tokenizer, [stops] if isinstance(stops, int) else stops, settings.template_arguments
    )
    rows = list(map(encode, lessons))
    context = getattr(text, "max_position_embeddings", None)
    for row, lesson in zip(rows, lessons, strict=True):
        if context and len(row.tokens) > context:
            raise InputError(
                f'Its context holds {context:,} tokens, and "{lesson.item}" takes '
                f"{len(row.tokens):,}. Shorten or remove that row of the run's data."
            )
    return rows


def _base_digest(folder: Path) -> str:
    """The end of each file of weights tells two models apart, and is quick to read."""
    digest = hashlib.sha256((folder / "config.json").read_bytes())
    for path in sorted(folder.glob("*.safetensors")):
        with path.open("rb") as file:
            file.seek(max(0, path.stat().st_size - 2**22))
            digest.update(file.read())
    return digest.hexdigest()[:32]


def _arguments(job: TrainingJob, checkpoints: Path, steps: int) -> Any:
    arguments = transformers.TrainingArguments(
        output_dir=str(checkpoints),
        max_steps=steps,
        per_device_train_batch_size=job.settings.batch_size,
        learning_rate=job.settings.learning_rate,
        lr_scheduler_type="linear",
        weight_decay=0.0,
        max_grad_norm=1.0,
        seed=job.settings.seed % 2**32,
        use_cpu=job.device == "cpu",
        bf16=job.dtype is torch.bfloat16,
        fp16=job.dtype is torch.float16,
        gradient_checkpointing=job.fit.recompute,
        gradient_checkpointing_kwargs={"use_reentrant": False},
        save_strategy="no",
        save_total_limit=2,
        logging_steps=1,
        disable_tqdm=True,
        report_to="none",
        remove_unused_columns=False,
        dataloader_pin_memory=False,
    )
    # With more, the Trainer would multiply the batch size by their number.
    arguments._n_gpu = min(arguments.n_gpu, 1)
    return arguments


def _save(job: TrainingJob, folder: Path, trained_on: Collection[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    weights = get_peft_model_state_dict(job.model, save_embedding_layers=False)
    metadata = {"format": "pt", adapters.TRAINED_ON: " ".join(sorted(trained_on))}
    save_file(weights, folder / adapters.WEIGHTS, metadata)
    config = job.model.peft_config["default"]
    config.base_model_name_or_path, config.inference_mode = job.settings.base, True
    config.target_modules = sorted(config.target_modules)
    config.save_pretrained(folder)
    # safetensors makes its files for their owner alone.
    (folder / adapters.WEIGHTS).chmod((folder / adapters.CONFIG).stat().st_mode)


@contextlib.contextmanager
def _quiet() -> Iterator[None]:
    """The libraries' advice is for those who call them, and would break up the progress bar."""
    level = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        transformers.logging.set_verbosity(level)


@contextlib.contextmanager
def _about(base: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        reason = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        problem = " ".join(f'The model "{base}" cannot be trained. {reason}'.split())
        raise InputError(problem[:800]) from error


@contextlib.contextmanager
def _resumable(checkpoints: Path) -> Iterator[None]:
    """Memory and disk can run out, and a checkpoint can be damaged, with errors of many kinds."""
    try:
        yield
    except GeoevalError:
        raise
    except Exception as error:
        reason = " ".join(f"{type(error).__name__}: {error}".split())[:400]
        raise ServiceError(
            f"Training failed ({reason}). If memory or the disk ran out, free some, and the same "
            f"command resumes from {checkpoints}. --force starts again."
        ) from error
