"""The run file that evaluates the base and the tuned model on what was held out."""

from typing import Any

import tomlkit
from msgspec import Struct

from geoeval.models.runs import Lane, Snapshot
from geoeval.models.settings import ModelSettings
from geoeval.services.providers import PROVIDERS, effort
from geoeval.studies import study_class
from geoeval.studies.training_sets import TrainingSet

HELD_OUT, RUN_FILE = "held-out.jsonl", "evaluate.toml"
_TRAINED = """\
# The base and the tuned model, on the {items} that were held out of training. In this folder:
#
#   geoeval run {file}
"""
_UNTRAINED = """\
# The base model, on the {items} that were held out of train.jsonl. `geoeval tune` adds the tuned
# model when it has trained one. For one that was tuned elsewhere, copy the [[models]] entry, and
# set its name and model{also}.
"""


class Evaluation(Struct, frozen=True, kw_only=True):
    snapshot: Snapshot
    lane: Lane
    base: str | None
    """The weights that are served here. None leaves the model at its provider."""
    data: TrainingSet
    items: str

    def name(self, digest: str, *, tuned: bool) -> str:
        """Another adapter or another split makes another run, so no name is taken already."""
        return f"{self.snapshot.name[:100]}-{'tuned' if tuned else 'held-out'}-{digest[:6]}"

    def models(self) -> tuple[str, str]:
        taken = not {"base", "tuned"}.isdisjoint(self.data.taken)
        return ("base model", "tuned model") if taken else ("base", "tuned")

    def text(self, name: str, *, tuned: bool, file: str = RUN_FILE) -> str:
        snapshot, data = self.snapshot, self.data
        entry, limits = (self._local(), {}) if self.base else self._hosted()
        names = self.models()
        models = [{"name": names[0]} | entry | data.base]
        if tuned:
            models.append({"name": names[1]} | entry | {"adapter": "."} | data.tuned)
        values = {
            "name": name,
            "study": snapshot.study,
            "budget_usd": None if self.base else snapshot.budget_usd,
            "seed": snapshot.seed or None,
            "repeats": snapshot.repeats if snapshot.repeats > 1 else None,
            "reuse": snapshot.reuse,
            "limits": limits or None,
            "models": models,
            snapshot.study: {self.items: HELD_OUT} | data.table,
        }
        also = f", and {tomlkit.dumps(data.tuned).strip()}" if data.tuned else ""
        heading = (_TRAINED if tuned else _UNTRAINED).format(items=self.items, file=file, also=also)
        return f"{heading}\n{tomlkit.dumps(_given(values))}"

    def template_arguments(self) -> dict[str, object]:
        """What the model's chat template is told, in the evaluation and so in training."""
        parameters = self.lane.endpoint.parameters
        own = parameters.get("chat_template_kwargs")
        if isinstance(own, dict):
            return own
        return {"enable_thinking": False} if effort.requested(parameters) is False else {}

    def _local(self) -> dict[str, Any]:
        lane, arguments = self.lane, self.template_arguments()
        parameters, usual = lane.endpoint.parameters, PROVIDERS.require("local")
        entry = {
            "provider": "local",
            "model": self.base,
            "max_tokens": lane.endpoint.output_cap,
            "temperature": parameters.get("temperature"),
            "extra_body": {"chat_template_kwargs": arguments} if arguments else None,
        }
        if lane.is_local and lane.limits.concurrency != usual.concurrency:
            entry["concurrency"] = lane.limits.concurrency
        if lane.is_local and lane.timeout_s != usual.timeout_s:
            entry["timeout_s"] = lane.timeout_s
        return _given(entry)

    def _hosted(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The entry that sends what the run sent, and the shared limits that it names.

        A snapshot keeps the request and not the settings behind it, so all that the provider
        would not send by itself goes into `extra_body`.
        """
        lane, endpoint = self.lane, self.lane.endpoint
        provider, study = PROVIDERS.require(endpoint.provider), study_class(self.snapshot.study)
        entry = _given(
            {
                "provider": endpoint.provider,
                "model": endpoint.model,
                "base_url": None if endpoint.base_url == provider.base_url else endpoint.base_url,
                "api_key_env": endpoint.api_key_env,
                "api_version": endpoint.api_version,
                "max_tokens": endpoint.output_cap,
            }
        )
        plain = provider.endpoint(
            ModelSettings(name=lane.name, **entry),
            answer_tokens=endpoint.output_cap,
            temperature=study.temperature,
        )
        entry["extra_body"] = _beyond(endpoint.parameters, plain.parameters) or None
        entry |= {"timeout_s": lane.timeout_s, "max_attempts": lane.max_attempts}
        if lane.price and not lane.price.from_table:
            entry["price"] = {"input": lane.price.input, "output": lane.price.output}
        limits = _given({key: getattr(lane.limits, key) for key in ("rpm", "tpm", "concurrency")})
        kind, _, group = lane.limits.group.partition(":")
        if kind == "named":
            return _given(entry) | {"limits": group}, {group: limits}
        return _given(entry) | limits, {}


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def _beyond(wanted: dict[str, Any], present: dict[str, Any]) -> dict[str, Any]:
    found = {}
    for key, value in wanted.items():
        own = present.get(key)
        if own != value:
            both_tables = isinstance(own, dict) and isinstance(value, dict)
            found[key] = _beyond(value, present[key]) if both_tables else value
    return found
