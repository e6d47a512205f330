"""Sorting faults into remedies. A provider's own table is tried first, then the common one."""

import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from geoeval.models.calls import Failure, Remedy, Reply, Usage
from geoeval.services.providers import rate_headers
from geoeval.services.providers.faults import Fault

RETRY, SLOW_DOWN, PAUSE, GIVE_UP = Remedy.RETRY, Remedy.SLOW_DOWN, Remedy.PAUSE, Remedy.GIVE_UP
REFUSED = None
"""In place of a remedy: the fault is the provider's filter, which is an outcome."""

ANY = range(1000)
CLIENT = range(400, 500)
BAD_REQUEST = (400, 422)

REASON_CHARS = 500
LONGEST_WAIT_S = 300
_TIMEOUTS = (408, 499, 504, 520, 524)

# {key} stands for the key, by the name of its variable.
BAD_KEY = "The provider does not accept {key}"
FORBIDDEN = "Access is denied for {key}"
NO_MONEY = "The account behind {key} is out of credit or at its spending limit"
DAILY_QUOTA = "The daily quota for {key} is used up"
NO_MODEL = "The model is unknown or retired, or the address is wrong. Check model and base_url"
BAD_SETTING = "The provider rejects a setting. Check it in the run file"
BIG_CAP = "The output cap alone is more than the provider allows. Set a lower max_tokens"
REJECTED = "The provider rejects this request"
TOO_LONG = "The request is too large"
RATE_LIMIT = "Rate limit"
SERVER_FAULT = "The provider is failing or busy"


class Rule(NamedTuple):
    """One row of a table. The first row that fits a fault decides."""

    statuses: Container[int]
    sign: str | Callable[[Fault], bool]
    """A regular expression for the fault's `words` ("" fits all), or a test."""
    remedy: Remedy | None
    meaning: str = ""

    def fits(self, fault: Fault) -> bool:
        if fault.status not in self.statuses:
            return False
        if isinstance(self.sign, str):
            return bool(re.search(self.sign, fault.words))
        return self.sign(fault)


def _figure(label: str, fault: Fault) -> int | None:
    match = re.search(rf"(?:{label}):? (\d{{1,3}}(?:,\d{{3}}){{1,3}}|\d{{1,12}})", fault.words)
    return int(match[1].replace(",", "")) if match else None


def names_unknown_model(fault: Fault) -> bool:
    return bool(re.search(_UNKNOWN_MODEL, fault.words))


def _never_fits(fault: Fault) -> bool:
    """OpenAI also calls a request too large when only the rest of this minute is too small."""
    limit, requested = _figure("limit", fault), _figure("requested", fault)
    return limit is not None and requested is not None and requested > limit


def _cap_never_fits(fault: Fault) -> bool:
    return _never_fits(fault) and fault.endpoint.output_cap >= (_figure("limit", fault) or 0)


def _waits_for_room(fault: Fault) -> bool:
    return "per min" in fault.words and _figure("requested", fault) is not None


def _cap_fills_context(fault: Fault) -> bool:
    window = _figure(r"context length is|context length of|max_new_tokens.? must be <=", fault)
    return window is not None and fault.endpoint.output_cap >= window


def _field_names(parameters: dict[str, Any], nested: bool = False) -> Iterator[str]:
    for name, value in parameters.items():
        # A nested "type" or "order" is too common a word to show that it is the field.
        if not nested or not name.isalpha() or not name.islower():
            yield name.lower().replace("_", "")
        if isinstance(value, dict):
            yield from _field_names(value, nested=True)


def _blames_setting(fault: Fault) -> bool:
    """Every job sends the same parameters, so a fault in one of them fails them all."""
    if fault.parameter:
        return not fault.parameter.startswith(("messages", "prompt", "input", "contents"))
    names = {"temperature", *_field_names(fault.endpoint.parameters)} - {"provider", "user"}
    return not names.isdisjoint(re.findall(r"\w+", fault.message.lower().replace("_", "")))


_MONEY = (
    r"insufficient_(user_)?quota|credit_balance_exhausted|(usage|spend)_limit_(exceeded|reached)"
    r"|billing_(hard_limit|not_active|error)|credit balance is too low|budget_exceeded"
    r"|insufficient[ _](balance|credits?|funds)"
)
_BLOCKED = (
    r"invalid_prompt|content_policy_violation|cyber_policy|content_filter|responsibleaipolicy"
    r"|content (filtering|management) policy|prohibited_content|data_inspection_failed"
)
_OVERLONG = (
    r"context_length_exceeded|exceed_context_size|context (length|window|size|limit)"
    r"|(prompt|input|request) (is )?too (long|large)|string_above_max_length|maximum model length"
    r"|input token count|tokens \+ .?max_new_tokens"
)
_UNKNOWN_MODEL = (
    r"model_(not_found|not_available|decommissioned|deprecated|retired)|deploymentnotfound"
    r"|(unknown|invalid|not a valid|no such|unsupported)[ _]model|not a chat model"
    r"|\bmodel\b.{0,120}(not found|not exist|deprecated|decommissioned|retired|shut down|no longer)"
)
_BAD_FIELD = (
    r"(unsupported|unknown|unrecognized)[ _](parameter|value|field|name|request argument)"
    r"|extra inputs are not permitted|system (role|message|prompt)s? (is |are )?not supported"
)
_KEY_WORDS = r"api_key_invalid|invalid_api_key|(incorrect|invalid) api.key|api key (not valid|exp)"

_ACCOUNT_BARRED = (
    r"organization_(on_hold|type_not_supported)|organization has been disabled"
    r"|cmek_(key_disabled|key_network_blocked|not_approved)|claude_code_key_creator_not_member"
)


def _typed(names: str, unless: str = "(?!)") -> Callable[[Fault], bool]:
    return lambda f: bool(re.fullmatch(names, f.error_type) and not re.search(unless, f.words))


BY_TYPE = (
    Rule(ANY, _typed("refusal|content_policy_violation"), REFUSED),
    Rule(ANY, _typed("token_limit_exceeded"), PAUSE, NO_MONEY),
    Rule(ANY, _typed("string_too_long"), GIVE_UP, TOO_LONG),
    # This is a malformed message. OpenAI's filter has the same name, but says why it blocks.
    Rule(ANY, _typed("invalid_prompt", unless="flagged|policy|safety"), GIVE_UP, REJECTED),
    Rule(ANY, _typed(".*image.*"), GIVE_UP, REJECTED),
)
"""An error's type outranks its wording, so these come before a provider's own rules."""

COMMON = (
    Rule(range(300, 400), "", PAUSE, "The address redirects. Set base_url to the final one"),
    Rule((401,), "", PAUSE, BAD_KEY),
    Rule(CLIENT, _KEY_WORDS, PAUSE, BAD_KEY),
    Rule(ANY, _MONEY, PAUSE, NO_MONEY),
    Rule((402,), "", PAUSE, NO_MONEY),
    Rule(CLIENT, _ACCOUNT_BARRED, PAUSE, FORBIDDEN),
    Rule(CLIENT, "inference_geo_required", PAUSE, "The account needs inference_geo in extra_body"),
    Rule((429,), r"per.?day|\b[rt]pd\b|daily (\w+ )?(quota|limit)", PAUSE, DAILY_QUOTA),
    Rule((413, 429), _cap_never_fits, PAUSE, BIG_CAP),
    Rule((413, 429), _never_fits, GIVE_UP, TOO_LONG),
    Rule((413,), _waits_for_room, SLOW_DOWN, RATE_LIMIT),
    Rule((429,), "", SLOW_DOWN, RATE_LIMIT),
    Rule((400, 403, 422, 451), _BLOCKED, REFUSED),
    Rule((400, 403, 422), _cap_fills_context, PAUSE, BIG_CAP),
    Rule((400, 403, 422, 500), _OVERLONG, GIVE_UP, TOO_LONG),
    Rule((413,), "", GIVE_UP, TOO_LONG),
    Rule((403, 407, 451), "", PAUSE, FORBIDDEN),
    Rule((404, 405, 410, 501), "", PAUSE, NO_MODEL),
    Rule(BAD_REQUEST, _BAD_FIELD, PAUSE, BAD_SETTING),
    Rule(BAD_REQUEST, names_unknown_model, PAUSE, NO_MODEL),
    Rule(BAD_REQUEST, _blames_setting, PAUSE, BAD_SETTING),
    Rule(_TIMEOUTS, "", RETRY, "The provider timed out"),
    Rule((409, 423, 424, 425, 498), "", RETRY, SERVER_FAULT),
    Rule(CLIENT, "", GIVE_UP, REJECTED),
)
_OTHERWISE = Rule(ANY, "", RETRY, SERVER_FAULT)


def sort(
    fault: Fault,
    rules: Sequence[Rule],
    status: int,
    headers: Mapping[str, str],
    usage: Usage | None,
    has_output: bool,
) -> Reply | Failure:
    """`status` is the response's own, and `has_output` says that it holds part of an answer."""
    rule = next((rule for rule in (*BY_TYPE, *rules, *COMMON) if rule.fits(fault)), _OTHERWISE)
    remedy, meaning = rule.remedy, rule.meaning
    if remedy is None:
        if usage is None and not has_output:
            usage = Usage(input_tokens=0, output_tokens=0)
        return Reply(text="", refused=True, finish_reason=fault.code or "blocked", usage=usage)

    wait_s = rate_headers.retry_after_s(headers)
    if wait_s is None:
        wait_s = fault.retry_after_s
    advice = headers.get("x-should-retry", "").strip().lower()
    if advice == "true" and remedy is GIVE_UP:
        remedy = RETRY
    elif advice == "false" and remedy is RETRY:
        remedy = GIVE_UP
    elif advice == "false" and remedy is SLOW_DOWN:
        remedy, meaning = PAUSE, "The provider says that waiting will not lift the limit for {key}"
    if remedy in (RETRY, SLOW_DOWN) and wait_s is not None and wait_s > LONGEST_WAIT_S:
        remedy = PAUSE
        meaning = f"The provider takes no call with {{key}} for {wait_s / 60:.6g} minutes"
    if wait_s is None and remedy is SLOW_DOWN:
        wait_s = rate_headers.reset_s(headers)

    variable = fault.endpoint.api_key_env
    key = f"the key in {variable}" if variable else "this client (api_key_env is not set)"
    source = f"HTTP {status}" if status == fault.status else f"{fault.status} in HTTP {status}"
    source = f"{source}, {fault.code}" if fault.code else source
    detail = f": {fault.message}" if fault.message else ""
    return Failure(
        remedy=remedy,
        reason=one_line(f"{meaning.replace('{key}', key)} ({source}){detail}"),
        retry_after_s=wait_s,
        maybe_billed=(
            has_output or fault.status in _TIMEOUTS or (status < 300 and fault.status >= 500)
        ),
        usage=usage,
    )


def one_line(reason: str) -> str:
    """Safe for a terminal, and of bounded length."""
    printable = "".join(char if char.isprintable() else " " for char in reason[: 8 * REASON_CHARS])
    line = " ".join(printable.split())
    return line if len(line) <= REASON_CHARS else line[: REASON_CHARS - 3] + "..."
