"""Numbers as statistical tables write them."""

import math
import re
from collections.abc import Iterable

_MISSING = re.compile(r"[-–—.…:?]*|#?n[./]?a\.?|nan|null|none|nd|no data|missing", re.IGNORECASE)
_UNITS = re.compile(r"^(?:US)?[$€£]\s*|(?<=^-)[$€£]|\s*[%$€£]$")
_SPACED_GROUP = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
_BY_DECIMAL_MARK = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group}]\d{{2}})*(?:[{group}]\d{{3}})+)(?:[{mark}]\d*)?"
        rf"|[{mark}]\d+)(?:[eE][-+]?\d+)?",
        re.ASCII,
    )
    for mark, group in (".,", ",.")
}


def is_missing(value: object) -> bool:
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or (isinstance(value, str) and bool(_MISSING.fullmatch(value.strip())))


def is_figure(value: object) -> bool:
    """Whether it is meant as a number, even if it cannot be read as one."""
    if isinstance(value, str):
        return bool(re.match(r"\W*(?:US\$)?\d", value))
    return isinstance(value, int | float) and not isinstance(value, bool)


def decimal_marks(values: Iterable[object]) -> set[str]:
    """The marks that these numbers prove: "1,5" proves the comma, and "1,500" nothing."""
    found: set[str] = set()
    for value in values:
        if isinstance(value, str) and len(readings := _readings(value)) == 1:
            found.update(readings)
    return found


def number(value: object, marks: set[str]) -> float:
    """`marks` are the `decimal_marks` of its neighbours. Raises `ValueError` with a remedy."""
    readings = _readings(str(value)) if is_figure(value) else {}
    if not readings:
        raise ValueError("is not a number. Write one, or leave the cell empty")
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    if not isinstance(value, str) or ("." in value and "," not in marks):
        return readings["."]
    if len(marks) == 1:
        return readings[next(iter(marks))]
    small, large = sorted(readings.values())
    raise ValueError(f"can mean {small:g} or {large:g}. Write it as {small:.4f} or {large:.0f}")


def _readings(text: str) -> dict[str, float]:
    """The value under each decimal mark with which the text is a finite number."""
    text = _SPACED_GROUP.sub("", _UNITS.sub("", text.strip().replace("−", "-")))
    readings = {
        mark: float(text.replace("," if mark == "." else ".", "").replace(",", "."))
        for mark, pattern in _BY_DECIMAL_MARK.items()
        if pattern.fullmatch(text)
    }
    return {mark: value for mark, value in readings.items() if math.isfinite(value)}
