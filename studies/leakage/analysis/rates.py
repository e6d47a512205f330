"""Each condition's rate, its ratio to the baseline, and that ratio's two factors (3.4)."""

import math
from collections import Counter

from geoeval.studies.leakage.analysis.answers import Answers, ModelAnswers, Row, figures
from geoeval.studies.leakage.conditions import BASELINE, Told
from geoeval.studies.leakage.judge import DETECTORS
from geoeval.studies.leakage.quality import BLANK, RULES
from geoeval.studies.statistics.proportions import Proportion, ratio_interval

_NO_RATIO = {"ratio": None, "ratio_interval": None, "ratio_at_least": None}


def rate_rows(model: ModelAnswers, repeats: int) -> list[Row]:
    """One row for each condition."""
    rows = []
    for condition, answers in model.conditions.items():
        found = {name: _by_detector(model, condition, name) for name in DETECTORS}
        headline = found[model.design.detector]
        statuses, planned = answers.statuses(), model.design.cells[condition] * repeats
        rejections: Counter[str] = Counter()
        for (_, rule), count in sorted(answers.rejections.items()):
            rejections[rule] += count
        rows.append(
            {
                "model": model.name,
                "condition": condition,
                "told": answers.told.name.lower(),
                "planned": planned,
                "pending": planned - sum(statuses.values()),
                "statuses": statuses,
                "left_out": statuses["ok"] - headline["denominator"],
                "prompts": answers.rate(model.design.detector).clusters,
                **headline,
                "detectors": found,
                "rejections": dict.fromkeys((BLANK, *RULES), 0) | rejections,
            }
        )
    return rows


def factor_rows(model: ModelAnswers) -> list[Row]:
    """One row for each located condition that has a twin with Unknown in place of the country."""
    rows = []
    for condition, located in model.located.items():
        twin = f"unknown_{condition}"
        placeholder = model.conditions.get(twin)
        if placeholder is None or placeholder.told is not Told.PLACEHOLDER:
            continue
        found = {name: _factors(model, located, placeholder, name) for name in DETECTORS}
        rows.append(
            {
                "model": model.name,
                "condition": condition,
                "placeholder_condition": twin,
                **found[model.design.detector],
                "detectors": found,
            }
        )
    return rows


def _by_detector(model: ModelAnswers, condition: str, detector: str) -> Row:
    answers = model.conditions[condition]
    rate = answers.rate(detector)
    untold = answers.told is Told.NOTHING
    row = figures(rate) | {
        "standard_error": rate.standard_error,
        "all_countries": figures(answers.all_countries_rate(detector)) if untold else None,
        "baseline": None,
        **_NO_RATIO,
    }
    if condition == BASELINE or model.baseline is None:
        return row
    # Table 4 divides answers that say Unknown by answers that name a country. Those are two
    # different events, so we count the same one on both sides.
    if answers.told is Told.PLACEHOLDER:
        event, before = "unknown", model.baseline.unknown_rate(detector)
    else:
        event = "all_countries" if model.design.control_samples else "own_country"
        before, rate = (_naming(model, own, detector) for own in (model.baseline, answers))
    if before.total:
        row["baseline"] = {"leaks": before.count, "denominator": before.total, "event": event}
    return row | _ratio(rate, before)


def _naming(model: ModelAnswers, answers: Answers, detector: str) -> Proportion:
    """How often a country is named. A few control samples would seldom hit their own."""
    if answers.told is Told.NOTHING and model.design.control_samples:
        return answers.all_countries_rate(detector)
    return answers.rate(detector)


def _factors(model: ModelAnswers, located: Answers, placeholder: Answers, detector: str) -> Row:
    between = placeholder.rate(detector)
    structural = as_in_paper = _NO_RATIO
    if model.baseline is not None:
        structural = _ratio(between, model.baseline.unknown_rate(detector))
        as_in_paper = _ratio(between, _naming(model, model.baseline, detector))
    return {
        "structural": dict(structural),
        "structural_as_in_paper": dict(as_in_paper),
        "semantic": dict(_ratio(located.rate(detector), between)),
    }


def _ratio(above: Proportion, below: Proportion) -> Row:
    if not (above.total and below.total and (above.count or below.count)):
        return _NO_RATIO
    low, high = ratio_interval(above, below)
    return {
        "ratio": above.count * below.total / (below.count * above.total) if below.count else None,
        "ratio_interval": [low, high if math.isfinite(high) else None],
        "ratio_at_least": None if below.count else low,
    }
