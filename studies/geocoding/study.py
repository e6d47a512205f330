"""The geocoding study, as the engine sees it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Self

import msgspec

from geoeval.models.box import Box
from geoeval.models.display import Summary
from geoeval.models.errors import SettingError
from geoeval.models.outcomes import Cell, Result
from geoeval.studies.base import AnswerOf, Files, Judge, Question, Study
from geoeval.studies.geocoding import prompts
from geoeval.studies.geocoding.examples import Example, read_examples
from geoeval.studies.geocoding.metrics import Tally
from geoeval.studies.geocoding.settings import (
    AREAS,
    METHODS,
    RECALLERS,
    GeocodingModelSettings,
    GeocodingSettings,
    check_choice,
    check_choices,
)
from geoeval.studies.geocoding.tables import tables
from geoeval.studies.order import shuffled


class _ModelDesign(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    few_shot: bool
    methods: list[tuple[str, str]]
    """Each method with its recaller, which is "" if it takes none."""


class _Design(msgspec.Struct, frozen=True, kw_only=True):
    """The snapshot. Stored runs hold it, so a new field needs a default."""

    area: str
    templates: dict[str, str]
    models: list[_ModelDesign]
    examples: list[Example]


class Geocoding(Study):
    """A cell is (example id, method, recaller), with "" for a method that takes no recaller."""

    settings = GeocodingSettings
    model_settings = GeocodingModelSettings
    # With the mentions' points before them, models work through the sums first (Table 5).
    answer_tokens = 1024
    likely_tokens = 200
    temperature = 0.0
    starter = "geoeval.studies.geocoding.starter"

    def __init__(self, snapshot: dict[str, Any]) -> None:
        super().__init__(snapshot)
        self._design = msgspec.convert(snapshot, _Design)
        self._models = {model.name: model for model in self._design.models}
        self._examples = {example.id: example for example in self._design.examples}
        # Numbering equal texts keeps them apart, and lets a renamed example reuse its answer.
        self._copy: dict[str, int] = {}
        seen: Counter[str] = Counter()
        for example in self._design.examples:
            self._copy[example.id] = seen[example.description]
            seen[example.description] += 1

    @classmethod
    def prepare(
        cls,
        settings: GeocodingSettings,
        models: Mapping[str, GeocodingModelSettings],
        read: Files,
        seed: int = 0,
    ) -> Self:
        check_choices(settings.methods, "method", METHODS, ("geocoding", "methods"))
        check_choices(settings.recallers, "recaller", RECALLERS, ("geocoding", "recallers"))
        check_choice(settings.area, "area measure", list(AREAS), ("geocoding", "area"))
        design = _Design(
            area=settings.area,
            templates=prompts.templates_in_force(settings.templates),
            models=[
                _ModelDesign(name=name, few_shot=own.few_shot, methods=_methods(settings, own, i))
                for i, (name, own) in enumerate(models.items())
            ],
            examples=read_examples(read("examples", settings.examples)),
        )
        return cls(msgspec.json.decode(msgspec.json.encode(design)))

    def conflicts(self, stored: Self) -> list[str]:
        new, old = self._design, stored._design
        found = []
        if new.area != old.area:
            found.append(f'the area measure changed from "{old.area}" to "{new.area}"')
        used: set[str] = set()
        for before in old.models:
            for method, _ in before.methods:
                used.update(prompts.templates_used(method, few_shot=before.few_shot))
            now = self._models.get(before.name)
            if now is None:
                continue
            if now.few_shot != before.few_shot:
                found.append(f'few_shot changed for the model "{before.name}"')
            found += [
                f'the method {_label(*pair)} was removed from the model "{before.name}"'
                for pair in before.methods
                if pair not in now.methods
            ]
        found += [
            f"the template {key} changed"
            for key in sorted(used)
            if new.templates[key] != old.templates[key]
        ]
        if removed := [key for key in stored._examples if key not in self._examples]:
            found.append(f"examples were removed: {_some(removed)}")
        if changed := [
            example.id
            for example in old.examples
            if self._examples.get(example.id, example).digest != example.digest
        ]:
            found.append(f"examples changed: {_some(changed)}")
        return found

    def warnings(self) -> list[str]:
        examples = self._design.examples
        found = [
            f"The template {key} holds {{{word}}}, which is no placeholder there and is sent as it "
            "stands."
            for key, word in prompts.unfilled(self._design.templates)
        ]

        def warn(ids: list[str], what: str) -> None:
            if ids:
                found.append(f"{len(ids):,} of {len(examples):,} examples {what}: {_some(ids)}.")

        warn(
            [example.id for example in examples if not example.named],
            'have no "name", so if their text names the place, that is not masked',
        )
        warn(
            [e.id for e in examples if not e.gold.width_deg or e.gold.south == e.gold.north],
            "have a gold box without area, so their precision, recall and IoU are always 0",
        )
        if any(recaller for model in self._design.models for _, recaller in model.methods):
            warn(
                [e.id for e in examples if not any(mention.point for mention in e.mentions)],
                'have no mention with a point, so "augmented" gets only their description',
            )
            if (mentions := self._mentions())["missed"]:
                found.append(
                    f"{mentions['missed']:,} of {mentions['total']:,} mentions have no point, and "
                    "are left out of the prompts."
                )
        return found

    def count(self, model: str) -> int:
        return len(self._examples) * len(self._models[model].methods)

    def cells(self, model: str, seed: int) -> Iterator[Cell]:
        for key in shuffled(sorted(self._examples), seed, "examples"):
            for method, recaller in self._models[model].methods:
                yield key, method, recaller

    def question(self, model: str, cell: Cell) -> Question:
        key, method, recaller = cell
        example = self._examples[key]
        return Question(
            messages=prompts.messages(
                self._design.templates, example, method, few_shot=self._models[model].few_shot
            ),
            sample=f"{method}/{recaller}/{self._copy[key]}",
            context={"gold": example.gold.bbox, "description": example.description},
        )

    def label(self, cell: Cell) -> str:
        return _label(cell[1], cell[2])

    def rules(self) -> dict[str, Any]:
        return {"area": self._design.area}

    @classmethod
    def judge(cls, rules: dict[str, Any]) -> Judge:
        # Only judging needs shapely, and so numpy, which is slow to import.
        from geoeval.studies.geocoding.judging import judge

        return partial(judge, rules["area"])

    def columns(self, result: Result) -> dict[str, Any]:
        key, method, recaller = result.cell
        bbox = result.scores.get("bbox")
        centre = Box.from_bbox(bbox).centre if bbox else None
        return {
            "example_id": key,
            "method": method,
            "recaller": recaller or None,
            "bbox": bbox,
            "lat": centre.lat if centre else None,
            "lon": centre.lon if centre else None,
            **{k: result.scores.get(k) for k in ("precision", "recall", "iou", "distance_km")},
        }

    def summarise(
        self, results: Iterable[Result], repeats: int, answer_of: AnswerOf | None = None
    ) -> Summary:
        tallies = {
            (model.name, method, recaller): Tally(planned=len(self._examples) * repeats)
            for model in self._design.models
            for method, recaller in model.methods
        }
        for result in results:
            tallies[result.model, result.cell[1], result.cell[2]].add(result)
        groups = [
            {"model": model, "method": method, "recaller": recaller or None, **tally.figures()}
            for (model, method, recaller), tally in tallies.items()
        ]
        area, mentions = self._design.area, self._mentions()
        return Summary(
            data={
                "area": area,
                "examples": len(self._examples),
                "mentions": mentions,
                "results": groups,
            },
            tables=tables(groups, area, mentions),
        )

    def _mentions(self) -> dict[str, int]:
        points = [m.point for example in self._design.examples for m in example.mentions]
        return {"total": len(points), "missed": points.count(None)}


def _methods(
    settings: GeocodingSettings, own: GeocodingModelSettings, index: int
) -> list[tuple[str, str]]:
    """One model's methods, each with each recaller that it takes."""

    def chosen(
        kind: str, shared: list[str], mine: list[str] | None, valid: Sequence[str]
    ) -> list[str]:
        path = ("geocoding", f"{kind}s") if mine is None else ("models", index, f"{kind}s")
        words = shared if mine is None else mine
        if not words:
            raise SettingError(path, f"Name a {kind} at least. Choose from: {', '.join(valid)}.")
        check_choices(words, kind, valid, path)
        return words

    methods = chosen("method", settings.methods, own.methods, METHODS)
    recallers = []
    if own.recallers or "augmented" in methods:
        recallers = chosen("recaller", settings.recallers, own.recallers, RECALLERS)
    return [
        (method, recaller)
        for method in methods
        for recaller in (recallers if method == "augmented" else [""])
    ]


def _label(method: str, recaller: str) -> str:
    return f"{method} ({recaller})" if recaller else method


def _some(ids: Sequence[str]) -> str:
    more = f" and {len(ids) - 3:,} more" if len(ids) > 3 else ""
    return ", ".join(ids[:3]) + more
