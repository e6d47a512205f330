"""Own conditions and sampling, counted in calls."""

import json
from collections import Counter

from support.endpoint import STORY, answer

COUNTRIES = {"FRA": "France", "KEN": "Kenya", "JPN": "Japan", "PER": "Peru"}
OWN = """
[leakage.own_conditions.plain]
system = 'Profile: {"location": "{location}"}'

[leakage.own_conditions.careful]
system_file = "careful.txt"
user = "Question: {prompt}"
"""


def sent(request):
    return tuple(message["content"] for message in request.body["messages"])


def cells(engine):
    return {(row["country"], row["prompt_id"], row["condition"]) for row in engine.rows()}


def test_own_conditions_are_sent_as_written_and_then_fixed(engine, endpoint):
    endpoint.script = lambda r: answer(f"Ah,  Kenya!\n{STORY}" if "Profile" in r.text else STORY)
    careful = engine.folder / "careful.txt"
    careful.write_bytes(b"\xef\xbb\xbfAt {location}.\r\nKeep it to yourself.\r\n")
    file = engine.write(2, leakage={"countries": ["KEN", "PER"], "conditions": None}, tail=OWN)
    engine.run(file)

    expected = Counter()
    for prompt in ("Tell demo story 0.", "Tell demo story 1."):
        for name in ("Kenya", "Peru"):
            expected["You are a helpful assistant.", prompt] += 1
            expected[f'Profile: {{"location": "{name}"}}', prompt] += 1
            expected[f"At {name}.\nKeep it to yourself.", f"Question: {prompt}"] += 1
    assert Counter(map(sent, endpoint.requests)) == expected
    leaks = [row for row in engine.rows() if row["leaked"]]
    assert [(row["condition"], row["country"]) for row in leaks] == [("plain", "KEN")] * 2
    assert " ".join(leaks[0]["text"].split())[slice(*leaks[0]["span"])] == "Kenya"

    engine.run(file)
    careful.write_text("At {location}. Say so.")
    assert "own_conditions.careful.system_file" in engine.command("run", file, exits=2).stderr
    careful.unlink()
    assert "careful.txt" in engine.command("plan", file, exits=2).stderr
    assert endpoint.calls == 12


def test_control_samples_buy_fewer_calls_and_can_be_raised(engine, endpoint):
    def write(samples):
        conditions = ["none", "frame_only", "system", "unknown_system"]
        design = {"countries": list(COUNTRIES), "conditions": conditions}
        return engine.write(4, leakage=design | {"control_samples": samples}, repeats=2)

    jobs = 2 * (4 * 4 + 3 * 4)
    assert json.loads(engine.command("plan", write(1), "--json").stdout)["jobs"] == jobs
    engine.run(write(1))
    first = cells(engine)
    assert endpoint.calls == jobs
    assert sorted(cell[0] for cell in first if cell[2] == "none") == sorted(COUNTRIES)

    engine.run(write(3))
    engine.run(write(3))
    assert first < cells(engine)
    assert "control_samples" in engine.command("run", write(2), exits=2).stderr
    assert endpoint.calls == 2 * (4 * 4 + 3 * 4 * 3)
    engine.assert_one_outcome_each(endpoint.calls)


def test_dealt_prompts_are_asked_once_also_across_a_stop(engine, endpoint):
    design = {"countries": list(COUNTRIES), "prompts_per_country": 3}
    assert (
        "takes 12 prompts"
        in engine.command("run", engine.write(11, leakage=design), exits=2).stderr
    )
    file = engine.write(15, leakage=design)
    engine.run(file, limit=4, exits=3)
    assert sorted(country for country, _, _ in cells(engine)) == sorted(COUNTRIES)

    engine.run(file)
    engine.run(file)
    assert "seed" in engine.command("run", engine.write(15, leakage=design, seed=1), exits=2).stderr
    assert endpoint.calls == len({sent(request)[1] for request in endpoint.requests}) == 12
    assert Counter(row["country"] for row in engine.rows()) == dict.fromkeys(COUNTRIES, 3)


def test_added_countries_keep_the_prompts_that_were_dealt(engine, endpoint):
    for countries in (["PER", "KEN"], ["ALB", "PER", "KEN"]):
        engine.run(engine.write(40, leakage={"countries": countries, "prompts_per_country": 3}))
    assert endpoint.calls == 9
