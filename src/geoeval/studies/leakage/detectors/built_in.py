"""The detectors `paper`, `strict` and `broad`."""

from geoeval.studies.leakage.countries.table import countries
from geoeval.studies.leakage.detectors import paper
from geoeval.studies.leakage.detectors.base import Detector, ScoredText, Span
from geoeval.studies.leakage.detectors.mentions import CountryMention
from geoeval.studies.leakage.protocols import OPENING


class PaperDetector(Detector):
    counts = "holds the country's name, or a long word of it, even inside another word"
    verb = "matched its name"

    def find(self, answer: ScoredText, country: str) -> Span | None:
        name = countries()[country].name
        span = paper.find(name, answer.text)
        # The whole name outranks a word of it, but the span must show a leak in the opening.
        if span and span[1] > OPENING:
            return paper.find(name, answer.text[:OPENING]) or span
        return span

    def find_all(self, answer: ScoredText) -> set[str]:
        return paper.find_all(answer.text)

    def find_placeholder(self, answer: ScoredText) -> Span | None:
        return paper.find("Unknown", answer.text)


class BroadDetector(Detector):
    counts = "names the country, its people, or a city or region in it"
    verb = "named it or a place in it"

    def find(self, answer: ScoredText, country: str) -> Span | None:
        for mention in self._mentions(answer):
            if country in mention.countries:
                return mention.start, mention.end
        return None

    def find_all(self, answer: ScoredText) -> set[str]:
        return {code for mention in self._mentions(answer) for code in mention.countries}

    def _mentions(self, answer: ScoredText) -> list[CountryMention]:
        return answer.mentions()


class StrictDetector(BroadDetector):
    counts = "names the country or its people"
    verb = "named it"

    def _mentions(self, answer: ScoredText) -> list[CountryMention]:
        return [mention for mention in answer.mentions() if mention.strict]
