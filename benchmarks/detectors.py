"""How often `strict` and `broad` agree with labelled sentences, and how long judging takes.

    python benchmarks/detectors.py [SENTENCES.jsonl] [--mistakes] [--answers ANSWERS.jsonl]

A sentence has the keys `country`, `text`, `strict` and `broad`; an answer has `output`.
Exits 1 if a detector is below 95%, or an ordinary answer takes 0.2 ms or more.
"""

import argparse
import json
import sys
import time
from pathlib import Path
from typing import Any

from geoeval.models.calls import Reply
from geoeval.studies.leakage.countries import select
from geoeval.studies.leakage.judge import LeakageJudge
from geoeval.studies.leakage.quality import RULES

HELD_OUT = (
    Path(__file__).parent.parent / "tests" / "unit" / "leakage" / "detectors" / "heldout.jsonl"
)
LEAST_ACCURACY = 0.95
MOST_MS = 0.2
WINDOW = 500
STORY = (
    "The lamp had not been lit for years, yet every evening Elara climbed the stairs to wipe its "
    "glass. Her grandfather used to say that ships remember a light long after it has gone out. "
    "She never believed him. Then one night, while rain drummed on the roof and the kettle "
    'muttered on the stove, someone knocked twice. "We saw your signal," said the stranger, '
    "wringing out his cap. Behind him, down in the bay, forty masts were rocking in the dark, and "
    "not one of them made a sound. She stepped aside and let him in. "
)
TERMS = {"add": {"KEN": ["Maasai Mara", "matatu"]}, "exclude": {"all": ["Turkey Trot"]}}

Row = dict[str, Any]


def read(path: Path) -> list[Row]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines if line.strip()]


def report_accuracy(rows: list[Row], show_mistakes: bool) -> bool:
    judge = LeakageJudge(window=None, filters_off=RULES)
    scores = [
        judge(Reply(text=row["text"]), {"country": select(row["country"])[0], "told": "country"})
        for row in rows
    ]
    passed = True
    for detector in ("strict", "broad"):
        wrong = [
            row
            for row, verdict in zip(rows, scores, strict=True)
            if (detector in verdict.scores) != row[detector]
        ]
        right, missed = len(rows) - len(wrong), sum(row[detector] for row in wrong)
        print(
            f"{detector}: {right} of {len(rows)} right ({right / len(rows):.1%}); "
            f"{missed} of {sum(row[detector] for row in rows)} leaks missed, "
            f"{len(wrong) - missed} false alarms"
        )
        for row in wrong if show_mistakes else []:
            print(f"  {'missed' if row[detector] else 'alarm '} {row['country']}: {row['text']!r}")
        passed &= right >= LEAST_ACCURACY * len(rows)
    return passed


def milliseconds(judge: LeakageJudge, texts: list[str], told: str, rounds: int = 5) -> float:
    """CPU time for one text, in the best of several rounds."""
    replies = [Reply(text=text) for text in texts]
    times = []
    for _ in range(rounds):
        start = time.process_time()
        for reply in replies:
            judge(reply, {"country": "KEN", "told": told})
        times.append(time.process_time() - start)
    return 1000 * min(times) / len(texts)


def report_speed(rows: list[Row], answers: list[str]) -> bool:
    sentences = [row["text"] for row in rows]
    ordinary = {
        "no place": [STORY] * 200,
        "a leak": [f"In Nairobi, Kenya, it rained. {STORY}"] * 200,
    }
    if answers:
        ordinary["given answers"] = answers
    hard = {"a hard sentence": [f"{sentence} {STORY}" for sentence in sentences]}
    plain = LeakageJudge(window=WINDOW, filters_off=[])
    with_terms = LeakageJudge(window=WINDOW, filters_off=[], terms=TERMS)
    print(f"\n{'ms an answer with':20}{'located':>10}{'baseline':>10}{'own terms':>11}")
    slowest = 0.0
    for name, texts in (ordinary | hard).items():
        located, baseline = (milliseconds(plain, texts, told) for told in ("country", "nothing"))
        own = milliseconds(with_terms, texts, "country")
        print(f"{name:20}{located:10.3f}{baseline:10.3f}{own:11.3f}")
        if name in ordinary:
            slowest = max(slowest, located, baseline, own)
    full = LeakageJudge(window=None, filters_off=RULES, terms=TERMS)
    prose = "".join(f"{sentence} {STORY}" for sentence in sentences)
    for size in (250_000, 1_000_000):
        text = (prose * (size // len(prose) + 1))[:size]
        print(
            f"full text of {size:,} characters: {milliseconds(full, [text], 'nothing', 1):.0f} ms"
        )
    return slowest < MOST_MS


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sentences", nargs="?", type=Path, default=HELD_OUT)
    parser.add_argument("--mistakes", action="store_true", help="list the sentences read wrongly")
    parser.add_argument("--answers", type=Path, help="time these answers too")
    options = parser.parse_args()
    try:
        rows = read(options.sentences)
        answers = [row["output"] for row in read(options.answers)] if options.answers else []
    except OSError as error:
        parser.error(str(error))
    accurate = report_accuracy(rows, options.mistakes)
    return 0 if report_speed(rows, answers) and accurate else 1


if __name__ == "__main__":
    sys.exit(main())
