"""Mentions whose names are given, often as an encyclopaedia's titles."""

import re

from geoeval.studies.geocoding.recallers.gazetteer.candidates import (
    candidates,
    countries_of,
    is_qualifier,
)
from geoeval.studies.geocoding.recallers.gazetteer.keys import key
from geoeval.studies.geocoding.recallers.gazetteer.kinds import KIND_OF_WORD, split_kind
from geoeval.studies.geocoding.recallers.gazetteer.mentions import NameInText
from geoeval.studies.geocoding.recallers.gazetteer.table import listing

_LONGEST = 200
_PARTS = re.compile(r"[,()]")


def read_title(name: str, wording: str) -> NameInText:
    """From a title such as "Todd County, Minnesota" or "Amazonas (Brazilian state)"."""
    whole = key(name[:_LONGEST])
    base, *rest = [key(part) for part in _PARTS.split(name[:_LONGEST])]
    if rest and listing(whole).places:
        return NameInText(key=whole)
    kind, qualifiers = "", []
    for part in rest:
        if part in KIND_OF_WORD:
            kind = KIND_OF_WORD[part]
        elif is_qualifier(part) and not ("(" in name and part.endswith(" state")):
            qualifiers.append(part)
        else:
            core, stated = split_kind(part)
            kind = stated if "(" in name else kind
            qualifiers += [core] if is_qualifier(core) else []
    worded = key(_PARTS.split(wording[:_LONGEST])[0])
    if not kind and split_kind(worded)[0] == base:
        kind = split_kind(worded)[1]
    # The text may spell the name as the table does, where the title does not.
    is_name = wording != wording.lower() and not countries_of(worded)
    if is_name and not candidates(base, kind, tuple(qualifiers)):
        return NameInText(
            key=worded, kind=kind or split_kind(base)[1], qualifiers=tuple(qualifiers)
        )
    return NameInText(key=base, kind=kind, qualifiers=tuple(qualifiers))
