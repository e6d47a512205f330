"""What a request asks of reasoning, and how much room it leaves for it."""

from typing import Any

from geoeval.models.settings import ModelSettings
from geoeval.services.providers.extra_body import merged
from geoeval.services.providers.families import thinks_by_default
from geoeval.services.providers.payload import dig

Reasoning = bool | int | str
"""Off or on, a budget in tokens, or an effort."""

EFFORT_TOKENS = {
    "minimal": 1024,
    "low": 2048,
    "medium": 4096,
    "high": 8192,
    "xhigh": 16384,
    "max": 32768,
}

_OFF = ("none", "disabled", "between_tools")

# Read from the finished request, so that a switch set in extra_body counts too. Budgets come first.
_SWITCHES = (
    ("thinking", "budget_tokens"),
    ("reasoning", "max_tokens"),
    ("generationConfig", "thinkingConfig", "thinkingBudget"),
    ("generationConfig", "thinkingConfig", "thinkingLevel"),
    ("reasoning_effort",),
    ("reasoning", "effort"),
    ("reasoning", "enabled"),
    ("chat_template_kwargs", "enable_thinking"),
    ("chat_template_kwargs", "thinking"),
    ("enable_thinking",),
    ("thinking", "type"),
)


def requested(parameters: dict[str, Any]) -> Reasoning | None:
    """What a request asks for, in any provider's format, or None if it leaves it to the model."""
    for path in _SWITCHES:
        value = dig(parameters, *path)
        if isinstance(value, bool):
            return value
        if isinstance(value, int):
            return value if value > 0 else value < 0  # Gemini's -1 lets the model choose.
        if isinstance(value, str):
            if value == "adaptive":
                value = str(dig(parameters, "output_config", "effort") or value)
            word = value.lower()
            return word if word in EFFORT_TOKENS else word not in _OFF
    return None


def switches(parameters: dict[str, Any]) -> dict[str, Any]:
    """The part of a request that `requested` reads."""
    found: dict[str, Any] = {}
    for path in _SWITCHES:
        if (value := dig(parameters, *path)) is not None:
            for key in reversed(path):
                value = {key: value}
            found = merged(found, value)
    return found


def is_switched_off(model: ModelSettings) -> bool:
    """Whether the run file asks for no reasoning. Some models reason even so."""
    return model.reasoning in (False, "none") or requested(model.extra_body) is False


def room_tokens(model: str, reasoning: Reasoning | None) -> int:
    """What the default output cap adds for reasoning."""
    if reasoning is None:
        reasoning = thinks_by_default(model)
    if isinstance(reasoning, bool):
        return EFFORT_TOKENS["medium"] if reasoning else 0
    return reasoning if isinstance(reasoning, int) else EFFORT_TOKENS[reasoning]
