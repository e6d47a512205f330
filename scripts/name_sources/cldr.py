"""Unicode CLDR: the languages of each country, and what each language calls places and languages.

Babel has the recent release. Only the XML files have short and variant names, and regions.
"""

import re
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from babel import Locale, localedata
from babel.core import get_global

from geoeval.studies.leakage.countries.table import Country, countries
from geoeval.studies.leakage.detectors.visible import Visible
from geoeval.studies.leakage.detectors.words import word_lists

WORLD_LANGUAGES = ("ar", "de", "es", "fr", "hi", "it", "ja", "ko", "pt", "ru", "zh", "zh_Hant")
"""In these, every country's names count, and not only those of the countries that speak them."""
LEAST_PERCENT = {"official": 0, "de_facto_official": 0, "official_regional": 1, None: 20}
"""By its status, the share of a country's people who must speak a language for it to be its own."""
HOME_NATIONS = ("gbeng", "gbnir", "gbsct", "gbwls")
_VARIETIES = {"es": ["es_MX"], "fr": ["fr_CA"], "pt": ["pt_PT"], "zh_Hant": ["zh_Hant_HK"]}


def own_languages(country: Country) -> list[str]:
    """Those other than English that are official in it or a part of it, or widely spoken."""
    return [
        language
        for language, use in get_global("territory_languages")[country.alpha2].items()
        if language != "en" and use["population_percent"] >= LEAST_PERCENT[use["official_status"]]
    ]


class Cldr:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def names(self, country: Country, language: str) -> list[str]:
        """Without abbreviations in Latin letters, which mean too many things."""
        found = self._territories(language).get(country.alpha2, [])
        if country.code == "GBR":
            regions = self._regions(language)
            found = found + [regions[code] for code in HOME_NATIONS if code in regions]
        # "Congo (RDC)" and "Myanmar (Burma)" are labels for a list, and nobody writes them.
        found = [re.sub(r" ?[(（].*", "", name) for name in found]
        found = [name for name in found if not (name.isupper() and name[0] < "\u0370")]
        return [Visible(name).text for name in found if any(map(str.isalpha, name))]

    def other_places(self, language: str) -> list[str]:
        """Continents, territories New South Wales and the states of the United States."""
        # The names of Hong Kong and Macao hold that of China, and mean it.
        members = {"HK", "MO", *(country.alpha2 for country in countries().values())}
        found = [
            name
            for code, names in self._territories(language).items()
            if code not in members
            for name in names
        ]
        regions = self._regions(language)
        return found + [name for code, name in regions.items() if code.startswith(("aunsw", "us"))]

    @cache  # noqa: B019
    def _territories(self, language: str) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for locale in (language, *_VARIETIES.get(language, [])):
            if localedata.exists(locale):
                for code, name in Locale.parse(locale).territories.items():
                    found.setdefault(code, []).append(name)
            for element in self._elements("main", locale, "territory"):
                found.setdefault(element.attrib["type"], []).append(element.text or "")
        return found

    @cache  # noqa: B019
    def _regions(self, language: str) -> dict[str, str]:
        elements = self._elements("subdivisions", language, "subdivision")
        return {element.attrib["type"]: element.text or "" for element in elements}

    def _elements(self, part: str, locale: str, tag: str) -> list[ElementTree.Element]:
        path = self._folder / part / f"{locale}.xml"
        return list(ElementTree.parse(path).iter(tag)) if path.exists() else []


@cache
def usual_name(code: str, language: str) -> str:
    """In any language that wordfreq knows, of which CLDR calls Serbo-Croatian otherwise."""
    locale = Locale.parse("hr" if language == "sh" else language)
    return str(locale.territories.get(countries()[code].alpha2, ""))


def language_names(country: Country, language: str) -> list[str]:
    """Where English calls a language by the country's demonym, the other language's word for it.

    That word is mostly the adjective too: "polski", "немецкий", "français".
    """
    if not localedata.exists(language):
        return []
    demonyms = {demonym.lower() for demonym in country.demonyms}
    if country.code == "GBR":
        demonyms |= {*word_lists()["home_peoples"], "scots"}
    names = Locale.parse(language).languages
    return [
        Visible(names[code]).text
        for code, english in Locale("en").languages.items()
        if english.lower() in demonyms and code in names
    ]
