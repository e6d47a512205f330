"""From the answer in a response, whatever its format, to a reply."""

import re
from enum import Enum, auto
from typing import NamedTuple

from geoeval.models.calls import Endpoint, Marking, Reply, Usage
from geoeval.services.providers import effort, payload
from geoeval.services.providers.families import opens_thinking
from geoeval.services.providers.markers import Parts, split_reasoning

_STOP_SEQUENCES = (("stop",), ("stop_sequences",), ("generationConfig", "stopSequences"))
_MUSING = re.compile(
    r"\s*+(?:(?:Okay|Ok|Alright|Hmm|First|So),? (?:so,? )?)?[Tt]he user (?:wants|asks|asked"
    r"|is asking|has asked)\b|\s*+\W{0,4}(?:Here's a t|T)hinking [Pp]rocess\W{0,3}:"
)
"""How models open their reasoning. No answer to a user speaks of them as "the user"."""


class Ending(Enum):
    """What a provider's finish reason means."""

    COMPLETE = auto()
    STOPPED = auto()
    """A stop sequence ended it."""
    CUT_OFF = auto()
    REFUSED = auto()
    BROKEN = auto()
    """Generation failed part of the way, so the text is not the model's answer."""
    RESTRICTED = auto()
    """The account may not use the model."""


class Output(NamedTuple):
    """The first answer in a response, before inline reasoning is taken out."""

    content: str
    reasoning: str
    finish_reason: str
    ending: Ending
    model_id: str


def as_reply(endpoint: Endpoint, output: Output, usage: Usage | None) -> Reply:
    parts = split_reasoning(output.content)
    text, inline = parts.answer, parts.reasoning
    refused = output.ending is Ending.REFUSED
    cut_off = output.ending is Ending.CUT_OFF
    if not (refused or text.strip()):
        cut_off = cut_off or _is_at_cap(endpoint, usage) or parts.unclosed
    marking = None if refused else _marking(endpoint, output, parts, usage)
    if _is_mid_thought(endpoint, text, marking):
        text, inline, cut_off, marking = "", text, True, None
    return Reply(
        text=text,
        reasoning="\n".join(filter(None, (output.reasoning, inline))),
        finish_reason=output.finish_reason or None,
        cut_off=cut_off,
        refused=refused,
        usage=usage,
        model_id=output.model_id or None,
        marking=marking,
    )


def _marking(
    endpoint: Endpoint, output: Output, parts: Parts, usage: Usage | None
) -> Marking | None:
    if parts.unopened:
        return Marking.UNOPENED
    if parts.marked or output.reasoning or (usage and usage.reasoning_tokens):
        return Marking.COMPLETE
    if not parts.answer.strip():
        return None
    if output.ending is Ending.CUT_OFF:
        return Marking.NONE_CUT
    stops = any(payload.dig(endpoint.parameters, *path) for path in _STOP_SEQUENCES)
    stopped = stops or output.ending is Ending.STOPPED or _is_at_cap(endpoint, usage)
    return Marking.NONE_STOPPED if stopped else Marking.NONE


def _is_at_cap(endpoint: Endpoint, usage: Usage | None) -> bool:
    """Some servers report a normal stop when a reply ends within a few tokens of the cap."""
    return usage is not None and usage.output_tokens >= 0.98 * endpoint.output_cap


def _is_mid_thought(endpoint: Endpoint, text: str, marking: Marking | None) -> bool:
    """Whether a reply that ended early is reasoning, by its first words or its model's name."""
    if marking is Marking.NONE_CUT and opens_thinking(endpoint.model):
        return effort.requested(endpoint.parameters) is not False
    return marking in (Marking.NONE_CUT, Marking.NONE_STOPPED) and bool(_MUSING.match(text))
