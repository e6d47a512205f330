"""`python -m geoeval` is the `geoeval` command."""

from geoeval.cli import main

main()
