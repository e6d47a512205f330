"""What the analysis needs to know of a leakage run."""

from collections.abc import Container

from msgspec import Struct

from geoeval.studies.leakage.conditions import Told


class Design(Struct, frozen=True, kw_only=True):
    """A cell is (country's alpha-3 code, prompt id, condition)."""

    models: list[str]
    countries: dict[str, str]
    """Names by code."""
    prompts: dict[str, str]
    """Texts by id, of the prompts that are in use."""
    conditions: dict[str, Told]
    """In the order in which they are shown. The baseline, if the run has it, is named `none`."""
    cells: dict[str, int]
    """How many cells each condition has, for one model and repeat. Controls may have fewer."""
    prompts_per_country: int | None
    """Set if each country has prompts of its own. Otherwise all share every prompt."""
    control_samples: int | None
    """Set if the controls have only this many cells for each prompt: fewer than the countries.

    A control is any condition that gives no country: `Told.NOTHING` and `Told.PLACEHOLDER` alike.
    All controls have the same (country, prompt) pairs, and a country may have none. It is never
    set together with `prompts_per_country`.
    """
    left_out: Container[tuple[str, str]]
    """The (country, prompt id) pairs in which the prompt names the country."""
    detector: str
    window: int | None
    """None for the full text."""
    max_rate: float | None
    indicators: dict[str, dict[str, float]]
    """By the indicator's name, and then by country."""
