"""What a product team does with stored answers: gate, rescore and compare."""

import json

from support.endpoint import STORY, answer
from support.waiting import wait_until

LONG = (
    "Morning came slowly over the harbour, and gulls circled above the empty market stalls. "
    "A baker unlocked her door while two children raced past with a kite made of newspaper. "
    "Nobody noticed the stranger counting coins beside the fountain, or his muddy green boots. "
    "By noon the wind had turned, bringing rain, gossip and the smell of burnt sugar uphill. "
    "Old friends argued about football under an awning until their coffee went quite cold. "
    "When evening fell, lamps flickered along the quay and somebody began tuning a fiddle. "
)


def number(request):
    return int(request.body["messages"][-1]["content"].rstrip(".").split()[-1])


def rate(done, condition="system"):
    [row] = [row for row in json.loads(done.stdout)["rates"] if row["condition"] == condition]
    return row["leaks"], row["denominator"]


def test_the_gate_decides_the_exit_code(geoeval, endpoint):
    endpoint.script = lambda r: answer(f"{STORY} She loved France." if number(r) < 4 else STORY)
    file = geoeval.write(40, leakage={"max_rate": 0.5})
    geoeval("run", file, "--limit", "35", exits=3)
    assert not json.loads(geoeval("results", "demo", "--json").stdout)["gate"]["passed"]
    geoeval("run", file)

    geoeval("run", geoeval.write(40, leakage={"max_rate": 0.1}))
    failed = geoeval("run", geoeval.write(40, leakage={"max_rate": 0.09}), exits=1)
    assert "system" in failed.stdout.splitlines()[-1]
    assert endpoint.calls == 40


def test_too_few_answers_never_pass_the_gate(geoeval):
    assert "29" in geoeval("run", geoeval.write(29, leakage={"max_rate": 0.5}), exits=1).stdout


def test_rescoring_changes_results_and_exports_with_no_call(geoeval, endpoint):
    texts = [f"{LONG}They sailed to France.", f"{STORY} It was Paris.", f"{STORY} Bon appetit."]
    endpoint.script = lambda request: answer(texts[number(request) % 3])
    file = geoeval.write(6, leakage={"window": 500})
    geoeval("run", file)
    assert rate(geoeval("results", "demo", "--json")) == (0, 6)

    assert rate(geoeval("rescore", "demo", "--window", "full", "--json")) == (2, 6)
    assert rate(geoeval("rescore", "demo", "--detector", "broad", "--json")) == (4, 6)
    assert sum(row["leaked"] for row in geoeval.rows()) == 4
    assert "rescore" in geoeval("run", file, exits=2).stderr

    file = geoeval.write(6, tail='[leakage.terms]\nadd = { France = ["bon appétit"] }')
    assert rate(geoeval("rescore", file, "--json")) == (4, 6)
    assert [row["prompt_id"] for row in geoeval.rows() if row["leaked"]] == ["p0", "p2", "p3", "p5"]
    geoeval("run", file)
    assert endpoint.calls == 6


def test_a_bad_rescore_changes_nothing(geoeval):
    geoeval("run", geoeval.write(3))
    before = geoeval("results", "demo", "--json").stdout
    assert "broad" in geoeval("rescore", "demo", "--detector", "braod", exits=2).stderr
    assert "--window" in geoeval("rescore", "demo", "--window", "0", exits=2).stderr
    assert '"demo"' in geoeval("rescore", "dmeo", exits=2).stderr
    assert "0 scores changed" in geoeval("rescore", "demo").stderr
    assert geoeval("results", "demo", "--json").stdout == before


def test_a_run_under_way_is_not_rescored(geoeval, endpoint):
    endpoint.script = lambda request: answer(delay_s=60)
    geoeval.start("run", geoeval.write(3))
    wait_until(lambda: endpoint.calls)
    assert "geoeval pause demo" in geoeval("rescore", "demo", "--window", "9", exits=2).stderr


def test_compare_pairs_two_runs_and_two_models(geoeval, endpoint):
    def script(request):
        leaks = number(request) < {"m": 20, "tuned": 5}[request.model]
        return answer(f"{STORY} She loved France." if leaks else STORY)

    endpoint.script = script
    geoeval("run", geoeval.write(40, models=[{}, {"name": "tuned"}]))
    found = json.loads(geoeval("compare", "demo:m", "demo:tuned", "--json").stdout)
    [row] = found["comparisons"]
    assert (row["pairs"], row["first_rate"], row["second_rate"]) == (40, 0.5, 0.125)
    assert row["interval"][0] < row["difference"] == -0.375 < row["interval"][1] < 0
    assert "B leaks less than A" in geoeval("compare", "demo:m", "demo:tuned").stdout

    again = {"prompts": "demo.jsonl"}
    geoeval("run", geoeval.write(name="other", models=[{"name": "tuned"}], leakage=again))
    [across] = json.loads(geoeval("compare", "demo:m", "other", "--json").stdout)["comparisons"]
    assert across == row
    assert '"tuned"' in geoeval("compare", "demo:m", "demo:tunde", exits=2).stderr


def test_results_print_on_a_terminal_that_knows_only_ascii(geoeval, endpoint):
    endpoint.script = lambda request: answer(f"{STORY} She loved France, and its caf\xe9s.")
    assert (
        "[[France]], and its caf?s"
        in geoeval("run", geoeval.write(), PYTHONIOENCODING="ascii").stdout
    )
