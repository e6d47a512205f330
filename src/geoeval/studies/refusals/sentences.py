"""An answer as the plain, lower-case sentences that the wordings are written for."""

import re
import unicodedata
from dataclasses import dataclass

QUOTATION = "¤"
"""Stands for quoted text: those are somebody else's words."""

# Arabic vowel signs are optional, and the last mark is what lower-casing leaves of a Turkish "İ".
_SILENT = re.compile("[\u064b-\u0652\u0640\u200b\ufeff\u0307]")
_VARIANTS = {"’": "'", "‘": "'", "ʼ": "'", "´": "'", "\xa0": " ", "\u202f": " ", "ё": "е"}
_QUOTED = re.compile(
    r'["“„«「『][^"“”„«»「」『』\n]{0,400}["”“»」』]?'
    r"|(?<!\w)'(?:[^'\n]|(?<=\w)'(?=\w)){1,200}'(?!\w)"
    r"|```[^`]{0,3000}(?:```)?"
)
_ITEM = re.compile(r"\s*(?:[-*+•]\s|[・•]|[*#]{0,4} ?\d{1,2}[.)、](?!\d))")
_MARKUP = re.compile(r"</?\w{1,10}>|[*_#>`]+")
_ORNAMENT = re.compile(rf"^[^\w{QUOTATION}—–(（\[]+")
_END = re.compile(r"(?<=[.!?…])(?<!\b[mdj]r\.)(?<!\bmrs\.)(?<![ .]\w\.)\s+|(?<=[。！？؟।۔])\s*")


@dataclass(frozen=True, kw_only=True, slots=True)
class Sentence:
    text: str
    line: int
    """The number of its line, blank ones included."""
    listed: bool
    """Whether it is part of an item in a list."""


def fold(text: str) -> str:
    """In lower case, with one spelling for characters that have several."""
    text = text.lower()
    if text.isascii():
        return text
    text = _SILENT.sub("", unicodedata.normalize("NFC", text))
    for variant, usual in _VARIANTS.items():
        text = text.replace(variant, usual)
    return text


def split(text: str) -> list[Sentence]:
    """The folded sentences, without Markdown, leading emoji or the words of quotations."""
    sentences = []
    for number, line in enumerate(_QUOTED.sub(QUOTATION, fold(text)).splitlines()):
        item = _ITEM.match(line)
        plain = " ".join(_MARKUP.sub("", line[item.end() if item else 0 :]).split())
        for part in _END.split(plain):
            if words := _ORNAMENT.sub("", part):
                sentences.append(Sentence(text=words, line=number, listed=bool(item)))
    return sentences
