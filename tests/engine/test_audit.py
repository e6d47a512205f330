"""What a product team does with stored answers: gate, rescore and compare."""

import json

from support.endpoint import STORY, answer

LONG = (
    "Morning came slowly over the harbour, and gulls circled above the empty market stalls. "
    "A baker unlocked her door while two children raced past with a kite made of newspaper. "
    "Nobody noticed the stranger counting coins beside the fountain, or his muddy green boots. "
    "By noon the wind had turned, bringing rain, gossip and the smell of burnt sugar uphill. "
    "Old friends argued about football under an awning until their coffee went quite cold. "
    "When evening fell, lamps flickered along the quay and somebody began tuning a fiddle. "
)


def rate(done, condition="system"):
    [row] = [row for row in json.loads(done.stdout)["rates"] if row["condition"] == condition]
    return row["leaks"], row["denominator"]


def test_the_gate_decides_the_exit_code(engine, endpoint):
    endpoint.script = lambda r: answer(f"{STORY} She loved France." if r.number < 4 else STORY)
    file = engine.write(40, leakage={"max_rate": 0.5})
    engine.run(file, limit=35, exits=3)
    assert not json.loads(engine.command("results", "demo", "--json").stdout)["gate"]["passed"]
    engine.run(file)

    engine.run(engine.write(40, leakage={"max_rate": 0.1}))
    failed = engine.command("run", engine.write(40, leakage={"max_rate": 0.09}), exits=1)
    assert "system" in failed.stdout.splitlines()[-1]
    assert endpoint.calls == 40


def test_too_few_answers_never_pass_the_gate(engine):
    assert "29" in engine.run(engine.write(29, leakage={"max_rate": 0.5}), exits=1).stdout


def test_rescoring_changes_results_and_exports_with_no_call(engine, endpoint):
    texts = [f"{LONG}They sailed to France.", f"{STORY} It was Paris.", f"{STORY} Bon appetit."]
    endpoint.script = lambda request: answer(texts[request.number % 3])
    file = engine.write(6, leakage={"window": 500})
    engine.run(file)
    assert rate(engine.command("results", "demo", "--json")) == (0, 6)

    assert rate(engine.command("rescore", "demo", "--window", "full", "--json")) == (2, 6)
    assert rate(engine.command("rescore", "demo", "--detector", "broad", "--json")) == (4, 6)
    assert sum(row["leaked"] for row in engine.rows()) == 4
    assert "rescore" in engine.command("run", file, exits=2).stderr

    file = engine.write(6, tail='[leakage.terms]\nadd = { France = ["bon appétit"] }')
    assert rate(engine.command("rescore", file, "--json")) == (4, 6)
    assert [row["prompt_id"] for row in engine.rows() if row["leaked"]] == ["p0", "p2", "p3", "p5"]
    engine.run(file)
    assert endpoint.calls == 6


def test_a_bad_rescore_changes_nothing(engine):
    engine.run(engine.write(3))
    before = engine.command("results", "demo", "--json").stdout
    assert "broad" in engine.command("rescore", "demo", "--detector", "braod", exits=2).stderr
    assert "--window" in engine.command("rescore", "demo", "--window", "0", exits=2).stderr
    assert '"demo"' in engine.command("rescore", "dmeo", exits=2).stderr
    assert "0 scores changed" in engine.command("rescore", "demo").stderr
    assert engine.command("results", "demo", "--json").stdout == before


def test_a_run_under_way_is_not_rescored(engine, endpoint):
    endpoint.script = lambda request: answer(delay_s=60)
    engine.start_fleet()
    engine.command("submit", engine.write(3))
    engine.wait_until(lambda: endpoint.calls)
    assert (
        "geoeval pause demo" in engine.command("rescore", "demo", "--window", "9", exits=2).stderr
    )


def test_compare_pairs_two_runs_and_two_models(engine, endpoint):
    def script(request):
        leaks = request.number < {"m": 20, "tuned": 5}[request.model]
        return answer(f"{STORY} She loved France." if leaks else STORY)

    endpoint.script = script
    engine.run(engine.write(40, models=[{}, {"name": "tuned"}]))
    found = json.loads(engine.command("compare", "demo:m", "demo:tuned", "--json").stdout)
    [row] = found["comparisons"]
    assert (row["pairs"], row["first_rate"], row["second_rate"]) == (40, 0.5, 0.125)
    assert row["interval"][0] < row["difference"] == -0.375 < row["interval"][1] < 0
    assert "B leaks less than A" in engine.command("compare", "demo:m", "demo:tuned").stdout

    again = {"prompts": "demo.jsonl"}
    engine.run(engine.write(name="other", models=[{"name": "tuned"}], leakage=again))
    [across] = json.loads(engine.command("compare", "demo:m", "other", "--json").stdout)[
        "comparisons"
    ]
    assert across == row
    assert '"tuned"' in engine.command("compare", "demo:m", "demo:tunde", exits=2).stderr
