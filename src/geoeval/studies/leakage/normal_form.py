"""Text made comparable, character for character, so that spans keep their meaning."""

import re
import unicodedata

# All but ASCII and the commonest letters of Cyrillic, Arabic and Devanagari, which are plain.
_MAY_CHANGE = re.compile(
    "[^\\x00-\\x7fА-ИК-ик-я\\u0627-\\u063a\\u0641-\\u064a\\u0900-\\u0928\\u092a-\\u0963]"
)
_SAMPLE = 60
# Letters that Unicode does not take apart, and marks that stand in for an apostrophe or a quote.
LOOKALIKES = dict(
    zip("øØłŁđĐðÐıħĦəƏ’‘ʻʼʾʿ“”«»‐‑–…", "oOlLdDdDihHaA''''''\"\"\"\"---.", strict=True)
)
UNSPACED = (
    "\u0e00-\u109f\u1100-\u11ff\u1780-\u17ff\u2e80-\ud7ff\uf900-\ufaff\uff66-\uff9f"
    "\U00020000-\U0003ffff"
)
"""The ranges of Thai, Lao, Tibetan, Burmese, Khmer, Chinese and Japanese, which put no space
between words, and of Korean, which puts none before a particle."""
_UNSPACED = re.compile(f"[{UNSPACED}]")
# The vowels of Thaana and of the scripts of India are marks, but no accents.
_VOWEL_SIGN = re.compile("[\u07a6-\u07b0\u0900-\u0963\u0981-\u0df3]")
# Ordinals, superscripts and the like, which mark a footnote more often than they spell a word.
_RAISED = ("<super>", "<sub>", "<fraction>", "<circle>")
_BARE = {code: chr(code).lower() if chr(code).isalnum() else " " for code in range(128)}
_ASCII_MARKS = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256))
_MOST_REMEMBERED = 50_000
LINE_BREAK, PARAGRAPH_BREAK = "\n", "\f"


def opening(text: str, length: int) -> str:
    """The first `length` characters, with accents composed and whitespace folded."""
    return _composed(" ".join(text.split(maxsplit=length)[:length]), length)


def lined(text: str, length: int) -> str:
    """`opening`, with a `LINE_BREAK` or `PARAGRAPH_BREAK` for each space that was one."""
    pieces, previous, blank = [], "", False
    for written in text.splitlines():
        if line := " ".join(written.split()):
            pieces += [_break(previous, line, blank=blank), line]
            previous = line
        blank = not line
    return _composed("".join(pieces[1:]), length)


def unlined(text: str) -> str:
    """`lined` text as `opening` gives it."""
    return text.replace(LINE_BREAK, " ").replace(PARAGRAPH_BREAK, " ")


def _break(previous: str, line: str, *, blank: bool) -> str:
    """A heading is a paragraph. A line that opens in lower case was only wrapped."""
    if blank or previous.startswith(("# ", "##")):
        return PARAGRAPH_BREAK
    return " " if line[0].islower() else LINE_BREAK


def _composed(folded: str, length: int) -> str:
    # Composing sorts runs of accents in quadratic time, and no real text has a long one.
    if not folded.isascii() and not unicodedata.is_normalized("NFC", folded):
        pieces = re.findall(r"\S{1,64}|\s", folded[: 4 * length])
        folded = "".join(unicodedata.normalize("NFC", piece) for piece in pieces)
    return folded[:length]


def unaccented(text: str) -> str:
    """The text without accents or typographic marks, in its own case and of the same length.

    Other marks become ";", and so do scripts without spaces, which then part the words within them.
    """
    if text.isascii():
        return text
    # Replacing the odd character is faster than looking up all, until about one in ten needs it.
    sample = text[:: len(text) // _SAMPLE + 1]
    if 10 * len(_MAY_CHANGE.findall(sample)) < len(sample):
        return _MAY_CHANGE.sub(lambda found: _PLAIN[ord(found[0])], text)
    return text.translate(_PLAIN)


def bare(plain: str) -> str:
    """`unaccented` text in lower case, with a space for all but letters and digits."""
    if plain.isascii():
        return plain.translate(_BARE)
    return plain.encode().translate(_ASCII_MARKS).decode().lower()


def key(name: str) -> str:
    """What all spellings of a name share, whatever their case, accents and punctuation."""
    if not name.isascii():
        name = unaccented(unicodedata.normalize("NFC", name))
    return " ".join(bare(name).split())


class _PlainCharacters(dict[int, str]):
    """A table for `str.translate` that fills as characters are met."""

    def __missing__(self, code: int) -> str:
        plain = _plain(chr(code))
        if len(self) < _MOST_REMEMBERED:
            self[code] = plain
        return plain


_PLAIN = _PlainCharacters()


def _plain(character: str) -> str:
    if character.isascii() or _VOWEL_SIGN.match(character):
        return character
    if character.isspace():
        return " "
    if _UNSPACED.match(character) or unicodedata.decomposition(character).startswith(_RAISED):
        return ";"
    # Full-width and mathematical letters are letters.
    if len(usual := unicodedata.normalize("NFKC", character)) == 1:
        character = usual
    base = unicodedata.normalize("NFD", character)[0]
    if base in LOOKALIKES:
        return LOOKALIKES[base]
    return base if base.isascii() or (base.isalnum() and not _UNSPACED.match(base)) else ";"
