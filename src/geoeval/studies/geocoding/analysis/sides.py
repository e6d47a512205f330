"""What RUN:PART stands for, and which arms of two sides go together."""

from itertools import combinations, product

from geoeval.models.errors import InputError, suggest
from geoeval.studies.base import Side
from geoeval.studies.geocoding.design.snapshot import GeocodingArm, GeocodingDesign, method_label


def side_label(side: Side) -> str:
    return f"{side.run}:{side.part}" if side.part else side.run


def choose(side: Side, design: GeocodingDesign) -> list[GeocodingArm]:
    """Raises `InputError` for a part that the run lacks, or that can be read in two ways.

    A part is a model, a method, a recaller, or several of those in that order, with colons
    between. Names may hold colons, so it is not split but compared with all that it could be.
    """
    arms = list(design.arms())
    if not side.part:
        return arms
    readings: dict[tuple[int, ...], list[GeocodingArm]] = {}
    valid: dict[str, None] = {}
    for size in (1, 2, 3):
        for axes, arm in product(combinations(range(3), size), arms):
            names = [arm[axis] for axis in axes]
            forms = {":".join(names)} if all(names) else set()
            if axes[-2:] == (1, 2) and forms:
                forms.add(":".join([*names[:-2], method_label(arm.method, arm.recaller)]))
            valid |= dict.fromkeys(sorted(forms))
            if side.part in forms:
                readings.setdefault(axes, []).append(arm)
    if not readings:
        known = ", ".join(
            dict.fromkeys(filter(None, (n for axis in zip(*arms, strict=True) for n in axis)))
        )
        hint = suggest(side.part[:200], valid, strict=True)
        raise InputError(
            f'The run "{side.run}" has no model, method or recaller "{side.part}". '
            f"{hint + ' ' if hint else ''}Write MODEL:METHOD:RECALLER or a part, from: {known}."
        )
    meanings = list({tuple(chosen): chosen for chosen in readings.values()}.values())
    if len(meanings) > 1:
        ways = " or ".join(f'"{side.run}:{":".join(filter(None, m[0]))}"' for m in meanings)
        raise InputError(
            f'"{side.part}" has two meanings in the run "{side.run}". Write it in full: {ways}.'
        )
    return meanings[0]


def match(
    first: list[GeocodingArm], second: list[GeocodingArm]
) -> list[tuple[GeocodingArm, GeocodingArm]]:
    """Models go together by name, unless a side has just one, which the other side lacks.

    Then that one is set against each of the other's. So it is with methods and recallers.
    """

    def by_name(axis: int) -> bool:
        ours, theirs = ({arm[axis] for arm in arms} for arms in (first, second))
        return min(len(ours), len(theirs)) > 1 or not ours.isdisjoint(theirs)

    axes = list(filter(by_name, range(3)))
    return [
        (one, other)
        for one, other in product(first, second)
        if all(one[axis] == other[axis] for axis in axes)
    ]
