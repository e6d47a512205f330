"""The results, laid out to fit a terminal of 80 columns. Each interval stands below its figure."""

from collections.abc import Callable, Sequence
from typing import Any

from geoeval.models.display import Table
from geoeval.studies.geocoding.analysis.mistakes import KINDS
from geoeval.studies.geocoding.design.snapshot import AREAS, GEOMETRIC, method_label

_Figures = dict[str, Any]
_NO_ANSWER = ("unparsed", "truncated", "refused", "empty")
_LEFT_OUT = ("failed", "pending")


def tables(data: dict[str, Any]) -> list[Table]:
    groups = data["results"]
    found = [_scores(groups, data["area"], scored=data["scored"])]
    if data["scored"]:
        found += [_details(groups), _mistakes(groups)]
    found.append(_jobs(groups))
    if data["recallers"]:
        found.append(_recallers(data["recallers"]))
    if data["scored"]:
        found.append(_bands(groups, "by_size", "By size of the gold box", "km²", size_band))
        found.append(
            _bands(groups, "by_mentions", "By number of mentions", "Mentions", mentions_band)
        )
    return found


def _scores(groups: Sequence[_Figures], area: str, *, scored: bool) -> Table:
    notes = [
        "Usable: answers with a box or point/replies. F1 is over the usable ones.",
        "F1 all and mean IoU are over the replies: one without a box scores 0.",
        "Below each figure is its 95% interval, with the examples as the sample.",
    ]
    if not scored:
        notes = [
            "The examples have no gold boxes, so nothing is scored. See `geoeval data geocode`."
        ]
    if left_out := _counts({key: sum(group[key] for group in groups) for key in _LEFT_OUT}):
        notes.append(f"Left out of every figure: {left_out} (see Jobs).")
    return Table(
        title=f"Scores (areas {AREAS[area]})",
        columns=["Model", "Method", "Usable", "Coverage", "F1", "F1 all", "IoU"],
        rows=[
            [
                *_labels(group),
                f"{group['ok']:,}/{group['replied']:,}",
                _percent(group, "coverage"),
                *(_share(group, key) for key in ("f1", "f1_all", "mean_iou")),
            ]
            for group in groups
        ],
        labels=2,
        notes=notes,
    )


def _details(groups: Sequence[_Figures]) -> Table:
    return Table(
        title="Area and distance, over the usable answers",
        columns=["Model", "Method", "Precision", "Recall", "Mean", "Median", "Near"],
        rows=[
            [
                *_labels(group),
                *(_share(group, key) for key in ("precision", "recall")),
                *(_km(group, key) for key in ("mean_distance_km", "median_distance_km")),
                _percent(group, "within_161_km"),
            ]
            for group in groups
        ],
        labels=2,
        notes=["Mean and Median: km between the centres. Near: the share within 161 km."],
    )


def _mistakes(groups: Sequence[_Figures]) -> Table:
    def out_of(counted: dict[str, int]) -> str:
        return f"{counted['count']:,}/{counted['of']:,}" if counted["of"] else "-"

    return Table(
        title="Mistakes",
        columns=["Model", "Method", "Flipped signs", "Swapped axes", "Copied extremes"],
        rows=[[*_labels(g), *(out_of(g["mistakes"][kind]) for kind in KINDS)] for g in groups],
        labels=2,
        notes=[
            "Flipped and swapped: of the answers with coordinates, usable or not.",
            "Copied: boxes whose sides are all mentions' coordinates, of those given any.",
        ],
        detail=not any(g["mistakes"][kind]["count"] for g in groups for kind in KINDS),
    )


def _jobs(groups: Sequence[_Figures]) -> Table:
    return Table(
        title="Jobs",
        columns=["Model", "Method", "Planned", "Usable", "Not usable", "Left out"],
        rows=[
            [
                *_labels(group, " "),
                f"{group['planned']:,}",
                f"{group['ok']:,}",
                _counts({key: group[key] for key in _NO_ANSWER}, "\n") or "0",
                _counts({key: group[key] for key in _LEFT_OUT}, "\n") or "0",
            ]
            for group in groups
        ],
        labels=2,
        notes=["For geometric, unparsed counts the texts that it could not place."]
        if any(group["method"] == GEOMETRIC and group["unparsed"] for group in groups)
        else [],
    )


def _recallers(recallers: Sequence[_Figures]) -> Table:
    keys = ("examples", "found", "missed", "examples_without_points")
    notes = ["A missed mention is left out of the prompt. A found one may be a wrong place."]
    notes += [
        f"Lists of places by {each['recaller']}: {_counts(each['bad_lists'])}."
        + (" Its max_tokens is too low." if "truncated" in each["bad_lists"] else "")
        for each in recallers
        if each["bad_lists"]
    ]
    return Table(
        title="Mentions",
        columns=["Recaller", "Examples", "Found", "Missed", "Examples with no point"],
        rows=[[each["recaller"], *(f"{each[key]:,}" for key in keys)] for each in recallers],
        notes=notes,
    )


def _bands(
    groups: Sequence[_Figures], key: str, title: str, heading: str, name: Callable[[_Figures], str]
) -> Table:
    return Table(
        title=title,
        columns=["Model", "Method", heading, "Usable", "F1", "IoU", "Median km"],
        rows=[
            [
                *(["", ""] if index else _labels(group)),
                name(band),
                f"{band['ok']:,}/{band['replied']:,}",
                *(_share(band, metric) for metric in ("f1", "mean_iou")),
                _km(band, "median_distance_km"),
            ]
            for group in groups
            for index, band in enumerate(group[key])
        ],
        labels=3,
        detail=True,
    )


def size_band(band: _Figures) -> str:
    low, below = (band[key] for key in ("from_km2", "below_km2"))
    return f"{low:,}+" if below is None else f"{low:,} to\n{below:,}"


def mentions_band(band: _Figures) -> str:
    low, below = band["from_mentions"], band["below_mentions"]
    if below is None:
        return f"{low}+"
    return str(low) if below == low + 1 else f"{low}-{below - 1}"


def _labels(group: _Figures, separator: str = "\n") -> list[str]:
    label = method_label(group["method"], group["recaller"])
    return [group["model"], label.replace(" (", f"{separator}(", 1)]


def _cell(
    group: _Figures, key: str, figure: Callable[[float], str], end: Callable[[float], str]
) -> str:
    if group[key] is None:
        return "-"
    interval = group[f"{key}_interval"]
    return figure(group[key]) + ("\n" + "-".join(map(end, interval)) if interval else "")


def _share(group: _Figures, key: str) -> str:
    return _cell(group, key, "{:.3f}".format, lambda end: f"{end:.3f}".lstrip("0")[:4])


def _percent(group: _Figures, key: str) -> str:
    return _cell(
        group, key, "{:.1%}".format, lambda end: f"{100 * end:.1f}".replace("100.0", "100")
    )


def _km(group: _Figures, key: str) -> str:
    def end(km: float) -> str:
        return f"{km:.0f}" if km >= 10 else f"{km:.1f}"

    return _cell(group, key, lambda km: format(km, ",.0f" if km >= 1000 else ".1f"), end)


def _counts(counts: dict[str, int], separator: str = ", ") -> str:
    return separator.join(f"{count:,} {key}" for key, count in counts.items() if count)
