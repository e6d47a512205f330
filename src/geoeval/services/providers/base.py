"""What the engine asks of a provider, and the steps that all formats share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from msgspec.structs import replace

from geoeval.models.calls import Allowance, Endpoint, Failure, Message, Remedy, Reply, Usage
from geoeval.models.errors import SettingError
from geoeval.models.settings import ModelSettings
from geoeval.services.providers import effort, extra_body, payload, rate_headers
from geoeval.services.providers.address import checked_url, checked_variable
from geoeval.services.providers.effort import Reasoning
from geoeval.services.providers.error_types import AT_CAP
from geoeval.services.providers.families import always_thinks, least_effort
from geoeval.services.providers.faults import read_fault
from geoeval.services.providers.missing_v1 import missing_v1
from geoeval.services.providers.output import Ending, Output, as_reply
from geoeval.services.providers.rules import FORBIDDEN, Rule, one_line, sort


class Provider(ABC):
    """It knows a JSON format, and does no I/O. Headers come with their names in lower case."""

    base_url: ClassVar[str | None] = None
    """The provider's own address, or None if the run file must give one."""
    api_key_env: ClassVar[str | None] = None
    """The usual variable for its key, or None if it needs none."""
    key_header: ClassVar[tuple[str, str]] = ("authorization", "Bearer ")
    """The header that carries the key, and what stands before the key in it."""
    concurrency: ClassVar[int] = 64
    """Calls in flight when the run file sets no limit."""
    timeout_s: ClassVar[float] = 300
    """The deadline of a call when the run file sets none."""
    rules: ClassVar[tuple[Rule, ...]] = ()
    """Its own failures. `rules.COMMON` sorts the rest."""
    has_versions: ClassVar[bool] = False
    """It takes the `api_version` setting."""
    usually_at_v1: ClassVar[bool] = False
    """Most of its servers want `/v1` in the address, but not all, so it cannot be added."""

    def address(self, url: str, model: ModelSettings) -> str:
        """The one form of the several in which people write this provider's address."""
        return url

    def version(self, url: str, model: ModelSettings) -> str | None:
        return None

    def cap_field(self, model: ModelSettings, tokens: int) -> dict[str, Any]:
        return {"max_tokens": tokens}

    def reasoning_fields(self, model: ModelSettings, reasoning: Reasoning) -> dict[str, Any]:
        """`reasoning` is never "none". Raises `SettingError` for what cannot be asked."""
        problem = f'The provider "{model.provider}" has no such setting. Use extra_body.'
        raise SettingError(("reasoning",), problem)

    def least_reasoning(self, model: ModelSettings) -> Reasoning:
        """What `reasoning = false` asks for: False, or the lowest effort if it cannot be off."""
        return least_effort(model.model) or False

    def takes_temperature(self, model: ModelSettings, temperature: float, thinks: bool) -> bool:
        """Whether the study's temperature is sent, for a model that sets none of its own."""
        return True

    def temperature_field(
        self, model: ModelSettings, temperature: float, thinks: bool
    ) -> dict[str, Any]:
        return {"temperature": temperature}

    def extra_fields(self, model: ModelSettings) -> dict[str, Any]:
        return extra_body.checked(model.extra_body)

    @abstractmethod
    def url(self, endpoint: Endpoint) -> str:
        """Where to POST. It never holds the key."""

    def headers(self, endpoint: Endpoint, key: str | None) -> dict[str, str]:
        name, scheme = self.key_header
        return {"content-type": "application/json"} | ({name: scheme + key} if key else {})

    @abstractmethod
    def body(self, endpoint: Endpoint, messages: Sequence[Message]) -> dict[str, Any]: ...

    @abstractmethod
    def output(self, document: dict[str, Any]) -> Output | None:
        """None if the document is not a reply in this format."""

    @abstractmethod
    def usage(self, document: dict[str, Any]) -> Usage | None: ...

    def billed_tier(self, document: dict[str, Any], headers: Mapping[str, str]) -> str:
        """The class of service that a response says it is billed at, or "" if it names none."""
        return ""

    def error_holder(self, document: dict[str, Any]) -> dict[str, Any] | None:
        """The part of an HTTP 200 that holds an error, if it has one."""
        return document if document.get("error") else None

    def endpoint(self, model: ModelSettings, *, answer_tokens: int, temperature: float) -> Endpoint:
        """Fill in the defaults, given the study's output cap and temperature.

        Raises `SettingError` with a path inside the `[[models]]` entry.
        """
        url = self.resolved_url(model)
        if model.api_version is not None:
            self._check_version(model.api_version, model.provider)
        variable = model.api_key_env
        parameters, cap = self._parameters(model, answer_tokens, temperature)
        return Endpoint(
            provider=model.provider,
            model=model.model,
            base_url=url,
            api_key_env=self.api_key_env if variable is None else checked_variable(variable),
            parameters=parameters,
            output_cap=cap,
            api_version=self.version(url, model),
        )

    def resolved_url(self, model: ModelSettings) -> str:
        url = self.base_url if model.base_url is None else model.base_url
        if url is None:
            raise SettingError(
                ("base_url",),
                f'The provider "{model.provider}" needs base_url, the address of your server.',
            )
        return self.address(checked_url(url), model)

    def _check_version(self, version: str, provider: str) -> None:
        if not self.has_versions:
            raise SettingError(
                ("api_version",), f'The provider "{provider}" takes no api_version. Remove it.'
            )
        if not (version.isascii() and version.replace("-", "").isalnum() and len(version) <= 24):
            raise SettingError(("api_version",), 'api_version must be like "2025-04-01".')

    def _parameters(
        self, model: ModelSettings, answer_tokens: int, temperature: float
    ) -> tuple[dict[str, Any], int]:
        fields = self.extra_fields(model)
        if model.reasoning is not None:
            wanted: Reasoning = False if model.reasoning == "none" else model.reasoning
            if wanted is False and always_thinks(model.model):
                raise SettingError(
                    ("reasoning",),
                    f"{model.model} cannot stop reasoning. Remove the setting, or choose a "
                    "model that does not reason.",
                )
            if wanted is False and effort.requested(fields) is not False:
                wanted = self.least_reasoning(model)
            fields = extra_body.merged(self.reasoning_fields(model, wanted), fields)
        reasoning = effort.requested(fields)
        room = effort.room_tokens(model.model, reasoning)
        cap = model.max_tokens or answer_tokens + room
        if type(reasoning) is int and reasoning >= cap:
            raise SettingError(
                ("max_tokens",),
                f"max_tokens includes reasoning, so it must be above the {reasoning} tokens "
                "that reasoning may use. Raise it, or remove it.",
            )
        if model.temperature is not None or self.takes_temperature(model, temperature, room > 0):
            chosen = temperature if model.temperature is None else model.temperature
            fields = extra_body.merged(self.temperature_field(model, chosen, room > 0), fields)
        return extra_body.merged(fields, self.cap_field(model, cap)), cap

    def read(
        self, endpoint: Endpoint, status: int, headers: Mapping[str, str], body: bytes
    ) -> Reply | Failure:
        """Sort any HTTP response. It never raises, and its strings all encode as UTF-8."""
        document = payload.parse(body)
        output = usage = holder = None
        if isinstance(document, dict):
            output, usage = self.output(document), self.usage(document)
            holder = self.error_holder(document)
            if usage and (tier := self.billed_tier(document, headers)):
                usage = replace(usage, tier=tier.lower())
        has_output = output is not None and bool(output.content or output.reasoning)
        if has_output and usage is not None and not usage.output_tokens:
            usage = None
        success = 200 <= status < 300
        failed = not success or (holder and not (output and output.ending is Ending.REFUSED))
        if failed or output is None:
            fault = read_fault(endpoint, status, holder or document, body)
            if fault.error_type == AT_CAP:
                output = output or Output("", "", "", Ending.CUT_OFF, "")
                cut = output._replace(finish_reason=AT_CAP, ending=Ending.CUT_OFF)
                return as_reply(endpoint, cut, usage)
            if self.usually_at_v1 and (misdirected := missing_v1(fault, status, body)):
                return misdirected
            if failed:
                has_output = has_output or bool(usage and usage.output_tokens)
                return sort(fault, self.rules, status, headers, usage, has_output)
        if output is None:
            start = body.strip()[:200].decode(errors="replace") or "it is blank"
            return _broken(f"The reply cannot be read (HTTP {status}): {start}", usage)
        if output.ending is Ending.BROKEN:
            return _broken(f"The answer broke off ({output.finish_reason})", usage)
        if output.ending is Ending.RESTRICTED:
            meaning = FORBIDDEN.replace("{key}", f"the key in {endpoint.api_key_env}")
            reason = one_line(f"{meaning}: its account is restricted ({output.finish_reason})")
            return Failure(remedy=Remedy.PAUSE, reason=reason, maybe_billed=has_output, usage=usage)
        return as_reply(endpoint, output, usage)

    def allowance(self, headers: Mapping[str, str]) -> Allowance | None:
        """The limits that a response declares, if any."""
        rpm = rate_headers.number(headers.get("x-ratelimit-limit-requests")) or None
        tpm = rate_headers.number(headers.get("x-ratelimit-limit-tokens")) or None
        return Allowance(rpm=rpm, tpm=tpm) if rpm or tpm else None


def _broken(reason: str, usage: Usage | None) -> Failure:
    return Failure(remedy=Remedy.RETRY, reason=one_line(reason), maybe_billed=True, usage=usage)
