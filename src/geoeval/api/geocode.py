"""Boxes for a user's own texts."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, overload

from msgspec import Struct

from geoeval.geocoder import features
from geoeval.geocoder.texts import texts_of
from geoeval.models.config import Config, StrPath
from geoeval.models.errors import Interrupted
from geoeval.studies.geocoding.design.snapshot import GAZETTEER, GEOMETRIC, ORACLE, GeocodingArm


class Placement(Struct, frozen=True, kw_only=True):
    """What became of one text."""

    id: str
    text: str
    status: Literal["placed", "not_placed", "failed"]
    bbox: list[float] | None
    """West, south, east, north."""
    lat: float | None
    lon: float | None
    reasons: list[str]
    """Why the box is there, or why there is none. They end with the `doubts`."""
    doubts: list[str]
    """Names that were missed or may have been mistaken."""
    mentions: list[dict[str, Any]]
    attribution: str | None
    """The credit that the recaller's data asks for."""
    feature: dict[str, Any]
    """All of it as GeoJSON."""

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        return self.feature

    def __repr__(self) -> str:
        return f"Placement(status={self.status!r}, bbox={self.bbox}, reasons={self.reasons})"


@overload
def geocode(  # type: ignore[overload-overlap]
    texts: str,
    *,
    model: str | None = ...,
    recaller: str = ...,
    base_url: str | None = ...,
    recaller_url: str | None = ...,
    using: StrPath | None = ...,
    yes: bool = ...,
    home: StrPath | None = ...,
) -> Placement: ...
@overload
def geocode(
    texts: Iterable[str] | os.PathLike[str],
    *,
    model: str | None = ...,
    recaller: str = ...,
    base_url: str | None = ...,
    recaller_url: str | None = ...,
    using: StrPath | None = ...,
    yes: bool = ...,
    home: StrPath | None = ...,
) -> list[Placement]: ...
def geocode(
    texts: str | Iterable[str] | os.PathLike[str],
    *,
    model: str | None = None,
    recaller: str = GAZETTEER,
    base_url: str | None = None,
    recaller_url: str | None = None,
    using: StrPath | None = None,
    yes: bool = False,
    home: StrPath | None = None,
) -> Placement | list[Placement]:
    """Find the box of a described place: of one text, of each of several, or of a `Path`'s rows.

    By default it works offline. The options are those of `geoeval geocode`.
    """
    examples = texts_of(texts)
    model = None if model == GEOMETRIC else model
    interrupted = False
    if not examples:
        return []
    if recaller in (GAZETTEER, ORACLE) and not (model or base_url or recaller_url or using):
        from geoeval.geocoder import offline

        arm = GeocodingArm(GEOMETRIC, GEOMETRIC, recaller)
        answers = [offline.geocode(example, recaller) for example in examples]
    else:
        from geoeval.geocoder import as_run

        choice = as_run.GeocodeOptions(
            model=model,
            recaller=recaller,
            using=None if using is None else Path(using),
            base_url=base_url,
            recaller_url=recaller_url,
        )
        loaded, arm = as_run.load_texts(examples, choice)
        answers, interrupted = as_run.answer(
            Config.from_environment(home), loaded, examples, yes=yes
        )
    placements = [_placement(answer, arm) for answer in answers]
    if interrupted:
        raise Interrupted(placements)
    return placements[0] if isinstance(texts, str) else placements


def _placement(answer: features.PlacedText, arm: GeocodingArm) -> Placement:
    feature = features.feature(answer, arm)
    shared = ("id", "text", "status", "bbox", "lat", "lon", "reasons", "mentions")
    return Placement(
        **{name: feature["properties"][name] for name in shared},
        doubts=answer.doubts(),
        attribution=features.CREDITS.get(arm.recaller),
        feature=feature,
    )
