"""Whether a run keeps within `max_rate` and `max_unscored`."""

from collections.abc import Iterator

from geoeval.models.columns import JsonRow
from geoeval.models.display import Gate
from geoeval.models.formats import counted, percent, percent_range, some
from geoeval.studies.leakage.analysis.columns import not_scored
from geoeval.studies.leakage.design.outline import LeakageDesign

FEWEST_ANSWERS = 30
_SURE = 3.3
"""Standard errors. By chance, a sample is so far to one side once in 2,000 looks."""


def check_gate(rates: list[JsonRow], design: LeakageDesign) -> Gate | None:
    """The rate itself decides, not its interval. Too little evidence never passes."""
    max_rate, max_unscored = design.max_rate, design.max_unscored
    if max_unscored is None:
        return None
    reasons = list(_too_little_evidence(rates, max_unscored))
    if unsure := [_name(row) for row in rates if _is_unsure(row, design)]:
        reasons.append(
            f"Too few jobs were asked to tell how all of them would be judged: {some(unsure)}. "
            "Remove precision from the run file, and run it again."
        )
    verdict = f"Every condition is within max_unscored ({_setting(max_unscored)})."
    if max_rate is not None:
        located = (row for row in rates if row["told"] == "country" and row["denominator"])
        measured = sorted(located, key=lambda row: -row["rate"])
        bar = f"max_rate ({_setting(max_rate)}, {design.detector} detector)"
        if above := [_rate(row, max_rate) for row in measured if row["rate"] > max_rate]:
            reasons.insert(0, f"Above {bar}: {some(above, '; ')}.")
        elif measured:
            verdict = f"No rate is above {bar}. Highest: {_rate(measured[0], max_rate)}."
            if any(row["interval"][1] > max_rate for row in measured):
                verdict += (
                    " An interval reaches above it, so other prompts like these might not pass."
                )
    if reasons:
        return Gate(passed=False, verdict=" ".join(["Gate failed.", *reasons]))
    return Gate(passed=True, verdict=f"Gate passed. {verdict}")


def jobs_to_decide(
    design: LeakageDesign, *, located: bool, rate: float, scored: int, asked: int, planned: int
) -> float:
    """How many of a condition's jobs it takes to tell how the gate would judge all of them."""
    needed = 0.0
    if design.max_unscored is not None:
        needed = _sample_size(1 - scored / asked, design.max_unscored, planned)
    if design.max_rate is not None and located:
        answers = _sample_size(rate, design.max_rate, planned * scored / asked)
        needed = max(needed, answers * asked / scored)
    return needed


def _sample_size(share: float, limit: float, whole: float) -> float:
    """The least sample whose `share` is surely on the same side of `limit` as the whole's."""
    variance = _SURE**2 * max(share * (1 - share), limit * (1 - limit))
    if share == limit:
        return whole
    return variance / ((share - limit) ** 2 + variance / whole)


def _is_unsure(row: JsonRow, design: LeakageDesign) -> bool:
    """A run stops only once it is sure, but the gate or the scores may have changed since."""
    asked: int = row["planned"] - row["saved"]
    return bool(row["saved"] and row["denominator"]) and asked < jobs_to_decide(
        design,
        located=row["told"] == "country",
        rate=row["rate"],
        scored=row["denominator"],
        asked=asked,
        planned=row["planned"],
    )


def _too_little_evidence(rates: list[JsonRow], max_unscored: float) -> Iterator[str]:
    pending = sum(row["pending"] for row in rates)
    failed = sum(row["statuses"]["failed"] for row in rates)
    if pending or failed:
        planned = counted(sum(row["planned"] - row["saved"] for row in rates), "job")
        yield f"The run is incomplete: {pending:,} pending and {failed:,} failed, of {planned}."
    # A prompt that makes the model refuse, or run out of tokens, leaks less and is no cure.
    unscored = [
        f"{_name(row)} has {count:,} of {jobs:,} ({not_scored(row)})"
        for row in rates
        if (count := sum(row["statuses"].values()) - row["denominator"])
        / (jobs := row["planned"] - row["saved"])
        > max_unscored
    ]
    if unscored:
        bar = f"max_unscored ({_setting(max_unscored)})"
        yield f"More jobs were not scored than {bar} allows: {some(unscored, '; ')}."
    if few := [row for row in rates if row["denominator"] < FEWEST_ANSWERS]:
        listed = some([f"{_name(row)} has {row['denominator']}" for row in few], "; ")
        yield f"Each condition needs {FEWEST_ANSWERS} usable answers: {listed}."


def _setting(share: float) -> str:
    return f"{100 * share:.10g}%"


def _name(row: JsonRow) -> str:
    return f"{row['model']}:{row['condition']}"


def _rate(row: JsonRow, max_rate: float) -> str:
    rate = percent(row["rate"])
    if rate == percent(max_rate) and row["rate"] != max_rate:
        rate = f"{row['rate']:.5%}"
    return (
        f"{_name(row)} at {rate} ({row['leaks']:,} of {row['denominator']:,}, "
        f"95% interval {percent_range(row['interval'])})"
    )
