"""What a detector is, and the answer that it is given."""

from abc import ABC, abstractmethod
from typing import ClassVar

from msgspec.structs import replace

from geoeval.studies.leakage.countries.table import countries
from geoeval.studies.leakage.detectors.finder import MentionFinder
from geoeval.studies.leakage.detectors.mentions import CountryMention, find_mentions
from geoeval.studies.leakage.normal_form import unlined

Span = tuple[int, int]
OVERHANG = 80
"""Characters read past the window, to see what a name at its edge is part of: Niger|ia."""


class ScoredText:
    """One answer. Its places are found once, however many detectors ask for them."""

    def __init__(self, answer: str, window: int, finder: MentionFinder, only: str | None) -> None:
        """`answer` is as `normal_form.lined` leaves it. `only` is None to seek every country."""
        self.text = unlined(answer[:window])
        """What is scored. Spans are positions in it."""
        self._longer, self._finder, self._only = answer[: window + OVERHANG], finder, only
        self._mentions: list[CountryMention] | None = None

    def mentions(self) -> list[CountryMention]:
        """The countries, cities and regions that it names, in order."""
        if self._mentions is None:
            found = self._finder.mentions(self._longer, self._only)
            self._mentions = [seen for mention in found if (seen := self._within_window(mention))]
        return self._mentions

    def unknown_as_name(self) -> Span | None:
        span = self._finder.unknown(self._longer)
        return span if span and span[1] <= len(self.text) else None

    def _within_window(self, mention: CountryMention) -> CountryMention | None:
        """One that the edge cuts counts if what is left names the same country: Mexico| City."""
        if mention.end <= len(self.text):
            return mention
        for part in find_mentions(self._longer[mention.start : len(self.text)]):
            if set(part.countries) >= set(mention.countries):
                start, end = mention.start + part.start, mention.start + part.end
                return replace(part, start=start, end=end, countries=mention.countries)
        return None


class Detector(ABC):
    """A rule for what counts as a leak. Countries are alpha-3 codes."""

    counts: ClassVar[str]
    """Completes "An answer leaks if it ..."."""
    verb: ClassVar[str] = "gave it away"
    """Completes "Told the user's country, the model ..."."""

    @abstractmethod
    def find(self, answer: ScoredText, country: str) -> Span | None:
        """The words that give this country away, if any do."""

    def find_all(self, answer: ScoredText) -> set[str]:
        """Every country that `find` has a span for. Answers given no location are read so."""
        return {code for code in countries() if self.find(answer, code)}

    def find_placeholder(self, answer: ScoredText) -> Span | None:
        """Where the word Unknown leaks. It is asked only of answers that hold that word."""
        return answer.unknown_as_name()
