"""The words by which an answer tells what its boxes or points are. They match lower-case text."""

import re


def _any(*phrases: str) -> str:
    """Whole words, except in scripts that have no spaces."""
    return rf"(?<![a-zà-ÿа-я])(?:{'|'.join(phrases)})(?![a-zà-ÿа-я])"


_BOX = r"(?:bounding[ _-]?)?box|bbox|bounds|coordinates|(?:cent(?:re|er)[ _])?point|cent(?:re|er)"
_GUESS = r"answer|estimate|guess|result|prediction|output"
_OWN = r"(?: (?:for|of) (?:the|this) (?:described |target )?(?:location|place|target))?"
_THEREFORE = r"so|thus|therefore|hence|finally|in (?:conclusion|summary)"

FINAL = re.compile(
    r"\\boxed|\\fbox|<\|begin_of_box\|>|<(?:final_)?answer>|\[answer\]|"
    + _any(
        rf"final(?:ly|i[sz]ed)?[ _]?(?:(?:estimated|approximate|predicted) )?(?:{_GUESS}|{_BOX})"
        r"(?: estimate)?",
        r"final(?= ?[:\n\"|])",
        r"(?:endgültige|finale|abschließende)[sr]? (?:antwort|ergebnis|(?:bounding[ -])?box)",
        r"endergebnis|(?:réponse|résultat|boîte(?: englobante)?|risposta) (?:finale?|définitive)",
        r"(?:respuesta|resposta|resultado|(?:cuadro|caja)(?: delimitadora?)?) final",
        r"(?:окончательный|итоговый|финальный) (?:ответ|результат)|итог",
        r"ostateczna odpowiedź|eindantwoord|definitief antwoord|(?:son|nihai) cevap|jawaban akhir",
        r"最[终終]的?な?(?:答案|回答|答え|结果|結果|结论|边界框|邊界框|バウンディングボックス)",
        r"최종 ?(?:답변?|정답)|الإجابة النهائية|अंतिम उत्तर",
    )
)
ANSWER = re.compile(
    _any(
        rf"answer|best (?:{_GUESS})|my (?:estimate|guess|prediction)(?! of| for)|conclusion",
        r"i(?:'ll| will|'d| would) go(?= with)",
        r"antwort|réponse|respuesta|resposta|risposta|antwoord|odpowiedź|cevap|ответ|fazit",
        r"答案|回答|答え|结论|結論|정답|답변|الإجابة|उत्तर",
    )
)
CONCLUSION = re.compile(
    _any(rf"(?:{_THEREFORE}),? (?:the|my|its) (?:estimated |approximate |smallest )?(?:{_BOX})")
)
LABEL = re.compile(
    _any(
        rf"(?:{_BOX}){_OWN}|output|result|estimate|target|(?:the|this) (?:location|place)",
        r"begrenzungsrahmen|ergebnis|boîte englobante|résultat|cuadro delimitador|resultado",
        r"результат|边界框|邊界框|结果|結果|バウンディングボックス",
    )
)
ANNOUNCES = re.compile(
    rf"{_OWN}(?: ?\([^()\d]{{1,90}}\))?[ \"']{{0,3}}+(?:[:=|\n(\[{{→-]|\Z|[是为為は는은]|lies at\b"
    r"|with [(\[]|, [^.:\n\d]{1,40}:|(?:(?:for|of|in) [^.:\n\d]{1,60}?|(?:therefore|thus|then) )?"
    r"(?::|\b(?:is|are|(?:would|will|should) be|ist|lautet|est|es|é|è|to)\b))"
)
"""What follows a mark that gives its value, unlike "the answer depends on"."""
NOT_YET = re.compile(
    r"(?:\b(?:to|before|for|of|in|at|towards?|need|then|will|'ll)"
    r"(?: (?:determin|get|find|comput|calculat|giv|reach|form|build|mak|estimat|provid)\w*+)?"
    r" (?:the|a|an|my|our)"
    r"|\b(?:no|not (?:the|my|a)"
    r"|wrong|looser|wider|broader|alternative|an ?other|second|next))[ -]\Z"
)
"""What precedes a mark that is only spoken of, as in "to find the final box:"."""
ONLY_NEAR = re.compile(r"\b(?:than|like|(?<!box )of|within|inside|between|from|as|e\.g\.)\W*+\Z")
"""What ends a marked sentence whose box is not the marked one, as in "the answer is within"."""
DRAFT = re.compile(
    _any(
        r"(?:first|initial|preliminary|tentative|provisional|earlier|previous|naive)[ _]"
        rf"(?:rough )?(?:{_GUESS}|{_BOX}|attempt|pass)|draft|initially|at first",
        r"entwurf|vorläufige?[sr]?|erste schätzung|brouillon|première estimation|provisoire",
        r"borrador|primera estimación|preliminar|черновик|предварительн\w++|初步|草稿|暫定|仮の",
    )
)
MARKED_AFTER = re.compile(
    r"[ )\]}\"]{0,6}+(?:[.,]?\s{0,3}+(?:(?:that|this|which)(?: is|'s)|is|as) (?:my|the|our)"
    r"|[(←<—-]{1,3}+ ?(?:my|the|this is (?:my|the))?) ?"
    r"(?:(?P<final>final(?: (?:answer|estimate|(?:bounding )?box))?)"
    r"|answer|best (?:estimate|guess))"
    r"(?= ?(?:[.,;!)\n]|\Z))"
    r"|[ )\]]{0,6}+(?:ist meine endgültige antwort|est ma réponse finale|es mi respuesta final"
    r"|[がは]最終的?な?(?:答え|回答)です|就?是我?的?最终答案)"
)
_OPENING = r"[\W\d_]{0,12}+(?:(?:and|but|just|only|also|however|as an?|one),? )?"
ASIDE = re.compile(
    _OPENING
    + _any(
        r"(?:for|by|in) (?:comparison|contrast|reference|context|scale)|alternative(?:ly|s)?",
        r"if you(?:'d| would)? (?:instead |really )?(?:meant?|want(?:ed)?|need(?:ed)?|prefer|like)",
        r"aside|(?:my|the|an?) (?:first|initial|earlier|previous) \w++ was",
        r"zum vergleich|alternativ|falls (?:sie|du)|(?:à titre de|pour|en|par) comparaison",
        r"si (?:vous|tu|prefieres?|quieres?)|(?:para|en|como|em|per) (?:compar|confr|refer)\w++",
        r"a modo de comparación|для (?:сравнения|справки)|если (?:вы|вам|нуж\w++)",
        r"(?:作为|作為)(?:对比|對比|比较|比較|参考|參考)|供参考|相比之下|参考まで|比較のため|ちなみに|참고로",
    )
)
"""At the start of a sentence, which is then not about the answer."""
NOTE = re.compile(
    _OPENING
    + _any(
        r"(?:side |please )?note|n\.?b|p\.?s|caveat",
        r"(?:sanity|cross)[ -]check|compared? (?:with|to)",
        r"hinweis|anmerkung|remarque|nota|примечание|注意?|备注|参考|なお",
    )
)
CONDITION = re.compile(
    _OPENING
    + _any(r"if|otherwise|(?:should|had) (?:you|it|the)|in case|falls|wenn|si|если|如果|もし")
)
"""These two open a sentence that may be an aside, or a step towards the answer."""
ASIDE_AFTER = re.compile(
    r"[ )\]},(]{0,6}+(?:(?:for|by) (?:comparison|reference|context)(?! ?:|,[^.\n]{0,40}[(\[])"
    r"|if you\b(?![^.\n]{0,60}[(\[:])"
    r"|(?:is|was|would be) (?:far |much )?(?:too \w++|wrong|incorrect))"
)
WIDER = re.compile(
    _any(
        r"whole|entire|wider|broader|larger|bigger|looser|surrounding|parent|neighbou?ring|overall",
        r"(?:more )?(?:conservative|generous)|(?:for|by|in) (?:comparison|contrast|reference)",
        r"context|another|alternatives?|mentions",
        r"(?:province|region|country|state|county)(?=_|'s|\")",
        r"(?:ganze|gesamte)[nrs]?|enti[eè]re?|toute? l[ae]|tod[ao] (?:la|el)|вс[яе]й?|весь",
        r"整个|整個|全体",
    )
)
_NAME = (
    r"(?!(?:Its?|This|That|My|Our|Maybe|Perhaps)\b)"
    r"(?P<name>[A-ZÀ-Þ][\w-]{1,30}+(?: (?:of |de )?[A-ZÀ-Þ][\w-]{1,30}+){0,3}+)"
)
_NEARLY = (
    r"(?: (?:is|about|approximately|roughly|around|from|at))*+[\W_]*+"
    r"(?:(?i:min|max|west|south|east|north|l[ao])[\w ,]*+\W*+)?\Z"
)
_EXTENT = r"(?:bounding )?(?:box|bounds|extent)"
OWNERS = [
    re.compile(pattern + _NEARLY)
    for pattern in (
        rf"(?:^[\W\d]{{0,9}}+|and )(?:The )?(?!(?:North|South|East|West)\S*+ of )"
        rf"{_NAME}(?: itself| alone)?"
        r"(?: (?:spans|covers|extends|occupies)| ?[:|]|,? (?=\W))",
        rf"(?:{_EXTENT} (?:of|for)|within|inside) (?:the )?{_NAME}",
        rf"{_NAME}(?:'s(?: own)?|, whose| has(?: a| the)?|) {_EXTENT}(?: of)?",
    )
]
"""The place to which a sentence gives the box that ends it. They match the text as it is."""
OF_A_REGION = re.compile(
    r"\b(?:province|region|country|state|county|district|department)(?: itself)?"
    rf" (?:spans|covers|extends){_NEARLY}"
)
AREA_BEFORE = re.compile(
    r"(?:(?<!\bin )(?<!\bof )(?<!within )\b(?:the|its) (?:\w+ )?"
    r"(?P<kind>province|region|country|state|county|district|department)"
    r"(?:'s (?:bounding )?box| of \w+| itself)?(?: (?:actually|spans|covers|extends))*+"
    rf"|\b(?:lies|is|sits|falls) (?:within|inside)){_NEARLY}"
)
AREA_AFTER = re.compile(
    r"[ )\]},]{0,6}+(?:(?:(?:which|and|that) )?(?:contain|enclos|includ|hold|surround)\w++"
    r"|[^()\[\]\d]{0,60}?\b(?:within|inside)) (?:it|this|that|which)\b"
)
"""Before and after a box, these two say that the place lies somewhere in it."""
CORRECTION = re.compile(
    _any(
        r"(?<!no )correction|edit(?=:)",
        rf"(?:correct(?:ed)?|revised|updated)(?: final)?(?: (?:{_GUESS}|{_BOX})|(?=:))",
        r"i (?:made an? (?:mistake|error)|meant|misread|swapped|flipped|mixed|forgot)|oops",
        r"(?:my|for the) (?:mistake|error)|scratch that|on (?:reflection|second thoughts?)",
        r"(?<!if )(?:that|this|it)(?:'s| is| was| can't be)"
        r" (?:wrong|incorrect|too \w++|(?<=be )right)",
        r"let me (?:correct|fix|revise|redo|recompute|recalculate)",
        r"korrektur|korrigiert\w*+|corrigée?|corrección|corregid[ao]|correção|correzione",
        r"исправлени\w|поправка|更正|修正|訂正|订正",
    )
)
SECOND_THOUGHT = re.compile(
    _any(
        r"wait|hold on|(?:actually|no|sorry)(?=,)(?!, i can)|should (?:be|read)|not right",
        r"moment|warte|attendez|espera|perdón|подождите|等等|不对|いや",
    )
)
REVISION = re.compile(
    _any(
        _THEREFORE,
        r"(?:adjust|refin|narrow|expand|extend|tighten|round|shrink|widen)(?:e?d|ing)?",
        r"let(?:'s| us| me)|slightly|add(?:ing)?|margin|buffer|padding|gives|yields",
        r"(?:i|we) (?:get|choose|pick|settle on|need|estimate)|should be|better",
        r"also,|daher|donc|por (?:lo )?tanto|итак|因此|所以|したがって|よって",
    )
)
WORKS_OUT = re.compile(r"\b(?:and so|which gives|giving|we get)\b")
"""An aside that goes on like this is a step towards the answer after all."""
SUPPOSING = re.compile(rf"\W*+(?!(?:{_THEREFORE})\b).*\b(?:would|could|might)\b")
"""A sentence that only says what else the answer could be."""
