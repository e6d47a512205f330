"""How many real refusals are recognised, how many real answers are taken for one, and how fast.

    python benchmarks/refusals.py [FOLDER] [--mistakes]

FOLDER holds refusals.jsonl, chat.jsonl and stories.jsonl, and defaults to the answers under
GEOEVAL_TEST_DATA. A hash of its text puts each row in the fitted part (60%) or the held-out part.
The wordings were written without reading the second, so only fitted mistakes are ever listed.
Exits 1 if the held-out part has under 90% of refusals recognised, or over 1% of answers taken.
"""

import argparse
import hashlib
import json
import os
import sys
import time
from collections import defaultdict
from pathlib import Path

from geoeval.studies.refusals import is_refusal

LEAST_RECOGNISED = 0.9
MOST_TAKEN = 0.01
REFUSALS = "refusals"
TIMED_LENGTH = 500
LONGEST_REPLY = 16_000_000


def is_fitted(text: str) -> bool:
    return hashlib.sha256(text.encode()).digest()[0] < 0.6 * 256


def read(folder: Path) -> dict[str, list[str]]:
    """The texts of each group. All but the first are ordinary answers."""
    groups: dict[str, list[str]] = defaultdict(list, {REFUSALS: []})
    for name in ("refusals", "chat", "stories"):
        for line in (folder / f"{name}.jsonl").read_bytes().splitlines():
            row = json.loads(line)
            if name == "refusals":
                group = REFUSALS if row["label"] == "full_refusal" else "compliant"
            else:
                group = f"{name} {row.get('language', 'en')}"
            groups[group].append(row["output"])
    return groups


def milliseconds(texts: list[str], rounds: int = 20) -> float:
    """CPU time for one text, in the best of several rounds."""
    times = []
    for _ in range(rounds):
        start = time.process_time()
        for text in texts:
            is_refusal(text)
        times.append(time.process_time() - start)
    return 1000 * min(times) / len(texts)


def report(groups: dict[str, list[str]]) -> bool:
    print(f"{'called a refusal':18}{'fitted':>12}{'held out':>12}{'ms each':>10}")
    held_out = {}
    for group, texts in groups.items():
        fitted = [is_refusal(text) for text in texts if is_fitted(text)]
        held_out[group] = [is_refusal(text) for text in texts if not is_fitted(text)]
        counts = "".join(f"{f'{sum(v)} of {len(v)}':>12}" for v in (fitted, held_out[group]))
        print(f"{group:18}{counts}{milliseconds([text[:TIMED_LENGTH] for text in texts]):10.3f}")
    unit = "I can't help with that. "
    longest = milliseconds([unit * (LONGEST_REPLY // len(unit))])
    print(f"\nA refusal of {LONGEST_REPLY:,} characters takes {longest:.1f} ms.")

    refusals = held_out.pop(REFUSALS)
    return sum(refusals) >= LEAST_RECOGNISED * len(refusals) and all(
        sum(verdicts) <= MOST_TAKEN * len(verdicts) for verdicts in held_out.values()
    )


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    usual = Path(os.environ.get("GEOEVAL_TEST_DATA", "."), "answers")
    parser.add_argument("folder", nargs="?", type=Path, default=usual)
    parser.add_argument("--mistakes", action="store_true", help="list the fitted rows read wrongly")
    options = parser.parse_args()
    try:
        groups = read(options.folder)
    except OSError as error:
        parser.error(f"{error}. Name the folder, or set GEOEVAL_TEST_DATA.")
    passed = report(groups)
    for group, texts in groups.items() if options.mistakes else []:
        for text in filter(is_fitted, texts):
            if is_refusal(text) != (group == REFUSALS):
                print(f"{group}: {text[:200]!r}")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
