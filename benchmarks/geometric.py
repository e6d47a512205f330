"""Measure the geometric reasoner: its speed, or with --scores its accuracy.

    python benchmarks/geometric.py GOLD.jsonl [--scores]

Speed is for one core, with the oracle's points. Parsing is included; reading the file and masking
are not. It exits 1 below 500 examples a second.

The scores are for three inputs: the mentions' true points, the mentions' names alone, and plain
text. Each is scored with the folds and the held-out quarter of scripts/fit_geometric.py, and then
with the shipped weights. Weights are always fitted on true points, as the shipped ones were.
"""

import argparse
import random
import statistics
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from measuring import hardware
from msgspec.structs import replace

from geoeval.files.rows import read_rows
from geoeval.models.errors import InputError
from geoeval.models.places import Place
from geoeval.models.rows import Row
from geoeval.studies.geocoding.data.examples import EXAMPLES, Example, read_examples
from geoeval.studies.geocoding.design.lookups import GazetteerQuestion
from geoeval.studies.geocoding.geometry import overlap
from geoeval.studies.geocoding.offline import from_gazetteer
from geoeval.studies.geocoding.reasoner import locate
from geoeval.studies.geocoding.reasoner.likelihood import Array, Weights, shipped_weights

sys.path.append(str(Path(__file__).parents[1] / "scripts"))
from fit_geometric import FOLDS, SEED, fit_on, oracle, report

LEAST_PER_SECOND = 500
ROUNDS = 7

Case = tuple[str, list[Place]]


def cpu_seconds(cases: Sequence[Case]) -> float:
    start = time.process_time()
    for description, places in cases:
        locate(description, places)
    return time.process_time() - start


def print_speed(examples: Sequence[Example]) -> bool:
    """Returns whether it is fast enough."""
    cases = [(example.description, oracle(example)) for example in examples]
    rates = [len(cases) / cpu_seconds(cases) for _ in range(ROUNDS)]
    print(hardware())
    print(
        f"{statistics.median(rates):,.0f} examples a second of CPU time: the median of {ROUNDS} "
        f"rounds over {len(cases)}, from {min(rates):,.0f} to {max(rates):,.0f}"
    )
    prose = " ".join(description for description, _ in cases)
    places = [place for _, named in cases for place in named][:2000]
    for size in (250_000, 1_000_000):
        text = (prose * (size // len(prose) + 1))[:size]
        print(f"{size:,} characters, {len(places):,} places: {cpu_seconds([(text, places)]):.2f} s")
    return statistics.median(rates) >= LEAST_PER_SECOND


def with_gazetteer(example: Example) -> Case:
    return example.description, from_gazetteer(GazetteerQuestion.about(example)).places


def print_scores(rows: Sequence[Row], examples: Sequence[Example]) -> None:
    # The mentions go before masking, which would otherwise use them to spare other places' names.
    plain = read_examples([replace(row, values=row.values | {"mentions": []}) for row in rows])
    inputs = {
        "True points": [(example.description, oracle(example)) for example in examples],
        "Given names": [with_gazetteer(example) for example in examples],
        "Plain text": [with_gazetteer(example) for example in plain],
    }
    inputs["Plain text without the gazetteer's boxes"] = [
        (text, [replace(place, box=None) for place in places])
        for text, places in inputs["Plain text"]
    ]
    order = list(range(len(examples)))
    random.Random(SEED).shuffle(order)

    def unseen(part: list[int]) -> tuple[Weights, list[int]]:
        return fit_on([examples[index] for index in order if index not in part]), part

    trials = {
        f"{FOLDS}-fold": [unseen(order[fold::FOLDS]) for fold in range(FOLDS)],
        "held out": [unseen(order[: len(order) // 4])],
        "shipped weights": [(shipped_weights(), order)],
    }
    for given, cases in inputs.items():
        for trial, parts in trials.items():
            scores = [score(w, cases[i], examples[i]) for w, part in parts for i in part]
            report(f"{given}, {trial}", np.array(scores))


def score(weights: Weights, case: Case, example: Example) -> Array:
    """Whether it answered, precision, recall and IoU."""
    box = locate(*case, weights).box
    shared = box and example.gold and overlap(box, example.gold)
    return np.array([1, shared.precision, shared.recall, shared.iou]) if shared else np.zeros(4)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("gold", type=Path, help="examples whose mentions have points")
    parser.add_argument("--scores", action="store_true", help="measure accuracy, not speed")
    options = parser.parse_args()
    try:
        rows = read_rows(options.gold, EXAMPLES)
        examples = read_examples(rows)
    except InputError as error:
        parser.error(str(error))
    if options.scores:
        print_scores(rows, examples)
        return 0
    return 0 if print_speed(examples) else 1


if __name__ == "__main__":
    sys.exit(main())
