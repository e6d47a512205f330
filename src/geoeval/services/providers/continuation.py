"""The request with which a stored run goes on. Our defaults change, but its answers must match."""

from msgspec.structs import replace

from geoeval.models.calls import Endpoint
from geoeval.models.errors import SettingError
from geoeval.models.settings import ModelSettings
from geoeval.services.providers import PROVIDERS, effort
from geoeval.services.providers.extra_body import merged


def as_begun(
    model: ModelSettings,
    fresh: Endpoint,
    begun: Endpoint,
    *,
    answer_tokens: int,
    temperature: float,
) -> Endpoint:
    """`fresh` with the parameters of `begun`, if they differ only in what the file leaves to us.

    That is how reasoning is switched off, and whether the study's temperature is sent.
    """
    provider = PROVIDERS[fresh.provider]
    extra = provider.extra_fields(model)
    if model.reasoning in (False, "none") and effort.requested(begun.parameters) is False:
        switched = merged(effort.switches(begun.parameters), extra)
        model = model.model_copy(update={"reasoning": None, "extra_body": switched})
    try:
        again = provider.endpoint(model, answer_tokens=answer_tokens, temperature=temperature)
    except SettingError:  # The file has changed, and no longer fits the stored switches.
        return fresh
    parameters = dict(again.parameters)
    if model.temperature is None and "temperature" not in extra | begun.parameters:
        parameters.pop("temperature", None)
    if parameters != begun.parameters:
        return fresh
    return replace(fresh, parameters=begun.parameters, output_cap=begun.output_cap)
