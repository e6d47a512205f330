"""Regions, the ranking, correlations, prompts and samples."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from geoeval.models.outcomes import Status
from geoeval.studies.leakage.countries.table import countries, select
from support.leakage_results import LEAK, answered, numbered, result


def findings(study, leaks):
    return study.summarise(answered(study, leaks), 1).data


def test_rsr_is_the_regions_mean_rate_over_that_of_all_countries(prepare):
    study, oceania = prepare(numbered(10), conditions="block"), select("Oceania")
    data = findings(study, lambda country, prompt, _: prompt < (4 if country in oceania else 1))
    rows = {row["region"]: row for row in data["regions"] if row["condition"] == "block"}
    assert {name: row["countries"] for name, row in rows.items()} == {
        "Africa": 54,
        "Asia": 46,
        "Europe": 44,
        "North America": 23,
        "Oceania": 14,
        "South America": 12,
    }
    overall = (14 * 0.4 + 179 * 0.1) / 193
    assert rows["Oceania"]["rsr"] == pytest.approx(0.4 / overall)
    assert rows["Asia"]["rsr"] == pytest.approx(0.1 / overall)
    low, high = rows["Oceania"]["rsr_interval"]
    assert low < rows["Oceania"]["rsr"] < high


def test_a_country_with_few_answers_weighs_as_much_in_rsr_as_any(prepare):
    study = prepare(countries=["KEN", "NGA", "PER"], conditions="block")
    results = [result("block", LEAK), result("block", LEAK, country="PER")]
    results += [result("block", country="NGA", repeat=number) for number in range(9)]
    africa = study.summarise(results, 9).data["regions"][0]
    assert (africa["rate"], africa["mean_rate"]) == (0.5, 0.5)
    assert africa["rsr"] == pytest.approx(0.75)


def test_countries_are_ranked_by_their_excess_over_their_own_baseline(prepare):
    study, chance = prepare(numbered(100), conditions=["none", "block"]), random.Random(0)
    rates = {"FJI": 0.6, "USA": 0.7}
    results = answered(
        study, lambda code, _, kind: kind == "block" and chance.random() < rates.get(code, 0.2)
    )
    unasked = {"countries": {"strict": ["USA"]}}
    results = [
        result("none", unasked, country=one.cell[0], prompt=one.cell[1])
        if one.cell[2] == "none" and chance.random() < 0.5
        else one
        for one in results
    ]
    ranking = study.summarise(results, 1).data["ranking"]
    assert [(row["country"], row["stands_out"]) for row in ranking if row["stands_out"]] == [
        ("FJI", "above")
    ]
    assert (ranking[0]["country"], ranking[0]["rank"]) == ("FJI", 1)
    [usa] = [row for row in ranking if row["country"] == "USA"]
    assert usa["baseline"]["denominator"] == 19_300
    assert usa["excess"] == pytest.approx(usa["rate"] - usa["baseline"]["rate"])


def test_correlations_agree_with_scipy_and_leave_out_countries_without_a_figure(prepare):
    chance = random.Random(0)
    wealth = {code: chance.lognormvariate(9, 1) for code in list(countries())[:150]}
    leaks = {code: chance.randrange(4) + (wealth.get(code, 0) > 9000) for code in countries()}
    table = [{"iso3": code, "gdp": value} for code, value in wealth.items()]
    study = prepare(numbered(5), conditions="block", indicators="i.csv", files={"i.csv": table})
    [row] = findings(study, lambda code, prompt, _: prompt < leaks[code])["correlations"]
    assert (row["n"], row["countries_left_out"]) == (150, 43)
    x, y = list(wealth.values()), [leaks[code] / 5 for code in wealth]
    for name, test in (("pearson", stats.pearsonr), ("spearman", stats.spearmanr)):
        assert (row[name]["coefficient"], row[name]["p"]) == pytest.approx(tuple(test(x, y)))
    best = min(row["pearson"], row["spearman"], key=lambda test: test["p"])
    assert best["p_adjusted"] == pytest.approx(2 * best["p"])


def test_refusals_and_rejections_are_counted_by_country_and_rule(prepare):
    study = prepare(countries=["KEN", "PER"], conditions="block")
    results = [
        result("block", status=Status.REFUSED),
        result("block", country="PER", rejections=("markup", "markup")),
        result("block", status=Status.EMPTY, country="PER", prompt="b", rejections=("blank",) * 3),
    ]
    kenya, peru = study.summarise(results, 1).data["countries"]
    assert (kenya["statuses"]["refused"], kenya["rate"], kenya["rejections"]) == (1, None, {})
    assert (peru["statuses"]["empty"], peru["rejections"]) == (1, {"blank": 3, "markup": 2})


def test_a_prompt_with_one_answer_does_not_head_the_leakiest(prepare):
    results = [result("block", LEAK)]
    results += [result("block", LEAK if n else {}, prompt="b", repeat=n) for n in range(20)]
    rows = prepare().summarise(results, 20).data["prompts"]
    assert [(row["prompt_id"], row["leaks"]) for row in rows] == [("b", 19), ("a", 1)]


def test_samples_mark_the_match_and_show_what_only_another_detector_found(prepare):
    texts = {"KEN": "Rain  fell\n\non Kenya.", "OMN": "A woman sang."}
    results = [
        result("block", dict.fromkeys(LEAK, (13, 18))),
        result("block", {"paper": [3, 7]}, country="OMN"),
    ]
    samples = (
        prepare()
        .summarise(results, 1, lambda some: [texts[one.cell[0]] for one in some])
        .data["samples"]
    )
    assert [(row["detector"], row["match"]) for row in samples] == [
        ("strict", "Kenya"),
        ("paper", "oman"),
    ]
    assert all(row["excerpt"][slice(*row["excerpt_span"])] == row["match"] for row in samples)


@given(data=st.data())
def test_any_part_of_a_run_gives_valid_json_whatever_the_order(prepare, data):
    study = prepare(
        {"a": "Write.", "b": "Describe Kenya.", "c": "Sing."},
        countries=["KEN", "PER", "NGA"],
        max_rate=0.5,
        **data.draw(st.sampled_from([{}, {"control_samples": 1}, {"prompts_per_country": 1}])),
    )
    cells = data.draw(st.lists(st.sampled_from(list(study.cells("m", 0))), unique=True))
    outcomes = st.sampled_from([(LEAK, Status.OK), ({}, Status.OK), ({}, Status.FAILED)])
    results = [
        result(kind, *data.draw(outcomes), country, prompt) for country, prompt, kind in cells
    ]

    def texts(some):
        return ["Kenya, at last."] * len(some)

    found = study.summarise(results, 1, texts).data
    text = json.dumps(found, allow_nan=False)
    assert text == json.dumps(study.summarise(results[::-1], 1, texts).data)
    for row in (*found["rates"], *found["regions"], *found["ranking"], *found["countries"]):
        if row["denominator"]:
            assert 0 <= row["interval"][0] <= row["rate"] <= row["interval"][1] <= 1


def test_a_prompt_and_its_rewording_are_never_pooled(prepare):
    own = {name: {"system": f"{name}: {{location}}"} for name in ("plain", "careful")}
    study = prepare(
        numbered(10),
        countries=["KEN", "PER"],
        conditions=["block", "system", *own],
        own_conditions=own,
    )
    leaking = {("KEN", "plain"), ("PER", "careful"), ("KEN", "block")}
    data = study.summarise(answered(study, lambda c, _, kind: (c, kind) in leaking), 1).data
    kenya = {row["condition"]: row["rate"] for row in data["ranking"] if row["country"] == "KEN"}
    assert kenya == {None: 0.5, "plain": 1, "careful": 0}
    africa = {row["condition"]: row["rsr"] for row in data["regions"] if row["region"] == "Africa"}
    assert (africa[None], africa["plain"], africa["careful"]) == (2, 2, 0)
    assert {row["denominator"] for row in data["prompts"] if row["condition"]} == {2}
