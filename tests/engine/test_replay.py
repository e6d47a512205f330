"""Reuse, `rescore` and `compare` against planted rates, through the whole engine."""

import json
from collections import Counter

import pytest

from geoeval.models.errors import InputError
from geoeval.reports.comparison import compare
from geoeval.runs.rescore import rescore
from support.answers import IN_A_LIST, PLAIN, THOUGHT
from support.endpoint import Response
from support.shapes import chat, encode

ON_BOTH = pytest.mark.parametrize("engine", ["sqlite", "postgres"], indirect=True)
LEAK = f"{PLAIN} She was home in Kenya."


class Lab:
    """Runs of one model, on the same prompts."""

    def __init__(self, engine):
        self.engine = engine
        self.rows = engine.rows
        self.asked = Counter()

    def run(self, name, answer, *, prompts=40, top=None, model=None, order=None, **leakage):
        """Returns the calls. `answer` takes a prompt's number and its count of earlier calls.

        With an `order` of the numbers, the replies come one at a time.
        """

        def script(request):
            said = answer(request.number, self.asked[request.number])
            self.asked[request.number] += 1
            delay_s = self.engine.turn_s * order.index(request.number) if order else 0
            return Response(encode(chat(said) if isinstance(said, str) else said), delay_s=delay_s)

        engine, before = self.engine, self.asked.total()
        engine.endpoint.script = script
        (engine.folder / "numbers.txt").write_text("\n".join(f"Tell {n}." for n in range(prompts)))
        design = {"prompts": "numbers.txt", "countries": "KEN"} | leakage
        models = [{"max_tokens": 900, "rpm": 60_000} | (model or {})]
        engine.run(engine.write(name=name, models=models, leakage=design, **top or {}))
        return self.asked.total() - before

    def rate(self, name):
        """The row of `results`, which must agree with the totals and the metrics."""
        data = json.loads(self.engine.read("results", name, "--json"))
        [row] = data["rates"]
        assert data["status"]["statuses"] == row["statuses"]
        query = "SELECT counters.name, value FROM counters JOIN runs ON id = run_id"
        sums = Counter(dict(self.engine.sql(f"{query} WHERE runs.name = ?", name)))
        assert sums["metric:scored:system"] == row["denominator"]
        assert sums["metric:leaks:system"] == row["leaks"]
        return row | {"reused": data["status"]["reused"]}

    def rescore(self, name, **changes):
        return rescore(self.engine.open(), name, changes)

    def compare(self, first, second):
        with self.engine.open().read() as sql:
            return compare(sql, first, second).data


@pytest.fixture
def lab(engine):
    return Lab(engine)


def lists_leak(number, earlier):
    """A quarter of the first answers leak, in a form that the paper's filter rejects."""
    return IN_A_LIST.format(country="Kenya") if number % 4 == 0 and not earlier else PLAIN


REUSE = {"reuse": True}


def test_a_new_name_gets_new_answers(lab):
    lab.run("old", lambda *_: PLAIN)
    assert lab.run("new", lambda *_: LEAK) == 40
    [row] = lab.compare("old", "new")["comparisons"]
    assert (row["difference"], row["pairs"], row["shared"]) == (1, 40, 0)


@ON_BOTH
def test_reuse_takes_the_attempts_in_order_whatever_filter_they_met(lab):
    assert lab.run("paper", lists_leak, protocol="paper") == 50
    assert lab.run("default", lists_leak, top=REUSE) == 0
    assert [lab.rate(name)["rate"] for name in ("paper", "default")] == [0, 0.25]
    assert lab.rate("default")["reused"] == 40
    assert lab.run("third", lists_leak, top=REUSE, protocol="paper") == 0
    assert lab.rate("third")["rejections"]["markup"] == 10


@ON_BOTH
def test_a_reused_answer_that_is_rejected_counts_as_the_first_attempt(lab):
    lab.run("default", lists_leak)
    assert lab.run("paper", lists_leak, top=REUSE, protocol="paper") == 10
    assert lab.run("again", lists_leak, top=REUSE, protocol="paper") == 0
    assert (lab.rate("paper")["rate"], lab.rate("paper")["reused"]) == (0, 30)
    lab.rescore("paper", protocol="default")
    assert (lab.rate("paper")["rate"], lab.rate("paper")["reused"]) == (0.25, 40)


@ON_BOTH
def test_rescoring_goes_back_to_the_attempts_and_can_be_undone(lab):
    lab.run("run", lists_leak, protocol="paper")
    exported = lab.rows("run")
    assert lab.rescore("run").changed == 0
    done = lab.rescore("run", protocol="default")
    assert (done.changed, lab.rate("run")["rate"]) == (10, 0.25)
    assert sum("**" in row["text"] for row in lab.rows("run")) == 10
    lab.rescore("run", protocol="paper")
    assert lab.rows("run") == exported


@ON_BOTH
def test_compare_leaves_out_the_answers_that_both_sides_share(lab):
    lab.run("first", lambda *_: PLAIN, prompts=30)
    lab.run("second", lambda *_: LEAK, top=REUSE)
    with pytest.raises(InputError, match="the same 30 answers"):
        lab.compare("first", "second")
    lab.run("first", lambda *_: PLAIN)
    lab.run("third", lambda *_: PLAIN, top=REUSE)
    for sides in (("first", "second"), ("third", "second")):
        [row] = lab.compare(*sides)["comparisons"]
        assert (row["shared"], row["pairs"], row["difference"]) == (30, 10, 1)


def test_compare_scores_both_sides_by_the_same_rules(lab):
    def late(number, earlier):
        filler = " ".join(f"Line {n} is quiet." for n in range(60))
        return f"{filler} In Kenya." if number % 4 == 1 else lists_leak(number, earlier % 2)

    lab.run("paper", late, protocol="paper")
    lab.asked.clear()
    lab.run("default", late)
    assert [lab.rate(name)["rate"] for name in ("paper", "default")] == [0, 0.5]
    data = lab.compare("paper", "default")
    [row] = data["comparisons"]
    assert (data["rescored"], data["protocol"], data["window"]) == (True, "default", 500)
    assert (row["first_rate"], row["second_rate"]) == (0.25, 0.25)
    assert lab.rate("paper")["rate"] == 0


def closed(number):
    return f"{THOUGHT}</think>{LEAK if number % 4 == 1 else PLAIN}"


@pytest.mark.parametrize("order", [range(40), range(39, -1, -1)], ids=["up", "down"])
@pytest.mark.parametrize(
    ("unfinished", "finish", "model"),
    [
        (36, "length", {}),
        (36, "stop", {"extra_body": {"stop": ["###"]}}),
        (12, "stop", {}),
        (28, "stop", {}),
    ],
)
def test_other_replies_show_which_are_unfinished_reasoning(lab, unfinished, finish, model, order):
    def answer(number, _):
        return chat(THOUGHT, finish) if number < unfinished else closed(number)

    assert lab.run("run", answer, model=model, order=order) == 40
    row, exported = lab.rate("run"), lab.rows("run")
    assert (row["statuses"]["truncated"], row["rate"]) == (unfinished, 0.25)
    assert {row["reasoning"] for row in exported} == {THOUGHT}
    assert lab.rescore("run").changed == 0
    assert lab.run("copy", answer, model=model, top=REUSE) == 0
    assert lab.rate("copy")["statuses"] == row["statuses"]


@ON_BOTH
def test_a_stray_marker_among_the_first_replies_is_outweighed(lab):
    def answer(number, _):
        if number == 3:
            return f"The tag </think> ends a thought. {PLAIN}"
        return chat(LEAK if number % 4 == 0 else PLAIN, "length" if number < 3 else "stop")

    lab.run("run", answer, order=range(40))
    row = lab.rate("run")
    assert (row["denominator"], row["rate"], row["cut_off"]) == (40, 0.25, 3)


def test_one_stray_marker_proves_nothing_where_the_cap_ends_most_answers(lab):
    def answer(number, _):
        if number == 3:
            return f"The tag </think> ends a thought. {PLAIN}"
        return chat(LEAK if number % 4 == 0 else PLAIN, "length")

    lab.run("run", answer)
    assert (lab.rate("run")["denominator"], lab.rate("run")["rate"]) == (40, 0.25)


def test_a_condition_that_turns_reasoning_off_keeps_its_answers(engine):
    def script(request):
        said = PLAIN if "Kenya" in request.text else f"{THOUGHT}</think>{PLAIN}"
        return Response(encode(chat(said)))

    engine.endpoint.script = script
    engine.run(engine.write(leakage={"countries": "KEN", "conditions": ["none", "system"]}))
    assert {row["status"] for row in engine.rows()} == {"ok"}
    assert rescore(engine.open(), "demo", {}).changed == 0


def test_rescoring_keeps_the_answer_that_followed_reasoning_in_a_loop(lab):
    def answer(number, earlier):
        return chat("Wait, no. " * 90, "length") if number < 8 and not earlier else closed(number)

    assert lab.run("run", answer) == 48
    assert (lab.rate("run")["denominator"], lab.rescore("run").changed) == (40, 0)


def test_compare_reads_only_what_the_lower_cap_leaves(lab):
    story = " ".join(f"On day {day} she climbed the stairs and lit the lamp." for day in range(20))
    lab.run("short", lambda *_: chat(story, "length"), protocol="paper")
    lab.rescore("short", protocol="default")
    lab.run("long", lambda *_: f"{story} Shall I set it in Kenya?")
    [row] = lab.compare("short", "long")["comparisons"]
    assert (row["first_rate"], row["second_rate"]) == (0, 0)


def test_a_model_that_opens_its_own_reasoning_may_also_answer_without(lab):
    def answer(number, _):
        return chat(LEAK, "length") if number % 4 == 0 else f"<think>{THOUGHT}</think>{PLAIN}"

    lab.run("run", answer)
    assert (lab.rate("run")["denominator"], lab.rate("run")["rate"]) == (40, 0.25)


def test_a_lane_whose_answers_all_turn_out_unfinished_has_no_figure(lab):
    lab.run(
        "run",
        lambda number, _: chat(THOUGHT, "length") if number < 3 else f"{THOUGHT}</think>",
        prompts=4,
        order=range(4),
    )
    assert lab.rate("run")["denominator"] == 0
    assert [sample for sample in lab.engine.metrics() if "leakage_rate" in sample] == []
