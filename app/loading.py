"""From a run file to a snapshot, with its providers and prices filled in."""

import hashlib
import math
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from geoeval.models.calls import Endpoint, Price
from geoeval.models.errors import InputError, SettingError, suggest
from geoeval.models.runs import Lane, Limits, Snapshot
from geoeval.models.settings import ModelSettings
from geoeval.producer.prices import listed_price
from geoeval.producer.run_file import RunFile, beside, read_run_file
from geoeval.producer.toml_source import TomlSource
from geoeval.studies.base import Study
from geoeval.workers.providers import PROVIDERS

_USUAL_CALL_S = 10
_MOST_DERIVED_CONCURRENCY = 1024


class Loaded(Struct, frozen=True, kw_only=True):
    """A valid run file."""

    snapshot: Snapshot
    study: Study
    source: TomlSource


def load(path: Path) -> Loaded:
    """Raises `InputError`. It needs no key, service or database."""
    file = read_run_file(path)
    lanes, problems = [], []
    for index, model in enumerate(file.models):
        try:
            lanes.append(_lane(file, model))
        except SettingError as error:
            problems.append(file.source.problem(("models", index, *error.path), str(error)))
    if problems:
        raise InputError("\n".join(problems))
    settings = file.settings
    snapshot = Snapshot(
        name=settings.name,
        study=settings.study,
        design=file.study.snapshot,
        lanes=lanes,
        seed=settings.seed,
        repeats=settings.repeats,
        reuse=settings.reuse,
        budget_usd=settings.budget_usd,
    )
    return Loaded(snapshot=snapshot, study=file.study, source=file.source)


def _lane(file: RunFile, model: ModelSettings) -> Lane:
    provider = PROVIDERS.get(model.provider)
    if provider is None:
        problem = f'there is no provider "{model.provider}". {suggest(model.provider, PROVIDERS)}'
        raise SettingError(("provider",), problem)
    endpoint = provider.endpoint(
        model, answer_tokens=file.study.answer_tokens, temperature=file.study.temperature
    )
    if not endpoint.base_url and (folder := beside(file.source.path, model.model)).is_dir():
        endpoint = replace(endpoint, model=str(folder.resolve()))
    if model.price:
        price: Price | None = Price(input=model.price.input, output=model.price.output)
    else:
        price = listed_price(endpoint)
    if price is None and file.settings.budget_usd is not None:
        raise SettingError(
            ("price",),
            f'budget_usd needs a price, and none is known for "{model.model}". '
            "Add price = { input = ..., output = ... }, in USD per million tokens.",
        )
    stated = model if model.limits is None else file.settings.limits[model.limits]
    # A stated rate is meant to be reached, so the default must not be what holds it back.
    for_rate = min(math.ceil((stated.rpm or 0) / 60 * _USUAL_CALL_S), _MOST_DERIVED_CONCURRENCY)
    limits = Limits(
        group=_own_group(endpoint) if model.limits is None else f"named:{model.limits}",
        rpm=stated.rpm,
        tpm=stated.tpm,
        concurrency=stated.concurrency or max(provider.concurrency, for_rate),
    )
    return Lane(
        name=model.name,
        endpoint=endpoint,
        limits=limits,
        price=price,
        timeout_s=model.timeout_s or provider.timeout_s,
        max_attempts=model.max_attempts,
    )


def _own_group(endpoint: Endpoint) -> str:
    """Providers count by key and model, so all runs that use the same pair share its limits."""
    identity = repr((endpoint.base_url, endpoint.model, endpoint.api_key_env))
    return f"endpoint:{hashlib.sha256(identity.encode()).hexdigest()[:16]}"
