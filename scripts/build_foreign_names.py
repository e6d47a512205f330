"""Write foreign_names.json and chinese_words.json: what the detectors know of other languages.

    pip install babel jieba opencc-python-reimplemented pymorphy3 simplemma wordfreq
    npm pack i18n-nationality && tar xzf i18n-nationality-*.tgz
    apt-get install unicode-cldr-core
    python scripts/build_foreign_names.py package/langs /usr/share

geoeval itself needs none of them. Run it after build_countries.py. `CREDITS` says what each source
gives, and under what licence. Our own rules and corrections are the tables in name_sources/.
"""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from name_sources import chinese, usage
from name_sources.cldr import Cldr, own_languages, usual_name
from name_sources.forms import Form, all_country_forms, corrected_lookalikes, other_places

from geoeval.studies.leakage.countries.table import countries
from geoeval.studies.leakage.detectors.words import word_lists
from geoeval.studies.leakage.normal_form import UNSPACED, key

LEAKAGE = Path(__file__).parent.parent / "src/geoeval/studies/leakage"
CREDITS = {
    "Unicode CLDR": "Languages and names, adapted, under the Unicode notice in countries.json",
    "i18n-nationality": "Adjectives: MIT, Copyright (c) 2016 widdix GmbH",
    "simplemma": "Inflected forms: MIT, by Adrien Barbaresi and Juanjo Diaz, from the lists of "
    "Michal Měchura (ODbL), Wiktionary and UniMorph (CC BY-SA), spaCy (MIT) and Wikinflection "
    "(CC BY 4.0)",
    "pymorphy3": "Russian forms: MIT, from the dictionary of OpenCorpora (CC BY-SA 3.0)",
    "wordfreq": "The commonest words, and which forms are in use: Robyn Speer, CC BY-SA 4.0",
    "This file": "Adapted from these, and shared under the same terms",
}
CHINESE_CREDITS = {
    "jieba": "Words and their frequencies: MIT, Copyright (c) 2013 Sun Junyi",
    "OpenCC": "Traditional and simplified characters: Apache-2.0, by Carbo Kuo and contributors",
}
KINDS = ("PERSON", "WORD", "RARE", "DEMONYM", "NAME")
"""A form that is of several kinds in one language is taken for the first of them."""
_UNSPACED = re.compile(f"[{UNSPACED}]")


def by_key(forms: Iterable[Form]) -> dict[str, list[Form]]:
    """Scripts without spaces are matched as they are written."""
    found = defaultdict(list)
    for form in forms:
        folded = key(form.text) + "*" * form.text.endswith("*")
        found[form.text if _UNSPACED.search(form.text) else folded].append(form)
    return found


def holds_a_name(phrase: str, names: set[str]) -> bool:
    parts, joint = (list(phrase), "") if _UNSPACED.search(phrase) else (phrase.split(), " ")
    ends = range(len(parts) + 1)
    return any(joint.join(parts[first:last]) in names for last in ends for first in range(last))


def senses(forms: list[Form]) -> list[list[Form]]:
    """Forms of one spelling, parted where languages disagree: "slovenska" is Slovak and Slovene."""
    by_language = defaultdict(list)
    for form in forms:
        by_language[usage.code(form.language)].append(form)
    if _UNSPACED.search(forms[0].text):
        return [forms]
    by_sense = defaultdict(list)
    for own in by_language.values():
        by_sense[frozenset(form.country for form in own), kind_of(own)] += own
    return list(by_sense.values())


def kind_of(forms: list[Form]) -> str:
    return min((form.kind for form in forms), key=KINDS.index)


def reach(folded: str, forms: list[Form]) -> str:
    """The name of a member of `foreign_names.Reach`."""
    if not forms[0].country:
        return "ANYWHERE" if " " in folded else "OWN_LANGUAGES"
    languages = {form.language for form in forms}
    if any(rivals(form.text, forms, languages) for form in forms):
        return "OWN_LANGUAGES"
    if not folded.isascii():
        return "ANYWHERE"
    lists = word_lists()
    if folded in lists["first_names"] or folded in lists["surnames"]:
        return "NOT_ENGLISH"
    # Of a short word in a language with no data, nothing shows that it is no invented name.
    known = len(folded) >= 8 or any(usage.frequency(form.text, form.language) for form in forms)
    native = any(form.own and form.kind == "NAME" for form in forms)
    return "ANYWHERE" if native and known and len(folded) >= 5 else "NOT_ENGLISH"


def rivals(text: str, forms: list[Form], languages: set[str]) -> set[str]:
    """The languages in which a form is a word of their own, and not also this country's name."""
    return {
        language
        for language in usage.rivals(text, languages)
        if not any(is_called(form.country, language, text) for form in forms)
    }


def is_called(code: str, language: str, text: str) -> bool:
    return language != "en" and key(text)[:5] == key(usual_name(code, language))[:5]


def needs_accents(folded: str, forms: list[Form]) -> bool:
    """As "Ísland" does, to differ from "island"."""
    spellings = {form.text for form in forms}
    if forms[0].country and forms[0].language == "ru" and folded.endswith("ии"):
        # "Ливий" is Livy.
        return forms[0].kind == "NAME" and usage.frequency(folded[:-1] + "й", "ru") > 0
    if not folded.isalpha() or not folded.isascii() or not forms[0].country:
        return False
    # A long name without its accents is the same name, and French may drop that of a capital.
    long_name = len(folded) > 6 and any(form.kind != "DEMONYM" for form in forms)
    if long_name or any(form.text.startswith("é") for form in forms):
        return False
    own = max(usage.frequency(form.text, form.language) for form in forms)
    return usage.other_spellings(folded, spellings, own)


def english_names() -> dict[str, set[str]]:
    """The countries of each name that the detectors know from countries.json."""
    found = defaultdict(set)
    for row in countries().values():
        for name in (row.name, *row.aliases, *row.demonyms, *row.places):
            found[key(name)].add(row.code)
    return found


def everyday_abroad(english: dict[str, set[str]], foreign: dict[str, list[Form]]) -> dict[str, str]:
    """Of those names, the languages that use one far more than its being a place explains."""
    found = {}
    for name, codes in sorted(english.items()):
        local = {usage.code(one) for code in codes for one in own_languages(countries()[code])}
        least = max(10 * usage.frequency(name, "en"), 5 * usage.ONE_IN_A_MILLION)
        languages = [
            language
            for language in usage.LANGUAGES
            if usage.frequency(name, language) > least
            and language not in local
            and not (name in foreign and language in {form.language for form in foreign[name]})
            and not any(is_called(code, language, name) for code in codes)
        ]
        if languages and name.isascii():
            found[name] = " ".join(languages)
    return found


def build(cldr: Cldr, nationalities: Path) -> dict[str, Any]:
    english = english_names()
    table = by_key(all_country_forms(cldr, nationalities))
    names = {*table, *english}
    strict = {
        *table,
        *(key(one) for row in countries().values() for one in (row.name, *row.aliases)),
    }
    for phrase, forms in by_key(other_places(cldr)).items():
        if phrase not in names and holds_a_name(phrase, strict):
            table[phrase] = forms
    table |= by_key(corrected_lookalikes())

    groups, accented, distinct = defaultdict(list), {}, set()
    for folded, forms in ((one, part) for one in sorted(table) for part in senses(table[one])):
        languages = sorted({usage.code(form.language) for form in forms})
        where = reach(folded, forms)
        if where == "OWN_LANGUAGES" and not _UNSPACED.search(folded):
            languages = [language for language in languages if language in usage.LANGUAGES]
        if not languages:
            continue
        if where == "OWN_LANGUAGES":
            own = [form for form in forms if form.own and form.text != folded]
            distinct |= {form.text for form in own if reach(folded, [form]) == "ANYWHERE"}
        codes = " ".join(sorted({form.country for form in forms}))
        shape = "unspaced" if _UNSPACED.search(folded) else "stems" if "*" in folded else "words"
        groups[shape, codes, " ".join(languages), kind_of(forms), where].append(folded.rstrip("*"))
        if needs_accents(folded, table[folded]):
            accented[folded] = " ".join(sorted({form.text for form in table[folded]}))
    rows: dict[str, list[list[str]]] = {"words": [], "stems": [], "unspaced": []}
    for (shape, *group), folded_forms in sorted(groups.items()):
        rows[shape].append([*group, ",".join(folded_forms)])
    return rows | {
        "accented": accented,
        "distinct": sorted(distinct),
        "everyday": everyday_abroad(english, table),
        "markers": {language: " ".join(usage.markers(language)) for language in usage.LANGUAGES},
    }


def write(name: str, table: dict[str, Any]) -> None:
    """With a line for each row, so that a change to a source shows as a short difference."""

    def dumped(value: object) -> str:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))

    parts = []
    for title, part in table.items():
        if isinstance(part, dict):
            lines = (f"{dumped(str(one))}:{dumped(value)}" for one, value in part.items())
            part = "{\n" + ",\n".join(lines) + "\n}"
        elif isinstance(part, list):
            part = "[\n" + ",\n".join(map(dumped, part)) + "\n]"
        else:
            part = dumped(part)
        parts.append(f'"{title}":{part}')
    (LEAKAGE / "detectors" / name).write_text("{" + ",\n".join(parts) + "}\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("nationalities", type=Path, help="the folder langs of i18n-nationality")
    parser.add_argument("share", type=Path, help="where Debian's package put its files")
    options = parser.parse_args()
    table = build(Cldr(options.share / "unicode" / "cldr" / "common"), options.nationalities)
    write("foreign_names.json", {"sources": CREDITS} | table)
    chinese_names = {
        name
        for codes, languages, _, _, names in table["unspaced"]
        if codes and "zh" in languages
        for name in names.split(",")
    }
    write("chinese_words.json", {"sources": CHINESE_CREDITS} | chinese.word_table(chinese_names))


if __name__ == "__main__":
    main()
