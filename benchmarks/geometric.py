"""How many examples a second `geometric` places on one core, with the oracle's points.

    python benchmarks/geometric.py GOLD.jsonl

Parsing is included; reading the file and masking are not. Exits 1 below 500 a second.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from measuring import hardware

from geoeval.files.rows import read_rows
from geoeval.models.errors import InputError
from geoeval.models.places import Place
from geoeval.studies.geocoding.data.examples import read_examples
from geoeval.studies.geocoding.reasoner import locate

LEAST_PER_SECOND = 500
ROUNDS = 7

Case = tuple[str, list[Place]]


def cpu_seconds(cases: Sequence[Case]) -> float:
    start = time.process_time()
    for description, places in cases:
        locate(description, places)
    return time.process_time() - start


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("gold", type=Path, help="examples whose mentions have points")
    try:
        examples = read_examples(read_rows(parser.parse_args().gold))
    except InputError as error:
        parser.error(str(error))
    cases = [
        (
            e.description,
            [Place(name=m.name, text=m.text, point=m.point) for m in e.mentions if m.point],
        )
        for e in examples
    ]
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
    return 0 if statistics.median(rates) >= LEAST_PER_SECOND else 1


if __name__ == "__main__":
    sys.exit(main())
