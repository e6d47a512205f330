"""Which of two sides' models and conditions go together."""

from itertools import product
from typing import NamedTuple

from geoeval.models.errors import InputError
from geoeval.models.outcomes import JobKey
from geoeval.studies.base import Side
from geoeval.studies.leakage.design.outline import LeakageDesign
from geoeval.studies.sides import choose, not_compared


class LeakageArm(NamedTuple):
    model: str
    condition: str

    def has(self, job: JobKey) -> bool:
        return (job[0], job[1][2]) == self


class _Selection(NamedTuple):
    side: Side
    names: dict[str, list[str]]
    """Under "model" and "condition", those that the side holds."""


def match(
    first: tuple[Side, LeakageDesign], second: tuple[Side, LeakageDesign]
) -> tuple[list[tuple[LeakageArm, LeakageArm]], list[str]]:
    """The pairs to compare, and notes on what has no partner.

    Models go together if each side has one, and otherwise by name. So do conditions.
    """
    notes: list[str] = []
    selections = _selection(*first), _selection(*second)
    models, conditions = (_match(kind, *selections, notes) for kind in LeakageArm._fields)
    pairs = [
        (LeakageArm(model[0], condition[0]), LeakageArm(model[1], condition[1]))
        for model, condition in product(models, conditions)
    ]
    return pairs, notes


def _selection(side: Side, design: LeakageDesign) -> _Selection:
    arms = choose(side, list(product(design.models, design.conditions)), LeakageArm._fields)
    names = (list(dict.fromkeys(own)) for own in zip(*arms, strict=True))
    return _Selection(side, dict(zip(LeakageArm._fields, names, strict=True)))


def _match(
    kind: str, first: _Selection, second: _Selection, notes: list[str]
) -> list[tuple[str, str]]:
    ours, theirs = first.names[kind], second.names[kind]
    if len(ours) == len(theirs) == 1:
        return [(ours[0], theirs[0])]
    shared = [name for name in ours if name in theirs]
    if not shared:
        raise InputError(
            f'"{first.side.label}" ({", ".join(ours)}) and "{second.side.label}" '
            f"({', '.join(theirs)}) have no {kind} in common. Name one on each side, as in: "
            f"{_narrowed(first, kind)} {_narrowed(second, kind)}"
        )
    for side, names in (first, second):
        notes += not_compared(side, [name for name in names[kind] if name not in shared])
    return [(name, name) for name in shared]


def _narrowed(selection: _Selection, kind: str) -> str:
    side, names = selection
    kept = [own[0] for axis, own in names.items() if axis == kind or (side.part and len(own) == 1)]
    return ":".join([side.run, *kept])
