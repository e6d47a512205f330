"""What the analysis needs to know of a leakage run."""

from collections.abc import Container

from msgspec import Struct

from geoeval.studies.leakage.design.conditions import CONDITIONS, Told


class LeakageDesign(Struct, frozen=True, kw_only=True):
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
    protocol: str
    keeps_old_rules: bool
    """Its protocol is not chosen, but the default of the release with which the run began."""
    window: int | None
    """None for the whole answer."""
    filters: list[str]
    max_rate: float | None
    max_unscored: float | None
    """None if the run has no gate."""
    indicators: dict[str, dict[str, float]]
    """By the indicator's name, and then by country."""

    @property
    def groups(self) -> dict[str | None, list[str]]:
        """The located conditions that are taken together to rank regions, countries and prompts.

        The built-in ones are ways of saying one thing, and are the group None. A user's own are
        there to be compared, so each is a group under its name, unless it is the only one.
        """
        located = [name for name, told in self.conditions.items() if told is Told.COUNTRY]
        pooled = located if len(located) == 1 else [name for name in located if name in CONDITIONS]
        groups: dict[str | None, list[str]] = {None: pooled} if pooled else {}
        return groups | {name: [name] for name in located if name not in pooled}
