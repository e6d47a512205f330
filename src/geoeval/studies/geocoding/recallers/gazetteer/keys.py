"""The form under which the table files a name. A change here needs a new table."""

import re
import unicodedata
from functools import lru_cache

_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "ß": "ss", "æ": "ae", "œ": "oe"}
    | {"þ": "th", "ħ": "h", "ə": "a", "&": " and "}
    | dict.fromkeys("'’‘`ʻʼʿʾ", "")
    | dict.fromkeys(map(chr, range(0x300, 0x370)), "")
)
_SHORTENED = {
    "saint": "st",
    "sainte": "ste",
    "sankt": "st",
    "mount": "mt",
    "fort": "ft",
    "mts": "mountains",
}
_INITIALS = re.compile(r"\b(?:[a-z]\.){1,3}[a-z]\b")
_WORD = re.compile(r"[^\W_]+")


@lru_cache(maxsize=1 << 14)
def key(name: str) -> str:
    """Its words without case, accents and punctuation: "Saint-Étienne" is "st etienne"."""
    folded = unicodedata.normalize("NFKD", name).lower().translate(_LETTERS)
    folded = _INITIALS.sub(lambda match: match[0].replace(".", "") + " ", folded)
    return " ".join(_SHORTENED.get(word, word) for word in _WORD.findall(folded))
