"""The command that fetches public data."""

from pathlib import Path
from typing import Annotated

import typer

from geoeval.cli.terminal import say, show_json, tell
from geoeval.models.errors import InputError


def data(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[SET]",
            help="writingprompts, infinite-chats or indicators. Default: list the sets.",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Where to write. Default: SET.jsonl, or indicators.csv."),
    ] = None,
    files: Annotated[
        list[Path] | None,
        typer.Option("--file", metavar="PATH", help="Read what you downloaded. Repeatable."),
    ] = None,
    urls: Annotated[
        list[str] | None,
        typer.Option("--url", metavar="URL", help="Download from a mirror. Repeatable."),
    ] = None,
    sample: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Draw this many prompts.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="The sample's seed. Default: 0.")
    ] = None,
    refresh: Annotated[bool, typer.Option("--refresh", help="Download even if cached.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace a file that differs.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="List the sets as JSON.")] = False,
) -> None:
    """Fetch and clean public prompts or indicators."""
    from geoeval.data import DATA_SETS, data_set
    from geoeval.data.output import write_records
    from geoeval.data.preparing import draw, gather

    if name is None:
        if out or files or urls or sample or seed is not None or refresh or force:
            raise InputError(f"Name the data set, after `data`: {', '.join(DATA_SETS)}.")
        _list_sets(as_json)
        return
    chosen = data_set(name)
    out = out or Path(chosen.name + chosen.suffixes[0])
    if as_json:
        raise InputError("--json is for the list of sets. Leave it out, or name no set.")
    if sample and not chosen.sampled:
        raise InputError(f"{chosen.name} cannot be sampled. Leave out --sample.")
    if seed is not None and not sample:
        raise InputError("--seed chooses a sample. Add --sample N, or leave it out.")
    if out.suffix.lower() not in chosen.suffixes:
        raise InputError(f"--out must name a file that ends with {' or '.join(chosen.suffixes)}.")
    if any(file.resolve() == out.resolve() for file in files or ()):
        raise InputError(f"{out} would be both read and written. Name another file with --out.")

    tell(f"Source: {chosen.source}.\nLicence: {chosen.licence}.")
    if files or urls:
        tell("These are the terms of the original. Your copy is not checked against it.")
    records = gather(chosen, files or (), urls or (), tell, refresh=refresh)
    if sample:
        records = draw(records, sample, seed or 0)
    rows = f"{len(records):,} row{'s' * (len(records) != 1)}"
    if write_records(records, out, force=force):
        say(f"Wrote {rows} to {out}")
    else:
        say(f"{out} is up to date, with {rows}")


def _list_sets(as_json: bool) -> None:
    from geoeval.data import DATA_SETS
    from geoeval.data.cache import cache_folder, cache_state

    sets = [
        {
            "name": each.name,
            "source": each.source,
            "licence": each.licence,
            "cached": cache_state(each),
            "urls": each.urls,
        }
        for each in DATA_SETS.values()
    ]
    if as_json:
        show_json(sets)
        return
    for each in sets:
        say(f"{each['name']}\n  Source:  {each['source']}\n  Licence: {each['licence']}")
        say(f"  Cached:  {each['cached']}\n")
    tell(f"The cache is {cache_folder()}. Fetch a set with: geoeval data SET")
