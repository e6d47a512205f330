"""From a TOML file to a checked run, with its lanes and prices."""
