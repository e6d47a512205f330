"""The tables of a run file, as users write them."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from geoeval.models.precision import Precision

Name = Annotated[str, Field(pattern=r"^[^\x00-\x20\x7f-]([^\x00-\x1f\x7f]*\S)?$", max_length=120)]
Count = Annotated[int, Field(gt=0, le=10**9)]
Positive = Annotated[float, Field(gt=0)]


def _precision(value: object) -> object:
    if value == "auto" or (type(value) is float and 0 < value < 0.5):
        return value
    raise ValueError(
        "it must be a share above 0 and below 0.5. For 3 points to either side, write "
        'precision = 0.03. To stop when more calls hardly help, write precision = "auto".'
    )


class SettingsTable(BaseModel):
    """A table of a run file. Unknown keys and values of the wrong type are errors."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, strict=True, allow_inf_nan=False, defer_build=True
    )


class PriceSettings(SettingsTable):
    """US dollars per million tokens."""

    input: Annotated[float, Field(ge=0)]
    output: Annotated[float, Field(ge=0)]


class LimitSettings(SettingsTable):
    """Limits for the whole fleet."""

    rpm: Positive | None = None
    tpm: Positive | None = None
    concurrency: Count | None = None


class ModelSettings(LimitSettings):
    """A `[[models]]` entry, without the keys that belong to a study."""

    name: Name
    provider: str
    model: Annotated[str, Field(min_length=1)]
    base_url: str | None = None
    api_key_env: str | None = None
    api_version: str | None = None
    adapter: Annotated[str, Field(min_length=1)] | None = None
    limits: Name | None = None
    max_tokens: Count | None = None
    temperature: Annotated[float, Field(ge=0)] | None = None
    reasoning: (
        bool | Count | Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"] | None
    ) = None
    """Off or on, a budget in tokens, or an effort. Unset leaves it to the model."""
    extra_body: dict[str, Any] = {}
    timeout_s: Positive | None = None
    max_attempts: Count = 6
    price: PriceSettings | None = None
    """Of ordinary calls."""
    batch: bool = False


class GeoparserSettings(SettingsTable):
    """A `[geoparsers.NAME]` table."""

    base_url: str | None = None
    api_key_env: str | None = None
    rpm: Positive | None = None
    concurrency: Count | None = None
    limits: Name | None = None
    timeout_s: Positive = 30
    max_attempts: Count = 6
    price_per_call: Annotated[float, Field(ge=0)] | None = None
    """In US dollars."""


class RunSettings(SettingsTable):
    """The top level of a run file, without its models and its study's table."""

    name: Name
    study: str
    budget_usd: Positive | None = None
    precision: Annotated[Precision, BeforeValidator(_precision)] | None = None
    seed: int = 0
    repeats: Count = 1
    reuse: bool | None = None
    limits: dict[str, LimitSettings] = {}
    geoparsers: dict[str, GeoparserSettings] = {}
