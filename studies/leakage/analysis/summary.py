"""All findings of one run."""

from collections import defaultdict
from collections.abc import Iterable

from geoeval.models.display import Summary, Table
from geoeval.models.outcomes import Result
from geoeval.studies.base import AnswerOf
from geoeval.studies.leakage.analysis import country_tables, example_tables, rate_tables
from geoeval.studies.leakage.analysis.answers import ModelAnswers, Row, gather
from geoeval.studies.leakage.analysis.by_country import correlation_rows, country_rows, ranking_rows
from geoeval.studies.leakage.analysis.examples import prompt_rows, sample_rows
from geoeval.studies.leakage.analysis.gate import check_gate
from geoeval.studies.leakage.analysis.rates import factor_rows, rate_rows
from geoeval.studies.leakage.analysis.regions import region_rows
from geoeval.studies.leakage.design import Design


def summarise(
    design: Design, results: Iterable[Result], repeats: int, answer_of: AnswerOf | None = None
) -> Summary:
    """The same for any order of `results`. Without `answer_of` there are no sample answers."""
    lists: defaultdict[str, list[Row]] = defaultdict(list)
    leading: list[Table] = []
    further: list[Table] = []
    for name, model in gather(design, results).items():
        found = _findings(model, repeats, answer_of)
        for key, rows in found.items():
            lists[key] += rows
        leading += rate_tables.tables(name, found, design)
        further += country_tables.tables(name, found, design)
        further += example_tables.tables(name, found, design)
    gate = verdict = None
    if design.max_rate is not None:
        gate = check_gate(lists["rates"], design.max_rate, design.detector)
        verdict = {"max_rate": design.max_rate, "passed": gate.passed, "verdict": gate.verdict}
    data = {"detector": design.detector, "window": design.window or "full", "gate": verdict}
    return Summary(data=data | lists, tables=leading + further, gate=gate)


def _findings(
    model: ModelAnswers, repeats: int, answer_of: AnswerOf | None
) -> dict[str, list[Row]]:
    countries = country_rows(model)
    return {
        "rates": rate_rows(model, repeats),
        "factors": factor_rows(model),
        "regions": region_rows(model),
        "ranking": ranking_rows(model),
        "correlations": correlation_rows(model, countries),
        "prompts": prompt_rows(model),
        "samples": sample_rows(model, answer_of) if answer_of else [],
        "countries": countries,
    }
