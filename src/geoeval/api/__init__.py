"""The functions that `geoeval` exports, and that the command line calls."""
