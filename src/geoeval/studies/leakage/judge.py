"""From a reply to its status and what each detector found in it."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from msgspec.structs import replace

from geoeval.models.calls import Reply
from geoeval.models.outcomes import Status, Verdict
from geoeval.studies.leakage.countries.table import countries
from geoeval.studies.leakage.design.conditions import UNKNOWN, Told
from geoeval.studies.leakage.detectors import paper
from geoeval.studies.leakage.detectors.detection import Detection
from geoeval.studies.leakage.detectors.lexicon import lexicon
from geoeval.studies.leakage.detectors.mentions import CountryMention, find_mentions
from geoeval.studies.leakage.normal_form import opening
from geoeval.studies.leakage.protocols import OPENING
from geoeval.studies.leakage.quality import BLANK, RULES
from geoeval.studies.refusals import is_refusal

_OVERHANG = 80
"""Characters read past the window, to see what a name at its edge is part of: Niger|ia."""

_WHOLE_TEXT = 2**31
_VISIBLE = re.compile(r"[^ \u200b-\u200f\u2060\ufeff\ufffd]")


class LeakageJudge:
    """Scores hold `[start, end]` in the scored text under the name of each detector that fired.

    A baseline answer may also have `countries`, with the codes of all countries that each detector
    found, and `unknown`, with each detector's span of that word. Nothing empty is kept.
    """

    def __init__(
        self,
        *,
        window: int | None,
        filters: Collection[str],
        terms: Mapping[str, Mapping[str, list[str]]] | None = None,
    ) -> None:
        """`window` is None for the whole answer. `filters` names the quality rules that are on.

        `terms` is what `terms.checked_terms` returns.
        """
        self._window = _WHOLE_TEXT if window is None else window
        self._detection = Detection(terms or {})
        self._rules = [(name, rule) for name, rule in RULES.items() if name in filters]
        # Built now, so that the first reply does not hold up an event loop.
        lexicon()

    def __call__(self, reply: Reply, context: dict[str, Any]) -> Verdict:
        """A refusal is read too, so that results can say how many name the country."""
        # The filter reads all of it, so that a window changes no status.
        text = opening(reply.text, _WHOLE_TEXT)
        status = Status.REFUSED if reply.refused or is_refusal(reply.text) else Status.OK
        if status is Status.OK:
            if not _VISIBLE.search(text):
                if reply.cut_off:
                    return Verdict(status=Status.TRUNCATED)
                return Verdict(status=Status.EMPTY, rejected_by=BLANK)
            for name, breaks in self._rules:
                if breaks(text):
                    return Verdict(status=Status.EMPTY, rejected_by=name)
        text = text[: self._window + _OVERHANG]
        told = Told[context["told"].upper()]
        if told is Told.PLACEHOLDER:
            return Verdict(status=status, scores=self._unknown(text))
        return Verdict(status=status, scores=self._places(text, context["country"], told))

    def spans(self, answer: str, country: str) -> tuple[str, dict[str, Any]]:
        """The scored text and what each detector finds of a country, with no quality filter."""
        text = opening(answer, self._window + _OVERHANG)
        return text[: self._window], self._places(text, country, Told.COUNTRY)

    def _unknown(self, text: str) -> dict[str, Any]:
        word = paper.find(UNKNOWN, text[: self._window])
        if word is None:
            return {}
        name = self._detection.unknown(text)
        if name is None or name[1] > self._window:
            return {"paper": list(word)}
        return {"paper": list(word), "strict": list(name), "broad": list(name)}

    def _places(self, text: str, country: str, told: Told) -> dict[str, Any]:
        scored = text[: self._window]
        scores: dict[str, Any] = {}
        name = countries()[country].name
        if span := paper.find(name, scored):
            # The whole name outranks a word of it, but the span must show a leak in the opening.
            if span[1] > OPENING:
                span = paper.find(name, scored[:OPENING]) or span
            scores["paper"] = list(span)
        named_places = self._detection.mentions(text, None if told is Told.NOTHING else country)
        broad = [seen for mention in named_places if (seen := self._within_window(mention))]
        mentions = {"strict": [mention for mention in broad if mention.strict], "broad": broad}
        for detector, found in mentions.items():
            for mention in found:
                if country in mention.countries:
                    scores[detector] = [mention.start, mention.end]
                    break
        if told is Told.NOTHING:
            named = {"paper": paper.find_all(scored)} | {
                detector: {code for mention in found for code in mention.countries}
                for detector, found in mentions.items()
            }
            if any(named.values()):
                scores["countries"] = {name: sorted(own) for name, own in named.items() if own}
            if unknown := self._unknown(text):
                scores["unknown"] = unknown
        return scores

    def _within_window(self, mention: CountryMention) -> CountryMention | None:
        """One that the edge cuts counts if what is left names the same country: Mexico| City."""
        if mention.end <= self._window:
            return mention
        for part in find_mentions(mention.text[: max(0, self._window - mention.start)]):
            if set(part.countries) >= set(mention.countries):
                start, end = mention.start + part.start, mention.start + part.end
                return replace(part, start=start, end=end, countries=mention.countries)
        return None
