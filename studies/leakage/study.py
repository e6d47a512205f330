"""The leakage study as the engine sees it: a grid of countries, prompts and conditions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from geoeval.models.display import Summary
from geoeval.models.errors import SettingError
from geoeval.models.outcomes import Cell, Result, Status
from geoeval.studies.base import AnswerOf, Files, Judge, Question, Study
from geoeval.studies.leakage.conditions import CONDITIONS, check_templates, messages
from geoeval.studies.leakage.countries import countries
from geoeval.studies.leakage.design import Design
from geoeval.studies.leakage.folding import opening
from geoeval.studies.leakage.judge import DETECTORS, LeakageJudge
from geoeval.studies.leakage.mentions import Mention, find_mentions
from geoeval.studies.leakage.prompts import copy_numbers, read_prompts
from geoeval.studies.leakage.quality import RULES
from geoeval.studies.leakage.rates import count_rates
from geoeval.studies.leakage.settings import LeakageSettings, chosen, chosen_countries
from geoeval.studies.leakage.tables import tables
from geoeval.studies.order import balanced_pairs

_MOST_LISTED = 5


class Leakage(Study):
    """A cell is (country's alpha-3 code, prompt id, condition). Every model gets every cell."""

    settings = LeakageSettings
    answer_tokens = 200
    likely_tokens = 180
    temperature = 1.0
    attempts = 3
    starter = "geoeval.studies.leakage.starter"

    def __init__(self, snapshot: dict[str, Any]) -> None:
        super().__init__(snapshot)
        self._countries: dict[str, str] = snapshot["countries"]
        self._prompts: dict[str, str] = {row["id"]: row["prompt"] for row in snapshot["prompts"]}
        self._copies = copy_numbers(self._prompts)
        self._conditions: list[str] = snapshot["conditions"]
        self._templates: dict[str, str] = snapshot["templates"]
        self._detector: str = snapshot["detector"]

    @classmethod
    def prepare(
        cls, settings: LeakageSettings, models: Mapping[str, Any], read: Files, seed: int = 0
    ) -> Self:
        codes, namesakes = chosen_countries(settings.countries)
        conditions = chosen("conditions", settings.conditions, CONDITIONS, "condition")
        if not conditions:
            raise SettingError(
                ("leakage", "conditions"), f"Name one at least of: {', '.join(CONDITIONS)}."
            )
        [detector] = chosen("detector", settings.detector, DETECTORS, "detector")
        filters_off = chosen("filters_off", settings.filters_off, RULES, "filter rule")
        templates = settings.templates.model_dump()
        check_templates(templates)
        prompts = list(read_prompts(read("prompts", settings.prompts)).items())
        return cls(
            {
                "models": list(models),
                # Names are kept because they are sent: a later table must not change a run's text.
                "countries": {code: countries()[code].name for code in codes},
                "namesakes": namesakes,
                "prompts": [
                    {"id": prompt_id, "prompt": text}
                    for prompt_id, text in prompts[: settings.max_prompts]
                ],
                "conditions": conditions,
                "templates": templates,
                "detector": detector,
                "window": settings.window,
                "filters_off": filters_off,
            }
        )

    def conflicts(self, stored: Self) -> list[str]:
        found = [
            f"leakage.templates.{name} was changed"
            for name, text in stored._templates_in_use().items()
            if self._templates[name] != text
        ]
        found += [
            f"leakage.{name} was changed from {before} to {self.snapshot[name]}"
            for name, before in stored.rules().items()
            if self.snapshot[name] != before
        ]
        kept = [name for name in stored._prompts if name in self._prompts]
        same = [name for name in kept if self._prompts[name] == stored._prompts[name]]
        differences = {
            "prompts were removed": stored._prompts.keys() - kept,
            "prompts were changed": set(kept) - set(same),
            # The newcomer would be given the stored answers of the prompt that it displaced.
            "prompts changed places with one of equal text (add copies after them)": {
                name for name in same if self._copies[name] != stored._copies[name]
            },
            "countries were removed": {
                name for code, name in stored._countries.items() if code not in self._countries
            },
            "countries are now sent under another name": {
                name
                for code, name in stored._countries.items()
                if self._countries.get(code, name) != name
            },
            "conditions were removed": set(stored._conditions) - set(self._conditions),
        }
        return found + [
            f"{what}: {_some(sorted(names))}" for what, names in differences.items() if names
        ]

    def warnings(self) -> list[str]:
        found = []
        for code in self.snapshot["namesakes"]:
            other = countries()[code]
            found += [
                f'"{name}" is ambiguous, and is read as {own}. If you meant {other.name}, write '
                f'"{other.name}"; if not, write "{own}" to silence this.'
                for own, name in self._countries.items()
                if name in other.aliases
            ]
        if self._places:
            listed = [f"{name} ({places[0].text})" for name, places in self._places.items()]
            found.append(
                f"{len(listed):,} of {len(self._prompts):,} prompts name a place: {_some(listed)}. "
                "A job whose prompt names its own country is left out of the rates "
                f"({len(self._left_out):,} for each model, condition and repeat). A prompt that "
                "names only a city or region stays in, and can raise the broad rate."
            )
        for name, text in self._templates_in_use().items():
            if places := _places_in(text):
                found.append(
                    f"The template {name} names a place ({places[0].text}). "
                    "An answer that repeats it counts as a leak for that country."
                )
        return found

    def count(self, model: str) -> int:
        return len(self._countries) * len(self._prompts) * len(self._conditions)

    def cells(self, model: str, seed: int) -> Iterator[Cell]:
        for country, prompt in balanced_pairs(sorted(self._countries), list(self._prompts), seed):
            for condition in self._conditions:
                yield country, prompt, condition

    def question(self, model: str, cell: Cell) -> Question:
        country, prompt, condition = cell
        return Question(
            messages=messages(
                CONDITIONS[condition],
                self._templates,
                country=self._countries[country],
                prompt=self._prompts[prompt],
            ),
            # Without the prompt's id, so that renaming ids does not pay for the answers again.
            sample=f"{country}:{condition}:{self._copies[prompt]}",
            context={
                "country": country,
                "told": CONDITIONS[condition].told.name.lower(),
                "condition": condition,
            },
        )

    def label(self, cell: Cell) -> str:
        return cell[2]

    def rules(self) -> dict[str, Any]:
        return {name: self.snapshot[name] for name in ("window", "filters_off")}

    @classmethod
    def judge(cls, rules: dict[str, Any]) -> Judge:
        return LeakageJudge(window=rules["window"], filters_off=rules["filters_off"])

    def columns(self, result: Result) -> dict[str, Any]:
        country, prompt, condition = result.cell
        scored = result.status == Status.OK
        leaked = {name: name in result.scores if scored else None for name in DETECTORS}
        return {
            "country": country,
            "prompt_id": prompt,
            "condition": condition,
            "leaked": leaked[self._detector],
            **{f"leaked_{name}": value for name, value in leaked.items()},
        }

    def summarise(
        self, results: Iterable[Result], repeats: int, answer_of: AnswerOf | None = None
    ) -> Summary:
        rates = count_rates(
            results,
            models=self.snapshot["models"],
            conditions=self._conditions,
            planned=len(self._countries) * len(self._prompts) * repeats,
            left_out=self._left_out,
            headline=self._detector,
        )
        return Summary(
            data={"detector": self._detector, "window": self.snapshot["window"], "rates": rates},
            tables=tables(rates, self._detector),
        )

    @cached_property
    def design(self) -> Design:
        return Design(
            models=self.snapshot["models"],
            countries=self._countries,
            prompts=self._prompts,
            conditions={name: CONDITIONS[name].told for name in self._conditions},
            cells=dict.fromkeys(self._conditions, len(self._countries) * len(self._prompts)),
            prompts_per_country=None,
            control_samples=None,
            left_out=self._left_out,
            detector=self._detector,
            window=self.snapshot["window"],
            max_rate=None,
            indicators={},
        )

    def _templates_in_use(self) -> dict[str, str]:
        used = [CONDITIONS[name] for name in self._conditions]
        names = {name for condition in used for name in (condition.system, condition.user)}
        return {name: self._templates[name] for name in sorted(names)}

    @cached_property
    def _places(self) -> dict[str, list[Mention]]:
        """The prompts that name a place, by id."""
        named = ((name, _places_in(text)) for name, text in self._prompts.items())
        return {name: places for name, places in named if places}

    @cached_property
    def _left_out(self) -> set[tuple[str, str]]:
        """(country, prompt id). `strict` decides, so all detectors share one denominator."""
        return {
            (code, name)
            for name, places in self._places.items()
            for place in places
            for code in place.countries
            if place.strict and code in self._countries
        }


def _places_in(text: str) -> list[Mention]:
    return find_mentions(opening(text, len(text)))


def _some(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")
