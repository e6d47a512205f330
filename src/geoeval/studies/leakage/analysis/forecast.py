"""How wide the intervals will be, before any call is paid for."""

from geoeval.models.columns import Column, JsonRow, TableCell
from geoeval.models.display import Summary, Table
from geoeval.models.formats import counted, percent_range
from geoeval.studies.leakage.design.conditions import Told
from geoeval.studies.leakage.design.outline import LeakageDesign
from geoeval.studies.statistics.proportions import clustered_interval

_RATES = (0.02, 0.1, 0.3)
_PROMPT_CORRELATION = 0.2
"""Assumed between two answers to one prompt."""


def outlook(design: LeakageDesign, repeats: int, share: float) -> Summary:
    """The intervals of a located condition, if `share` of the jobs are paid for and scored."""
    located = [name for name, told in design.conditions.items() if told is Told.COUNTRY]
    share = min(1.0, share)
    answers = round(max(design.cells[name] for name in located or design.cells) * repeats * share)
    countries, prompts = len(design.countries), len(design.prompts)
    rows = _expected("condition", answers, prompts)
    if countries > 1:
        rows += _expected(
            "country", answers // countries, design.run.prompts_per_country or prompts
        )
    data = {"share": share, "prompt_correlation": _PROMPT_CORRELATION, "intervals": rows}
    if not rows:
        return Summary(data=data, tables=[])

    notes = [
        f"This assumes that no answer is refused, and that answers to the same prompt correlate by "
        f"{_PROMPT_CORRELATION}."
    ]
    if share < 1:
        notes.append(f"It is for the {100 * share:.3g}% of the jobs that will be paid for.")
    if (answers / rows[0]["prompts"] - 1) * _PROMPT_CORRELATION > 1:
        notes.append(
            f"More than {counted(rows[0]['prompts'], 'prompt')} would narrow a condition's "
            "interval. More countries or repeats would barely help."
        )
    labels = {"condition": "A condition", "country": "One country in it"}
    columns = [
        Column("Rate of", lambda own: labels[own[0]["of"]]),
        Column("Answers", lambda own: own[0]["answers"]),
        Column("Prompts", lambda own: own[0]["prompts"]),
        *map(_interval_at, range(len(_RATES))),
    ]
    lines = [rows[at : at + len(_RATES)] for at in range(0, len(rows), len(_RATES))]
    table = Table.of("95% intervals to expect, for each model", lines, columns, *notes)
    return Summary(data=data, tables=[table])


def _interval_at(at: int) -> Column:
    return Column(f"At {_RATES[at]:.0%}", lambda own: TableCell(percent_range(own[at]["interval"])))


def _expected(of: str, answers: int, prompts: int) -> list[JsonRow]:
    if answers < 1:
        return []
    prompts = min(prompts, answers)
    inflation = _PROMPT_CORRELATION + (1 - _PROMPT_CORRELATION) * prompts / answers
    rows = []
    for rate in _RATES:
        spread = rate * (1 - rate) * inflation * (prompts - 1) / prompts
        low, high = clustered_interval(rate, spread=spread, clusters=prompts, trials=answers)
        rows.append(
            {
                "of": of,
                "answers": answers,
                "prompts": prompts,
                "rate": rate,
                "interval": [low, high],
                "half_width": (high - low) / 2,
            }
        )
    return rows
