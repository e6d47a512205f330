"""What stopping on precision saves, and whether the figures stay right.

Seeded runs with planted rates go through the studies' own rounds and intervals. Last, one whole
`geoeval run` of 19,300 jobs is set against the same simulation.
"""

import argparse
import json
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
from measuring import HERE

from geoeval.models.formats import percent, percent_range

sys.path.insert(0, str(HERE.parent / "tests"))
from support.endpoint import Endpoint
from support.project import Project
from support.rounds import PlantedBoxes, PlantedLeaks, geocoder, leakage, stop

PAPER = {"none": 0.0004, "block": 0.22, "system": 0.22, "hybrid": 0.32}
PAPER |= {"unknown_block": 0.005, "unknown_system": 0.022, "unknown_hybrid": 0.029}
"""About the rates of the paper's Table 4."""


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def head(title, *names):
    print(f"\n{title}\n")
    row(*names)


def usual(values, spec):
    """The mean, and the value that 19 of 20 runs keep within."""
    return f"{np.mean(values):{spec}} ({np.quantile(values, 0.95):{spec}})"


def share(flags):
    return f"{np.mean(flags):.1%}"


def holds(interval, truth):
    return interval[0] <= truth <= interval[1]


def width(interval):
    return interval[1] - interval[0]


def rates(runs):
    names = "Calls", "Rounds", "Width", "Coverage", "Full grid's", "Reached", "No leak"
    head(f"One condition, {runs:,} runs each", "Precision", "Rate", *names)
    study = leakage()
    cases = [("auto", rate) for rate in (0.02, 0.1, 0.2, 0.3)]
    cases += [(precision, rate) for precision in (0.05, 0.03) for rate in (0.02, 0.1, 0.3)]
    for precision, rate in cases:
        found = []
        for seed in range(runs):
            planted = PlantedLeaks(study, {"block": rate}, seed)
            run = stop(study, precision, planted)
            own, whole = run.rate(), planted.whole().interval
            ratio, reached = width(own.interval) / width(whole), run.quotas["block"].stop
            held = holds(own.interval, rate), holds(whole, rate)
            found.append((run.share, run.rounds, ratio, *held, reached == "reached", not own.count))
        calls, rounds, ratios, *flags = zip(*found, strict=True)
        figures = usual(calls, ".1%"), usual(rounds, ".1f"), usual(ratios, ".2f")
        row(precision, f"{rate:.0%}", *figures, *map(share, flags))


def paper(runs):
    head(
        f"The paper's seven conditions, {runs:,} runs each", "Precision", "Calls", "Rounds", "Plan"
    )
    study = leakage(conditions=list(PAPER))
    for precision in ("auto", 0.05, 0.03):
        done = (stop(study, precision, PlantedLeaks(study, PAPER, seed)) for seed in range(runs))
        calls, rounds = zip(*((run.share, run.rounds) for run in done), strict=True)
        planned = f"{study.likely_share('m', 1, precision):.1%}"
        row(precision, usual(calls, ".1%"), usual(rounds, ".1f"), planned)


def gates(runs):
    head(f"max_rate = 0.2 under auto, {runs:,} runs each", "Rate", "Calls", "Rounds", "Agrees")
    study = leakage(max_rate=0.2)
    for rate in (0.1, 0.18, 0.2, 0.22, 0.3):
        found = []
        for seed in range(runs):
            planted = PlantedLeaks(study, {"block": rate}, seed)
            run = stop(study, "auto", planted)
            agrees = (run.rate().rate > 0.2) == (planted.whole().rate > 0.2)
            found.append((run.share, run.rounds, agrees))
        calls, rounds, agreed = zip(*found, strict=True)
        row(f"{rate:.0%}", usual(calls, ".1%"), usual(rounds, ".1f"), share(agreed))


def countries(runs):
    names = "Country's rate", "Excess", "RSR", "Ratio to none", "Runs that flag a country"
    head(f"Coverage where no country differs, {runs:,} runs each", "Precision", *names)
    planted = {"none": 0.002, "block": 0.05, "hybrid": 0.3}
    study, mean = leakage(conditions=list(planted)), (0.05 + 0.3) / 2
    for precision in ("auto", 0.06):
        found = []
        for seed in range(runs):
            data = stop(study, precision, PlantedLeaks(study, planted, seed)).summary().data
            ranking, regions = data["ranking"], [r for r in data["regions"] if r["rsr_interval"]]
            # A planted answer in none names only its own job's country.
            unasked = planted["none"] / len(ranking)
            low, high = data["rates"][2]["ratio_interval"]
            found.append(
                (
                    np.mean([holds(own["interval"], mean) for own in ranking]),
                    np.mean([holds(own["excess_interval"], mean - unasked) for own in ranking]),
                    np.mean([holds(own["rsr_interval"], 1) for own in regions]),
                    holds((low, high or np.inf), planted["hybrid"] / unasked),
                    any(own["stands_out"] for own in ranking),
                )
            )
        row(precision, *map(share, zip(*found, strict=True)))


def boxes(runs):
    names = "Precision", "Mean IoU", "Repeats", "Calls", "Rounds", "Coverage", "Reached"
    head(f"Geocoding, 1,000 examples, {runs:,} runs each", *names)
    study = geocoder(1000)
    cases = [
        ("auto", 0.25, 1),
        ("auto", 0.25, 5),
        (0.05, 0.25, 1),
        (0.03, 0.25, 1),
        (0.03, 0.05, 1),
    ]
    for precision, mean, repeats in cases:
        found = []
        for seed in range(runs):
            run = stop(study, precision, PlantedBoxes(1000, mean, seed), repeats=repeats)
            interval = run.summary().data["results"][0]["mean_iou_interval"]
            reached = run.quotas["direct"].stop == "reached"
            found.append((run.share, run.rounds, holds(interval, mean), reached))
        calls, rounds, *flags = zip(*found, strict=True)
        row(precision, mean, repeats, usual(calls, ".1%"), usual(rounds, ".1f"), *map(share, flags))


def whole_process(runs):
    head("One whole run under auto, at a rate of 20%", "", "Calls", "Rate", "Interval")
    study = leakage(conditions="system")
    planted = PlantedLeaks(study, {"system": 0.2}, 0)
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Endpoint()) as endpoint,
        closing(Project(Path(folder).resolve(), endpoint)) as geoeval,
    ):
        endpoint.script = planted.script(study, delays_s=(0.2, 1))
        models, everywhere = [{"concurrency": 128}], {"countries": "all"}
        geoeval("run", geoeval.write(100, models=models, leakage=everywhere, precision="auto"))
        [found] = json.loads(geoeval.read("results", "demo", "--json"))["rates"]
    label = f"`geoeval run`, {endpoint.most_in_flight} in flight"
    row(label, f"{endpoint.calls:,}", percent(found["rate"]), percent_range(found["interval"]))
    simulated = stop(study, "auto", planted).rate("system")
    for name, own in ("The simulation", simulated), ("The full grid", planted.whole("system")):
        row(name, f"{own.total:,}", percent(own.rate), percent_range(own.interval))


def main():
    parts = {part.__name__: part for part in (rates, paper, gates, countries, boxes, whole_process)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000, help="the slower parts make a fifth")
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    print("In brackets is the value that 19 of 20 runs keep within.")
    for name in [options.only] if options.only else parts:
        parts[name](options.runs if name == "rates" else options.runs // 5)


if __name__ == "__main__":
    main()
