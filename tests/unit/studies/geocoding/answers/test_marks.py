"""Which box or point counts. In each text @ is the answer, and # and % are not."""

import random
import re

import pytest

from geoeval.studies.geocoding.answers.boxes import read_answer
from geoeval.studies.geocoding.answers.points import read_point

DESCRIPTION = "The location is a lake in Lombardy, Italy, north of Brescia and west of Verona."
BOX, POINT = [10, 45, 11, 46], (45.5, 10.5)
BOXES = {"@": "(10, 45, 11, 46)", "#": "(8.5, 44.6, 11.4, 46.7)", "%": "(6.6, 36.6, 18.5, 47.1)"}
POINTS = {"@": "(45.5, 10.5)", "#": "(45.1, 9.2)", "%": "(42.5, 12.5)"}


def filled(text, values):
    """A # that opens a line and is followed by a word is Markdown's."""
    return re.sub(r"(?m)^#++ (?=[A-Z])|[@#%]", lambda sign: values.get(sign[0], sign[0]), text)


def box(text, values=BOXES, description=DESCRIPTION, **options):
    found = read_answer(filled(text, values), description=description, **options).box
    return found and found.bbox


def point(text, values=POINTS, **options):
    found = read_point(filled(text, values), name="Lake Garda, in Italy", **options).point
    return found and (found.lat, found.lon)


MARKS = [
    "Final answer: @",
    "**Final Answer:** @",
    "FINAL ANSWER\n@",
    "**Answer:** @",
    "The answer is @.",
    "The final answer is: $@$",
    "My final answer for the location would be approximately @.",
    "### Final Bounding Box\n\n```\n@\n```",
    "## Answer\n\nPutting all of that together, the place lies at:\n\n**@**",
    "**Final coordinates (in decimal degrees):**\n> @",
    "$$\\boxed{@}$$",
    "<answer>@</answer>",
    "<answer>\n@\n</answer>",
    "<|begin_of_box|>@<|end_of_box|>",
    "My best estimate is @.",
    "Best guess: @",
    '{"answer": "@"}',
    '{"final_answer": "@"}',
    "| Final answer | @ |",
    "@ is my final answer.",
    "@ (final answer)",
    "@. That is my best estimate.",
    "@ <- final",
    "Endgültige Antwort: @",
    "Die Antwort lautet @.",
    "Réponse finale : @",
    "La respuesta es @.",
    "Resposta final: @",
    "Окончательный ответ: @",
    "最终答案：@。",
    "答案是@。",
    "最終的な答えは@です。",
    "최종 답변: @",
]
ASIDES = [
    "For comparison, the whole province is #.",
    "Note: a looser one would be #.",
    "(For reference, Italy spans #.)",
    "If you meant the province, the answer would be #.",
    "Alternatively: #",
    "For reference:\n- Province: #\n- Nation: %",
    "**Note:**\nThe wider area has the bounding box #.",
    "Zum Vergleich: Die ganze Provinz liegt bei #.",
    "À titre de comparaison, la province : #",
    "Для сравнения, вся область: #",
    "作为对比，整个省是#。",
    "なお、県全体は#です。",
]
AFTER_A_MARK = [
    "Somebody else might say #.",
    "With a safety margin it would be #.",
    "The province is actually larger, at #.",
    "Wait, let me check. Lombardy spans #, which holds it.",
    "This answer lies within #.",
    "The answer for the entire region is #.",
    "Bounding box of the region: #",
    "Die Provinz umfasst #.",
]
BEFORE = [
    "A first guess is #.",
    "Initial answer: #",
    "To find the final answer, I start from #.",
    "I will give the final answer at the end. One candidate is #.",
    "Step 1. The places:\n- Lombardy: #\n- Italy: %",
    "Bounding box: #",
]


@pytest.mark.parametrize("mark", MARKS)
def test_the_marked_one_counts_whatever_stands_around_it(mark):
    texts = [f"{mark}\n\n{after}" for after in ASIDES + AFTER_A_MARK]
    texts += [f"{before}\n\n{mark}\n\nOthers say %." for before in BEFORE]
    assert [text for text in texts if box(text) != BOX] == []
    assert [text for text in texts if point(text) != POINT] == []


@pytest.mark.parametrize(
    "text",
    [
        *(f"@\n\n{aside}" for aside in ASIDES),
        "Final answer: #\nWait, that's wrong. It is @.",
        "Final answer: #\n\nCorrection: @\n\nOthers say %.",
        "Final answer: #\nActually, it lies further east: @",
        "Final answer: #\nOops, I swapped the axes. For reference, Italy is %. It should be @.",
        "Final answer: #\nKorrektur: @",
        "最终答案：#。更正：@。",
        "Answer: #\nLet me check it.\nFinal answer: @\nOthers say %.",
        "Final answer: #\nLet me check it.\nFinal answer: @",
        "Draft answer: #\nAnswer: @\nOthers say %.",
        "Final answer: @\nMy first guess was #.",
        "Final answer: @\nFor the province, the answer is #.",
        "Final answer: @ (not #)",
        "Final answer: @.\n\n#",
        "The answer is @. I revised it from #.",
        "Final answer: @\n\nIf that is too tight, use #.",
        "Final answer: @\n\nSorry, I can't be more exact. A safe bet is #.",
        "Final answer: @\nHowever, if it is Lake Iseo, the final answer would be #.",
        "Answer: @\nSecond-best guess: #",
        "I'll go with @, although # is possible.",
        "Final answer: #\n\nI apologize for the error. The correct coordinates are @",
        "Final answer: #\n\nThis is wrong. " + "The lake is long and thin. " * 20 + "It is @",
        "Perhaps #.\n\nNote: these are rough, and the final answer is @",
        "### Final answer\nThe towns give #. Adding a margin gives @.",
        "For reference, I used the towns near #.\nFinal answer: @\nOthers say %.",
        "With Brescia at # for reference, the final answer is @. Others say %.",
        "Perhaps #. Therefore, the coordinates are @. A looser one would be %.",
        "#\nThat is a first try.\nFinal answer: @",
    ],
)
def test_asides_and_drafts_give_way_and_corrections_do_not(text):
    assert (box(text), point(text)) == (BOX, POINT)


@pytest.mark.parametrize(
    "text",
    [
        "@\n\nLombardy spans #, and Italy spans %.",
        "@\n\nThe bounding box of Lombardy is #.",
        "@\n\nIt lies within Lombardy's bounding box #.",
        "@\n\n- Lombardy: #\n- Italy: %",
        "@ holds the lake. # would be too large.",
        "**Bounding box:** @\n\nThe surrounding valley is #.",
        "**Bounding box:** @\n\nVeneto spans #.",
        "Bounding box: #\nAdding a margin gives @",
        "Bounding box: #\nI would rather go with @.",
        "Bounding box: #\nSo the box that holds the whole lake is @.",
        "@\n\nThe whole province is #.",
        "**Bounding box:** @\n\n*Note that this is rough; the basin extends to #.*",
        "The extent is #.\n\nNote that the lake goes beyond it, so I pad it:\n\n@",
        "The extent is #.\n\nNote: this is rough.\n\n@",
        "The extent is #. If it is Lake Garda, the box is @.",
        "The extent is #.\nAlternatively, we can use the distances, which gives @",
        "The extent is #.\nBounding box of the lake in Lombardy: @",
        "The extent is #.\nNorth of Brescia: @",
        "So the bounding box is #. Let's make it slightly larger: @",
        "Answer:\n\nStep 1: The rough area is #.\nStep 2: The lake's box is @",
        "The answer is likely Lake Garda, which is within #. Its box: @",
        "The final bounding box will be the part that # and % share.\n\n@",
        "The towns give #. To hold the entire lake: @",
        "The towns give #. If we add a margin, we get @.",
        "The towns give #. The bounding box for Lake Garda is @.",
        "**Brescia**\nBounding box: #\n**Verona**\nBounding box: %\n\n@",
        "Final answer: within Lombardy's box #, I choose @. Others say %.",
        "Final answer: @ (or # for the whole province)",
        "Final answer: latitude 45 to 46, longitude 10 to 11\nOthers say #.",
        "Final answer: 10, 45, 11, 46\nOthers say #.",
        "Final answer:\n- West: 10\n- South: 45\n- East: 11\n- North: 46\n\nOthers say #.",
        "Final answer: @\nThe province has West: 8, South: 44, East: 12, North: 47",
        '{"bbox": [10, 45, 11, 46], "province_bbox": [8, 44, 12, 47]}',
        '{"bbox": [10, 45, 11, 46], "within": {"name": "Veneto", "bbox": [8, 44, 12, 47]}}',
        '{"places": [{"bbox": [8, 44, 12, 47]}], "bbox": [10, 45, 11, 46], "why": "In #."}',
        '{"bbox": [8, 44, 12, 47]}\nOr better:\n{"bbox": [10, 45, 11, 46]}',
        "| Place | South | West | North | East |\n|-|-|-|-|-|\n| Veneto | 44 | 8 | 47 | 12 |\n"
        "| **Target** | 45 | 10 | 46 | 11 |\n| Italy | 36 | 6 | 48 | 19 |",
    ],
)
def test_the_box_of_the_place_is_told_from_the_others(text):
    assert box(text) == BOX


def test_a_place_that_is_asked_for_by_name_is_no_other_place():
    text = "One source says #. Lake Garda spans @. Italy spans %."
    assert box(text, description="Lake Garda, in Italy") == BOX


@pytest.mark.parametrize(
    "text",
    [
        "Final answer: (10, 95, 11, 96)\nOthers say #.",
        "Final answer: 10.5, 95.5, 11.5, 96.5, though others say #.",
        "Perhaps #.\nFinal answer: (10, 46, 11, 45)\nOthers say %.",
        "Perhaps #.\nFinal answer: (10, 45, 11)",
        "Final answer: @ or #",
        "Final answer: @\nCorrection: (10, 95, 11, 96)",
    ],
)
def test_no_other_box_stands_in_for_an_unusable_marked_one(text):
    reading = read_answer(filled(text, BOXES))
    assert (reading.box, reading.attempted) == (None, True)


@pytest.mark.parametrize(
    "text",
    [
        "Perhaps #.\nFinal answer: (10.2, 4",
        "Perhaps #.\n\n### Final Bounding Box\n\nPutting it",
        "Perhaps #.\n**Answer:**",
        "Perhaps #.\nThe answer is\n- Wes",
        "Perhaps #, so $\\boxed{(10.2, ",
        "Perhaps #. Therefore, the coordinates are (10",
        "Perhaps #.\n最终答案：（10.2，4",
        "Perhaps #.\nFinal answer:\n- Min longitude: 10.2\n- Min lat",
        "Answer: #\nFinal answer: (10.2, 4",
        "Final answer: #\nFinal answer: (10.2, 4",
        "Final answer: #\nWait, it should be (10.2, 4",
        "A first guess is #. Now I look at the",
        "For reference, the province is #. Now I look at the",
    ],
)
def test_a_draft_is_no_answer_when_the_cap_cuts_off_the_real_one(text):
    of_box = read_answer(filled(text, BOXES), cut_off=True)
    of_point = read_point(filled(text, POINTS), cut_off=True)
    assert (of_box.box, of_box.attempted, of_point.point, of_point.attempted) == (None, False) * 2


@pytest.mark.parametrize(
    "end",
    [
        "For comparison, the whole province is (8.5, 4",
        "I hope that this final answer",
        "Others say (8.5, 4",
        "If you meant the province, the final answer is (8.5, 4",
        "Input: A lake.\nOutput: Final answer: (8.5, 4",
    ],
)
def test_a_marked_one_stands_when_the_cap_falls_after_it(end):
    text = f"Final answer: @\n\n{end}"
    assert (box(text, cut_off=True), point(text, cut_off=True)) == (BOX, POINT)


FORMS = [
    "({0}, {1}, {2}, {3})",
    "[{0},{1},{2},{3}]",
    "（{0}，{1}，{2}，{3}）",
    "min longitude {0}, min latitude {1}, max longitude {2}, max latitude {3}",
    "(North: {3}, South: {1}, East: {2}, West: {0})",
    "(south, west, north, east) = ({1}, {0}, {3}, {2})",
]
PROSE = [
    "",
    "It lies 25 km north of Brescia (45.54, 10.22).",
    "The lake was mapped in 1850, and covers 370 km². " * 12,
    "**Reasoning**\n\n1. Verona is at longitude 10.99 and latitude 45.44.\n2. So it is west of it.",
]


def test_a_planted_box_is_found_in_any_company_and_no_cut_gives_another():
    draw = random.Random(1)

    def planted():
        west, south = draw.randint(-1790, 1700) / 10, draw.randint(-890, 800) / 10
        return [west, south, *(round(low + draw.uniform(0.1, 5), 2) for low in (west, south))]

    for _ in range(300):
        boxes = {sign: planted() for sign in "@#%"}
        values = {sign: draw.choice(FORMS).format(*bbox) for sign, bbox in boxes.items()}
        opening = "\n\n".join(map(draw.choice, [BEFORE, PROSE, MARKS]))
        closing = "\n\n".join(map(draw.choice, [PROSE, ASIDES + AFTER_A_MARK]))
        text, start = filled(f"{opening}\n\n{closing}", values), len(filled(opening, values))
        assert box(text, {}) == boxes["@"], text
        cut = text[: draw.randint(start + 1, len(text))]
        assert box(cut, {}, cut_off=True) == boxes["@"], cut


# Work that grew with the square of the length would pass the suite's time limit.
@pytest.mark.parametrize(
    "unit", ["final answer: ", "Note: A #. ", "北纬1度", "Antwort 1,5 Ost ", "|1"]
)
def test_long_repetition_is_read(unit):
    text = unit * (2**16 // len(unit)) + " thus.\nFinal answer: @"
    assert (box(text), point(text)) == (BOX, POINT)
