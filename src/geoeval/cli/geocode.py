"""The commands that geocode a user's texts, and score another system's boxes."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

import geoeval
from geoeval.cli.arguments import AllTables, AsJson, Yes
from geoeval.cli.exits import Exit
from geoeval.models.errors import InputError
from geoeval.terminal.output import say, show_json, show_tables, tell


def geocode(
    text: Annotated[
        str | None,
        typer.Argument(
            metavar="TEXT|FILE", help="A description, a file of them, or - for standard input."
        ),
    ] = None,
    file: Annotated[
        Path | None, typer.Option("--file", metavar="FILE", help="A file of texts, by any name.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the GeoJSON here, and not to stdout.")
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="PROVIDER:MODEL", help="Let a model reason. Default: the geometric reasoner."
        ),
    ] = None,
    recaller: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help="gazetteer, google, nominatim, photon, a model, oracle (the file's own points), "
            "or none.",
        ),
    ] = "gazetteer",
    base_url: Annotated[str | None, typer.Option(metavar="URL", help="The model's server.")] = None,
    recaller_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The geoparser's server.")
    ] = None,
    using: Annotated[
        Path | None,
        typer.Option(
            metavar="RUN.toml",
            help="Take models (by name), geoparsers, limits and the budget from this run file.",
        ),
    ] = None,
    yes: Yes = False,
) -> None:
    """Find the box of a described place, as GeoJSON.

    By default it works offline. A text that it cannot place gets no geometry, and the reason.

    \b
    Examples:
      geoeval geocode "about midway between Winsford and Crewe"
      geoeval geocode texts.csv --out places.geojson
      geoeval geocode texts.txt --using run.toml --model qwen --recaller google
    """
    from geoeval.geocoder.texts import file_of, standard_input

    file = file_of(text, file)
    if out and out.resolve() in [path.resolve() for path in (file, using) if path]:
        raise InputError(f"{out} would be both read and written. Name another file with --out.")
    try:
        placements = geoeval.geocode(
            file or (standard_input() if text == "-" else [text or ""]),
            model=model,
            recaller=recaller,
            base_url=base_url,
            recaller_url=recaller_url,
            using=using,
            yes=yes,
        )
    except geoeval.Interrupted as stop:
        placements = stop.partial
    _write(placements, out)
    _sum_up(placements, out)
    if any(placement.status == "failed" for placement in placements):
        raise typer.Exit(Exit.INCOMPLETE)


def _write(placements: list["geoeval.Placement"], out: Path | None) -> None:
    from geoeval.files.output import replacing

    features, credit = [each.feature for each in placements], placements[0].attribution
    collection: dict[str, object] = {
        "type": "FeatureCollection",
        **({"attribution": credit} if credit else {}),
    }
    # ASCII alone, so that no terminal's encoding can damage it and no text can steer one.
    if len(features) == 1:
        document = json.dumps(collection | {"features": features}, indent=2)
    else:
        lines = ",\n".join(map(json.dumps, features))
        document = f"{json.dumps(collection | {'features': []}).removesuffix(']}')}\n{lines}\n]}}"
    if out is None:
        print(document)
    else:
        with replacing(out) as written:
            written.write(f"{document}\n".encode())


def _sum_up(placements: list["geoeval.Placement"], out: Path | None) -> None:
    first, counts = placements[0], Counter(placement.status for placement in placements)
    placed, failed = counts["placed"], counts["failed"]
    if len(placements) == 1:
        if not placed:
            tell(f"{'No answer came' if failed else 'Cannot place it'}. {first.reasons[0]}")
        for doubt in first.doubts:
            tell(doubt)
    else:
        more = f" For {failed:,} no answer came: run the command again." if failed else ""
        tell(f"Placed {placed:,} of {len(placements):,} texts.{more}")
    if out:
        tell(f"Wrote {out}.")


def score(
    predictions: Annotated[
        Path, typer.Argument(metavar="PREDICTIONS", help="Rows of id, and bbox or lat and lon.")
    ],
    gold: Annotated[Path, typer.Argument(metavar="GOLD", help="Rows of id and gold_bbox.")],
    area: Annotated[
        str, typer.Option(metavar="NAME", help="How to measure boxes: sphere, planar or mercator.")
    ] = "sphere",
    as_json: AsJson = False,
    everything: AllTables = False,
) -> None:
    """Score another system's boxes against gold boxes."""
    from geoeval.geocoder.predictions import score_files

    summary = score_files(predictions, gold, area)
    tell(f"Read the predictions from {summary.data['read_from']}.")
    for warning in summary.data["warnings"]:
        tell(f"Warning: {warning}")
    if as_json:
        show_json(summary.data)
        return
    shown = [table for table in summary.tables if everything or not table.detail]
    show_tables(shown)
    if hidden := len(summary.tables) - len(shown):
        say(f"For {hidden} more tables, add --all.")
