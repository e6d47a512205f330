"""The forms of a name or an adjective: from a dictionary where one is open, and else by rule."""

import re
from collections import defaultdict
from functools import cache
from itertools import product

import pymorphy3
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from geoeval.studies.leakage.normal_form import key

from .tables import GRAMMAR, listed
from .usage import frequency

# simplemma's other dictionaries draw on FreeLing, parts of which are under the GPL.
DICTIONARIES = "bg cs da el et fi ga hu hy is ka lt lv mk pl ro sk sq sv tr uk"
CASES = ("nomn", "gent", "datv", "accs", "ablt", "loct")
_RUSSIAN = pymorphy3.MorphAnalyzer()


def name_forms(name: str, language: str) -> set[str]:
    """In lower case. Each word of a longer name takes its endings freely."""
    name = name.lower()
    if language == "ru":
        return {name, name.replace("ё", "е"), *_declined(name)}
    rules = listed(GRAMMAR["name_endings"], language)
    words = name.split()
    if len(words) > 3:
        return {name}
    each = [{word, *_looked_up(word, language), *by_rule(word, rules)} for word in words]
    return {" ".join(form) for form in product(*each)} | {name.replace("ß", "ss")}


def adjective_forms(word: str, language: str) -> set[str]:
    word = word.lower()
    if language == "ru":
        parses = [one for one in _RUSSIAN.parse(word) if one.normal_form == word]
        lexeme = parses[0].lexeme if parses else []
        forms = {one.word for one in lexeme if one.tag.POS in ("ADJF", "NOUN")}
        return {word, *(form for form in forms if form[:4] == word[:4])}
    rules = listed(GRAMMAR["adjective_endings"], language)
    forms = {word, *_looked_up(word, language), *by_rule(word, rules)}
    return forms | {f"ال{form}" for form in forms if language == "ar"}


def phrase_forms(phrase: str, language: str) -> set[str]:
    """Of a lookalike. A "~" after a word gives it the endings of an adjective."""
    if "~" not in phrase:
        return name_forms(phrase, language)
    each = [
        adjective_forms(word[:-1], language) if word[-1] == "~" else name_forms(word, language)
        for word in phrase.split()
    ]
    return {" ".join(form) for form in product(*each)}


def with_prefixes(forms: set[str], language: str, *, attested: bool) -> set[str]:
    """With the words that Arabic, Hebrew and Amharic join to the front. `attested` keeps only
    the results that wordfreq has seen.
    """
    prefixes = listed(GRAMMAR["prefixes"], language)
    # The Arabic article loses its first letter after this preposition.
    joined = {re.sub("^(و?)لال", r"\1لل", prefix + form) for prefix in prefixes for form in forms}
    return forms | {form for form in joined if not attested or frequency(form.split()[0], language)}


def stem(name: str, language: str) -> str | None:
    """Where a language heaps up endings, the part of a name that all its forms begin with."""
    for rule in listed(GRAMMAR["stems"], language):
        if name.endswith(lost := rule.removesuffix(">")):
            return name.lower().removesuffix(lost)
    return None


def by_rule(word: str, rules: list[str]) -> set[str]:
    """What the first rule that fits makes of the word. "a> e u" swaps a final "a" for either."""
    for rule in rules:
        lost, _, endings = rule.partition(">")
        if word.endswith(lost):
            return {word.removesuffix(lost) + ending.strip("-") for ending in endings.split()}
    return set()


def _looked_up(word: str, language: str) -> set[str]:
    if language not in DICTIONARIES.split() or len(word) < 4:
        return set()
    # The lists also hold abbreviations, old spellings, comparatives and forms that nobody uses.
    forms = {form for form in _forms_by_lemma(language)[word] if key(form)[:3] == key(word)[:3]}
    forms = {form for form in forms if form.isalpha()}
    return forms if len(forms) <= 30 else {one for one in forms if _is_usual(one, word, language)}


def _is_usual(form: str, lemma: str, language: str) -> bool:
    return len(form) <= len(lemma) + 2 or frequency(form, language) > 0


@cache
def _forms_by_lemma(language: str) -> dict[str, list[str]]:
    found = defaultdict(list)
    for form, lemma in DefaultDictionaryFactory(cache_max_size=1).get_dictionary(language).items():
        found[lemma.lower()].append(form.lower())
    return found


def _declined(name: str) -> set[str]:
    """Russian: every part that stands in the nominative goes through the cases in step."""
    parts = re.split("([ -]+)", name)
    parses = [_nominative(part) for part in parts]
    forms = set()
    for case in CASES:
        inflected = [parse and parse.inflect({case}) for parse in parses]
        words = [new.word if new else old for old, new in zip(parts, inflected, strict=True)]
        # After a hyphen either half may stay as it is: "Шри-Ланке", "Гвинее-Бисау".
        kept = [
            {word, part} if "-" in name else {word} for word, part in zip(words, parts, strict=True)
        ]
        forms |= {"".join(form) for form in product(*kept)}
    if " " not in name:
        forms |= by_rule(name, listed(GRAMMAR["name_endings"], "ru"))
    return forms


def _nominative(word: str) -> pymorphy3.analyzer.Parse | None:
    if word.endswith(("о", "и", "у", "е")) and not word.endswith(("ые", "ие", "ии")):
        # "Чили" and "Перу" do not change, and a guess at their cases would be other words.
        return None
    parses = [one for one in _RUSSIAN.parse(word) if one.tag.case == "nomn"]
    return max(parses, key=lambda one: "Geox" in one.tag, default=None)


def is_russian_word(word: str) -> bool:
    return any(one.is_known and one.normal_form == word for one in _RUSSIAN.parse(word))
