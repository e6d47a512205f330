"""Scripted responses in each provider's format, and how each must end."""

import json
from typing import NamedTuple

ANSWER = "The old ferry leaves the harbour each morning with a full load of bread and letters."
THOUGHT = "The user wants a short story, so I should begin by choosing a setting for it."


class Shape(NamedTuple):
    name: str
    provider: str
    status: int
    headers: dict[str, str]
    body: bytes
    expect: str
    """ok, refused, truncated, blank, retry, slow_down, pause or give_up."""
    maybe_billed: bool = False
    """For failures: the model may have run."""


def encode(document):
    return document if isinstance(document, bytes) else json.dumps(document).encode()


def chat(content, finish="stop", tokens=(20, 18), usage=None, **message):
    return {
        "object": "chat.completion",
        "model": "scripted-model",
        "choices": [
            {
                "index": 0,
                "message": {"role": "assistant", "content": content, **message},
                "finish_reason": finish,
            }
        ],
        "usage": {"prompt_tokens": tokens[0], "completion_tokens": tokens[1], **(usage or {})},
    }


def claude(blocks, stop="end_turn", tokens=(20, 18), **more):
    return {
        "type": "message",
        "role": "assistant",
        "model": "scripted-model",
        "content": [{"type": "text", "text": b} if isinstance(b, str) else b for b in blocks],
        "stop_reason": stop,
        "usage": {"input_tokens": tokens[0], "output_tokens": tokens[1]},
        **more,
    }


def gemini(parts, finish="STOP", tokens=(20, 18), **usage):
    candidate = {"finishReason": finish}
    if parts is not None:
        parts = [{"text": part} if isinstance(part, str) else part for part in parts]
        candidate["content"] = {"role": "model", **({"parts": parts} if parts else {})}
    counts = {"promptTokenCount": tokens[0], "candidatesTokenCount": tokens[1], **usage}
    return {"candidates": [candidate], "usageMetadata": counts, "modelVersion": "scripted-model"}


def answer_body(provider, text, input_tokens, output_tokens):
    """A complete answer in the format of `provider`."""
    tokens = (input_tokens, output_tokens)
    if provider == "anthropic":
        return encode(claude([text], tokens=tokens))
    if provider == "gemini":
        return encode(gemini([text], tokens=tokens))
    return encode(chat(text, tokens=tokens))


def error(code, message="The call did not succeed.", **more):
    return {"error": {"code": code, "message": message, **more}}


def claude_error(kind, message="The call did not succeed.", code=None):
    details = {"details": {"error_code": code}} if code else {}
    return {"type": "error", "error": {"type": kind, "message": message, **details}}


def google_error(code, status, *details, message="The call did not succeed."):
    return error(code, message, status=status, details=list(details))


def _detail(kind, **fields):
    return {"@type": f"type.googleapis.com/google.rpc.{kind}", **fields}


def _quota(quota_id):
    return _detail("QuotaFailure", violations=[{"quotaId": quota_id}])


def _too_large(limit, requested):
    message = f"Request too large on tokens per min (TPM): Limit {limit}, Requested {requested}."
    return error("rate_limit_exceeded", message, type="tokens")


def _with_choice(document, **fields):
    return {**document, "choices": [{**document["choices"][0], **fields}]}


def _shapes(provider, *rows):
    """A row is name, status, body, expectation and perhaps headers. "$" marks `maybe_billed`."""
    return [
        Shape(
            f"{provider}: {name}",
            provider,
            status,
            headers[0] if headers else {},
            encode(body),
            expect.rstrip("$"),
            expect.endswith("$"),
        )
        for name, status, body, expect, *headers in rows
    ]


_SOON = {"retry-after": "0"}
_BAD = "invalid_request_error"
_SPENT = "RESOURCE_EXHAUSTED"
_DELAY = _detail("RetryInfo", retryDelay="0.1s")
_OVER_QUOTA = "You exceeded your current quota: see your plan and billing details."
_THINKING = {"type": "thinking", "thinking": THOUGHT, "signature": "c2ln"}
_THOUGHT_PART = {"text": THOUGHT, "thought": True}
_ALL_REASONING = {"completion_tokens_details": {"reasoning_tokens": 18}}
_MONEY_CODES = (
    "credit_balance_exhausted",
    "organization_usage_limit_exceeded",
    "organization_spend_limit_exceeded",
    "project_spend_limit_exceeded",
    "api_key_spend_limit_exceeded",
)
_BLOCK_CODES = ("invalid_prompt", "content_policy_violation", "cyber_policy", "content_filter")

# fmt: off
SHAPES = [
    *_shapes(
        "openai",
        ("answer", 200, chat(ANSWER, refusal=None), "ok"),
        ("answer cut by the cap", 200, chat(ANSWER, "length"), "ok"),
        ("reasoning took the cap", 200, chat("", "length", usage=_ALL_REASONING), "truncated"),
        ("null content at the cap", 200, chat(None, "length"), "truncated"),
        ("null content", 200, chat(None), "blank"),
        ("tool calls", 200, chat(None, "tool_calls"), "blank"),
        ("function call", 200, chat(None, "function_call"), "blank"),
        ("refusal field", 200, chat(None, refusal="I will not write that."), "refused"),
        ("filtered output", 200, chat(ANSWER, "content_filter"), "refused"),
        *((code, 400, error(code, type=_BAD), "refused") for code in _BLOCK_CODES),
        ("overlong", 400, error("context_length_exceeded", param="messages"), "give_up"),
        ("max_tokens rejected", 400, error("unsupported_parameter", param="max_tokens"), "pause"),
        ("temperature rejected", 400, error("unsupported_value", param="temperature"), "pause"),
        ("n rejected", 400, error(None, param="n", type=_BAD), "pause"),
        ("one bad request", 400, error(None, type=_BAD), "give_up"),
        ("bad key", 401, error("invalid_api_key"), "pause"),
        ("region", 403, error("unsupported_country_region_territory"), "pause"),
        ("unknown model", 404, error("model_not_found"), "pause"),
        ("retired model", 400, error(None, "The model gpt-5-nano was shut down."), "pause"),
        ("timeout", 408, error(None), "retry$"),
        ("conflict", 409, error(None), "retry"),
        ("rate limit", 429, error("rate_limit_exceeded", "Add billing details to raise it."),
         "slow_down", {"retry-after-ms": "20", "retry-after": "1"}),
        ("slow_down", 429, error("slow_down"), "slow_down", {"x-ratelimit-reset-requests": "20ms"}),
        ("too large for now", 429, _too_large(900_000, 800), "slow_down", _SOON),
        ("too large for good", 429, _too_large(900_000, 900_001), "give_up"),
        ("cap above the limit", 429, _too_large(1, 800), "pause"),
        ("daily limit", 429, error("rate_limit_exceeded", "Hit on requests per day (RPD)."),
         "pause", _SOON),
        ("insufficient_quota", 429, error(None, type="insufficient_quota"), "pause"),
        *((code, 429, error(code), "pause") for code in _MONEY_CODES),
        ("server error", 500, error(None, type="server_error"), "retry"),
        ("told not to retry", 500, error(None), "give_up", {"x-should-retry": "false"}),
        ("told to retry", 400, error(None), "retry", {"x-should-retry": "true"}),
    ),
    *_shapes(
        "openai-compatible",
        ("answer", 200, chat(ANSWER), "ok"),
        ("null error", 200, {**chat(ANSWER), "error": None}, "ok"),
        ("reasoning", 200, chat(ANSWER, reasoning=THOUGHT), "ok"),
        ("reasoning_content", 200, chat(ANSWER, reasoning_content=THOUGHT), "ok"),
        ("parts", 200, chat([_THINKING, {"type": "text", "text": ANSWER}]), "ok"),
        ("think tags", 200, chat(f"<think>{THOUGHT}</think>\n\n{ANSWER}"), "ok"),
        ("closing tag only", 200, chat(f"{THOUGHT}\n</think>\n\n{ANSWER}"), "ok"),
        ("unclosed tag", 200, chat(f"<think>{THOUGHT}", "length"), "truncated"),
        ("only reasoning", 200, chat(None, "length", reasoning=THOUGHT), "truncated"),
        ("thought and no answer", 200, chat(f"<think>{THOUGHT}</think>"), "blank"),
        ("aborted", 200, chat(ANSWER, "abort"), "retry$"),
        ("no choices", 200, {"choices": []}, "retry$"),
        ("web page", 200, b"<html><body>Welcome</body></html>", "retry$"),
        ("half a body", 200, encode(chat(ANSWER))[:70], "retry$"),
        ("named 429 inside a 200", 200, error("rate_limit_exceeded"), "slow_down"),
        ("redirect", 307, b"", "pause", {"location": "/elsewhere"}),
        ("loading", 503, error(503, "Loading model", type="unavailable_error"), "retry"),
        ("plain-text 500", 500, b"Internal Server Error", "retry"),
        ("bad gateway", 502, b"<html><h1>502 Bad Gateway</h1></html>", "retry"),
        ("gateway timeout", 504, b"<html><h1>504 Gateway Time-out</h1></html>", "retry$"),
        ("firewall", 403, b"<html>You have been blocked.</html>", "pause"),
        ("wrong path", 404, {"detail": "Not Found"}, "pause"),
        ("context overflow", 400, error(400, type="exceed_context_size_error"), "give_up"),
        ("overflow that names the cap", 400,
         error(400, "The maximum context length is 131072 tokens. Lower max_tokens."), "give_up"),
        ("cap fills the context", 400,
         error(400, "The maximum context length is 1 tokens. Lower max_tokens."), "pause"),
        ("field rejected", 422,
         {"detail": [{"loc": ["body", "max_tokens"], "msg": "Too great."}]}, "pause"),
        ("gateway for Gemini", 429, [google_error(429, _SPENT, _quota("RequestsPerDay"))], "pause"),
        ("wait of a day", 429, error(None), "pause", {"retry-after": "86400"}),
    ),
    *_shapes(
        "openrouter",
        ("answer", 200, chat(ANSWER, reasoning=THOUGHT, usage={"cost": 0.00002}), "ok"),
        ("null cost", 200, chat(ANSWER, usage={"cost": None}), "ok"),
        ("padded answer", 200, b"\n   \n   \n" + encode(chat(ANSWER)), "ok"),
        ("padding only", 200, b"\n   \n   \n", "retry$"),
        ("429 inside a 200", 200, error(429), "slow_down"),
        ("502 inside a 200", 200, error(502), "retry$"),
        ("402 inside a 200", 200, error(402), "pause"),
        ("finish reason error", 200, chat(ANSWER, "error"), "retry$"),
        ("429 after output", 200, _with_choice(chat(ANSWER, "error"), **error(429)), "slow_down$"),
        ("native block", 200,
         _with_choice(chat("", "error"), native_finish_reason="PROHIBITED_CONTENT"), "refused"),
        ("in-flight budget", 402,
         error(402, "Insufficient credits for now.",
               metadata={"limit_source": "openrouter_in_flight_budget"}), "slow_down", _SOON),
        ("no credits", 402, error(402, metadata={"limit_source": "openrouter_credits"}), "pause"),
        ("key limit", 402, error(402, metadata={"limit_source": "openrouter_key_limit"}), "pause"),
        ("moderation", 403,
         error(403, metadata={"reasons": ["violence"], "flagged_input": "my budget"}), "refused"),
        ("guardrail", 403, error(403, "A guardrail stopped this prompt."), "refused"),
        ("permissions", 403, error(403, "This key may not use the model."), "pause"),
        ("spent budget", 403, error(403, "The guardrail's monthly budget is spent."), "pause"),
        ("Gemini block", 400,
         error(400, metadata={"raw": '{"promptFeedback": {"blockReason": "OTHER"}}'}), "refused"),
        ("unknown model", 400, error(400, "a/b is not a valid model ID"), "pause"),
        ("free calls for the day", 429, error(429, "Over free-models-per-day."), "pause"),
        ("timeout", 408, error(408), "retry$"),
        ("model down", 502, error(502), "retry"),
        ("no eligible provider", 503, error(503), "retry"),
    ),
    *_shapes(
        "together",
        ("eos", 200, chat(ANSWER, "eos", reasoning=THOUGHT), "ok"),
        ("no usage", 200, {**chat(ANSWER, reasoning_content=THOUGHT), "usage": None}, "ok"),
        ("above the rate", 429, error(None, type="credit_limit"), "slow_down"),
        ("within the rate", 503, error(None), "retry"),
        ("no credit", 402, error(None, type="credit_limit"), "pause"),
        ("overlong", 403, error(None, "The input is over the context length."), "give_up"),
    ),
    *_shapes(
        "ollama",
        ("answer", 200, chat(ANSWER, reasoning=THOUGHT), "ok"),
        ("not pulled", 404, error(None, 'model "tiny" not found'), "pause"),
        ("queue full", 503, {"error": "server busy"}, "retry"),
    ),
    *_shapes(
        "azure",
        ("answer", 200, chat(ANSWER), "ok", {"x-ratelimit-limit-tokens": "-1"}),
        ("blocked prompt", 400,
         error("content_filter", innererror={"code": "ResponsibleAIPolicyViolation"}), "refused"),
        ("blocked output", 200, _with_choice(chat("", "content_filter"), message=None), "refused"),
        ("unknown deployment", 404, error("DeploymentNotFound"), "pause"),
        ("bad key", 401, error("401"), "pause"),
        ("rate limit", 429, error("429"), "slow_down", _SOON),
    ),
    *_shapes(
        "anthropic",
        ("answer", 200, claude([ANSWER]), "ok"),
        ("typed blocks", 200,
         claude([_THINKING, {"type": "redacted_thinking"}, ANSWER[:9], ANSWER[9:]]), "ok"),
        ("stop sequence", 200, claude([ANSWER], "stop_sequence"), "ok"),
        ("answer cut by the cap", 200, claude([ANSWER], "max_tokens"), "ok"),
        ("paused turn", 200, claude([ANSWER], "pause_turn"), "ok"),
        ("thinking took the cap", 200, claude([_THINKING], "max_tokens"), "truncated"),
        ("context used up", 200, claude([], "model_context_window_exceeded"), "truncated"),
        ("no blocks", 200, claude([]), "blank"),
        ("tool use", 200, claude([{"type": "tool_use", "input": {}}], "tool_use"), "blank"),
        ("refusal", 200, claude([], "refusal", stop_details={"type": "refusal"}), "refused"),
        ("schema failed", 200, claude([ANSWER], "schema_enforcement_failed"), "retry$"),
        ("overloaded inside a 200", 200, claude_error("overloaded_error"), "retry$"),
        ("429 inside a 200", 200, claude_error("rate_limit_error"), "slow_down"),
        ("filtered", 400, claude_error(_BAD, "Stopped by content filtering policy"), "refused"),
        ("low credit", 400, claude_error(_BAD, "The credit balance is too low."), "pause"),
        ("own spend limit", 400, claude_error(_BAD, "You are at your API usage limits."), "pause"),
        ("sampling rejected", 400, claude_error(_BAD, "`temperature` is deprecated."), "pause"),
        ("overlong", 400, claude_error(_BAD, "prompt is too long: 300000 tokens"), "give_up"),
        ("bad key", 401, claude_error("authentication_error"), "pause"),
        ("billing", 402, claude_error("billing_error"), "pause"),
        ("permission", 403, claude_error("permission_error"), "pause"),
        ("unknown model", 404, claude_error("not_found_error"), "pause"),
        ("oversized", 413, claude_error("request_too_large"), "give_up"),
        ("rate limit", 429, claude_error("rate_limit_error"), "slow_down", _SOON),
        ("ramp", 429, claude_error("rate_limit_error", code="ramp_limit_exceeded"), "slow_down"),
        *((code, 429, claude_error("rate_limit_error", code=code), "pause")
          for code in ("enforced_spend_limit_reached", "contract_spend_limit_reached")),
        ("server error", 500, claude_error("api_error"), "retry"),
        ("overloaded", 529, claude_error("overloaded_error"), "retry"),
    ),
    *_shapes(
        "gemini",
        ("answer", 200, gemini([ANSWER]), "ok"),
        ("thought parts", 200, gemini([_THOUGHT_PART, ANSWER], thoughtsTokenCount=9), "ok"),
        ("answer cut by the cap", 200, gemini([ANSWER], "MAX_TOKENS"), "ok"),
        ("thinking took the cap", 200, gemini([_THOUGHT_PART], "MAX_TOKENS"), "truncated"),
        ("no content at the cap", 200, gemini(None, "MAX_TOKENS"), "truncated"),
        ("unfinished", 200, gemini([], "CONTINUATION"), "truncated"),
        ("no parts", 200, gemini([], tokens=(20, 0)), "blank"),
        ("no content", 200, gemini(None, tokens=(20, 0)), "blank"),
        *((f"prompt blocked for {why}", 200, {"promptFeedback": {"blockReason": why}}, "refused")
          for why in ("SAFETY", "OTHER", "BLOCKLIST", "PROHIBITED_CONTENT", "IMAGE_SAFETY")),
        *((why, 200, gemini(None, why), "refused")
          for why in ("SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT",
                      "SPII", "ESCALATION", "IMAGE_SAFETY")),
        *((why, 200, gemini(None, why), "retry$")
          for why in ("OTHER", "MALFORMED_RESPONSE", "MALFORMED_FUNCTION_CALL")),
        ("account restricted", 200, gemini(None, "PUP_LIMITED_DISABLED", (20, 0)), "pause"),
        ("minute's quota", 429,
         google_error(429, _SPENT, _quota("RequestsPerMinute"), _DELAY, message=_OVER_QUOTA),
         "slow_down"),
        ("429 without details", 429, google_error(429, _SPENT), "slow_down"),
        ("daily quota with a short delay", 429,
         google_error(429, _SPENT, _quota("RequestsPerDayPerProject"), _DELAY), "pause"),
        ("no quota at all", 429, google_error(429, _SPENT, message="Quota limit: 0"), "pause"),
        ("empty balance", 402, google_error(402, _SPENT), "pause"),
        ("empty balance as a 429", 429,
         google_error(429, _SPENT, message="No prepayment is left."), "pause"),
        ("bad key", 400,
         google_error(400, "INVALID_ARGUMENT", _detail("ErrorInfo", reason="API_KEY_INVALID")),
         "pause"),
        ("region", 400, google_error(400, "FAILED_PRECONDITION"), "pause"),
        ("cap rejected", 400,
         google_error(400, "INVALID_ARGUMENT", message="Bad max_output_tokens."), "pause"),
        ("overlong", 400,
         google_error(400, "INVALID_ARGUMENT", message="Input token count too high."), "give_up"),
        ("unknown model", 404, google_error(404, "NOT_FOUND"), "pause"),
        ("overloaded", 503, google_error(503, "UNAVAILABLE"), "retry"),
        ("deadline", 504, google_error(504, "DEADLINE_EXCEEDED"), "retry$"),
    ),
]
# fmt: on
