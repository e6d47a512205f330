import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from geoeval.models.calls import Failure, Reply, Usage
from geoeval.services.providers import PROVIDERS
from geoeval.services.providers.payload import parse
from geoeval.services.providers.rules import REASON_CHARS
from support.shapes import ANSWER, SHAPES, answer_body, chat, claude, encode, error, gemini


@pytest.fixture(scope="module")
def read(endpoint_of):
    def read(provider, body, status=200, headers=None, **settings):
        endpoint = endpoint_of(provider, **settings)
        return PROVIDERS[provider].read(endpoint, status, headers or {}, encode(body))

    return read


def kind(result):
    if isinstance(result, Failure):
        return result.remedy.value
    if result.refused:
        return "refused"
    if result.text:
        return "ok"
    return "truncated" if result.cut_off else "blank"


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape.name)
def test_every_shape_ends_as_it_should(read, shape):
    result = read(shape.provider, shape.body, shape.status, shape.headers)
    assert kind(result) == shape.expect
    if isinstance(result, Failure):
        assert result.maybe_billed == shape.maybe_billed
    elif shape.expect == "ok":
        assert result.text == ANSWER
    elif shape.status >= 400:
        assert result.usage == Usage(input_tokens=0, output_tokens=0)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_an_answer_keeps_its_text_usage_and_model(read, provider):
    reply = read(provider, answer_body(provider, " a < b\n", 7, 3))
    assert (reply.text, reply.model_id) == (" a < b\n", "scripted-model")
    assert reply.usage == Usage(input_tokens=7, output_tokens=3)


@pytest.mark.parametrize(
    ("content", "text", "reasoning"),
    [
        ("<think>a</think>b", "b", "a"),
        ("\n<THINK>\n\n</THINK>\n\nb", "b", ""),
        ("a</think>b", "b", "a"),
        ("<think>a</think>c</think>b", "b", "a\nc"),
        ("b <think>a</think>c<think>d", "b c", "a\nd"),
        ("[THINK]a[/THINK]b", "b", "a"),
        ("I [think] <b>so</b>", "I [think] <b>so</b>", ""),
        ([{"type": "thinking", "thinking": [{"type": "text", "text": "a"}]}, "b"], "b", "a"),
    ],
)
def test_reasoning_is_kept_apart(read, content, text, reasoning):
    reply = read("openai-compatible", chat(content))
    assert (reply.text, reply.reasoning) == (text, reasoning)


@pytest.mark.parametrize(
    ("model", "body", "text"),
    [
        ("Qwen3-4B-Thinking-2507", chat("a", "length"), ""),
        ("Qwen3-4B-Thinking-2507", chat("a</think>b", "length"), "b"),
        ("Qwen3-4B-Thinking-2507", chat("b", "length", reasoning="a"), "b"),
        ("Qwen3-4B-Instruct-2507", chat("b", "length"), "b"),
    ],
)
def test_a_thought_cut_off_before_any_tag_is_no_answer(read, model, body, text):
    reply = read("openai-compatible", body, model=model)
    assert (reply.text, reply.cut_off) == (text, True)


def test_thinking_up_to_the_cap_is_cut_off_whatever_the_finish_reason(read):
    body = gemini([], "STOP", (20, 0), thoughtsTokenCount=199)
    assert kind(read("gemini", body)) == "truncated"
    assert kind(read("gemini", {**body, "candidates": []})) == "truncated"


def reasoned(tokens, **more):
    return chat("a", usage={"completion_tokens_details": {"reasoning_tokens": tokens}, **more})


CACHED = {"cache_creation_input_tokens": 4, "cache_read_input_tokens": 2}
OWN_KEY = {"cost": 0.25, "is_byok": True, "cost_details": {"upstream_inference_cost": 1}}


@pytest.mark.parametrize(
    ("provider", "body", "expected"),
    [
        ("openai", reasoned(10, total_tokens=38), (20, 18, 10, None)),
        ("openai", reasoned(10, total_tokens=48), (20, 28, 10, None)),
        ("openai", reasoned(100), (20, 118, 100, None)),
        ("openai", chat("a", usage={"cost": 3}), (20, 18, 0, None)),
        ("openrouter", chat("a", usage={"cost": 0.5}), (20, 18, 0, 0.5)),
        ("openrouter", chat("a", usage={"cost": -1}), (20, 18, 0, None)),
        ("openrouter", chat("a", usage=OWN_KEY), (20, 18, 0, 1.25)),
        (
            "anthropic",
            claude(["a"], usage={"input_tokens": 1, "output_tokens": 5, **CACHED}),
            (7, 5, 0, None),
        ),
        (
            "gemini",
            gemini(["a"], thoughtsTokenCount=9, cachedContentTokenCount=5),
            (20, 27, 9, None),
        ),
    ],
)
def test_every_token_is_counted_once(read, provider, body, expected):
    assert msgspec.structs.astuple(read(provider, body).usage)[:4] == expected


@pytest.mark.parametrize("provider", ["openai", "anthropic", "gemini"])
@pytest.mark.parametrize("bad", [None, 0, -1, 1.5, "many", True, 10**30, float("nan")])
def test_usage_that_makes_no_sense_is_none(read, provider, bad):
    for tokens in ((bad, 5), (5, bad)):
        reply = read(provider, answer_body(provider, "a", *tokens))
        assert (reply.text, reply.usage) == ("a", None)


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        (rb"a\ud83db", "a\ufffdb"),
        (b"a\xffb", "a\ufffdb"),
        (rb"a\u0000b", "ab"),
        (b"a\nb", "a\nb"),
    ],
)
def test_a_damaged_character_does_not_lose_the_answer(read, raw, text):
    assert read("openai", encode(chat("@")).replace(b"@", raw)).text == text


@pytest.mark.parametrize(
    ("status", "body"),
    [(401, b""), (402, b""), (403, b""), (429, error("insufficient_quota")), (429, b"Daily limit")],
)
def test_a_fault_of_the_account_names_the_variable(read, status, body):
    assert "TEAM_KEY" in read("openai", body, status, api_key_env="TEAM_KEY").reason


def test_a_reason_is_one_short_line_with_the_providers_words(read):
    reason = read("openai", error("odd", "{key}\n\x1b[2J" + "x" * 9000), 500).reason
    assert "(HTTP 500, odd): {key} [2Jxxx" in reason
    assert len(reason) == REASON_CHARS


def test_deep_nesting_is_a_failure_like_any_other(read):
    assert kind(read("openai", b"[" * 100_000)) == "retry"


STRINGS = st.text(st.characters(exclude_categories=()) | st.sampled_from("\0\ud800\n9"), max_size=9)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | STRINGS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(STRINGS, inner, max_size=2),
    max_leaves=3,
)
HEADERS = st.dictionaries(
    st.sampled_from(["retry-after", "retry-after-ms", "date", "x-ratelimit-reset"]), STRINGS
)


def places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def check(result):
    assert isinstance(result, Reply | Failure)
    assert b"\\u0000" not in msgspec.json.encode(result).replace(b"\\\\", b"")
    if isinstance(result, Failure):
        assert result.reason.isprintable()
        assert 0 < len(result.reason) <= REASON_CHARS


@given(value=VALUES, status=st.sampled_from([200, 400, 429]), place=st.integers(0, 99))
def test_any_value_in_any_place_is_read_without_raising(read, value, status, place):
    for shape in SHAPES:
        root = [parse(shape.body)]
        found = list(places(root))
        holder, key = found[place % len(found)]
        holder[key] = value
        check(read(shape.provider, json.dumps(root[0]).encode(), status))


@given(st.sampled_from(list(PROVIDERS)), st.binary(), st.integers(100, 999), HEADERS)
def test_any_bytes_are_read_without_raising(read, provider, body, status, headers):
    check(read(provider, body, status, headers))
