"""Fit the weights of `geometric`, and say how well it places examples that it was not fitted on.

    python scripts/fit_geometric.py GOLD.jsonl [--out WEIGHTS.json] [--no-held-out]

It prints the cross-validated scores, then those of a seeded quarter of the rows under weights
fitted on the rest. Do not read that quarter's texts or tune on its score: rules overfit as weights
do, and only those rows can show it. The weights that are written are fitted on all rows.
"""

import argparse
import json
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from geometric_fitting import Case, fit

from geoeval.files.rows import read_rows
from geoeval.models.errors import InputError
from geoeval.models.places import Place
from geoeval.studies.geocoding.data.examples import EXAMPLES, Example, read_examples
from geoeval.studies.geocoding.geometry import overlap
from geoeval.studies.geocoding.reasoner.likelihood import Array, Weights
from geoeval.studies.geocoding.reasoner.parser import parse
from geoeval.studies.geocoding.reasoner.reasoner import evidence, locate

OUT = Path(__file__).parent.parent / "src/geoeval/studies/geocoding/reasoner/weights.json"
SEED = 2020
FOLDS = 5
RESAMPLES = 2000
LEAST_ROWS = 100


def oracle(example: Example) -> list[Place]:
    return [Place(name=m.name, text=m.text, point=m.point) for m in example.mentions if m.point]


def fit_on(examples: Sequence[Example]) -> Weights:
    readings = [(parse(e.description, oracle(e)), e.gold) for e in examples if e.gold]
    cases = [Case(evidence(reading), reading.facts, gold) for reading, gold in readings]
    return fit([case for case in cases if case.relations])


def score(weights: Weights, examples: Sequence[Example]) -> Array:
    """Rows of whether it answered, precision, recall and IoU."""
    rows = []
    for example in examples:
        box = locate(example.description, oracle(example), weights).box
        shared = box and example.gold and overlap(box, example.gold)
        rows.append((1, shared.precision, shared.recall, shared.iou) if shared else (0, 0, 0, 0))
    return np.array(rows, dtype=float)


def figures(scores: Array) -> dict[str, float]:
    coverage, precision, recall, iou = scores.mean(axis=0)
    precision, recall = precision / (coverage or 1), recall / (coverage or 1)
    f1 = 2 * precision * recall / (precision + recall or 1)
    return {"IoU": iou, "F1": f1, "precision": precision, "recall": recall, "coverage": coverage}


def report(label: str, scores: Array) -> None:
    picks = np.random.default_rng(SEED).integers(len(scores), size=(RESAMPLES, len(scores)))
    lows, highs = np.quantile([[*figures(scores[p]).values()] for p in picks], [0.025, 0.975], 0)
    print(f"{label}, {len(scores)} rows, with 95% bootstrap intervals")
    for (name, value), low, high in zip(figures(scores).items(), lows, highs, strict=True):
        print(f"  {name:10}{value:.3f}  ({low:.3f} to {high:.3f})")


def cross_validate(examples: list[Example]) -> Array:
    folds = [examples[fold::FOLDS] for fold in range(FOLDS)]
    others = [[e for other in folds if other is not fold for e in other] for fold in folds]
    return np.vstack([score(fit_on(rest), fold) for rest, fold in zip(others, folds, strict=True)])


def write(weights: Weights, path: Path) -> None:
    """A feature to a line, so that a refit's changes can be read."""
    tables = [
        f' "{name}": {{\n'
        + ",\n".join(f"  {json.dumps(key)}: {json.dumps(row)}" for key, row in table.items())
        + "\n }"
        for name, table in (("size", weights.size), ("clue", weights.clue))
    ]
    path.write_text("{\n" + ",\n".join(tables) + "\n}\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("gold", type=Path, help="examples with gold boxes and mentions' points")
    parser.add_argument("--out", type=Path, default=OUT, help="default: the package's own file")
    parser.add_argument(
        "--no-held-out", action="store_true", help="score nothing of that quarter, to work on rules"
    )
    options = parser.parse_args()
    try:
        examples = read_examples(read_rows(options.gold, EXAMPLES))
    except InputError as error:
        parser.error(str(error))
    if sum(bool(example.gold and oracle(example)) for example in examples) < LEAST_ROWS:
        parser.error(f"Fitting needs at least {LEAST_ROWS} examples with gold boxes and points.")
    random.Random(SEED).shuffle(examples)
    held_out, rest = examples[: len(examples) // 4], examples[len(examples) // 4 :]
    report(f"{FOLDS}-fold without the held-out quarter", cross_validate(rest))
    if not options.no_held_out:
        report(f"{FOLDS}-fold", cross_validate(examples))
        report("Held out", score(fit_on(rest), held_out))
    write(fit_on(examples), options.out)
    print(f"Wrote {options.out}")


if __name__ == "__main__":
    main()
