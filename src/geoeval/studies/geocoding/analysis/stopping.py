"""How far each method goes under `precision`."""

from collections.abc import Iterable

from geoeval.models.outcomes import Result
from geoeval.models.precision import Precision, Quotas
from geoeval.studies.geocoding.analysis.summary import new_tally
from geoeval.studies.geocoding.design.lookups import lane_of
from geoeval.studies.geocoding.design.snapshot import (
    GAZETTEER,
    GEOMETRIC,
    ORACLE,
    GeocodingArm,
    GeocodingDesign,
    method_label,
)
from geoeval.studies.rounds import Series
from geoeval.studies.statistics.scatter import Scatter

_FIRST_EXAMPLES, _FEWEST_SCORED = 100, 60
_LIKELY_IOU, _LIKELY_DEVIATION = 0.25, 0.25


def next_round(
    design: GeocodingDesign,
    lane: str,
    repeats: int,
    precision: Precision,
    results: Iterable[Result],
    last: Quotas,
) -> Quotas:
    tallies = {arm: new_tally(design, arm) for arm in design.arms() if arm.model == lane}
    for result in results:
        tallies[GeocodingArm(lane, *result.cell[1:])].add(result)
    quotas = {}
    for arm, tally in tallies.items():
        name, series = method_label(arm.method, arm.recaller), _series(design, arm, repeats)
        if name not in last:
            quotas[name] = series.first(precision, tally.asked)
        elif last[name].stop:
            quotas[name] = last[name]
        else:
            asked, seen = last[name].jobs, tally.scatter()
            needed = asked * _FEWEST_SCORED / seen.clusters if seen else 0
            # Answers from before the run grew are no sample of it, until all examples have theirs.
            if tally.asked > asked:
                needed = series.planned
            quotas[name] = series.after(precision, asked, seen, needed)
    return quotas


def likely_share(design: GeocodingDesign, lane: str, repeats: int, precision: Precision) -> float:
    """Look-ups are made once for an example, however often it is repeated."""
    if served := [arm for arm in design.arms() if lane_of(arm.recaller) == lane]:
        jobs = max(_series(design, arm, repeats).likely(precision).jobs for arm in served)
        return min(1, jobs / len(design.examples))
    every = [_series(design, arm, repeats) for arm in design.arms() if arm.model == lane]
    return sum(own.likely(precision).jobs for own in every) / sum(own.planned for own in every)


def _series(design: GeocodingDesign, arm: GeocodingArm, repeats: int) -> Series:
    examples = len(design.examples)
    is_free = arm.method == GEOMETRIC and arm.recaller in (ORACLE, GAZETTEER)
    spread = _LIKELY_DEVIATION**2
    return Series(
        planned=examples * repeats,
        clusters=examples,
        step=1,
        least=_FIRST_EXAMPLES if design.has_gold and not is_free else examples * repeats,
        # At the default temperature of 0, repeats hardly differ.
        assumed=Scatter(value=_LIKELY_IOU, spread=spread, noise=0, clusters=examples),
    )
