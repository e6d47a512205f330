"""Short files, in the encodings that people's computers save them in."""

import json
from itertools import combinations

import pytest

from geoeval.files.text_files import read_text
from geoeval.runfile.loader import load

TYPED = {
    "cp1251": ["Расскажи историю о зиме.", "Что приготовить на ужин?", "Придумай имя для кота."],
    "cp1254": ["İstanbul hakkında bir hikâye yaz.", "Akşam ne pişirmeliyim?", "Bir fıkra anlat."],
    "shift_jis": ["冬の物語を書いてください。", "猫の名前を考えて。", "東京の観光地は？"],
    "gbk": ["写一个关于冬天的故事。", "晚饭吃什么好？", "推荐一本好书。"],
    "cp1252": ["Décris un café à Paris.", "Raconte une histoire d’hiver.", "Où partir cet été ?"],
}
CASES = [
    pytest.param(lines[:count], encoding, id=f"{own}-{encoding}-{count}")
    for own, lines in TYPED.items()
    for encoding in (own, "utf-8", "utf-16", "utf-16-le", "utf-16-be")
    for count in (2, 3)
]
TURKISH = [
    "İstanbul için kısa bir şiir yaz.",
    "Akşam yemeği için öneri ver.",
    "Bana güzel bir şiir yaz.",
    "Bir fıkra anlat.",
    "Yağmurlu bir günü anlat.",
]
CLOSE_CALLS = [
    *((list(lines), "cp1254") for count in (1, 2, 3) for lines in combinations(TURKISH, count)),
    (["¡Cuéntame un chiste!", "¿Dónde ir de vacaciones?"], "cp1252"),
    (["A naïve résumé for €20.", "A town north of Zürich.", "Name my cat."], "cp1252"),
    (["Skrifaðu sögu um þorp.", "Hvað á ég að elda í kvöld?"], "cp1252"),
    (["Napiš příběh o zimě.", "Co mám uvařit k večeři?"], "cp1250"),
    (["Írj egy rövid történetet.", "Mit főzzek ma este?"], "cp1250"),
    (["講個笑話。", "推薦一本書。"], "big5"),
]
FORMS = {
    "a.txt": lambda lines: "\r\n".join(lines) + "\r\n",
    "a.csv": lambda lines: "id,prompt\r\n" + "".join(f"{n},{t}\r\n" for n, t in enumerate(lines)),
    "a.jsonl": lambda lines: "\n".join(
        json.dumps({"prompt": t}, ensure_ascii=False) for t in lines
    ),
}
RUN = """\
name = "demo"
study = "leakage"

[[models]]
name = "m"
provider = "local"
model = "maker/tiny"

[leakage]
prompts = "{prompts}"
countries = "Kenya"
conditions = "mine"

[leakage.own_conditions.mine]
{system}
"""


@pytest.fixture
def sent(tmp_path):
    def messages(encoding, files, system='system = ""'):
        files = files | {"run.toml": RUN.format(prompts=next(iter(files)), system=system)}
        for name, text in files.items():
            (tmp_path / name).write_bytes(text.encode(encoding))
        study = load(tmp_path / "run.toml").study
        questions = (study.question("m", cell) for cell in study.cells("m", 0))
        return {message.content for question in questions for message in question.messages}

    return messages


@pytest.mark.parametrize(("lines", "encoding"), CASES)
def test_texts_reach_the_model_as_they_were_typed(sent, caplog, lines, encoding):
    for name, written in FORMS.items():
        assert sent(encoding, {name: written(lines)}) == set(lines)
    text, prompts = "\n".join(lines), {"a.txt": "Hello.\n"}
    assert sent(encoding, prompts, f"system = '''{text}'''") == {"Hello.", text}
    assert sent(encoding, prompts | {"s.txt": text}, 'system_file = "s.txt"') == {"Hello.", text}
    assert ("which is a guess" in caplog.text) != encoding.startswith("utf")


@pytest.mark.parametrize(("lines", "encoding"), CLOSE_CALLS)
def test_encodings_that_look_alike_are_told_apart(sent, lines, encoding):
    for name, written in FORMS.items():
        assert sent(encoding, {name: written(lines)}) == set(lines)


def test_a_wrong_guess_is_not_silent(sent, caplog):
    typed = "Scrie o poveste despre iarnă."
    assert sent("cp1250", {"a.txt": typed}) != {typed}
    assert "a.txt is not UTF-8, and is read as cp1252" in caplog.text


def test_a_file_that_is_utf_8_only_in_part_is_not_read_silently(tmp_path, caplog):
    (tmp_path / "a.txt").write_bytes("Un café.\n".encode() + "Un thé.\n".encode("cp1252"))
    read_text(tmp_path / "a.txt")
    assert "a.txt is not UTF-8" in caplog.text
