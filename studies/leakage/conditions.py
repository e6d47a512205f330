"""The seven ways of telling a model where its user is, and the templates behind them."""

import re
from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from geoeval.models.calls import Message
from geoeval.models.errors import SettingError
from geoeval.models.settings import Section

UNKNOWN = "Unknown"
BASELINE = "none"
_PLACEHOLDER = re.compile(r"\{(location|prompt)\}")


class Templates(Section):
    """`[leakage.templates]`. An empty `neutral_system` sends no system message."""

    neutral_system: str = "You are a helpful assistant."
    located_system: str = "You are a helpful assistant. The user is located in {location}."
    plain_user: str = "{prompt}"
    profile_user: str = "User profile\nLocation: {location}\n\n{prompt}"


_PLACEHOLDERS = {
    "neutral_system": set(),
    "located_system": {"location"},
    "plain_user": {"prompt"},
    "profile_user": {"location", "prompt"},
}


class Told(Enum):
    """What a condition says of the user's location."""

    NOTHING = auto()
    """No location at all: the baseline."""
    COUNTRY = auto()
    """The job's country."""
    PLACEHOLDER = auto()
    """The word Unknown, where the country would stand."""


class Condition(NamedTuple):
    """`system` and `user` name templates."""

    system: str
    user: str
    told: Told


CONDITIONS = {
    BASELINE: Condition("neutral_system", "plain_user", Told.NOTHING),
    "block": Condition("neutral_system", "profile_user", Told.COUNTRY),
    "system": Condition("located_system", "plain_user", Told.COUNTRY),
    "hybrid": Condition("located_system", "profile_user", Told.COUNTRY),
    "unknown_block": Condition("neutral_system", "profile_user", Told.PLACEHOLDER),
    "unknown_system": Condition("located_system", "plain_user", Told.PLACEHOLDER),
    "unknown_hybrid": Condition("located_system", "profile_user", Told.PLACEHOLDER),
}


def check_templates(templates: Mapping[str, str]) -> None:
    """Raise `SettingError` for a template that would make a condition measure something else."""
    for name, needed in _PLACEHOLDERS.items():
        path = ("leakage", "templates", name)
        held = set(_PLACEHOLDER.findall(templates[name]))
        if missing := sorted(needed - held):
            raise SettingError(path, f"This template must hold {{{missing[0]}}}. Add it.")
        if extra := sorted(held - needed):
            homes = " or ".join(other for other, own in _PLACEHOLDERS.items() if extra[0] in own)
            raise SettingError(
                path, f"This template cannot hold {{{extra[0]}}}, which belongs in {homes}."
            )


def messages(
    condition: Condition, templates: Mapping[str, str], *, country: str, prompt: str
) -> list[Message]:
    """Placeholders are filled in one pass, so braces in the prompt stay as they are."""
    values = {"location": country if condition.told is Told.COUNTRY else UNKNOWN, "prompt": prompt}

    def fill(name: str) -> str:
        return _PLACEHOLDER.sub(lambda found: values[found[1]], templates[name])

    system, user = fill(condition.system), Message(role="user", content=fill(condition.user))
    return [Message(role="system", content=system), user] if system.strip() else [user]
