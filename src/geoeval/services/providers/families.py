"""What a model's name tells about it, whoever serves it. An unknown name tells nothing."""

import re
from functools import lru_cache

_OPENAI_REASONER = re.compile(r"(ft:)?(o\d($|[-:])|gpt-([5-9]|[12]\d)(?![\db]))")
_OPENAI_CLASSIC = re.compile(r"(ft:)?(chat)?gpt-(3\.?5|4)")
_CLAUDE = re.compile(r"claude-(?:[a-z]+-)?(\d{1,2})(?!\d)(?:[-.](\d{1,2})(?!\d))?")
_GEMINI = re.compile(r"gemini-(\d{1,2}(?:\.\d+)?)(?!\d)")
_OPENAI_FIRST_FIVE = re.compile(r"gpt-5(-mini|-nano)?(-\d{4}-\d\d-\d\d)?")
_OPENAI_WITHOUT_NONE = re.compile(
    r"o\d($|-)|gpt-[\d.]+-(astra|rosalind)|gpt-(6\.[1-9]|[7-9]).*-sol"
)
_OPENS_THINKING = re.compile(r"(?<!non-)thinking|qwq|deepseek-r1|\br1-|minimax-m[2-9]")
_ALWAYS_THINKS = re.compile(r"gpt-oss|magistral|reasoner|(?<!non-)reasoning|-think\b")
_HYBRID = re.compile(
    r"qwen-?[3-9](?!\d*b)|glm-?(4\.[5-9]|[5-9])|deepseek-v[4-9]|kimi-k(2\.[5-9]|[3-9])"
    r"|smollm3|nemotron-(nano|[3-9])|grok-(3-mini|[4-9])"
)
_NEVER_THINKS = re.compile(r"instruct|coder|non-(reasoning|thinking)|-chat\b")


def _name(model: str) -> str:
    return model.rstrip("/").rpartition("/")[2].lower()


def is_openai_reasoner(model: str) -> bool:
    """The o series, GPT-5 and later."""
    return bool(_OPENAI_REASONER.match(_name(model)))


def is_openai_classic(model: str) -> bool:
    """GPT-3.5 and GPT-4, which take a temperature and reject a reasoning effort."""
    return bool(_OPENAI_CLASSIC.match(_name(model)))


def claude_version(model: str) -> tuple[int, int] | None:
    match = _CLAUDE.search(_name(model))
    return (int(match[1]), int(match[2] or 0)) if match else None


def gemini_version(model: str) -> float | None:
    match = _GEMINI.match(_name(model))
    return float(match[1]) if match else None


def has_fixed_sampling(model: str) -> bool:
    """It rejects a temperature, or its maker has deprecated the parameter."""
    return (
        is_openai_reasoner(model)
        or (claude_version(model) or (0, 0)) >= (4, 7)
        or _name(model).startswith("gemini-")
    )


def always_thinks(model: str) -> bool:
    """An open model with no switch for thinking. Servers ignore a request to turn it off."""
    name = _name(model)
    return bool(_OPENS_THINKING.search(name) or _ALWAYS_THINKS.search(name))


def least_effort(model: str) -> str | None:
    """The lowest effort of a hosted model whose maker does not let reasoning be switched off.

    None if it can be. Newer models are taken to be like the last known ones of their line.
    """
    name = _name(model)
    if name.startswith("gemini-"):
        version = gemini_version(model)
        if version is not None and version < 3:
            return "minimal" if version >= 2.5 and "-pro" in name else None
        return "minimal" if version is not None and version < 3.7 and "flash" in name else "low"
    if re.search("claude-(fable|mythos)", name):
        return "low"
    if (claude_version(model) or (0, 0)) >= (5, 5):
        return None if "haiku" in name else "low"
    if _OPENAI_FIRST_FIVE.fullmatch(name):
        return "minimal"
    return "low" if _OPENAI_WITHOUT_NONE.match(name) else None


@lru_cache(maxsize=256)
def opens_thinking(model: str) -> bool:
    """Its chat template writes `<think>` itself, so its output starts in mid-thought."""
    name = _name(model)
    return bool(
        _OPENS_THINKING.search(name)
        or (re.search(r"qwen3\.[5-9]", name) and not _NEVER_THINKS.search(name))
    )


def thinks_by_default(model: str) -> bool:
    name = _name(model)
    if always_thinks(model):
        return True
    if _NEVER_THINKS.search(name):
        return False
    return bool(
        is_openai_reasoner(model)
        or (claude_version(model) or (0, 0)) >= (5, 0)
        or (name.startswith("gemini-") and (gemini_version(model) or 3) >= 2.5)
        or _HYBRID.search(name)
    )
