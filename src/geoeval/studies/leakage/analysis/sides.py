"""What RUN:PART stands for, and which of two sides' models and conditions go together."""

from itertools import product
from typing import NamedTuple

from geoeval.models.errors import InputError, suggest
from geoeval.models.outcomes import JobKey
from geoeval.studies.base import Side
from geoeval.studies.leakage.design.outline import LeakageDesign


class Selection(NamedTuple):
    """The models and conditions that one side holds."""

    run: str
    label: str
    """The side as the user wrote it."""
    models: list[str]
    conditions: list[str]


class LeakageArm(NamedTuple):
    model: str
    condition: str

    def has(self, job: JobKey) -> bool:
        return (job[0], job[1][2]) == self


def choose(side: Side, design: LeakageDesign) -> Selection:
    """Raises `InputError` for a part that the run lacks, or that can be read in two ways.

    Names may hold colons, so the part is not split but compared with all that it could be.
    `MODEL:` and `:CONDITION` settle a name that a model and a condition share.
    """
    models, conditions, part = list(design.models), list(design.conditions), side.part
    if not part:
        return Selection(side.run, side.run, models, conditions)
    readings = {f"{model}:": ([model], conditions) for model in models if part == model}
    readings |= {f":{name}": (models, [name]) for name in conditions if part == name}
    for model, name in product(models, conditions):
        if part == f"{model}:{name}":
            readings[part] = ([model], [name])
    if not readings and part.endswith(":") and part[:-1] in models:
        readings[part] = ([part[:-1]], conditions)
    if not readings and part.startswith(":") and part[1:] in conditions:
        readings[part] = (models, [part[1:]])
    if len(readings) == 1:
        return Selection(side.run, f"{side.run}:{part}", *readings.popitem()[1])
    if readings:
        meant = {
            form: f"the model {form[:-1]}" if form.endswith(":") else "the condition"
            for form in readings
        }
        ways = " or ".join(f'"{side.run}:{form}" for {what}' for form, what in meant.items())
        if part in readings:
            ways = f'"{side.run}:{part}:" for the model of that name, or rename that model'
        raise InputError(f'"{part}" has two meanings in the run "{side.run}". Write {ways}.')
    valid = [*models, *conditions, *(f"{a}:{b}" for a, b in product(models, conditions))]
    raise InputError(
        " ".join(
            [
                f'The run "{side.run}" has no model or condition "{part}".',
                *filter(None, [suggest(part[:200], valid, strict=True)]),
                f"Models: {', '.join(models)}. Conditions: {', '.join(conditions)}.",
            ]
        )
    )


def match(
    first: Selection, second: Selection
) -> tuple[list[tuple[LeakageArm, LeakageArm]], list[str]]:
    """The pairs to compare, and notes on what has no partner.

    Models go together if each side has one, and otherwise by name. So do conditions.
    """
    notes: list[str] = []
    models = _match("model", first, first.models, second, second.models, notes)
    conditions = _match("condition", first, first.conditions, second, second.conditions, notes)
    pairs = [
        (LeakageArm(model[0], condition[0]), LeakageArm(model[1], condition[1]))
        for model, condition in product(models, conditions)
    ]
    return pairs, notes


def _match(
    kind: str,
    first: Selection,
    ours: list[str],
    second: Selection,
    theirs: list[str],
    notes: list[str],
) -> list[tuple[str, str]]:
    if len(ours) == len(theirs) == 1:
        return [(ours[0], theirs[0])]
    shared = [name for name in ours if name in theirs]
    if not shared:
        raise InputError(
            f'"{first.label}" ({", ".join(ours)}) and "{second.label}" ({", ".join(theirs)}) have '
            f"no {kind} in common. Name one on each side, as in: "
            f"{_narrowed(first, kind)} {_narrowed(second, kind)}"
        )
    for side, names in ((first, ours), (second, theirs)):
        if alone := [name for name in names if name not in shared]:
            notes.append(f"Not compared, as only {side.label} has them: {', '.join(alone)}.")
    return [(name, name) for name in shared]


def _narrowed(side: Selection, kind: str) -> str:
    whole = side.label == side.run
    model = kind == "model" or (not whole and len(side.models) == 1)
    condition = kind == "condition" or (not whole and len(side.conditions) == 1)
    return ":".join([side.run, *side.models[:model], *side.conditions[:condition]])
