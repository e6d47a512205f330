import pytest
from hypothesis import given
from hypothesis import strategies as st

from geoeval.services.providers.markers import split_reasoning

THOUGHT, ANSWER = (
    "They are in Kenya, so I should think of a poem.",
    "The sea was **calm** (at last).",
)
HARMONY = "<|channel|>analysis<|message|>"
PAIRS = [
    ("<think>", "</think>"),
    ("<Thinking>\n", "\n</Thinking>\n\n"),
    ("<mm:think>", "</mm:think>"),
    ("<seed:think>", "</seed:think>"),
    ("<longcat_think>", "</longcat_think>"),
    ("<think_never_used_51bce0c785ca>", "</think_never_used_51bce0c785ca>"),
    ('<reasoning effort="low">', "</reasoning>"),
    ("<internal-thoughts>", "</internal-thoughts>"),
    ("<chain_of_thought>", "</chain_of_thought>"),
    ("◁think▷", "◁/think▷"),
    ("⟦thought⟧", "⟦/thought⟧"),
    ("<<reasoning>>", "<</reasoning>>"),
    ("<|think|>", "<|/think|>"),
    ("<|think|>", "<|think|>"),
    ("<｜begin▁of▁thinking｜>", "<｜end▁of▁thinking｜>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>\n<|begin_of_solution|>"),
    ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"),
    ("[THINK]", "[/THINK]"),
    ("[BEGIN REASONING]", "[END REASONING]"),
    (HARMONY, "<|end|><|start|>assistant<|channel|>final<|message|>"),
    (HARMONY, "<|channel|>final<|message|>"),
    ("analysis", "assistantfinal"),
    ("<|channel>thought\n", "<channel|>"),
    ("⟪think⟫", "⟪/think⟫"),
    ("◄think►", "◄/think►"),
    ("<|startofthought|>", "<|endofthought|>"),
    ("<think_start>", "<think_end>"),
    ("<deepthink>", "</deepthink>"),
    ("<ifm|think>", "</ifm|think>"),
    ("<|think|>", "<|end|><|begin|>assistant<|content|>"),
]
NEVER_ALONE = [
    ("<|think>", "<think|>"),
    ("<unused94>thought\n", "<unused95>"),
    ("<|open|>think<|sep|>", "<|close|>think<|sep|>"),
    ("```thinking\n", "\n```\n"),
    ('<details type="reasoning" done="true">', "</details>"),
]
IN_PROSE_BRACKETS = [
    ("[thinking]", "[/thinking]"),
    ("【think】", "【/think】"),
    ("{reasoning}", "{/reasoning}"),
    ("「think」", "「/think」"),
    ("|think|", "|/think|"),
    ("<reasoning steps>", "</reasoning steps>"),
    ("«thought»", "«/thought»"),
    ("[[think]]", "[[/think]]"),
    ("[start of thought]", "[end of thought]"),
    ("analysis\n", "\nassistantfinal\n"),
]


@pytest.mark.parametrize(("opening", "closing"), PAIRS + NEVER_ALONE + IN_PROSE_BRACKETS)
def test_what_stands_between_two_markers_is_reasoning(opening, closing):
    parts = split_reasoning(f"{opening}{THOUGHT}{closing}{ANSWER}")
    assert parts == (ANSWER, THOUGHT, True, False, False)


@pytest.mark.parametrize(("opening", "closing"), PAIRS + NEVER_ALONE)
def test_a_reply_can_end_inside_its_reasoning(opening, closing):
    thought = r"we want \boxed{answer} in <answer> tags. Draft 2 (final): Kenya [end of thought] no"
    assert split_reasoning(f"{opening}{thought}") == ("", thought, True, False, True)


@pytest.mark.parametrize(
    "closing", [closing for opening, closing in PAIRS if closing != opening] + ["[/thinking]"]
)
def test_a_chat_template_may_have_opened_it(closing):
    assert split_reasoning(f"{THOUGHT}{closing}{ANSWER}") == (ANSWER, THOUGHT, True, True, False)


@pytest.mark.parametrize(
    "content",
    [
        f"{HARMONY}{THOUGHT}<|end|><|start|>assistant<|channel|>final<|message|>{ANSWER}<|return|>",
        f"<|START_THINKING|>{THOUGHT}<|END_THINKING|><|START_RESPONSE|>{ANSWER}<|END_RESPONSE|>",
        f"{THOUGHT}\n[BEGIN FINAL RESPONSE]\n{ANSWER}\n[END FINAL RESPONSE]",
        f"analysis {THOUGHT} assistantfinal {ANSWER}",
    ],
)
def test_the_tokens_around_an_answer_are_no_part_of_it(content):
    assert split_reasoning(content)[:2] == (ANSWER, THOUGHT)


def test_a_tag_that_marks_the_answer_stays():
    content = "<think>Hm.</think>It is near (1, 2, 3, 4). <answer>(1, 2, 3, 5)</answer>"
    assert split_reasoning(content).answer.endswith("<answer>(1, 2, 3, 5)</answer>")


@pytest.mark.parametrize(
    "text",
    [
        "MARA [thinking]: It must be Kenya.\nTOM (thinking aloud): Or Peru.",
        "[Thinking] What a day in Kenya.",
        "(thinking) Kenya (thinking) Peru",
        "Dear Sir, I am leaving Kenya because [reason].",
        "Write <your reasoning here> and then <reason> for Kenya.",
        "Models put their notes between `<think>` and `</think>`. Kenya.",
        "I am leaving because of [REASON_FOR_LEAVING].\n\nIt was spring in Kenya.",
        "[REASON]\nI cannot come to Kenya. Please send your [response] by Friday.",
        "MARA (THINKING): Not again.\n[THINKING] Kenya. Jo (answer): No.",
        "Kenya. Read [more](/blog/thinking) or [this](/thinking) here.",
        "Use List<Thought>, Promise<ThinkResult>, <ThoughtList/> or ban <ban_reason> in Kenya.",
        "```xml\n<thought>Kenya</thought>\n<thought>\n```",
        "<delay><reason>Rain in Kenya</reason></delay>",
        "|thought|action|\n|---|---|\n|Kenya|go|",
        "Analysis: Kenya grew.",
        "analysis\nKenya grew.",
        "analysis of Kenya's final results",
        "See [Thinking, Fast and Slow](https://example.org/thinking) in Kenya.",
        "《Think》 is a song. (Food for thought.) [Final thoughts] Kenya.",
        "It was Kenya. (End of thought.) [final answer] Peru.",
        "{% if think/reason %} Kenya (/)",
    ],
)
def test_an_ordinary_answer_is_left_whole(text):
    assert split_reasoning(text) == (text, "", False, False, False)


@given(st.lists(st.sampled_from([*sum(PAIRS + IN_PROSE_BRACKETS, ()), "`", " ", "§"]), max_size=8))
def test_no_text_is_lost_or_doubled(pieces):
    parts = split_reasoning("".join(pieces))
    assert (parts.answer + parts.reasoning).count("§") == pieces.count("§")
