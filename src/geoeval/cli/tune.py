"""The command that fine-tunes a model."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from geoeval.cli.arguments import AsJson
from geoeval.cli.exits import Exit
from geoeval.terminal.output import say, show_json, tell

if TYPE_CHECKING:
    from geoeval.tuning.pipeline import Tuned


def _option(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, show_default=False)


def tune(
    context: typer.Context,
    name: Annotated[
        str,
        typer.Argument(metavar="NAME|RUN.toml", help="A stored run, or a geocoding run file."),
    ],
    out: Annotated[Path, _option("DIR", "The folder for the data, the adapter and the run file.")],
    data_only: Annotated[
        bool, typer.Option("--data-only", help="Write the data and train nothing. Needs no torch.")
    ] = False,
    model: Annotated[str | None, _option("NAME", "Which of the run's models to tune.")] = None,
    base: Annotated[
        str | None,
        _option("ID|DIR", "The weights to train, on Hugging Face or here. Default: the model's."),
    ] = None,
    methods: Annotated[
        list[str] | None,
        _option("NAME", "Geocoding: train on this method only. Repeatable.", "--method"),
    ] = None,
    conditions: Annotated[
        list[str] | None,
        _option("NAME", "Leakage: train on this condition only. Repeatable.", "--condition"),
    ] = None,
    held_out: Annotated[
        float, _option("SHARE", "The share of examples or prompts not trained on. Default: 0.2.")
    ] = 0.2,
    seed: Annotated[
        int | None, _option("N", "For the split and training. Default: the run's.")
    ] = None,
    max_rows: Annotated[int | None, _option("N", "Train on a seeded part of N rows.")] = None,
    rank: Annotated[int | None, _option("N", "LoRA's rank. Geocoding 16, leakage 32.")] = None,
    alpha: Annotated[int | None, _option("N", "LoRA's alpha. Default: the rank.")] = None,
    epochs: Annotated[float | None, _option("N", "Geocoding 1, leakage 2.")] = None,
    learning_rate: Annotated[float | None, _option("RATE", "Default: 2e-4.")] = None,
    batch_size: Annotated[int | None, _option("N", "Rows a step. Geocoding 4, leakage 64.")] = None,
    max_steps: Annotated[int | None, _option("N", "Train for N steps at most.")] = None,
    checkpoint_steps: Annotated[
        int | None, _option("N", "Steps between checkpoints. Geocoding 100, leakage 20.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Start again, in place of an earlier tuning in DIR.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Fine-tune a model with LoRA. Run it again to resume.

    It builds a training set, holds a part out, trains an adapter with the paper's settings, and
    writes the run file that evaluates the base and the tuned model on that part.

    \b
    Examples:
      geoeval tune geocoding.toml --out boxes --method augmented
      geoeval tune leakage --out neutral --base Qwen/Qwen3-8B
      geoeval tune leakage --out for-upload --data-only
    """
    import msgspec

    from geoeval.cli.training_progress import TrainingWatcher
    from geoeval.models.config import Config
    from geoeval.tuning import pipeline
    from geoeval.tuning.options import Options

    # The parameters above bear the names of its fields.
    options = msgspec.convert({k: v for k, v in context.params.items() if v is not None}, Options)
    try:
        with TrainingWatcher() as watcher:
            done = pipeline.tune(Config.from_environment(), name, out, options, watcher)
    except KeyboardInterrupt:
        done = None
    if done and as_json:
        show_json(msgspec.to_builtins(done))
    if done is None or done.stopped:
        again = "the same command, without --force," if force else "the same command"
        tell(f"Stopped. Run {again} to go on from the last checkpoint.")
        raise typer.Exit(Exit.INCOMPLETE)
    if not as_json:
        _show(done)


def _show(done: "Tuned") -> None:
    say(f"Training set: {Path(done.folder, 'train.jsonl')}, {done.rows:,} rows.")
    if done.held_out:
        items = done.items.removesuffix("s" * (done.held_out == 1))
        say(f"Held out: {Path(done.folder, 'held-out.jsonl')}, {done.held_out:,} {items}.")
    if done.adapter:
        say(f"Adapter: {done.folder}, {done.adapter}.")
    if done.run_file:
        say(f"Next: geoeval run {shlex.quote(done.run_file)}")
    if done.compare:
        say(f"Then: geoeval compare {shlex.join(done.compare)}")
