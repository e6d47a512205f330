"""How often each language uses a word, from the package wordfreq."""

from functools import cache

import wordfreq

from geoeval.studies.leakage.normal_form import key

LANGUAGES = sorted(wordfreq.available_languages().keys() - {"ja", "ko", "zh"})
"""Those that a text can be told to be in by its commonest words."""
_CODES = {"no": "nb", "nn": "nb", "hr": "sh", "bs": "sh", "sr_Latn": "sh"}
MARKERS, ENGLISH_MARKERS = 80, 400
ONE_IN_A_MILLION = 1e-6
RARE = 1e-7


def code(language: str) -> str:
    """wordfreq's code for one of CLDR's."""
    return _CODES.get(language, language)


@cache
def _frequencies(language: str) -> dict[str, float]:
    return wordfreq.get_frequency_dict(language) if language in LANGUAGES else {}


def frequency(word: str, language: str) -> float:
    """The share of all words, whatever their case. 0 for a rare word or an unknown language."""
    return _frequencies(code(language)).get(word.casefold(), 0)


def markers(language: str) -> list[str]:
    """The commonest words. English also gets those of other languages that it shares: "die"."""
    most = ENGLISH_MARKERS if language == "en" else MARKERS
    words = wordfreq.top_n_list(language, most)
    if language == "en":
        words += [
            key(word)
            for other in LANGUAGES
            for word in wordfreq.top_n_list(other, MARKERS)
            if frequency(key(word), "en") > frequency(word, other) / 20
        ]
    else:
        # Quoted English has made its way into some lists.
        words = [one for one in words if frequency(key(one), "en") < 5 * frequency(one, language)]
    keys = {key(word) for word in words if not any(map(str.isdigit, word))}
    return sorted(word for word in keys if word and " " not in word)


def rivals(word: str, languages: set[str]) -> set[str]:
    """Other languages that use this spelling too often for it to be a quotation from these."""
    own = max(frequency(word, language) for language in languages)
    # Languages that share a script other than Latin also share most names: "США".
    least = own / 10 if key(word).isascii() else 3 * own
    return {
        other
        for other in LANGUAGES
        if other not in map(code, languages) and frequency(word, other) > max(least, _floor(other))
    }


def other_spellings(folded: str, spellings: set[str], own: float) -> bool:
    """Whether some language has a usual word that differs from these only in its accents.

    `own` is how often these are used.
    """
    return any(
        word not in spellings and share > (ONE_IN_A_MILLION if language == "en" else own / 10)
        for word, language, share in _by_key().get(folded, [])
    )


@cache
def _by_key() -> dict[str, list[tuple[str, str, float]]]:
    found: dict[str, list[tuple[str, str, float]]] = {}
    for language in LANGUAGES:
        for word, share in _frequencies(language).items():
            if share > _floor(language):
                found.setdefault(key(word), []).append((word, language, share))
    return found


def _floor(language: str) -> float:
    return RARE if language == "en" else ONE_IN_A_MILLION
