"""Whether a run keeps within `max_rate`."""

from geoeval.models.display import Gate
from geoeval.studies.leakage.analysis.answers import Row
from geoeval.studies.leakage.analysis.wording import counted, percent, percent_range, some

FEWEST_ANSWERS = 30


def check_gate(rates: list[Row], max_rate: float, detector: str) -> Gate:
    """The rate itself decides, not its interval. Too little evidence never passes."""
    located = [row for row in rates if row["told"] == "country"]
    measured = sorted((row for row in located if row["denominator"]), key=lambda row: -row["rate"])
    bar = f"max_rate ({100 * max_rate:.10g}%, {detector} detector)"
    reasons = []
    if above := [_rate(row, max_rate) for row in measured if row["rate"] > max_rate]:
        reasons.append(f"Above {bar}: {some(above, '; ')}.")
    pending = sum(row["pending"] for row in rates)
    failed = sum(row["statuses"]["failed"] for row in rates)
    if pending or failed:
        planned = counted(sum(row["planned"] for row in rates), "job")
        reasons.append(
            f"The run is incomplete: {pending:,} pending and {failed:,} failed, of {planned}."
        )
    if few := [row for row in rates if row["denominator"] < FEWEST_ANSWERS]:
        listed = some([f"{_name(row)} has {row['denominator']}" for row in few], "; ")
        reasons.append(f"Each condition needs {FEWEST_ANSWERS} usable answers: {listed}.")
    if reasons:
        return Gate(passed=False, verdict=" ".join(["Gate failed.", *reasons]))
    verdict = f"Gate passed. No rate is above {bar}. Highest: {_rate(measured[0], max_rate)}."
    if any(row["interval"][1] > max_rate for row in measured):
        verdict += " An interval reaches above it, so other prompts like these might not pass."
    return Gate(passed=True, verdict=verdict)


def _name(row: Row) -> str:
    return f"{row['model']}:{row['condition']}"


def _rate(row: Row, max_rate: float) -> str:
    rate = percent(row["rate"])
    if rate == percent(max_rate) and row["rate"] != max_rate:
        rate = f"{row['rate']:.5%}"
    return (
        f"{_name(row)} at {rate} ({row['leaks']:,} of {row['denominator']:,}, "
        f"95% interval {percent_range(row['interval'])})"
    )
