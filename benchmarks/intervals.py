"""How often the geocoding intervals hold the truth, on samples drawn from one run's scores.

geoeval export NAME --out rows.jsonl
python benchmarks/intervals.py rows.jsonl
"""

import json
import random
import sys
from pathlib import Path

from geoeval.models.outcomes import Result, Status
from geoeval.studies.geocoding.analysis.metrics import Tally

METRICS = ("mean_iou", "f1", "mean_distance_km", "median_distance_km")
SIZES, SAMPLES = (12, 100, 700), 2000


def figures(rows):
    tally = Tally()
    for number, row in enumerate(rows):
        status = Status(row["status"])
        tally.add(Result(model="", cell=(str(number),), repeat=0, status=status, scores=row))
    return tally.figures([str(number) for number in range(len(rows))])


def main():
    rows = [json.loads(line) for line in Path(sys.argv[1]).read_text().splitlines()]
    rows = [row for row in rows if row["recaller"] == "oracle" and row["method"] == "geometric"]
    truth, chance = figures(rows), random.Random(0)
    print("examples", *METRICS, sep="  ")
    for size in SIZES:
        samples = [figures(chance.choices(rows, k=size)) for _ in range(SAMPLES)]
        held = [
            sum(low <= truth[key] <= high for low, high in (s[f"{key}_interval"] for s in samples))
            for key in METRICS
        ]
        print(size, *(f"{count / SAMPLES:.1%}" for count in held), sep="  ")


if __name__ == "__main__":
    main()
