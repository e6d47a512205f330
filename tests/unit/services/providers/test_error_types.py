"""Errors that are known by a name: OpenRouter's types, and Anthropic's barred accounts."""

import pytest

from geoeval.models.calls import Failure
from geoeval.services.providers import PROVIDERS
from support.shapes import ANSWER, chat, claude_error, encode, error, gemini

# All the types of OpenRouter's SDK, with the status that each usually comes with.
TYPES = [
    (name, status, expected)
    for status, expected, names in [
        (403, "refused", "refusal content_policy_violation"),
        (400, "refused", "content_policy_violation"),
        (400, "truncated", "max_tokens_exceeded"),
        (400, "pause", "token_limit_exceeded"),
        (400, "give_up", "context_length_exceeded string_too_long invalid_request invalid_prompt"),
        (400, "give_up", "invalid_image image_too_large image_too_small unsupported_image_format"),
        (400, "give_up", "image_download_failed"),
        (401, "pause", "authentication"),
        (402, "pause", "payment_required"),
        (403, "pause", "permission_denied"),
        (404, "pause", "not_found"),
        (404, "give_up", "image_not_found"),
        (412, "give_up", "precondition_failed"),
        (413, "give_up", "payload_too_large"),
        (422, "give_up", "unprocessable"),
        (429, "slow_down", "rate_limit_exceeded"),
        (500, "retry", "server unmapped a_new_type"),
        (502, "retry", "provider_unavailable"),
        (503, "retry", "provider_overloaded"),
        (504, "retry", "timeout"),
    ]
    for name in names.split()
]


@pytest.fixture
def read(endpoint_of):
    def read(provider, status, body):
        return PROVIDERS[provider].read(endpoint_of(provider), status, {}, encode(body))

    return read


def kind(result):
    if isinstance(result, Failure):
        return result.remedy.value
    return "refused" if result.refused else "truncated" if result.cut_off else "ok"


def typed(name, code, message="No.", **metadata):
    return error(code, message, metadata={"error_type": name, **metadata})


def in_choice(fault):
    document = chat(ANSWER, "error")
    document["choices"][0] |= fault
    return document


@pytest.mark.parametrize("provider", ["openrouter", "openai-compatible"])
@pytest.mark.parametrize(("name", "status", "expected"), TYPES)
def test_a_type_means_the_same_however_it_arrives(read, provider, name, status, expected):
    forms = [(status, typed(name, status)), (200, in_choice(typed(name, status)))]
    forms += [(200, typed(name, code)) for code in (status, None, 502)]
    assert [kind(read(provider, *form)) for form in forms] == [expected] * 5


@pytest.mark.parametrize(
    ("status", "body", "expected"),
    [
        (403, typed("refusal", 403, "No help with a budget or credits."), "refused"),
        (400, typed("invalid_prompt", 400, "Flagged under our usage policy."), "refused"),
        (400, typed("invalid_request", 400, "a/b is not a valid model ID"), "pause"),
        (403, typed("permission_denied", 403, "A guardrail stopped it."), "refused"),
        (429, typed("rate_limit_exceeded", 429, "Over free-models-per-day."), "pause"),
        (429, typed("provider_overloaded", 429), "slow_down"),
        (
            402,
            typed("payment_required", 402, limit_source="openrouter_in_flight_budget"),
            "slow_down",
        ),
    ],
)
def test_the_details_of_a_typed_error_still_count(read, status, body, expected):
    assert kind(read("openrouter", status, body)) == expected


def test_an_answer_that_met_its_cap_keeps_its_text_and_usage(read):
    reply = read("openrouter", 200, in_choice(typed("max_tokens_exceeded", 400)))
    assert (reply.text, reply.cut_off, reply.usage.output_tokens) == (ANSWER, True, 18)


@pytest.mark.parametrize(
    "code",
    [
        "organization_on_hold",
        "cmek_key_disabled",
        "cmek_key_network_blocked",
        "cmek_not_approved",
        "claude_code_key_creator_not_member",
        "inference_geo_required",
    ],
)
def test_a_400_about_the_whole_account_pauses(read, code):
    failure = read("anthropic", 400, claude_error("invalid_request_error", code=code))
    assert (kind(failure), failure.maybe_billed) == ("pause", False)


@pytest.mark.parametrize(
    ("reason", "expected"),
    [
        ("MODEL_ARMOR", "refused"),
        ("ESCALATION", "refused"),
        ("CONTINUATION", "truncated"),
        ("MALFORMED_RESPONSE", "retry"),
        ("PUP_LIMITED_DISABLED", "pause"),
    ],
)
def test_geminis_finish_reasons_mean_the_same_through_a_gateway(read, reason, expected):
    passed_on = chat(ANSWER)
    passed_on["choices"][0]["native_finish_reason"] = reason
    assert kind(read("gemini", 200, gemini([ANSWER], reason))) == expected
    assert kind(read("openrouter", 200, passed_on)) == expected
