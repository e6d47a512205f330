"""From the settings to a design: who does which method, with which recallers."""

from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from geoeval.models.errors import KeyPath, SettingError
from geoeval.models.formats import some
from geoeval.studies.geocoding.data.examples import Example
from geoeval.studies.geocoding.design import prompts
from geoeval.studies.geocoding.design.lookups import lane_of
from geoeval.studies.geocoding.design.settings import (
    METHODS,
    GeocodingModelSettings,
    GeocodingSettings,
    check_choice,
    check_choices,
)
from geoeval.studies.geocoding.design.snapshot import (
    AREAS,
    GAZETTEER,
    GEOMETRIC,
    KNOWLEDGE,
    ORACLE,
    WITH_RECALLER,
    GeocodingDesign,
    ModelDesign,
)


def design_of(
    settings: GeocodingSettings,
    models: Mapping[str, GeocodingModelSettings],
    geoparsers: Sequence[str],
    read_examples: Callable[[], list[Example]],
) -> GeocodingDesign:
    """Raises `SettingError`. The settings are checked before the examples are read."""
    check_choice(settings.area, "area measure", list(AREAS), ("geocoding", "area"))
    design = GeocodingDesign(
        area=settings.area,
        templates=prompts.templates_in_force(settings.templates),
        models=_Chooser(settings, models, geoparsers).reasoners(),
        examples=[],
        geoparsers=[],
    )
    _check_names(design, list(models))
    design = replace(design, geoparsers=[r for r in design.recallers() if r in geoparsers])
    examples = read_examples()
    if design.uses(*KNOWLEDGE) and (unnamed := [e.id for e in examples if not e.name]):
        raise SettingError(
            ("geocoding", "examples"),
            f'The knowledge methods ask by name, and {len(unnamed):,} examples have no "name": '
            f"{some(unnamed)}. Add it, or leave those methods out.",
        )
    if design.geoparsers:
        examples = [e if e.mentions else _with_names(e) for e in examples]
    return replace(design, examples=examples)


def _with_names(example: Example) -> Example:
    from geoeval.studies.geocoding.recallers.gazetteer import find_names

    return replace(example, spotted=find_names(example.description))


class _Chooser:
    def __init__(
        self,
        settings: GeocodingSettings,
        models: Mapping[str, GeocodingModelSettings],
        geoparsers: Sequence[str],
    ) -> None:
        self._settings = settings
        self._models = models
        self._built_in = [GAZETTEER, *geoparsers]
        self._recallers = list(dict.fromkeys([ORACLE, *self._built_in, *models]))

    def reasoners(self) -> list[ModelDesign]:
        """The models, and then `geometric`, which runs once however many of them name it."""
        settings = self._settings
        check_choices(settings.methods, "method", METHODS, ("geocoding", "methods"))
        check_choices(settings.recallers, "recaller", self._recallers, ("geocoding", "recallers"))
        found = []
        geometric = self._pairs([GEOMETRIC], None, ()) if GEOMETRIC in settings.methods else []
        for index, (name, own) in enumerate(self._models.items()):
            at = ("models", index)
            check_choices(own.methods or [], "method", METHODS, (*at, "methods"))
            check_choices(own.recallers or [], "recaller", self._recallers, (*at, "recallers"))
            methods = settings.methods if own.methods is None else own.methods
            pairs = self._pairs(methods, own.recallers, at)
            if GEOMETRIC in (own.methods or []):
                geometric += [pair for pair in pairs if pair[0] == GEOMETRIC]
            pairs = [pair for pair in pairs if pair[0] != GEOMETRIC]
            found.append(ModelDesign(name=name, few_shot=own.few_shot, methods=pairs))
        if geometric:
            pairs = list(dict.fromkeys(geometric))
            found.append(ModelDesign(name=GEOMETRIC, few_shot=False, methods=pairs))
        self._check_all_have_work(found)
        return found

    def _pairs(
        self, methods: Sequence[str], own: list[str] | None, at: KeyPath
    ) -> list[tuple[str, str]]:
        recallers = self._settings.recallers if own is None else own
        path = ("geocoding", "recallers") if own is None else (*at, "recallers")
        if set(methods) & set(WITH_RECALLER):
            if not recallers:
                choices = ", ".join(self._recallers)
                raise SettingError(path, f"Name a recaller at least. Choose from: {choices}.")
            for index, name in enumerate(recallers):
                if name in self._built_in and name in self._models:
                    problem = (
                        f'"{name}" is both a recaller of its own and a model. Rename the model.'
                    )
                    raise SettingError((*path, index), problem)
        return [
            (method, recaller)
            for method in methods
            for recaller in (recallers if method in WITH_RECALLER else [""])
        ]

    def _check_all_have_work(self, reasoners: list[ModelDesign]) -> None:
        recalling = {recaller for each in reasoners for _, recaller in each.methods}
        no_method = f"Name a method at least. Choose from: {', '.join(METHODS)}."
        if not self._models and (unserved := set(self._settings.methods) - {GEOMETRIC}):
            raise SettingError(
                ("models",),
                f"{min(unserved)} needs a model. Start one with a line [[models]], or set "
                'methods = ["geometric"], which needs none.',
            )
        if not self._settings.methods and not any(own.methods for own in self._models.values()):
            raise SettingError(("geocoding", "methods"), no_method)
        for index, (name, own) in enumerate(self._models.items()):
            # A model beside `geometric` alone is left unused, so that a method can be tried first.
            if own.methods == [] and name not in recalling:
                problem = f'With no method a model only recalls, and no recallers name "{name}".'
                raise SettingError(("models", index, "methods"), f"{problem} {no_method}")
            if own.methods is None and not self._settings.methods and name not in recalling:
                raise SettingError(("geocoding", "methods"), no_method)


def _check_names(design: GeocodingDesign, models: list[str]) -> None:
    taken = {lane_of(recaller) for recaller in design.recallers()}
    if design.uses(GEOMETRIC):
        taken.add(GEOMETRIC)
    for index, name in enumerate(models):
        if name in taken:
            problem = f'The results use the name "{name}" for something else. Rename the model.'
            raise SettingError(("models", index, "name"), problem)
