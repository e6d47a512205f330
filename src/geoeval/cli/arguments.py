"""Arguments that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

RunFile = Annotated[Path, typer.Argument(metavar="RUN.toml", help="The run file.")]
RunName = Annotated[str, typer.Argument(metavar="NAME", help="The run's name.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
AllTables = Annotated[
    bool, typer.Option("--all", help="Show the long tables too, such as every country.")
]
Yes = Annotated[
    bool, typer.Option("--yes", help="Do not ask before spending over $50 with no budget_usd.")
]
Workers = Annotated[
    int | None,
    typer.Option(
        min=0,
        max=256,
        metavar="N",
        help="Worker processes to start. Default: one for each 256 calls in flight, up to the "
        "number of cores; none if a fleet has workers.",
    ),
]
