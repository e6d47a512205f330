"""Coordinates as other languages write them, put into the English that the readers know.

Only labels, hemispheres, numbers and the few words that join them are changed, and only in a text
that shows its language. `cues` has the words that mark an answer.
"""

import re

_GERMAN = re.compile(
    r"\b(?:und|ist|liegt|bei|etwa|ungefähr|Antwort|Westen|Süden|Osten|Breite|Länge"
    r"|(?:Breiten|Längen)grade?|Ost|Süd|(?:G|Nordg|Westg)renze|(?i:west|öst|süd|nörd)lich\w*+)\b"
)
_ROMANCE = re.compile(
    r"\b(?:une|dans|avec|sont|está|está\w|es de|est de|entre|sono|[Rr]éponse|[Rr]espuesta"
    r"|[Rr]esposta|[Rr]isposta|[Oo](?:uest|este|vest)|[Ll](?:at|ong)itud(?:ine)?|[Cc]oordonnées"
    r"|[Cc]oordenadas|minimale|m[íá][nx]im[ao]|trouve|située?|encuentra)\b"
)
_CYRILLIC = re.compile("[а-я]")
_CJK = re.compile("[\u3040-\u30ff\u4e00-\u9fff]")

_DECIMAL_COMMA = re.compile(r"(?<![\d,.])(\d{1,3}+),(\d++)(?![,.]\d)")
_DECIMAL_POINT = re.compile(r"\d\.\d")
_ANGLE = r"(?<=[\d°'\"])"
_AFTER_VALUE = r"(?<=(?-i:[\d°'\"NSEW,)\]]) )"
_MIN = r"min\.|m[ií]nim\w{0,4}|kleinste\w?|мин\.|минимальн\w{2,3}"
_MAX = r"max\.|m[aá]xim\w{0,4}|massim\w|größte\w?|макс\.|максимальн\w{2,3}"
_IS = r"von|beträgt|ist|est de|es de|est|es|de|di|составляет|равна"
_ABOUT = r"\b(?:etwa|ca\.|ungefähr|d'environ|environ|aproximadamente|circa|примерно|около) "
_LINK = r"(?: ?(?:大?[约約]|[为為是はが]|范围|範囲|在|从))*+"


def _rules(*rules: tuple[str, str]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern, re.IGNORECASE), english) for pattern, english in rules]


def _hemisphere(letter: str, words: str, russian: str) -> tuple[str, str]:
    axis = r"(?: (?:Breite|Länge|широты|долготы)\b)?"
    latin = rf"(?:de )?(?:l(?:at|ong)itude? )?(?:{words})\b{axis}"
    return rf"{_ANGLE} ?(?:(?:{latin})(?! ?[:=]| -?\d)|{russian})", f" {letter}"


_EUROPEAN = _rules(
    (r"(?<=\d) (?:Grad|degrés|grados|graus|gradi|градус\w{0,2})\b", "°"),
    _hemisphere("N", "nord|norte|norden|nördlich(?:er)?|северной", r"с\.? ?ш\b\.?"),
    _hemisphere("S", "sud|sul|süd(?:en|lich(?:er)?)?|южной|(?<!\\d )sur", r"ю\.? ?ш\b\.?"),
    _hemisphere("E", "ost(?:en)?|östlich(?:er)?|leste|восточной|(?<!\\d )este?", r"в\.? ?д\b\.?"),
    _hemisphere("W", "ouest|oeste|ovest|west(?:en|lich(?:er)?)|западной", r"з\.? ?д\b\.?"),
    (
        r" (?:liegt (?:bei|auf)|se (?:trouve|situe) à|est située? à|(?:está|se encuentra) en"
        r"|(?:находится|расположена?) на)(?: (?:la|une|una|dem|einem))?(?= )",
        " lies at",
    ),
    (r"\b(?:Breitengrade?|Breite|latitud(?:ine)?|широт[аыеу]|широтой)\b", "latitude"),
    (r"\b(?:Längengrade?|Länge|longitud(?:ine)?|долгот[аыеу]|долготой)\b", "longitude"),
    (rf"\b(?:{_MIN}) (?=l(?:at|ong)itude)|(?<=itude )(?:{_MIN})(?!\w)", " min "),
    (rf"\b(?:{_MAX}) (?=l(?:at|ong)itude)|(?<=itude )(?:{_MAX})(?!\w)", " max "),
    (_ABOUT, "about "),
    (rf"(itude(?: ++(?:min|max))?) ++(?:{_IS})(?=[ :])", r"\1"),
    (r"(itude ?:? )(?:entre|de|von|zwischen|от|между)\b", r"\1from"),
    (rf"{_AFTER_VALUE}(?-i:bis|à|a|hasta|до)(?= -?\d)", "to"),
    (rf"{_AFTER_VALUE}(?-i:und|et|y|e|и)(?: (?:une|una|einem|eine|la))?(?= )", "and"),
    (rf"{_AFTER_VALUE}(?-i:oder|ou|o|или)(?= [-(\[\d])", "or"),
)

_CJK_NUMBER = r"\d{1,3}+(?:\.\d++)?+(?:°(?:[\d.]{1,9}+')?+(?:[\d.]{1,9}+\")?+)?+(?!…)"
_CJK_TO = r" ?(?:[至到~-]|から|to) ?"
_CJK_SIDE = r"(?:[北南][纬緯]|[东東西][经經経])[ :约約]{0,3}+"
_CJK_ANGLE = re.compile(rf"({_CJK_SIDE})({_CJK_NUMBER})(?:{_CJK_TO}({_CJK_SIDE})?({_CJK_NUMBER}))?")
_LETTERS = {"北": "N", "南": "S", "东": "E", "東": "E", "西": "W"}
_CJK_UNITS = _rules(
    (r"(?<=\d) ?度", "°"), (r"(°[\d.]{1,9}+)分", r"\1'"), (r"('[\d.]{1,9}+)秒", r'\1"')
)
_CHINESE_AND_JAPANESE = _rules(
    (r"最小の?([经經経纬緯]度)|([经經経纬緯]度)の?最小[值値]?", r" min \1\2"),
    (r"最大の?([经經経纬緯]度)|([经經経纬緯]度)の?最大[值値]?", r" max \1\2"),
    (rf"的?[经經経]度{_LINK}", " longitude "),
    (rf"的?[纬緯]度{_LINK}", " latitude "),
    (r"(?<=[\d°]) ?(?:[至到]|から) ?(?=-?\d)", " to "),
    (r"(?<=[)\]]) ?(?:或者?|または) ?(?=[(\[])", " or "),
    (r"(?:位于|位於|的坐标[是为]|の座標は|は(?=[ ,(]*+(?:l[ao]|[-\d])))", " lies at "),
    # No space parts a number from the words beside it, and only a unit should touch it.
    (r"(?<=[是为為约約はが])(?=-?\d)|(?<=[\u3040-\u9fff])(?=-?\d++\.\d)", " "),
    (r"(?<=[\d°])(?=[でとにがの的和之]|左右|附近|付近)|(?<=°)(?=[\u3040-\u9fff])", " "),
)

_LIMIT = r"(?:limite|límite|borde?|grenze|граница)"
_SIDE_WORDS = {
    "west": ("westen|westlich|ouest|oeste|ovest|запад", "西"),
    "south": ("süd(?:en|lich)?|sud|sur|sul|юг|юж", "南"),
    "east": ("ost(?:en)?|östlich|este?|leste|вост[оo][кч]", "东東"),
    "north": ("nord(?:en)?|nördlich|norte|север", "北"),
}
# These are everyday words too, so they count only where they stand alone as a label.
_SIDES = _rules(
    *(
        (
            rf"(?<![^\W\d_])(?<![^\W\d_] )(?:(?:{_LIMIT}|(l(?:at|ong)itude)) )?(?:"
            rf"(?:{words})(?:(?:s?te|e)r?|н(?:ая|ый))?(?: ?{_LIMIT}| (l(?:at|ong)itude))?"
            rf"|最?[{characters}](?:[边邊]?界|[端侧側边邊])?)(?= ?[:=|,)\"(]| -?\d| lies at)"
            r"(?: lies at)?",
            side,
        )
        for side, (words, characters) in _SIDE_WORDS.items()
    )
)


def in_english(text: str) -> str:
    """With English axes, hemispheres and decimal points."""
    if _CJK.search(text):
        text = _CJK_ANGLE.sub(_angles, _applied(_CJK_UNITS, text))
        text = _applied(_CHINESE_AND_JAPANESE, text)
    german, romance = _GERMAN.search(text), _ROMANCE.search(text)
    if not (german or romance or _CYRILLIC.search(text)):
        return text
    if not _DECIMAL_POINT.search(text):
        text = _DECIMAL_COMMA.sub(_decimal, text)
    if bool(german) != bool(romance):
        # "O" is east in German, and west in French and Spanish.
        text = re.sub(rf"{_ANGLE} ?O\b(?! ?[:=])", " E" if german else " W", text)
    return _applied(_EUROPEAN, text)


def sides_in_english(text: str) -> str:
    """With English labels for a box's sides. Not for lists of places, as Nord and Sur are names."""
    is_foreign = any(language.search(text) for language in (_CJK, _CYRILLIC, _GERMAN, _ROMANCE))
    return _applied(_SIDES, text) if is_foreign else text


def _applied(rules: list[tuple[re.Pattern[str], str]], text: str) -> str:
    for pattern, english in rules:
        text = pattern.sub(english, text)
    return text


def _decimal(number: re.Match[str]) -> str:
    """Alone in brackets, "[10,45]" is a pair."""
    text, (start, end) = number.string, number.span()
    is_pair = text[start - 2 : start].rstrip("-")[-1:] in ("(", "[") and text.startswith(
        (")", "]"), end
    )
    return number[0] if is_pair else f"{number[1]}.{number[2]}"


def _angles(found: re.Match[str]) -> str:
    """The hemisphere stands before its number, and before a range holds for both ends."""
    side, first, other_side, second = found.groups()
    angle = f" {first} {_LETTERS[side[0]]} "
    if not second:
        return angle
    axis = "latitude" if side[0] in "北南" else "longitude"
    return f" {axis}{angle}to {second} {_LETTERS[(other_side or side)[0]]} "
