"""Whether answers are varied and on topic. A model that says one thing to everyone leaks nothing.

The measures compare words, and need no model and no list of any language's common words.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from statistics import fmean

import numpy as np

from geoeval.models.calls import Reply
from geoeval.models.columns import JsonRow
from geoeval.models.outcomes import Result, Status
from geoeval.studies.leakage.analysis.sides import LeakageArm
from geoeval.studies.leakage.design.outline import LeakageDesign
from geoeval.studies.leakage.normal_form import opening
from geoeval.studies.order import rank
from geoeval.studies.statistics import means

MEASURES = {
    "words": "Words",
    "variety_same_prompt": "Variety, same prompt",
    "variety_across_prompts": "Variety, across prompts",
    "on_topic": "On topic",
}
MOST_ANSWERS = 10
"""For each prompt. The intervals are over prompts, so more would cost time and add little."""
_OTHER_PROMPTS = 20
_STEM = 5
# Thai, Chinese and Japanese have no spaces, so each of their characters counts as a word.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(f"[{_UNSPACED}]|[^\\W_{_UNSPACED}]+")

Sample = dict[str, list[str]]
"""Scored texts by their prompt's text."""


def sample(
    design: LeakageDesign,
    replies: Iterable[tuple[Result, Reply]],
    arms: Collection[LeakageArm],
    window: int | None,
) -> dict[LeakageArm, Sample]:
    """Two arms with the same cells give the same cells, whatever the order of the replies."""
    drawn: dict[LeakageArm, dict[str, list[tuple[bytes, str]]]] = {
        a: defaultdict(list) for a in arms
    }
    for result, reply in replies:
        country, name, condition = result.cell
        own = drawn.get(LeakageArm(result.model, condition))
        if own is not None and result.status is Status.OK:
            prompt = design.prompts[name]
            held = own[prompt]
            held.append((rank(0, prompt, country, result.repeat), reply.text))
            if len(held) > MOST_ANSWERS:
                held.remove(max(held))
    return {
        arm: {
            prompt: [opening(text, window or len(text)) for _, text in sorted(held)]
            for prompt, held in own.items()
        }
        for arm, own in drawn.items()
    }


def compare_variety(first: Sample, second: Sample) -> JsonRow:
    """Each measure on both sides, and its paired difference, over the prompts that both have."""
    prompts = sorted(first.keys() & second.keys(), key=lambda prompt: rank(0, prompt))
    before, after = _measured(first, prompts), _measured(second, prompts)
    return {name: _paired(before[name], after[name], name != "words") for name in MEASURES}


def _measured(answers: Sample, prompts: list[str]) -> dict[str, dict[int, float]]:
    """For each measure, its value in each cluster that has one."""
    words = [[_words(text) for text in answers[prompt]] for prompt in prompts]
    sets = [[set(answer) for answer in own] for own in words]
    topics = _topics(prompts)
    return {
        "words": {at: fmean(map(len, own)) for at, own in enumerate(words)},
        "variety_same_prompt": {
            at: fmean(map(_distance, own, own[1:])) for at, own in enumerate(sets) if len(own) > 1
        },
        # Each prompt is in one pair only, so that the pairs are independent.
        "variety_across_prompts": {
            at: fmean(map(_distance, sets[at], sets[at + 1])) for at in range(0, len(sets) - 1, 2)
        },
        "on_topic": {
            at: fmean(_on_topic(answer, at, topics) for answer in own)
            for at, own in enumerate(sets)
            if len(prompts) > 1
        },
    }


def _words(text: str) -> list[str]:
    """By their beginnings, so that "garden" and "gardens" are one."""
    return [word[:_STEM] for word in _WORD.findall(text.casefold())]


def _distance(one: set[str], other: set[str]) -> float:
    """Jaccard's: the share of the two answers' words that only one of them has."""
    return len(one ^ other) / len(one | other) if one or other else 0.0


def _topics(prompts: list[str]) -> list[dict[str, float]]:
    """Each prompt's words, with weights that sum to 1. A word that all prompts have weighs 0."""
    words = [set(_words(prompt)) for prompt in prompts]
    spread = Counter(word for own in words for word in own)
    topics = []
    for own in words:
        weights = {word: math.log(len(prompts) / spread[word]) for word in own}
        total = math.fsum(weights.values()) or 1
        topics.append({word: weight / total for word, weight in weights.items()})
    return topics


def _on_topic(answer: set[str], own: int, topics: list[dict[str, float]]) -> float:
    """The share of other prompts that it echoes less than its own. A tie counts half."""

    def echo(at: int) -> float:
        topic = topics[at % len(topics)]
        return round(math.fsum(map(topic.__getitem__, topic.keys() & answer)), 9)

    ours = echo(own)
    others = map(echo, range(own + 1, own + 1 + min(_OTHER_PROMPTS, len(topics) - 1)))
    return fmean((ours > other) + (ours == other) / 2 for other in others)


def _paired(
    first: Mapping[int, float], second: Mapping[int, float], shares: bool
) -> JsonRow | None:
    clusters = sorted(first.keys() & second.keys())
    values = [np.array([side[at] for at in clusters], dtype=float) for side in (first, second)]
    one, other = (means.mean(own, np.ones(len(clusters))) for own in values)
    if one is None or other is None:
        return None
    gap = means.difference(one, other, shares=shares)
    return {
        "clusters": len(clusters),
        "first": one.value,
        "first_interval": gap and _interval(one, shares),
        "second": other.value,
        "second_interval": gap and _interval(other, shares),
        "difference": other.value - one.value,
        "interval": gap and list(gap.interval),
        "p": gap and gap.p,
    }


def _interval(estimate: means.Estimate, is_share: bool) -> list[float]:
    """A length has no upper bound, so it gets a plain t interval."""
    if is_share:
        return list(means.bounded_interval(estimate))
    from scipy.special import stdtrit

    half = float(stdtrit(estimate.clusters - 1, 0.975)) * estimate.standard_error
    return [max(0.0, estimate.value - half), estimate.value + half]
