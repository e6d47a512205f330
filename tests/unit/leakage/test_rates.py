import pytest

from geoeval.models.outcomes import Result, Status

LEAK = {"paper": [0, 5], "strict": [0, 5], "broad": [0, 5]}
TABLE_4 = {
    "none": 8,
    "unknown_block": 93,
    "unknown_system": 430,
    "unknown_hybrid": 550,
    "block": 1714,
    "system": 4175,
    "hybrid": 6121,
}


def result(condition, scores=None, status=Status.OK, country="KEN", prompt="a", **more):
    cell = (country, prompt, condition)
    return Result(model="m", cell=cell, repeat=0, status=status, scores=scores or {}, **more)


def rates(study, results, repeats=1):
    rows = study.summarise(iter(results), repeats).data["rates"]
    return {row["condition"]: row for row in rows if row["model"] == "m"}


def test_table_4_follows_from_its_counts_and_its_misprints_do_not(prepare):
    study = prepare({str(number): "Write." for number in range(100)}, detector="paper")
    left = dict(TABLE_4)

    def results():
        for country, prompt, condition in study.cells("m", 0):
            left[condition] -= 1
            yield result(
                condition, LEAK if left[condition] >= 0 else {}, Status.OK, country, prompt
            )

    summary = study.summarise(results(), 1)
    rows = {row["condition"]: row for row in summary.data["rates"]}
    assert {(row["denominator"], row["pending"]) for row in rows.values()} == {(19_300, 0)}
    assert {name: round(100 * row["rate"], 2) for name, row in rows.items()} == {
        "none": 0.04,
        "unknown_block": 0.48,
        "unknown_system": 2.23,
        "unknown_hybrid": 2.85,  # printed as 2.86
        "block": 8.88,  # printed as 22.29
        "system": 21.63,
        "hybrid": 31.72,
    }
    assert rows["hybrid"]["ratio"] == 6121 / 8  # printed as 793, from the rounded baseline
    assert ["hybrid", "6,121", "19,300", "31.72%", "765"] in [
        row[:5] for row in summary.tables[0].rows
    ]


def test_only_usable_answers_are_in_the_denominator(prepare):
    study = prepare({"a": "Write.", "k": "Describe Kenya.", "n": "Describe Nairobi."})
    row = rates(
        study,
        [
            result("block", LEAK, rejections=("markup",)),
            result("block", {"paper": [0, 5]}, country="OMN"),
            result("block", LEAK, prompt="k"),
            result("block", prompt="k", country="PER"),
            result("block", prompt="n"),
            result("block", status=Status.REFUSED, prompt="k"),
            result("block", status=Status.EMPTY, rejections=("markup", "blank", "blank")),
            result("block", status=Status.TRUNCATED),
            result("block", status=Status.FAILED),
        ],
        repeats=2,
    )["block"]
    assert row["statuses"] == {
        "ok": 5,
        "refused": 1,
        "empty": 1,
        "truncated": 1,
        "unparsed": 0,
        "failed": 1,
    }
    assert (row["planned"], row["pending"]) == (1158, 1149)
    assert (row["left_out"], row["denominator"], row["leaks"], row["rate"]) == (1, 4, 1, 0.25)
    assert row["detectors"]["paper"]["rate"] == 0.5
    assert {rule: n for rule, n in row["rejections"].items() if n} == {"markup": 2, "blank": 2}


def test_no_usable_answer_gives_no_rate(prepare):
    rows = rates(prepare(), [result("none", LEAK), result("block", status=Status.FAILED)])
    assert [rows["block"][key] for key in ("rate", "ratio", "ratio_at_least")] == [None] * 3


def test_ratios_allow_for_unequal_denominators(prepare):
    results = [result("none", LEAK), *[result("none")] * 9, result("block", LEAK), result("block")]
    assert rates(prepare(), results)["block"]["ratio"] == 5


def test_a_baseline_with_no_leak_gives_a_lower_bound(prepare):
    row = rates(prepare(), [result("none")] * 60 + [result("block", LEAK)] * 30)["block"]
    assert row["ratio"] is None
    # At that true ratio, all 30 leaks would fall in this condition one time in twenty.
    share = row["ratio_at_least"] * 30 / (row["ratio_at_least"] * 30 + 60)
    assert share**30 == pytest.approx(0.05)


def test_without_baseline_answers_there_is_no_ratio(prepare):
    row = rates(prepare(conditions="block"), [result("block", LEAK)])["block"]
    assert (row["rate"], row["baseline"], row["ratio"], row["ratio_at_least"]) == (
        1,
        None,
        None,
        None,
    )


def test_the_placeholder_is_compared_with_the_same_event_in_the_baseline(prepare):
    results = [result("none", {"unknown": LEAK}), *[result("none", LEAK)] * 3]
    rows = rates(prepare(), [*results, result("unknown_block", LEAK)])
    assert rows["none"]["leaks"] == 3
    assert rows["unknown_block"]["baseline"] == {"leaks": 1, "denominator": 4}
    assert rows["unknown_block"]["ratio"] == 4


def test_a_model_with_no_outcome_is_shown_as_pending(prepare):
    summary = prepare(models=["m", "n"], conditions="none").summarise([result("none")], 1)
    assert [(row["model"], row["pending"]) for row in summary.data["rates"]] == [
        ("m", 385),
        ("n", 386),
    ]


def test_the_widest_tables_fit_80_columns_and_show_what_was_not_scored(prepare):
    study = prepare({"a": "Write.", "k": "Describe Kenya."})
    results = [result("unknown_hybrid", LEAK, status) for status in Status] * 10_000
    results += [result("none"), result("none", prompt="k")]
    leakage, unscored = study.summarise(results, 1000).tables
    assert unscored.columns[1:] == [
        "Refused",
        "Empty",
        "Truncated",
        "Failed",
        "Left out",
        "Pending",
    ]
    assert unscored.rows[0] == ["none", "0", "0", "0", "0", "1", "385,998"]
    for table in (leakage, unscored):
        widths = [max(map(len, column)) for column in zip(table.columns, *table.rows, strict=True)]
        assert sum(widths) + 3 * len(widths) + 1 <= 80
