"""Recognises answers that only decline.

`wordings` says how each language expresses the parts of a refusal, `sentences` cuts an answer up,
and `verdict` decides from the order and the weight of those parts.
"""

from geoeval.studies.refusals.verdict import is_refusal

__all__ = ["is_refusal"]
