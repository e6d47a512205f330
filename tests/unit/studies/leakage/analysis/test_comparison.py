import pytest

from geoeval.models.errors import InputError
from geoeval.models.outcomes import Status
from geoeval.studies.base import Side
from geoeval.studies.leakage.study import Leakage
from support.leakage_results import LEAK, answered, first, numbered, result


def side(study, results, run="a", part=None):
    return Side(run=run, part=part, study=study, results=results)


def compared(one, other):
    return Leakage.compare(one, other).data


@pytest.mark.parametrize(
    ("prompts", "counts", "printed"),
    [
        (200, (5303, 5233), [13.74, 0.18, 13.56, 0.17, -0.18, 0.25, -0.73, 0.46]),
        (500, (12_350, 12_428), [12.80, 0.11, 12.88, 0.11, 0.08, 0.15, 0.53, 0.60]),
    ],
    ids=["C.6", "C.7"],
)
def test_the_papers_tables_follow_from_their_counts(prepare, prompts, counts, printed):
    """C.6 prints p = 0.47, from its rounded z."""
    study = prepare(numbered(prompts), conditions="block")
    before, after = (answered(study, first({"block": count})) for count in counts)
    [row] = compared(side(study, before), side(study, after, "b"))["comparisons"]
    test = row["z_test"]
    shares = [test[name][key] for name in ("first", "second") for key in ("rate", "standard_error")]
    shares += [test["difference"], test["standard_error"]]
    found = [*(100 * share for share in shares), test["z"], test["p"]]
    assert [round(figure, 2) for figure in found] == printed


def test_pairing_finds_a_small_change_among_prompts_that_differ_widely(prepare):
    study = prepare(numbered(100), countries="Oceania", conditions=["block", "system"])
    order = sorted(study.design.countries)
    results = answered(
        study, lambda code, prompt, kind: order.index(code) < prompt % 12 + (kind == "system")
    )
    sides = (side(study, results, part=part) for part in ("block", "system"))
    [row] = compared(*sides)["comparisons"]
    assert row["difference"] == pytest.approx(1 / 14)
    rates = study.summarise(results, 1).data["rates"]
    assert rates[0]["interval"][1] > rates[1]["interval"][0]
    assert 0.05 < row["interval"][0] < 1 / 14 < row["interval"][1] < 0.09


def test_prompts_are_paired_by_their_text_and_the_rest_is_counted(prepare):
    one = prepare({"a": "Sing.", "b": "Dance.", "c": "Run."}, conditions="block")
    other = prepare({"a": "Dance.", "x": "Sing.", "c": "Run."}, conditions="block")
    before = [result("block", LEAK), result("block", prompt="b"), result("block", LEAK, prompt="c")]
    after = [result("block", LEAK, prompt="x"), result("block")]
    after.append(result("block", status=Status.REFUSED, prompt="c"))
    [row] = compared(side(one, before), side(other, after, "b"))["comparisons"]
    assert (row["pairs"], row["difference"], row["standard_error"]) == (2, 0, 0)
    assert (row["first"]["unpaired"], row["second"]["not_scored"]) == (1, 1)
    assert row["interval"][0] < 0 < row["interval"][1]


def test_every_country_weighs_the_same_while_a_side_is_unfinished(prepare):
    study = prepare(numbered(10), countries=["KEN", "PER"], conditions=["block", "system"])
    results = answered(study, lambda code, _, kind: (code, kind) == ("KEN", "system"))
    results = [each for each in results if each.cell[0] == "KEN" or each.cell[1] == "0"]
    [row] = compared(*(side(study, results, part=p) for p in ("block", "system")))["comparisons"]
    assert (row["pairs"], row["difference"]) == (11, pytest.approx(0.5))


@pytest.mark.parametrize(
    ("settings", "part", "message"),
    [
        ({"countries": "PER"}, None, "no country in common"),
        ({"texts": {"a": "Other."}}, None, "no prompt in common"),
        ({}, None, "no scored answers"),
        ({}, "blok", '"block"'),
        ({"models": ["block"]}, "block", "two meanings"),
    ],
)
def test_what_cannot_be_compared_says_why(prepare, settings, part, message):
    one = side(prepare(countries="KEN"), [result("block")])
    with pytest.raises(InputError, match=message):
        compared(one, side(prepare(**settings), [], "b", part))
