"""Every error that geoeval raises on purpose."""

import difflib
from collections.abc import Iterable
from typing import Any

KeyPath = tuple[str | int, ...]
"""The keys and positions that lead to a setting of a run file."""


class GeoevalError(Exception):
    """The root. Its message is written for users and is shown without a traceback."""


class InputError(GeoevalError):
    """A file, option or setting is wrong, and nothing was started."""


class SettingError(InputError):
    """One setting of a run file is wrong. Whoever read the file adds its name and the line.

    `path` leads to the setting from the table being checked, as in `("countries", 2)`.
    """

    def __init__(self, path: KeyPath, problem: str) -> None:
        super().__init__(problem)
        self.path = path


class UnstorableError(InputError):
    """The database works, but will not take a value."""


class ServiceError(GeoevalError):
    """Redis, the database or a local model cannot be used. Stored work is safe."""


class StoreUnavailableError(ServiceError):
    """The database is locked, full or out of reach."""


class BrokerUnavailableError(ServiceError):
    """Redis is out of reach or refuses commands."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C or SIGTERM stopped a run, and the calls in flight are stored.

    It is a `KeyboardInterrupt`, so that a loop over runs does not go on spending.
    """

    def __init__(self, partial: Any) -> None:
        super().__init__("The run was stopped. Run it again to resume.")
        self.partial = partial
        """What the function would have returned, from the outcomes so far."""


def suggest(word: str, valid: Iterable[str], *, strict: bool = False) -> str:
    """A sentence with the nearest valid spelling of `word`, or with the choices if none is near.

    With `strict`, it is empty if none is near.
    """
    choices = {choice.casefold(): choice for choice in valid}
    cutoff = 0.6 if strict or len(choices) <= 20 else 0
    nearest = difflib.get_close_matches(word.casefold(), choices, n=1, cutoff=cutoff)
    if nearest:
        return f'Did you mean "{choices[nearest[0]]}"?'
    return "" if strict else f"Choose from: {', '.join(choices.values())}."
