"""A predicted box with a gap in it, in the forms that programs write one."""

import re

from geoeval.models.rows import is_gap
from geoeval.studies.geocoding.data import fields

_LONGEST_BOX = 300
# NumPy shows its numbers as np.float64(1.5).
_WRAPPING = re.compile(r"np\.float\d+|[][()'\"]")
_BETWEEN = (r"\s*[;|]\s*", r"\s*,\s*", r",?\s+")


def lacks_a_number(box: object) -> bool:
    """Whether it is a gap, or four numbers but for gaps: in a list, as named sides or as text."""
    if is_gap(box):
        return True
    if isinstance(box, str) and len(box) < _LONGEST_BOX:
        inside = _WRAPPING.sub("", box).strip()
        return any(lacks_a_number(re.split(between, inside)) for between in _BETWEEN)
    if isinstance(box, dict):
        box = [value for side, value in box.items() if re.fullmatch(fields.SIDE_COLUMNS, side)]
    if not isinstance(box, list) or len(box) != 4:
        return False
    values = [fields.cell_number(value) for value in box]
    return any(map(is_gap, values)) and all(is_gap(v) or fields.is_number(v) for v in values)
