"""Transformers' Trainer, with the loss on the completion alone and batches taken in parts."""

import math
from collections.abc import Sequence
from typing import Any

import torch
from transformers import Trainer, TrainerCallback

from geoeval.models.errors import GeoevalError
from geoeval.tuning.encoder import IGNORED, Encoded, in_parts
from geoeval.tuning.options import TuningWatcher


def collate(rows: Sequence[Encoded], most_tokens: int) -> dict[str, Any]:
    """Rows are padded at their ends, where no earlier token can see it, so they need no mask."""

    def padded(lists: list[list[int]], filler: int) -> Any:
        return torch.tensor([own + [filler] * (len(lists[0]) - len(own)) for own in lists])

    return {
        "parts": [
            {
                "input_ids": padded([list(row.tokens) for row in part], 0),
                "labels": padded([row.labels for row in part], IGNORED),
            }
            for part in in_parts(rows, most_tokens)
        ]
    }


def summed_loss(model: Any, input_ids: Any, labels: Any) -> Any:
    """Logits are large, so none are computed before the first token that has a label."""
    first = int(labels.ne(IGNORED).any(dim=0).nonzero()[0])
    targets = labels[:, first:]
    width = targets.shape[1]
    logits = model(input_ids=input_ids[:, :-1], logits_to_keep=width, use_cache=False).logits
    # A model that does not know logits_to_keep returns them all.
    wanted = targets.ne(IGNORED)
    return torch.nn.functional.cross_entropy(
        logits[:, -width:][wanted].float(), targets[wanted], reduction="sum"
    )


class CompletionTrainer(Trainer):  # type: ignore[misc]
    def training_step(self, model: Any, inputs: Any, num_items_in_batch: Any = None) -> Any:
        """The mean over the batch's completion tokens, however it is cut into parts."""
        model.train()
        parts = self._prepare_inputs(inputs)["parts"]
        tokens = sum(int(part["labels"].ne(IGNORED).sum()) for part in parts)
        total = torch.zeros((), device=self.args.device)
        for part in parts:
            loss = summed_loss(model, **part) / tokens
            self.accelerator.backward(loss)
            total += loss.detach()
        if not math.isfinite(total.item()):
            raise GeoevalError(
                f"The loss is {total.item()} at step {self.state.global_step + 1}, so no adapter "
                "is saved. Start again with a lower --learning-rate and --force."
            )
        return total


class TrainingControl(TrainerCallback):  # type: ignore[misc]
    """Reports each step, and asks for checkpoints and for the stop."""

    def __init__(self, watcher: TuningWatcher, checkpoint_steps: int) -> None:
        self._watcher = watcher
        self._checkpoint_steps = checkpoint_steps

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if state.global_step < state.max_steps:
            stop = self._watcher.stop_wanted()
            control.should_save = stop or state.global_step % self._checkpoint_steps == 0
            control.should_training_stop = stop

    def on_log(self, args: Any, state: Any, control: Any, logs: Any = None, **_: Any) -> None:
        if "loss" in logs:
            self._watcher.step(state.global_step, state.max_steps, float(logs["loss"]))
