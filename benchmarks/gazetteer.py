"""Measure the gazetteer: how many mentions it finds, how many of those are right, and its speed.

    python benchmarks/gazetteer.py GOLD

GOLD is a file of geocoding examples whose mentions have points. The gazetteer gets the masked
descriptions. A seeded part of them is held out: `--errors` never shows it, so that rules are not
fitted to it.
"""

import argparse
import random
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from geoeval.files.rows import read_rows
from geoeval.models.box import Point
from geoeval.models.places import Place
from geoeval.studies.geocoding.data.examples import EXAMPLES, read_examples
from geoeval.studies.geocoding.geometry import distance_km
from geoeval.studies.geocoding.recallers.gazetteer import recall, search

SEED, HELD_OUT = 5, 0.4
RIGHT_KM = 25
"""A place is right if its point is this near to the true one, or its box holds that."""
FIRST_ANSWER = """
import time
start = time.perf_counter()
from geoeval.studies.geocoding.recallers.gazetteer import search
search("about midway between Winsford and Crewe")
print(f"{time.perf_counter() - start:.2f}")
"""


class Truth(NamedTuple):
    name: str
    wording: str
    point: Point


class Case(NamedTuple):
    text: str
    truths: list[Truth]


def read_parts(path: Path) -> dict[str, list[Case]]:
    rows = read_rows(path, EXAMPLES)
    cases = {}
    for row, example in zip(rows, read_examples(rows), strict=True):
        wordings = {m["name"]: m.get("text") for m in row.values.get("mentions", [])}
        truths = [
            Truth(m.name, wordings.get(m.name) or m.name, m.point)
            for m in example.mentions
            if m.point
        ]
        cases[example.id] = Case(example.description, truths)
    ids = sorted(cases)
    random.Random(SEED).shuffle(ids)
    cut = round(HELD_OUT * len(ids))
    return {"development": [cases[i] for i in ids[cut:]], "held out": [cases[i] for i in ids[:cut]]}


def given(case: Case) -> list[tuple[Truth, Place | None]]:
    places = recall(case.text, [(truth.name, truth.wording) for truth in case.truths])
    return list(zip(case.truths, places, strict=True))


def plain(case: Case) -> list[tuple[Truth, Place | None]]:
    """Without the mentions that became part of another, as Texas does in "Paris, Texas"."""
    places = search(case.text)[0]
    pairs = []
    for truth in case.truths:
        wording = truth.wording.partition(",")[0]
        heads = [(place.text.partition(",")[0], place) for place in places]
        matches = [place for head, place in heads if head == wording] or [
            place
            for head, place in heads
            if f" {head} " in f" {wording} " or f" {wording} " in f" {head} "
        ]
        if matches or not any(wording in place.text.partition(",")[2] for place in places):
            # One wording may stand for two places, as Verona does for a city and its province.
            nearest = min(matches, key=lambda p: distance_km(p.point, truth.point), default=None)
            pairs.append((truth, nearest))
    return pairs


def count(pairs: Sequence[tuple[Truth, Place | None]], *, show_errors: bool) -> Counter[str]:
    counts = Counter(mentions=len(pairs))
    for truth, place in pairs:
        if place is None:
            if show_errors:
                print(f"missed  {truth.name} | {truth.wording}")
            continue
        km = distance_km(place.point, truth.point)
        right = km <= RIGHT_KM or bool(place.box and place.box.contains(truth.point))
        counts.update(found=1, right=right, near=km <= 161)
        if show_errors and not right:
            print(f"wrong   {truth.name} | {truth.wording} | {place.matched} | {km:.0f} km")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("gold", type=Path)
    parser.add_argument("--errors", action="store_true", help="list those of the development part")
    arguments = parser.parse_args()
    parts = read_parts(arguments.gold)

    texts = [case.text for cases in parts.values() for case in cases]
    for label in ("first pass", "second pass"):
        start = time.process_time()
        for text in texts:
            search(text)
        print(f"{label}: {len(texts) / (time.process_time() - start):.0f} descriptions a second")
    seconds = subprocess.check_output([sys.executable, "-c", FIRST_ANSWER], text=True).strip()
    print(f"import and first answer: {seconds} s\n")

    lines = ["part         names   mentions  found  right  point within 161 km"]
    for part, cases in parts.items():
        for method in (given, plain):
            pairs = [pair for case in cases for pair in method(case)]
            n = count(pairs, show_errors=arguments.errors and part == "development")
            found = max(1, n["found"])
            lines.append(
                f"{part:12} {method.__name__:7} {n['mentions']:8} "
                f"{n['found'] / max(1, n['mentions']):6.1%} {n['right'] / found:6.1%} "
                f"{n['near'] / found:6.1%}"
            )
    print("\n".join(lines))


if __name__ == "__main__":
    main()
