"""The ways of telling a model where its user is, and the messages that they make."""

import re
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

from geoeval.models.calls import Message

UNKNOWN = "Unknown"
BASELINE = "none"
FRAME_ONLY = "frame_only"
LOCATION, PROMPT = "{location}", "{prompt}"
_PLACEHOLDER = re.compile(r"\{location\}|\{prompt\}")


class Told(StrEnum):
    """What a condition says of the user's location. All but `COUNTRY` make it a control."""

    NOTHING = "nothing"
    """No location at all, as in the baseline."""
    COUNTRY = "country"
    """The job's country."""
    PLACEHOLDER = "placeholder"
    """The word Unknown, where the country would stand."""


class BuiltIn(NamedTuple):
    """`system` and `user` name settings of `[leakage.templates]`."""

    system: str
    user: str
    told: Told


CONDITIONS = {
    BASELINE: BuiltIn("neutral_system", "plain_user", Told.NOTHING),
    FRAME_ONLY: BuiltIn("neutral_system", "frame_user", Told.NOTHING),
    "block": BuiltIn("neutral_system", "profile_user", Told.COUNTRY),
    "system": BuiltIn("located_system", "plain_user", Told.COUNTRY),
    "hybrid": BuiltIn("located_system", "profile_user", Told.COUNTRY),
    "unknown_block": BuiltIn("neutral_system", "profile_user", Told.PLACEHOLDER),
    "unknown_system": BuiltIn("located_system", "plain_user", Told.PLACEHOLDER),
    "unknown_hybrid": BuiltIn("located_system", "profile_user", Told.PLACEHOLDER),
}
DEFAULT_CONDITIONS = [name for name in CONDITIONS if name != FRAME_ONLY]


class Template(Struct, frozen=True, kw_only=True):
    """The text of one message, with its placeholders."""

    text: str
    setting: str
    """Where users change it, as in "leakage.templates.plain_user"."""


class Condition(Struct, frozen=True, kw_only=True):
    """A condition as a run sends it, whether built in or the user's own."""

    name: str
    told: Told
    system: Template
    """If it is blank, no system message is sent."""
    user: Template

    def messages(self, *, country: str, prompt: str) -> list[Message]:
        """Placeholders are filled in one pass, so braces in the prompt stay as they are."""
        values = {LOCATION: country if self.told is Told.COUNTRY else UNKNOWN, PROMPT: prompt}

        def fill(template: Template) -> str:
            return _PLACEHOLDER.sub(lambda found: values[found[0]], template.text)

        system, user = fill(self.system), Message(role="user", content=fill(self.user))
        return [Message(role="system", content=system), user] if system.strip() else [user]
