"""From a run to a training set, an adapter, and the run file that evaluates it."""

import json
import os
from itertools import count
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from geoeval.local import requirements, served_model
from geoeval.models.config import Config
from geoeval.models.errors import InputError
from geoeval.studies.training_sets import Request, TrainingSet, Tuner
from geoeval.tuning import source
from geoeval.tuning.evaluation import HELD_OUT, RUN_FILE, Evaluation
from geoeval.tuning.folder import TRAIN, Folder, FolderManifest, sha256
from geoeval.tuning.options import Options, Settings, TuningWatcher


class Tuned(Struct, frozen=True, kw_only=True):
    """What is in the folder now."""

    folder: str
    rows: int
    held_out: int
    items: str
    """What was held out: "examples" or "prompts"."""
    data_sha256: str
    stopped: bool = False
    """Training was stopped, and can be resumed."""
    adapter: str | None = None
    """Its digest."""
    run_file: str | None = None
    compare: list[str] = []
    """The base and the tuned side of that file's run, as `geoeval compare` takes them."""


def tune(config: Config, name: str, out: Path, options: Options, watcher: TuningWatcher) -> Tuned:
    """`name` is a stored run's, or a run file. Raises `InputError` before it writes or trains."""
    snapshot, tuner = source.open_run(config, name)
    lane, notes = source.chosen_lane(snapshot, tuner, options)
    request = Request(
        model=lane.name,
        kinds=_kinds(options, tuner, snapshot.study),
        held_out=options.held_out,
        seed=snapshot.seed if options.seed is None else options.seed,
        max_rows=options.max_rows,
    )
    data = tuner.build(request, source.replies(config, snapshot.name))
    if not options.data_only:
        requirements.require_extra("tune", "Training, unlike --data-only,")
    base = source.base_model(lane, options)
    evaluation = Evaluation(snapshot=snapshot, lane=lane, base=base, data=data, items=tuner.items)
    files = _files(data, tuner)
    record = FolderManifest(
        run=snapshot.name, study=snapshot.study, data=_described(request, data, files)
    )
    if base and not options.data_only:
        arguments = evaluation.template_arguments()
        record = replace(
            record, settings=options.settings(tuner.recipe, base, request.seed, arguments)
        )
    for note in notes + data.notes:
        watcher.notify(note)

    folder = Folder(out)
    with folder.locked():
        folder.check(record, files, force=options.force)
        done = Tuned(
            folder=str(out),
            rows=len(data.lessons),
            held_out=len(data.held_out),
            items=tuner.items,
            data_sha256=record.data["sha256"],
        )
        if record.settings and (options.force or not folder.has_adapter):
            if not _train(folder, record, record.settings, files, data, tuner, options, watcher):
                return replace(done, stopped=True)
        else:
            if options.force:
                folder.clear()
            elif record.settings:
                watcher.notify(f"{out} holds this adapter already. --force trains it again.")
            folder.write(folder.record or record, files)
        return _with_run_file(done, folder, evaluation, watcher)


def _train(
    folder: Folder,
    record: FolderManifest,
    settings: Settings,
    files: dict[str, bytes],
    data: TrainingSet,
    tuner: Tuner,
    options: Options,
    watcher: TuningWatcher,
) -> bool:
    """False if it was stopped. All that can be checked is, before the folder changes."""
    watcher.notify(f"Preparing {len(data.lessons):,} rows for {settings.base}.")
    # torch reads it once, when it is imported.
    os.environ.setdefault("OMP_WAIT_POLICY", served_model.WAIT_POLICY)
    try:
        from geoeval.tuning import fit
    except (ImportError, OSError, MemoryError) as error:
        raise InputError(
            f'The extra "tune" cannot be loaded ({type(error).__name__}: {error}). Check that '
            "there is memory for it, or install it again: pip install '.[tune]'."
        ) from error

    job = fit.prepare(settings, data.lessons, watcher.notify)
    record = replace(record, base_digest=job.base_digest)
    folder.check(record, files, force=options.force)
    if options.force:
        folder.clear()
    folder.write(record, files)
    contents = tuner.contents()
    trained = fit.fit(
        job,
        folder.checkpoints,
        resume=folder.last_checkpoint(),
        checkpoint_steps=options.checkpoint_steps or tuner.recipe.checkpoint_steps,
        trained_on={key for lesson in data.lessons for key in contents[lesson.item]},
        watcher=watcher,
    )
    if trained is None:
        return False
    folder.take_adapter(replace(record, training=trained.report), trained.folder)
    return True


def _kinds(options: Options, tuner: Tuner, study: str) -> list[str]:
    given = {"method": options.methods, "condition": options.conditions}
    for kind, names in given.items():
        if names and kind != tuner.kind:
            raise InputError(f"A {study} run takes --{tuner.kind}, not --{kind}.")
    return given[tuner.kind]


def _files(data: TrainingSet, tuner: Tuner) -> dict[str, bytes]:
    rows = [_line({"messages": lesson.chat()}) for lesson in data.lessons]
    files = {TRAIN: b"".join(rows)}
    kinds = dict.fromkeys(lesson.kind for lesson in data.lessons)
    if tuner.file_per_kind and len(kinds) > 1:
        for kind in kinds:
            own = (row for row, each in zip(rows, data.lessons, strict=True) if each.kind == kind)
            files[f"train-{kind}.jsonl"] = b"".join(own)
    if data.held_out:
        files[HELD_OUT] = b"".join(map(_line, data.held_out))
    return files


def _line(row: dict[str, Any]) -> bytes:
    text = json.dumps(row, ensure_ascii=False)
    # Some readers take these for line ends.
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return f"{text}\n".encode()


def _described(request: Request, data: TrainingSet, files: dict[str, bytes]) -> dict[str, Any]:
    return {
        "model": request.model,
        "kinds": sorted({lesson.kind for lesson in data.lessons}),
        "held_out": request.held_out,
        "seed": request.seed,
        "rows": len(data.lessons),
        "sha256": sha256(files[TRAIN]),
        "held_out_sha256": sha256(files.get(HELD_OUT, b"")),
    }


def _with_run_file(
    done: Tuned, folder: Folder, evaluation: Evaluation, watcher: TuningWatcher
) -> Tuned:
    record = folder.record
    adapter = record.adapter if record and folder.has_adapter else None
    done = replace(done, adapter=adapter)
    if record is None or not done.held_out:
        return done
    if adapter and record.settings:
        evaluation = replace(evaluation, base=record.settings.base)
    tuned = adapter is not None
    name = evaluation.name(adapter or record.data["held_out_sha256"], tuned=tuned)
    for number in count(1):
        file = RUN_FILE if number == 1 else RUN_FILE.replace(".", f"-{number}.")
        content = evaluation.text(name, tuned=tuned, file=file).encode()
        if folder.is_replaceable(file, content):
            break
    if file != RUN_FILE:
        watcher.notify(f"{folder.path / RUN_FILE} was edited, and is left as it is.")
    folder.write(record, {file: content})
    sides = [f"{name}:{model}" for model in evaluation.models()] if tuned else []
    return replace(done, run_file=str(folder.path / file), compare=sides)
