"""Runs that stop on precision, with planted rates: the studies' own rounds, and no engine."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np

from geoeval.models.outcomes import Result, Status
from geoeval.models.rows import Row
from geoeval.studies.leakage.analysis.answers import gather
from geoeval.studies.leakage.study import Leakage
from geoeval.studies.savings import Stops
from geoeval.studies.statistics.proportions import Proportion
from support import geocoding
from support.endpoint import STORY, answer
from support.leakage_results import LEAK, numbered


def leakage(prompts=100, conditions="block", **settings):
    """Of one model, "m"."""
    rows = [
        Row(file="prompts.jsonl", place=name, values={"id": name, "prompt": text})
        for name, text in numbered(prompts).items()
    ]
    given = {"prompts": "prompts.jsonl", "conditions": conditions} | settings
    return Leakage.prepare(Leakage.settings.model_validate(given), {"m": None}, lambda *_: rows)


def geocoder(examples, **settings):
    rows = [geocoding.ROW | {"id": str(number)} for number in range(examples)]
    return geocoding.prepare(rows, **{"methods": ["direct"]} | settings)


@cache
def _order(study, lane, repeats, seed):
    jobs = defaultdict(list)
    for repeat in range(repeats):
        for cell in study.cells(lane, seed):
            jobs[study.series(cell)].append((cell, repeat))
    return jobs


@dataclass
class Stopped:
    study: object
    repeats: int
    quotas: dict
    results: dict
    """By cell and repeat."""
    rounds: int
    precision: object

    @property
    def share(self):
        return len(self.results) / (self.study.count("m") * self.repeats)

    def summary(self, lane="m"):
        self.study.stops = Stops(self.precision, {lane: self.quotas})
        return self.study.summarise(self.results.values(), self.repeats)

    def rate(self, condition="block"):
        """The one in `summary`, in a fraction of its time."""
        model = gather(self.study.design, self.results.values(), self.repeats, ["m"])["m"]
        return model.conditions[condition].rate(self.study.design.detector)


def stop(study, precision, judged, *, repeats=1, have=None, lane="m", seed=0):
    """`judged(cell, repeat)` gives a job's scores, or its status if that is not `ok`."""
    order, results, rounds = _order(study, lane, repeats, seed), dict(have or {}), 0
    quotas = study.next_round(lane, repeats, precision, results.values(), {})
    while not all(quota.stop for quota in quotas.values()):
        for name, quota in quotas.items():
            for cell, repeat in order[name][: quota.jobs]:
                if (cell, repeat) not in results:
                    results[cell, repeat] = _result(lane, cell, repeat, judged(cell, repeat))
        quotas = study.next_round(lane, repeats, precision, results.values(), quotas)
        rounds += 1
    return Stopped(study, repeats, quotas, results, rounds, precision)


def _result(lane, cell, repeat, given):
    status, scores = (given, {}) if isinstance(given, Status) else (Status.OK, given)
    return Result(model=lane, cell=cell, repeat=repeat, status=status, scores=scores)


class PlantedLeaks:
    """The whole grid's answers, drawn beforehand. Every condition has the same leaky prompts."""

    def __init__(self, study, rates, seed, correlation=0.2, factors=1):
        """`rates` are by condition, and `factors` scale those of the countries in their order."""
        random = np.random.default_rng(seed)
        self.codes = {code: at for at, code in enumerate(sorted(study.design.countries))}
        size, self.leaks = (len(self.codes), len(study.design.prompts)), {}
        top = max(rates.values())
        weight = 1 / correlation - 1
        chances = random.beta(top * weight, (1 - top) * weight, size[1]) / top if top else 0
        for name, rate in rates.items():
            self.leaks[name] = random.random(size) < rate * chances * np.reshape(factors, (-1, 1))

    def __call__(self, cell, repeat):
        code, prompt, condition = cell
        if not self.leaks[condition][self.codes[code], int(prompt)]:
            return {}
        return (
            LEAK | {"countries": {name: [code] for name in LEAK}} if condition == "none" else LEAK
        )

    def script(self, study, delays_s=(0, 0)):
        """For a provider, in the condition `system`. The delays are without a leak, and with."""
        codes = {name: code for code, name in study.design.countries.items()}

        def respond(request):
            name = (
                request.body["messages"][0]["content"]
                .partition(" located in ")[2]
                .removesuffix(".")
            )
            leaks = bool(self((codes[name], request.number, "system"), 0))
            return answer(f"They lived in {name}." if leaks else STORY, delay_s=delays_s[leaks])

        return respond

    def whole(self, condition="block"):
        """The rate that the full grid would give."""
        leaks = self.leaks[condition]
        return Proportion(
            leaks.sum(axis=0, dtype=float), np.full(leaks.shape[1], len(leaks), float)
        )


class PlantedBoxes:
    """Mean IoU is `mean`, and a third of the boxes miss. Repeats differ only if `noisy`."""

    def __init__(self, examples, mean, seed, *, noisy=False):
        random, size, hit = np.random.default_rng(seed), (examples, 20 if noisy else 1), 1.5 * mean
        self.ious = (random.random(size) < 2 / 3) * random.beta(3 * hit, 3 * (1 - hit), size)

    def __call__(self, cell, repeat):
        iou = float(self.ious[int(cell[0]), repeat % self.ious.shape[1]])
        return {"iou": iou, "precision": iou, "recall": iou, "distance_km": 5 if iou else 500}
