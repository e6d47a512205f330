import datetime

import pytest

from geoeval.models.calls import Message
from geoeval.models.errors import SettingError
from geoeval.services.providers import PROVIDERS

COMPATIBLE = "openai-compatible"
HOST = "http://127.0.0.1:9"
CHAT = "/chat/completions"
DEPLOYED = f"/openai/deployments/a%20b{CHAT}?api-version=2025-04-01-preview"
OLD_CAP, NEW_CAP = "max_tokens", "max_completion_tokens"


def config(cap, **thinking):
    fields = {"thinkingConfig": thinking} if thinking else {}
    return {"generationConfig": {"maxOutputTokens": cap, **fields}}


@pytest.mark.parametrize(
    ("provider", "paths", "expected"),
    [
        (COMPATIBLE, ["/v1", "/v1/", f"/v1{CHAT}", f"/v1{CHAT}/ "], f"/v1{CHAT}"),
        (COMPATIBLE, ["", "/"], CHAT),
        ("openai", ["/v1", f"/v1{CHAT}"], f"/v1{CHAT}"),
        ("ollama", ["", "/v1/", "/api", "/api/chat", f"/v1{CHAT}"], f"/v1{CHAT}"),
        ("anthropic", ["", "/", "/v1", "/v1/messages"], "/v1/messages"),
        ("anthropic", ["/proxy", "/proxy/v1"], "/proxy/v1/messages"),
        ("gemini", ["", "/v1beta/", "/v1beta/models"], "/v1beta/models/a%20b:generateContent"),
        ("gemini", ["/v1", "/v1/models/x:generateContent"], "/v1/models/a%20b:generateContent"),
        ("azure", ["", "/openai/", f"/openai/deployments/a%20b{CHAT}"], DEPLOYED),
        ("azure", ["/openai/v1/", f"/openai/v1{CHAT}"], f"/openai/v1{CHAT}"),
    ],
)
def test_every_spelling_of_an_address_gives_one_endpoint(endpoint_of, provider, paths, expected):
    first, *others = (endpoint_of(provider, "a b", base_url=HOST + path) for path in paths)
    assert PROVIDERS[provider].url(first) == HOST + expected
    assert all(other == first for other in others)


def test_a_providers_bare_host_gets_its_path(endpoint_of):
    assert endpoint_of("openrouter", base_url="HTTPS://OpenRouter.ai/") == endpoint_of("openrouter")


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("base_url", "SECRET"),
        ("base_url", "ftp://127.0.0.1/SECRET"),
        ("base_url", "http://me:SECRET@127.0.0.1/v1"),
        ("base_url", "http://127.0.0.1/v1?key=SECRET"),
        ("base_url", "http://127.0.0.1/v1#SECRET"),
        ("base_url", "http://127.0.0.1:SECRET/v1"),
        ("base_url", "http://[SECRET/v1"),
        ("base_url", "http:///SECRET"),
        ("base_url", "http://127.0.0.1/v1\nSECRET"),
        ("api_key_env", "sk-SECRET"),
        ("api_key_env", "$SECRET"),
        ("api_key_env", "AIzaSECRET_abc"),
        ("api_key_env", "xai_SECRET7abcdefghijklmnopqrstuvw"),
    ],
)
def test_a_bad_address_or_variable_is_refused_without_repeating_it(endpoint_of, setting, value):
    with pytest.raises(SettingError) as caught:
        endpoint_of("openai", **{setting: value})
    assert caught.value.path == (setting,)
    assert "SECRET" not in str(caught.value).upper()


@pytest.mark.parametrize("name", ["K", "my_key", "TEAM_2_OPENAI_PRODUCTION_API_KEY_2026"])
def test_ordinary_variable_names_pass(endpoint_of, name):
    assert endpoint_of("openai", api_key_env=name).api_key_env == name


# fmt: off
SENT = [
    (COMPATIBLE, "llama", {}, {"temperature": 0, OLD_CAP: 200}),
    (COMPATIBLE, "gpt-5-nano", {}, {NEW_CAP: 4296}),
    (COMPATIBLE, "Qwen/Qwen3-8B", {}, {"temperature": 0, OLD_CAP: 4296}),
    (COMPATIBLE, "qwen3-8b", {"max_tokens": 64}, {"temperature": 0, OLD_CAP: 64}),
    (COMPATIBLE, "Qwen3-4B-Instruct-2507", {}, {"temperature": 0, OLD_CAP: 200}),
    (COMPATIBLE, "qwen3-8b", {"reasoning": False},
     {"temperature": 0, OLD_CAP: 200, "chat_template_kwargs": {"enable_thinking": False}}),
    (COMPATIBLE, "x", {"reasoning": True, "extra_body": {"chat_template_kwargs": {"a": 1}}},
     {"temperature": 0, OLD_CAP: 4296, "chat_template_kwargs": {"enable_thinking": True, "a": 1}}),
    (COMPATIBLE, "x", {"extra_body": {"reasoning_effort": "low"}},
     {"temperature": 0, OLD_CAP: 2248, "reasoning_effort": "low"}),
    ("openai", "gpt-4o", {"reasoning": False}, {"temperature": 0, NEW_CAP: 200}),
    ("openai", "gpt-6-luna", {}, {NEW_CAP: 4296}),
    ("openai", "gpt-6-luna", {"reasoning": False, "temperature": 0.5},
     {"temperature": 0.5, "reasoning_effort": "none", NEW_CAP: 200}),
    *((provider, "gpt-6-luna", off, {"temperature": 0, "reasoning_effort": "none", NEW_CAP: 200})
      for provider in ("openai", "azure", COMPATIBLE)
      for off in ({"reasoning": False}, {"extra_body": {"reasoning_effort": "none"}})),
    ("openrouter", "openai/gpt-6-luna", {"reasoning": "none"},
     {"temperature": 0, "reasoning": {"enabled": False}, OLD_CAP: 200}),
    ("openai", "gpt-5-mini", {"reasoning": False}, {"reasoning_effort": "minimal", NEW_CAP: 1224}),
    *(("openai", name, {"reasoning": False}, {"reasoning_effort": "low", NEW_CAP: 2248})
      for name in ("o3", "gpt-6-astra", "gpt-6.2-sol")),
    *(("anthropic", f"claude-{name}", {"reasoning": False},
       {"thinking": {"type": "adaptive"}, "output_config": {"effort": "low"}, OLD_CAP: 2248})
      for name in ("fable-5", "fable-5-2", "mythos-preview", "opus-5-5", "opus-5-6")),
    *(("anthropic", f"claude-{name}", {"reasoning": False},
       {"thinking": {"type": kind}, OLD_CAP: 200})
      for name, kind in {"sonnet-5-5": "between_tools", "haiku-5-5": "disabled",
                         "opus-5": "disabled"}.items()),
    *(("gemini", f"gemini-{name}", {"reasoning": False}, config(1224, thinkingLevel="minimal"))
      for name in ("3-flash-preview", "3.5-flash-lite", "3.6-flash")),
    *(("gemini", f"gemini-{name}", {"reasoning": False}, config(2248, thinkingLevel="low"))
      for name in ("3.1-pro-preview", "3.7-flash", "3.8-flash", "4-neon", "flash-latest")),
    ("gemini", "gemini-4-neon", {"reasoning": "xhigh"}, config(16584, thinkingLevel="xhigh")),
    *(("openrouter", name, {"reasoning": False}, {"reasoning": {"effort": "low"}, OLD_CAP: 2248})
      for name in ("google/gemini-3.8-flash", "anthropic/claude-opus-5.5")),
    ("local", "a/qwen-claude-opus-5-5-distill", {"reasoning": False},
     {"temperature": 0, OLD_CAP: 200, "chat_template_kwargs": {"enable_thinking": False}}),
    ("openai", "o3", {"reasoning": "high"}, {"reasoning_effort": "high", NEW_CAP: 8392}),
    ("azure", "team-chat", {}, {NEW_CAP: 200}),
    ("azure", "gpt-35-turbo", {}, {"temperature": 0, NEW_CAP: 200}),
    ("openrouter", "openai/gpt-5", {}, {OLD_CAP: 4296}),
    ("openrouter", "a/b", {"reasoning": 500},
     {"temperature": 0, "reasoning": {"max_tokens": 500}, OLD_CAP: 700}),
    ("together", "a/b", {"reasoning": "none"},
     {"temperature": 0, "reasoning": {"enabled": False}, OLD_CAP: 200}),
    ("ollama", "qwen3:8b", {"reasoning": False},
     {"temperature": 0, "reasoning_effort": "none", OLD_CAP: 200}),
    ("anthropic", "claude-sonnet-4-20250514", {}, {"temperature": 0, OLD_CAP: 200}),
    ("anthropic", "claude-sonnet-4-6", {"api_version": "2026-10-21"}, {OLD_CAP: 200}),
    ("anthropic", "claude-opus-4-8", {}, {OLD_CAP: 200}),
    ("anthropic", "claude-sonnet-5", {}, {OLD_CAP: 4296}),
    ("anthropic", "claude-sonnet-5", {"reasoning": False},
     {"thinking": {"type": "disabled"}, OLD_CAP: 200}),
    ("anthropic", "claude-opus-4-8", {"reasoning": "low"},
     {"thinking": {"type": "adaptive"}, "output_config": {"effort": "low"}, OLD_CAP: 2248}),
    ("anthropic", "claude-haiku-4-5", {"reasoning": "low"},
     {"thinking": {"type": "enabled", "budget_tokens": 2048}, OLD_CAP: 2248}),
    ("gemini", "gemini-2.0-flash", {}, config(200)),
    ("gemini", "models/gemini-flash-latest", {}, config(4296)),
    ("gemini", "gemini-2.5-flash", {"reasoning": False}, config(200, thinkingBudget=0)),
    ("gemini", "gemini-2.5-flash", {"reasoning": "low"}, config(2248, thinkingBudget=2048)),
    ("gemini", "gemini-3.5-flash", {"reasoning": "low"}, config(2248, thinkingLevel="low")),
    ("gemini", "x", {"temperature": 0.5, "extra_body": {"generation_config": {"top_k": 3}}},
     {"generationConfig": {"temperature": 0.5, "topK": 3, "maxOutputTokens": 200}}),
]

REFUSED = [
    (COMPATIBLE, "x", {"base_url": None}, ("base_url",)),
    ("azure", "x", {"base_url": f"{HOST}/openai/deployments/y"}, ("base_url",)),
    ("azure", "x", {"api_version": "1&key=2"}, ("api_version",)),
    ("openai", "x", {"api_version": "1"}, ("api_version",)),
    ("openai", "x", {"reasoning": 500}, ("reasoning",)),
    ("ollama", "deepseek-r1:8b", {"reasoning": False}, ("reasoning",)),
    ("local", "x", {"base_url": HOST}, ("base_url",)),
    ("local", "x", {"api_key_env": "K"}, ("api_key_env",)),
    ("local", "x", {"reasoning": "low"}, ("reasoning",)),
    ("local", "x", {"extra_body": {"min_p": 0.1}}, ("extra_body", "min_p")),
    ("anthropic", "x", {"temperature": 1.5}, ("temperature",)),
    ("anthropic", "x", {"temperature": 0.5, "api_version": "2026-10-21"}, ("temperature",)),
    ("anthropic", "x", {"temperature": 0.5, "reasoning": True}, ("temperature",)),
    ("anthropic", "x", {"reasoning": 100}, ("reasoning",)),
    ("anthropic", "claude-opus-5", {"reasoning": 2000}, ("reasoning",)),
    ("anthropic", "x", {"reasoning": 2000, "max_tokens": 2000}, ("max_tokens",)),
    ("gemini", "x", {"reasoning": "max"}, ("reasoning",)),
    *(("openai", "x", {"extra_body": {key: 2}}, ("extra_body", key))
      for key in ("stream", "n", "messages", "model", "tools", OLD_CAP, NEW_CAP, "n_predict")),
    *(("gemini", "x", {"extra_body": {table: {key: 2}}}, ("extra_body", table, key))
      for table in ("generationConfig", "generation_config")
      for key in ("candidateCount", "maxOutputTokens", "max_output_tokens")),
    *(("openai", "x", {"extra_body": {"a": [value]}}, ("extra_body", "a"))
      for value in (datetime.date(2026, 1, 1), float("nan"), float("inf"))),
]
# fmt: on


@pytest.mark.parametrize(("provider", "model", "settings", "expected"), SENT)
def test_sends_what_the_model_takes(endpoint_of, provider, model, settings, expected):
    endpoint = endpoint_of(provider, model, **settings)
    assert endpoint.parameters == expected
    cap = expected.get(OLD_CAP) or expected.get(NEW_CAP)
    assert endpoint.output_cap == (cap or expected["generationConfig"]["maxOutputTokens"])


@pytest.mark.parametrize(("provider", "model", "settings", "path"), REFUSED)
def test_refuses_a_setting_that_cannot_be_honoured(endpoint_of, provider, model, settings, path):
    with pytest.raises(SettingError) as caught:
        endpoint_of(provider, model, **settings)
    assert caught.value.path == path


@pytest.mark.parametrize(
    ("provider", "header", "value"),
    [
        ("openai", "authorization", "Bearer k"),
        ("azure", "api-key", "k"),
        ("anthropic", "x-api-key", "k"),
        ("gemini", "x-goog-api-key", "k"),
    ],
)
def test_the_key_goes_in_one_header(endpoint_of, provider, header, value):
    headers = PROVIDERS[provider].headers
    endpoint = endpoint_of(provider)
    assert header not in headers(endpoint, None)
    assert headers(endpoint, "k") == {**headers(endpoint, None), header: value}


def test_each_format_has_its_own_place_for_the_system_prompt(endpoint_of):
    turns = [{"role": role, "content": role[0]} for role in ("system", "user", "assistant")]
    chat, claude, gemini = (
        PROVIDERS[name].body(endpoint_of(name), [Message(**turn) for turn in turns])
        for name in ("openai", "anthropic", "gemini")
    )
    both = {"model": "some-model", "stream": False}
    assert chat == both | {"messages": turns, NEW_CAP: 200}
    assert claude == both | {"system": "s", "messages": turns[1:], OLD_CAP: 200}
    assert gemini == {
        "systemInstruction": {"parts": [{"text": "s"}]},
        "contents": [
            {"role": "user", "parts": [{"text": "u"}]},
            {"role": "model", "parts": [{"text": "a"}]},
        ],
        **config(200),
    }
