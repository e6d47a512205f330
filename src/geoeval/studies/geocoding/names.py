"""The forms that a place's name takes."""

import re
import unicodedata
from functools import cache, lru_cache

KINDS = frozenset(
    """
    aerodrome airfield airport archipelago area autonomous barangay basin bay beach borough bridge
    canal canton cape castle channel city comarca commune community comune council county creek dam
    departement department desert district division emirate falls forest glacier gmina governorate
    gulf hamlet island islands isla isle krai lac lago lagoon laguna lake loch lough metropolitan
    mount mountain mountains municipality national oblast ocean okrug parish park peninsula
    prefecture province provincia raion range regency region republic reserve reservoir river sea
    shire sound state station strait straits subprefecture suburb territory town township valley
    village voivodeship
    """.split()  # noqa: SIM905
)
PARTICLES = frozenset(
    """
    a aan al am an and as d da dal das de dei del dell della den der des di do dos du e el em en
    et i im in l la las le les los na nad of on op s sur t ter the u upon van von y
    """.split()  # noqa: SIM905
)
# Alone, these name no place: "Southern District" has no short form.
_ORDINARY = frozenset(
    """
    big capital central centre coast coastal east eastern far grand great greater inner little long
    lower middle new north northeast northeastern northern northwest northwestern old outer saint
    south southeast southeastern southern southwest southwestern upper west western
    """.split()  # noqa: SIM905
)
_LETTERS = {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "ß": "ss", "æ": "ae", "œ": "oe"}
_SHORTENED = {"saint": "st", "sainte": "ste", "mount": "mt", "fort": "ft"}
_WORD = re.compile(r"\d++|(?:[^\W\d_]|[\u0300-\u036f])++")
_TOKEN = re.compile(
    r"(?:St|Ste|Mt|Ft|[A-Z])\.(?= )|[\w\u0300-\u036f]++(?:[-–'’`.][\w\u0300-\u036f]++)*+"
)
_LONGEST_NAME = 12
_IDEOGRAPH = re.compile(r"([\u3040-\u30ff\u3400-\u9fff])")

Words = tuple[str, ...]
"""A name without case, accents and punctuation."""


@cache
def _fold_character(character: str) -> str:
    letters = unicodedata.normalize("NFKD", character).lower()
    return "".join(
        _LETTERS.get(letter, letter)
        for letter in letters
        if unicodedata.category(letter) != "Mn" and letter not in "ʻʼʿʾǁǀǃ"
    )


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    folded = "".join(map(_fold_character, word))
    return _SHORTENED.get(folded, folded)


def word_spans(text: str) -> list[tuple[str, int, int]]:
    """Each folded word, with its place. In scripts without spaces, each character is a word."""
    if not _IDEOGRAPH.search(text):
        return [(word, *match.span()) for match in _WORD.finditer(text) if (word := fold(match[0]))]
    spans = []
    for match in _WORD.finditer(text):
        start = match.start()
        for piece in _IDEOGRAPH.split(match[0]):
            if folded := fold(piece):
                spans.append((folded, start, start + len(piece)))
            start += len(piece)
    return spans


@lru_cache(maxsize=1 << 12)
def words(name: str) -> Words:
    return tuple(word for word, _, _ in word_spans(name))


def base(name: str) -> str:
    """Without its qualifier: "Perth, Scotland" and "Perth (city)" are "Perth"."""
    return re.split(r", | \(", name.replace("_", " "))[0].strip() or name


def kinds(name: Words) -> frozenset[str]:
    return KINDS.intersection(name)


def modifiers(name: Words) -> frozenset[str]:
    return _ORDINARY.intersection(name)


def core(name: Words) -> Words:
    """Without the kind of place at either end: "Isle of Mull" and "Mull Island" are "Mull"."""
    start, end = 0, len(name)
    while start < end and name[start] in KINDS | {"the"}:
        start += 1
        if start < end and name[start] in ("of", "de", "di", "del"):
            start += 1
    while end > start and name[end - 1] in KINDS:
        end -= 1
    return name[start:end]


def unqualified(name: Words) -> Words:
    """Without where it lies: "Stratford-upon-Avon" is "Stratford"."""
    for index, word in enumerate(name[1:-1], 1):
        if word in ("am", "im", "in", "nad", "on", "sur", "upon"):
            return name[:index]
    return name


def is_distinctive(name: Words) -> bool:
    plain = [word in _ORDINARY or word in KINDS or word in PARTICLES for word in name]
    return len("".join(name)) > 1 and (not all(plain) or len(modifiers(name)) > 1)


def name_end(text: str, start: int) -> int:
    """Where the capitalised words at `start`, and the particles among them, end."""
    end = position = start
    for _ in range(_LONGEST_NAME):
        token = _TOKEN.match(text, position)
        if not token:
            break
        word = token[0]
        # "d'Ivoire" and "al-Khams" have their capital inside.
        capitalised = not word.islower() and (end > start or not word.isdigit())
        if capitalised or (fold(word) in KINDS and start < end == position - 1):
            end = token.end()
        elif fold(word) not in PARTICLES and fold(word) not in KINDS and not word[0].isdigit():
            break
        if not text.startswith(" ", token.end()):
            break
        position = token.end() + 1
    return end


def is_proper(text: str) -> bool:
    """Whether it could be a name and nothing else."""
    return bool(text) and name_end(text, 0) == len(text)


def spellings(name: str) -> set[Words]:
    """The name, with German umlauts spelled out, run together, and each half of "A/B"."""
    umlauts = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"})
    forms = {words(name), words(name.translate(umlauts)), words(re.sub(r"[-'’ ]", "", name))}
    forms.update(words(half) for half in name.split("/") if is_proper(half.strip()))
    return {form[1:] if form[0] == "the" and form[1:] else form for form in forms if form}
