"""The science: prompts, parsing, detectors and metrics. No queue, SQL or HTTP."""

from importlib import import_module

from geoeval.studies.base import Study

STUDIES = {
    "leakage": "geoeval.studies.leakage.study:Leakage",
    "geocoding": "geoeval.studies.geocoding.study:Geocoding",
}


def study_class(name: str) -> type[Study]:
    """Import a registered study. A process loads only those that it runs."""
    module, _, attribute = STUDIES[name].partition(":")
    found: type[Study] = getattr(import_module(module), attribute)
    return found
