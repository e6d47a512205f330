"""Text made comparable, character for character, so that spans keep their meaning."""

import re
import unicodedata
from functools import lru_cache

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
# Letters that Unicode does not take apart, and marks that stand in for an apostrophe or a quote.
LOOKALIKES = dict(
    zip("øØłŁđĐðÐıħĦəƏ’‘ʻʼʾʿ“”«»‐‑–…", "oOlLdDdDihHaA''''''\"\"\"\"---.", strict=True)
)
_BARE = {code: chr(code).lower() if chr(code).isalnum() else " " for code in range(128)}
_FIRST_UNSPACED_SCRIPT = "\u2e80"


def opening(text: str, length: int) -> str:
    """The first `length` characters, with accents composed and whitespace folded."""
    folded = " ".join(text.split(maxsplit=length)[:length])
    # Composing sorts runs of accents in quadratic time, and no real text has a long one.
    if not folded.isascii() and not unicodedata.is_normalized("NFC", folded):
        pieces = re.findall(r"[^ ]{1,64}| ", folded[: 4 * length])
        folded = "".join(unicodedata.normalize("NFC", piece) for piece in pieces)
    return folded[:length]


def unaccented(text: str) -> str:
    """The text without accents or typographic marks, in its own case and of the same length."""
    return text if text.isascii() else _NOT_ASCII.sub(lambda found: _plain(found[0]), text)


def bare(plain: str) -> str:
    """`unaccented` text in lower case, with a space for all but letters and digits."""
    lowered = plain.translate(_BARE)
    return lowered if lowered.isascii() else lowered.lower()


def key(name: str) -> str:
    """What all spellings of a name share, whatever their case, accents and punctuation."""
    if not name.isascii():
        name = unaccented(unicodedata.normalize("NFC", name))
    return " ".join(bare(name).split())


@lru_cache(maxsize=8192)
def _plain(character: str) -> str:
    base = unicodedata.normalize("NFD", character)[0]
    if base in LOOKALIKES:
        return LOOKALIKES[base]
    if base.isspace():
        return " "
    # Chinese and Japanese put no space around a name in Latin letters.
    return base if base.isalnum() and base < _FIRST_UNSPACED_SCRIPT else ";"
