"""The examples that a run is given."""
