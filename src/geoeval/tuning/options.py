"""What `geoeval tune` is asked for, and whom it tells how training goes."""

import math
from typing import Protocol

from msgspec import Struct

from geoeval.models.errors import InputError
from geoeval.studies.training_sets import Recipe

_COUNTS = ("max_rows", "rank", "alpha", "batch_size", "max_steps", "checkpoint_steps")


class TuningWatcher(Protocol):
    """Who is told how training goes."""

    def notify(self, message: str) -> None: ...
    def step(self, done: int, steps: int, loss: float) -> None: ...
    def stop_wanted(self) -> bool:
        """It is asked after each step, and training then ends with a checkpoint."""


class Settings(Struct, frozen=True, kw_only=True):
    """All that decides an adapter's weights, beside its data. A checkpoint holds for these only."""

    base: str
    rank: int
    alpha: int
    epochs: float
    learning_rate: float
    batch_size: int
    max_steps: int | None
    seed: int
    template_arguments: dict[str, object]
    """For the chat template, as the evaluation sends them."""

    def steps(self, rows: int) -> int:
        steps = math.ceil(self.epochs * math.ceil(rows / self.batch_size))
        return min(steps, self.max_steps or steps)


class Options(Struct, frozen=True, kw_only=True):
    """The command's options. None takes the run's value, or the paper's. Raises `InputError`."""

    data_only: bool = False
    force: bool = False
    model: str | None = None
    base: str | None = None
    methods: list[str] = []
    conditions: list[str] = []
    held_out: float = 0.2
    seed: int | None = None
    max_rows: int | None = None
    rank: int | None = None
    alpha: int | None = None
    epochs: float | None = None
    learning_rate: float | None = None
    batch_size: int | None = None
    max_steps: int | None = None
    checkpoint_steps: int | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.held_out < 1:
            raise InputError(
                f"--held-out is {self.held_out:g}, and must be a share from 0 to below 1. "
                "Write 0.2 for 20%."
            )
        most = dict.fromkeys(_COUNTS, 10**9) | {"rank": 4096, "epochs": 1000, "learning_rate": 1}
        for name, limit in most.items():
            value = getattr(self, name)
            if value is not None and not 0 < value <= limit:
                raise InputError(
                    f"--{name.replace('_', '-')} is {value}, and must be above 0 and at most "
                    f"{limit:,}."
                )

    def settings(
        self, recipe: Recipe, base: str, seed: int, template_arguments: dict[str, object]
    ) -> Settings:
        rank = self.rank or recipe.rank
        return Settings(
            base=base,
            rank=rank,
            alpha=self.alpha or rank,
            epochs=self.epochs or float(recipe.epochs),
            learning_rate=self.learning_rate or recipe.learning_rate,
            batch_size=self.batch_size or recipe.batch_size,
            max_steps=self.max_steps,
            seed=seed,
            template_arguments=template_arguments,
        )
