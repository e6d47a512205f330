"""The name of a described place, where the example gives none and the text opens with it."""

import re

from geoeval.studies.geocoding import names
from geoeval.studies.geocoding.masking.lead import Places, split_subject

_NO_NAME = re.compile(
    r"(?:The )?(?:(?:It|This|That|There|Its|Here|They|These|In|On|At|Near|Between|Beyond|Above"
    r"|Below|Beside|Outside|Inside|Within|Across|Along|Around|Just|Located|Situated|Somewhere"
    r"|Location|Place|Target|What|Where|Which|Answer)(?: |$)|(?:North|South|East|West)[\w-]*+ of )"
    r"|\d"
)
_SENTENCE = re.compile(r"(?:[^.\n]|(?<![a-z]{3})\.|\.(?=\S))*+")
_DEFINITION = re.compile(
    r"[\"”]?(?:,? (?:in|of) [^,.]{1,60}?|(?:,| ?[(—–]).{0,300}?)?,? "
    r"(?:(?:is|was|are|were) (?:an?|the|one of|in|\w++['’]s|bordered|bounded)"
    r"|(?:(?:is|was|are) (?:located|situated|found)|lies|lie) (?:in|on|off|at|between|along)"
    r"|comprises|covers|occupies)\b"
)
# In "Graz is the capital of this state" and "Graz is the nearest city", Graz is only a landmark.
_OF_ANOTHER = re.compile(
    r"\b(?:this|here|away|nearest|closest|nearby|the (?:location|place|spot|target)(?! of| where)"
    r"|is (?:a (?:short|few)|the (?:capital|seat|\w++ (?:city|town))\Z))\b"
    r"|\A(?!.*(?:border|bound| in )).* to (?:the|its) (?:north|south|east|west)[\w-]*+\Z"
)


def defined_name(text: str, places: Places) -> str:
    """As in "Tarn (Welsh: Y Darn) is a town". Empty if the text opens in any other way."""
    head, rest = split_subject(text, places)
    if _NO_NAME.match(head) or not names.is_distinctive(names.words(head)):
        return ""
    sentence = _SENTENCE.match(rest)
    predicate = sentence[0].rstrip(".") if sentence else ""
    return head if _DEFINITION.match(predicate) and not _OF_ANOTHER.search(predicate) else ""
