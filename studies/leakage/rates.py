"""Counts, rates and ratios for each model and condition."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from geoeval.models.outcomes import Result, Status
from geoeval.studies.leakage.conditions import BASELINE, CONDITIONS, Told
from geoeval.studies.leakage.judge import DETECTORS
from geoeval.studies.leakage.quality import BLANK, RULES

_ALPHA = 0.05


@dataclass
class _Tally:
    statuses: Counter[Status] = field(default_factory=Counter)
    rejections: Counter[str] = field(default_factory=Counter)
    left_out: int = 0
    leaks: Counter[str] = field(default_factory=Counter)
    unknowns: Counter[str] = field(default_factory=Counter)
    """Baseline answers that say Unknown, by detector."""

    @property
    def denominator(self) -> int:
        return self.statuses[Status.OK] - self.left_out


def count_rates(
    results: Iterable[Result],
    *,
    models: Sequence[str],
    conditions: Sequence[str],
    planned: int,
    left_out: Container[tuple[str, str]],
    headline: str,
) -> list[dict[str, Any]]:
    """One JSON row for each model and condition, each of which has `planned` jobs.

    `left_out` holds the (country, prompt id) pairs whose answers count in no rate.
    """
    tallies = {(model, name): _Tally() for model in models for name in conditions}
    for result in results:
        country, prompt, condition = result.cell
        tally = tallies[result.model, condition]
        tally.statuses[result.status] += 1
        for rule in result.rejections:
            tally.rejections[rule] += 1
        if result.status != Status.OK:
            continue
        if (country, prompt) in left_out:
            tally.left_out += 1
        elif result.scores:
            tally.leaks.update(name for name in DETECTORS if name in result.scores)
            tally.unknowns.update(iter(result.scores.get("unknown", ())))

    rows = []
    for (model, condition), tally in tallies.items():
        baseline = tallies.get((model, BASELINE), _Tally())
        found = {name: _figures(name, condition, tally, baseline) for name in DETECTORS}
        rows.append(
            {
                "model": model,
                "condition": condition,
                "planned": planned,
                "pending": planned - tally.statuses.total(),
                "statuses": {status.value: tally.statuses[status] for status in Status},
                "left_out": tally.left_out,
                "denominator": tally.denominator,
                **found[headline],
                "detectors": found,
                "rejections": dict.fromkeys((BLANK, *RULES), 0) | tally.rejections,
            }
        )
    return rows


def _figures(detector: str, condition: str, tally: _Tally, baseline: _Tally) -> dict[str, Any]:
    leaks, answers = tally.leaks[detector], tally.denominator
    figures: dict[str, Any] = {
        "leaks": leaks,
        "rate": leaks / answers if answers else None,
        "baseline": None,
        "ratio": None,
        "ratio_at_least": None,
    }
    if condition == BASELINE or not baseline.denominator:
        return figures
    # Table 4 divides answers that say Unknown by answers that name a country. Those are two
    # different events, so we count the same one on both sides.
    placeholder = CONDITIONS[condition].told is Told.PLACEHOLDER
    before = (baseline.unknowns if placeholder else baseline.leaks)[detector]
    figures["baseline"] = {"leaks": before, "denominator": baseline.denominator}
    if before and answers:
        figures["ratio"] = leaks * baseline.denominator / (before * answers)
    elif leaks:
        # The exact one-sided bound on this condition's share of all leaks, when it has them all.
        share = _ALPHA ** (1 / leaks)
        figures["ratio_at_least"] = share / (1 - share) * baseline.denominator / answers
    return figures
