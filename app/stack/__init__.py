"""The processes that `geoeval run` starts on its own machine."""
