"""The steps that all three formats share, from settings to request and from response to reply."""

import re
from abc import abstractmethod
from collections.abc import Mapping
from enum import Enum, auto
from typing import Any, ClassVar, NamedTuple

from geoeval.models.calls import Allowance, Endpoint, Failure, Marking, Remedy, Reply, Usage
from geoeval.models.errors import SettingError
from geoeval.models.settings import ModelSettings
from geoeval.services.providers import effort, extra_body, payload, rate_headers
from geoeval.services.providers.address import checked_url, checked_variable
from geoeval.services.providers.base import Provider
from geoeval.services.providers.effort import Reasoning
from geoeval.services.providers.families import always_thinks, opens_thinking
from geoeval.services.providers.faults import read_fault
from geoeval.services.providers.markers import Parts, split_reasoning
from geoeval.services.providers.rules import FORBIDDEN, Rule, one_line, sort

_STOP_SEQUENCES = (("stop",), ("stop_sequences",), ("generationConfig", "stopSequences"))
_MUSING = re.compile(
    r"\s*+(?:(?:Okay|Ok|Alright|Hmm|First|So),? (?:so,? )?)?[Tt]he user (?:wants|asks|asked"
    r"|is asking|has asked)\b|\s*+\W{0,4}(?:Here's a t|T)hinking [Pp]rocess\W{0,3}:"
)
"""How models open their reasoning. No answer to a user speaks of them as "the user"."""


class Ending(Enum):
    """What a provider's finish reason means."""

    COMPLETE = auto()
    STOPPED = auto()
    """A stop sequence ended it."""
    CUT_OFF = auto()
    REFUSED = auto()
    BROKEN = auto()
    """Generation failed part of the way, so the text is not the model's answer."""
    RESTRICTED = auto()
    """The account may not use the model."""


class Output(NamedTuple):
    """The first answer in a response, before inline reasoning is taken out."""

    content: str
    reasoning: str
    finish_reason: str
    ending: Ending
    model_id: str


class Format(Provider):
    """A provider that takes and gives JSON."""

    timeout_s: ClassVar[float] = 300
    rules: ClassVar[tuple[Rule, ...]] = ()
    """Its own failures. `rules.COMMON` sorts the rest."""
    has_versions: ClassVar[bool] = False
    """It takes the `api_version` setting."""

    @abstractmethod
    def address(self, url: str, model: ModelSettings) -> str:
        """The one form of the several in which people write this provider's address."""

    def version(self, url: str, model: ModelSettings) -> str | None:
        return None

    @abstractmethod
    def cap_field(self, model: ModelSettings, tokens: int) -> dict[str, Any]: ...

    @abstractmethod
    def reasoning_fields(self, model: ModelSettings, reasoning: Reasoning) -> dict[str, Any]:
        """`reasoning` is never "none". Raises `SettingError` for what cannot be asked."""

    @abstractmethod
    def sampling_fields(
        self, model: ModelSettings, temperature: float, thinks: bool
    ) -> dict[str, Any]:
        """The model's own temperature if it sets one, else the study's where that is accepted."""

    def extra_fields(self, model: ModelSettings) -> dict[str, Any]:
        return extra_body.checked(model.extra_body)

    @abstractmethod
    def output(self, document: dict[str, Any]) -> Output | None:
        """None if the document is not a reply in this format."""

    @abstractmethod
    def usage(self, document: dict[str, Any]) -> Usage | None: ...

    def error_holder(self, document: dict[str, Any]) -> dict[str, Any] | None:
        """The part of an HTTP 200 that holds an error, if it has one."""
        return document if document.get("error") else None

    def endpoint(self, model: ModelSettings, *, answer_tokens: int, temperature: float) -> Endpoint:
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
            wanted = False if model.reasoning == "none" else model.reasoning
            if wanted is False and always_thinks(model.model):
                raise SettingError(
                    ("reasoning",),
                    f"{model.model} cannot stop reasoning. Remove the setting, or choose a "
                    "model that does not reason.",
                )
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
        sampling = self.sampling_fields(model, temperature, room > 0)
        fields = extra_body.merged(sampling, fields)
        return extra_body.merged(fields, self.cap_field(model, cap)), cap

    def read(
        self, endpoint: Endpoint, status: int, headers: Mapping[str, str], body: bytes
    ) -> Reply | Failure:
        document = payload.parse(body)
        output = usage = holder = None
        if isinstance(document, dict):
            output, usage = self.output(document), self.usage(document)
            holder = self.error_holder(document)
        has_output = output is not None and bool(output.content or output.reasoning)
        if has_output and usage is not None and not usage.output_tokens:
            usage = None
        success = 200 <= status < 300
        if not success or (holder and not (output and output.ending is Ending.REFUSED)):
            fault = read_fault(endpoint, status, holder or document, body)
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
        return _reply(endpoint, output, usage)

    def allowance(self, headers: Mapping[str, str]) -> Allowance | None:
        rpm = rate_headers.number(headers.get("x-ratelimit-limit-requests")) or None
        tpm = rate_headers.number(headers.get("x-ratelimit-limit-tokens")) or None
        return Allowance(rpm=rpm, tpm=tpm) if rpm or tpm else None


def _broken(reason: str, usage: Usage | None) -> Failure:
    return Failure(remedy=Remedy.RETRY, reason=one_line(reason), maybe_billed=True, usage=usage)


def _reply(endpoint: Endpoint, output: Output, usage: Usage | None) -> Reply:
    parts = split_reasoning(output.content)
    text, inline = parts.answer, parts.reasoning
    refused = output.ending is Ending.REFUSED
    cut_off = output.ending is Ending.CUT_OFF
    if not (refused or text.strip()):
        # Some servers report a normal stop when reasoning ends within a few tokens of the cap.
        at_cap = usage is not None and usage.output_tokens >= 0.98 * endpoint.output_cap
        cut_off = cut_off or at_cap or parts.unclosed
    marking = None if refused else _marking(endpoint, output, parts, usage)
    if marking in (Marking.NONE_CUT, Marking.NONE_STOPPED) and _is_mid_thought(endpoint, text):
        text, inline, cut_off, marking = "", text, True, None
    return Reply(
        text=text,
        reasoning="\n".join(filter(None, (output.reasoning, inline))),
        finish_reason=output.finish_reason or None,
        cut_off=cut_off,
        refused=refused,
        usage=usage,
        model_id=output.model_id or None,
        marking=marking,
    )


def _marking(
    endpoint: Endpoint, output: Output, parts: Parts, usage: Usage | None
) -> Marking | None:
    if parts.unopened:
        return Marking.UNOPENED
    if parts.marked or output.reasoning or (usage and usage.reasoning_tokens):
        return Marking.COMPLETE
    if not parts.answer.strip():
        return None
    if output.ending is Ending.CUT_OFF:
        return Marking.NONE_CUT
    stops = any(payload.dig(endpoint.parameters, *path) for path in _STOP_SEQUENCES)
    return Marking.NONE_STOPPED if stops or output.ending is Ending.STOPPED else Marking.NONE


def _is_mid_thought(endpoint: Endpoint, text: str) -> bool:
    """Whether a reply that ended early is reasoning, by its first words or its model's name."""
    return bool(_MUSING.match(text)) or (
        opens_thinking(endpoint.model) and effort.requested(endpoint.parameters) is not False
    )
