"""The charts of a geocoding run. Each function gives none if there is nothing to draw."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from geoeval.models.columns import JsonRow
from geoeval.models.outcomes import Result
from geoeval.page import charts
from geoeval.page.charts import ChartRow, Series
from geoeval.page.content import Figure
from geoeval.page.svg import BLUE, GREY, INK, ORANGE, drawn
from geoeval.studies.geocoding.analysis.columns import F1, IOU
from geoeval.studies.geocoding.analysis.metrics import NEAR_KM
from geoeval.studies.geocoding.design.snapshot import method_label

_KM_EDGES = np.logspace(-1, 4 + 1 / 3, 33)
"""Up to 21,544 km: no two places are further apart."""
_IOU_EDGES = np.linspace(0, 1, 21)
_SCORES = [(IOU, BLUE), (F1, ORANGE)]


def scores(arms: list[JsonRow]) -> list[Figure]:
    found, boxed = [], [arm for arm in arms if arm["method"] != "knowledge_point"]
    for column, colour in _SCORES:
        rows = [ChartRow(*_names(arm), Series("", colour, "o"), column.of(arm)) for arm in boxed]
        if any(row.cell.value is not None for row in rows):
            plot = charts.estimates(rows, axis=column.heading, show="{:g}".format, most=1)
            caption = f"{column.heading} is {column.meaning} Lines are 95% intervals."
            found.append(drawn(plot, column.heading, caption))
    return found


def errors(arms: list[JsonRow], by_arm: Sequence[Sequence[Result]]) -> list[Figure]:
    """`by_arm` has each arm's results."""

    def values(key: str) -> list[tuple[JsonRow, list[float]]]:
        each = ([r.scores[key] for r in results if key in r.scores] for results in by_arm)
        return [(arm, own) for arm, own in zip(arms, each, strict=True) if own]

    found = []
    if rows := values("distance_km"):
        plot, heights = _histograms(rows, _KM_EDGES, "log", "Km between centres", _distance)
        plot.axvline(NEAR_KM, color=INK, linewidth=0.8, linestyle=(0, (3, 2)))
        for y, (arm, _) in zip(heights, rows, strict=True):
            median = max(arm["median_distance_km"], _KM_EDGES[0])
            plot.plot(median, y + 0.4, "^", color=ORANGE, ms=5, clip_on=False)
        title = "Distribution of distance errors"
        caption = (
            "Over the usable answers, on a log scale. Each row is scaled to its own peak. "
            f"Triangles are medians, the dashed line is {NEAR_KM} km, and the first bar also holds "
            "all errors under 100 m."
        )
        found.append(drawn(plot, title, caption))
    if rows := values("iou"):
        plot, _ = _histograms(rows, _IOU_EDGES, "linear", "IoU", "{:g}".format)
        title = "Distribution of overlap"
        caption = "Over the usable boxes. Each row is scaled to its own peak. 1 is a perfect match."
        found.append(drawn(plot, title, caption))
    return found


def _histograms(
    rows: list[tuple[JsonRow, list[float]]],
    edges: NDArray[np.floating],
    scale: str,
    axis: str,
    show: Callable[[float], str],
) -> tuple[Axes, list[float]]:
    plot, heights = charts.frame([_names(arm) for arm, _ in rows], row_pt=26)
    plot.set_xscale(scale)
    plot.set_xlim(edges[0], edges[-1])
    charts.x_axis(plot, axis, show)
    for y, (_, own) in zip(heights, rows, strict=True):
        counts, _ = np.histogram(np.clip(own, edges[0], edges[-1]), edges)
        floor = y + 0.4
        tops = floor - 0.82 * counts / counts.max()
        plot.stairs(tops, edges, baseline=floor, fill=True, color=BLUE, alpha=0.6, linewidth=0)
        plot.axhline(floor, color=GREY, linewidth=0.4)
        charts.write_beside(plot, y, f"n={len(own):,}")
    return plot, heights


def _distance(km: float) -> str:
    return f"{km / 1000:g}k" if km >= 1000 else f"{km:g}"


def _names(arm: JsonRow) -> tuple[str, str]:
    return arm["model"], method_label(arm["method"], arm["recaller"])
