"""What users should know of a design before they pay."""

from collections.abc import Iterator

from geoeval.models.formats import some
from geoeval.studies.geocoding.design import prompts
from geoeval.studies.geocoding.design.snapshot import GEOMETRIC, KNOWLEDGE, ORACLE, GeocodingDesign


def cautions(design: GeocodingDesign) -> Iterator[str]:
    examples, recallers = design.examples, design.recallers()

    def about(ids: list[str], what: str) -> Iterator[str]:
        if ids:
            yield f"{len(ids):,} of {len(examples):,} examples {what}: {some(ids)}."

    for key, word in prompts.unfilled(design.templates):
        yield (
            f"The template {key} holds {{{word}}}, which is no placeholder there and is sent as it "
            "stands."
        )
    for model in design.models:
        if not model.methods and model.name not in recallers:
            yield f'The model "{model.name}" is not called: {GEOMETRIC} needs none.'
    if not design.has_gold:
        yield (
            "The examples have OSM ids but no boxes or points, so no answer can be scored. "
            "`geoeval data geocode` writes a file that has them."
        )
    yield from about(
        [example.id for example in examples if not example.named],
        'have no "name", so their place is masked only if the text opens with "NAME is a ..."',
    )
    yield from about(
        [
            e.id
            for e in examples
            if e.gold and (not e.gold.width_deg or e.gold.south == e.gold.north)
        ],
        "have a gold box without area, so their precision, recall and IoU are always 0",
    )
    if design.uses(*KNOWLEDGE):
        yield from about(
            [example.id for example in examples if not example.country],
            'have no "country", so the knowledge methods ask by the name alone',
        )
    if ORACLE in recallers:
        yield from about(
            [e.id for e in examples if not any(mention.point for mention in e.mentions)],
            "have no mention with a point, so the oracle adds nothing to their description",
        )
        points = [mention.point for example in examples for mention in example.mentions]
        if missed := points.count(None):
            yield (
                f"{missed:,} of {len(points):,} mentions have no point, and are left out of the "
                "prompts."
            )
