"""The science: prompts, parsing, detectors and metrics. No queue, SQL or HTTP."""

from collections.abc import Iterable, Mapping
from importlib import import_module

from geoeval.models.display import LiveFigure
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


def live_figures(study: str, sums: Mapping[str, float]) -> Iterable[LiveFigure]:
    """A lane's figures so far. A study of a newer release has none."""
    return study_class(study).live_figures(sums) if study in STUDIES else ()
